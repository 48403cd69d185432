"""A PDF file of one page, written from its drawing operators, pictures and fonts."""

from PIL import Image

TEXT_FONT = "/Text"
"""Takes UTF-16. It is one of PDF's standard Chinese fonts, in which ASCII is half an em wide and all else a whole."""

_METRICS = "/FontBBox [0 -140 1000 860] /Ascent 860 /Descent -140 /CapHeight 700 /ItalicAngle 0 /StemV 80"
_MEANINGLESS = "<E000>"  # a private-use character


def operands(*values: float) -> str:
    return " ".join(f"{value:.4f}" for value in values)


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.operators: list[str] = []
        self._size = width, height
        self._objects: list[bytes] = []
        self._resources: dict[str, dict[str, str]] = {"Font": {}, "XObject": {}, "ExtGState": {}}
        glyphs = self._glyph_font("STSong-Light", "GB1", "/Flags 6", "/Subtype /CIDFontType0 /W [1 95 500]")
        self._resources["Font"][TEXT_FONT] = self._font("STSong-Light", f"/Encoding /UniGB-UTF16-H {glyphs}")

    def opacity(self, fill: int, stroke: int) -> str:
        """The operator that sets it. Both are out of 255."""
        name = f"/Alpha{fill}_{stroke}"
        self._resources["ExtGState"][name] = f"<< /ca {operands(fill / 255)} /CA {operands(stroke / 255)} >>"
        return f"{name} gs"

    def add_picture(self, picture: Image.Image) -> str:
        """Its name. The picture is L, RGB or RGBA."""
        header = f"/Subtype /Image /Width {picture.width} /Height {picture.height} /BitsPerComponent 8"
        mask = ""
        if picture.mode == "RGBA":
            mask = "/SMask " + self._add(f"{header} /ColorSpace /DeviceGray", picture.getchannel("A").tobytes())
            picture = picture.convert("RGB")
        space = "/DeviceGray" if picture.mode == "L" else "/DeviceRGB"
        name = f"/Picture{len(self._objects)}"
        self._resources["XObject"][name] = self._add(f"{header} /ColorSpace {space} {mask}", picture.tobytes())
        return name

    def add_font(self, data: bytes, glyphs: set[int]) -> str:
        """Its name. It takes glyph numbers, each an em wide, and says of each that it stands for no known character."""
        name = f"Embedded{len(self._objects)}"
        if data.startswith((b"\0\1\0\0", b"true", b"ttcf")):
            file, kind = f"/FontFile2 {self._add('', data)}", "/Subtype /CIDFontType2 /CIDToGIDMap /Identity"
        else:
            file, kind = f"/FontFile3 {self._add('/Subtype /CIDFontType0C', data)}", "/Subtype /CIDFontType0"
        meanings = "".join(f"1 beginbfchar <{glyph:04X}> {_MEANINGLESS} endbfchar\n" for glyph in sorted(glyphs))
        entries = f"/Encoding /Identity-H /ToUnicode {self._add('', meanings.encode())}"
        descendant = self._glyph_font(name, "Identity", f"/Flags 4 {file}", kind)
        self._resources["Font"][f"/{name}"] = self._font(name, f"{entries} {descendant}")
        return f"/{name}"

    def to_pdf(self) -> bytes:
        resources = " ".join(
            f"/{kind} << {' '.join(f'{name} {value}' for name, value in named.items())} >>"
            for kind, named in self._resources.items()
        )
        contents = self._add("", "\n".join(self.operators).encode())
        box = f"/MediaBox [0 0 {operands(*self._size)}]"
        parent = f"{len(self._objects) + 2} 0 R"
        page = self._add(f"/Type /Page /Parent {parent} {box} /Resources << {resources} >> /Contents {contents}")
        self._add(f"/Type /Pages /Count 1 /Kids [{page}]")
        root = self._add(f"/Type /Catalog /Pages {parent}")
        pdf, table = bytearray(b"%PDF-1.7\n"), "0000000000 65535 f \n"
        for number, content in enumerate(self._objects, 1):
            table += f"{len(pdf):010} 00000 n \n"
            pdf += b"%d 0 obj\n%b\nendobj\n" % (number, content)
        count = len(self._objects) + 1
        end = f"xref\n0 {count}\n{table}trailer << /Size {count} /Root {root} >>\nstartxref\n{len(pdf)}\n%%EOF\n"
        return bytes(pdf + end.encode())

    def _add(self, entries: str, stream: bytes | None = None) -> str:
        """A reference to a new object."""
        if stream is None:
            self._objects.append(f"<< {entries} >>".encode())
        else:
            self._objects.append(f"<< {entries} /Length {len(stream)} >>\nstream\n".encode() + stream + b"\nendstream")
        return f"{len(self._objects)} 0 R"

    def _font(self, name: str, entries: str) -> str:
        return self._add(f"/Type /Font /Subtype /Type0 /BaseFont /{name} {entries}")

    def _glyph_font(self, name: str, ordering: str, description: str, entries: str) -> str:
        descriptor = self._add(f"/Type /FontDescriptor /FontName /{name} {_METRICS} {description}")
        system = f"/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 0 >>"
        font = self._add(f"/Type /Font /BaseFont /{name} {system} /FontDescriptor {descriptor} {entries}")
        return f"/DescendantFonts [{font}]"
