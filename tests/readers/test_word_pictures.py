"""Pictures in a Word file: print is read in its place, and decoration is passed over."""

import shutil
import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
import numpy as np
import pypdfium2
import pytest
from docx.shared import Cm
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from qiyao.readers import read, scans
from qiyao.readers.word.legacy import convert_to_docx

needs_office = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
TYPED = "文" * 200 + "\n"


def lettered(*lines, size=(700, 60), at=(10, 8), colour="black"):
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).text(at, "\n".join(lines), colour, ImageFont.load_default(36), spacing=20)
    return picture


def pasted(picture, centimetres, before="", **crop):
    document = docx.Document()
    document.add_paragraph(TYPED.strip())
    picture.save(data := BytesIO(), "PNG")
    shape = document.add_paragraph(before).add_run().add_picture(data, Cm(centimetres))
    if crop:
        (blip,) = shape._inline.xpath(".//a:blip")
        blip.addnext(blip.makeelement(blip.tag.replace("blip", "srcRect"), crop))
    document.add_paragraph("完")
    document.save(file := BytesIO())
    return file.getvalue()


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(scans, "find_spec", lambda _: None)


def logo():
    picture = lettered("QINGSUI FOODS", "Stock: 600123", size=(600, 160), at=(180, 25), colour="#1060c0")
    ImageDraw.Draw(picture).ellipse((10, 10, 150, 150), "#1060c0")
    return picture


def seal(colour):
    picture = lettered("CONTRACT", "32041200987", size=(420, 420), at=(100, 240), colour=colour)
    ImageDraw.Draw(picture).ellipse((5, 5, 415, 415), outline=colour, width=12)
    ImageDraw.Draw(picture).regular_polygon((210, 160, 60), 5, fill=colour)
    return picture


def product():
    colours = np.random.default_rng(0).integers(0, 255, (9, 12, 3), dtype=np.uint8)
    picture = Image.fromarray(colours).resize((1200, 900))
    picture.paste(lettered("Model: LN-99", size=(250, 60)), (500, 400))
    return picture


def boxes():
    picture = Image.new("RGB", (700, 60), "white")
    for left in range(10, 680, 30):
        ImageDraw.Draw(picture).rectangle((left, 10, left + 20, 45), outline="black", width=2)
    return picture


DECORATION = {
    "logo": logo(),
    "red seal": seal("red"),
    "black seal": seal("black"),
    "product": product(),
    "boxes": boxes(),
}


@pytest.mark.parametrize("name", DECORATION)
def test_decoration_gives_no_text(name):
    document = read(pasted(DECORATION[name], 12, "盖章："))
    assert (document.text, document.problems) == (TYPED + "盖章：\n完\n", ())


@pytest.mark.parametrize("name", DECORATION)
def test_decoration_needs_no_ocr(name, no_ocr):
    assert not read(pasted(DECORATION[name], 12, "盖章：")).problems


def test_a_figure_that_is_a_picture_stays_in_its_sentence():
    document = read(pasted(lettered("487163920574", size=(280, 60)), 3, "账号："))
    assert document.text == TYPED + "账号：487163920574\n完\n"
    assert document.confidence(0, len(document.text)) < 1
    assert document.boxes(0, len(document.text)) == ()


def test_what_is_cropped_away_is_not_read():
    picture = lettered("Account: 532908817260", "Account: 487163920574", size=(450, 120))
    text = read(pasted(picture, 8, t="48000")).text
    assert "487163920574" in text and "5329" not in text


def test_without_ocr_a_pasted_scan_is_placed(cases, no_ocr):
    with pypdfium2.PdfDocument(cases / "scan-plain.pdf") as pdf:
        document = read(pasted(pdf[0].render(1.5).to_pil(), 15))
    assert document.text == TYPED + "\n完\n"
    assert document.problems[0].startswith("第 2 段处的图片") and "ocr" in document.problems[0]


def metafile(text):
    """An EMF file that writes one line."""

    def record(kind, content):
        content += bytes(-len(content) % 4)
        return struct.pack("<II", kind, len(content) + 8) + content

    font = record(82, struct.pack("<I5i8x", 1, -16, 0, 0, 0, 400) + "Arial".encode("utf-16-le").ljust(292, b"\0"))
    place = struct.pack("<16xI8x2i3I16xI", 1, 5, 5, len(text), 76, 0, 0)
    body = (
        font + record(37, struct.pack("<I", 1)) + record(84, place + text.encode("utf-16-le")) + record(14, bytes(12))
    )
    frame = struct.pack("<8i4s", 0, 0, 573, 97, 0, 0, 15160, 2566, b" EMF")
    return record(1, frame + struct.pack("<3IH14x4i", 0x10000, 88 + len(body), 5, 2, 1920, 1080, 508, 286)) + body


def with_part(data, suffix, content):
    with ZipFile(BytesIO(data)) as old, ZipFile(changed := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, content if name.endswith(suffix) else old.read(name))
    return changed.getvalue()


@needs_office
def test_an_unknown_object_is_read_from_its_vector_picture():
    data = (Path(__file__).parents[1] / "hard-cases/word-embedded-excel.docx").read_bytes()
    document = read(with_part(with_part(data, ".xlsx", b"unknown"), ".png", metafile("LN-40 184,000.00")))
    assert "LN-40 184,000.00" in document.text
    assert not document.problems


def test_a_damaged_picture_is_a_problem():
    assert "损坏" in read(with_part(pasted(product(), 15), ".png", b"\x89PNG")).problems[0]


@needs_office
def test_libreoffice_fetches_no_linked_picture(tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    product().save(on_disk := tmp_path / "a.png")
    rtf = rf'{{\rtf1 {{\field{{\*\fldinst INCLUDEPICTURE "{on_disk.as_uri()}" \\d}}{{\fldrslt x}}}}\par}}'
    assert not any("media" in name for name in ZipFile(BytesIO(convert_to_docx(rtf.encode()))).namelist())
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        doc, port = Path(__file__).with_name("linked-picture.doc").read_bytes(), f"{server.server_port:05}"
        for encoding in "ascii", "utf-16-le":
            doc = doc.replace("PPPPP".encode(encoding), port.encode(encoding))
        document = read(doc)
        server.shutdown()
    assert not requests
    assert "只有链接" in document.problems[0]


@pytest.mark.parametrize("blur", [3.4, 4.2])
def test_a_blurred_block_is_read_rightly_or_in_doubt(blur):
    lines = "Bank: Harbour Road Branch", "Payee: Ouli Valve Works", "Account: 487163920574"
    document = read(pasted(lettered(*lines, size=(700, 200)).filter(ImageFilter.GaussianBlur(blur)), 13))
    is_in_doubt = document.problems or document.confidence(0, len(document.text)) < 0.9
    assert "487163920574" in document.text or is_in_doubt


def test_a_block_too_blurred_for_ocr_to_find_a_line_is_reported():
    lines = "Bank: Harbour Road Branch", "Payee: Ouli Valve Works", "Account: 487163920574"
    (problem,) = read(pasted(lettered(*lines, size=(700, 200)).filter(ImageFilter.GaussianBlur(9)), 9)).problems
    assert "太模糊" in problem
