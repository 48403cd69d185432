"""The older formats, which LibreOffice converts: .doc, .wps, .rtf, .xls and vector pictures."""

import re
import shutil
import subprocess
from functools import cache
from os import environ, pathsep
from pathlib import Path
from tempfile import TemporaryDirectory

from qiyao.errors import UnreadableError
from qiyao.readers.limits import UNSUPPORTED
from qiyao.readers.word.pieces import Size

_PLACEABLE = b"\xd7\xcd\xc6\x9a"
METAFILE = re.compile(_PLACEABLE + rb"|[\x01\x02]\0\x09\0|\x01\0\0\0.{36} EMF", re.DOTALL)
_FILTERS = {"doc": "MS Word 97", "rtf": "Rich Text Format", "xls": "MS Excel 97"}
_TWIPS = 20  # in a point
_SECONDS = 120
_USUAL_FOLDERS = [r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS"]
_PASSWORD = "文件有打开密码，请先用 Word 或 WPS 去掉密码"

# LibreOffice fetches a linked picture whatever its settings say. So it is left with no way to open a remote address.
_LOCAL_SCHEMES = {
    "file": "File",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.zip": "Package",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.tdoc": "TransientDocuments",
    "vnd.sun.star.extension": "Extension",
}
_PROVIDERS = "".join(
    f"""<node oor:name="{scheme}" oor:op="replace">
<prop oor:name="ServiceName"><value>com.sun.star.ucb.{service}ContentProvider</value></prop>
<prop oor:name="URLTemplate"><value>{scheme}</value></prop><prop oor:name="Arguments"><value/></prop></node>"""
    for scheme, service in _LOCAL_SCHEMES.items()
)
# It would also copy a picture from the disk into an RTF file. Of a field that it does not know, it keeps the result.
_LINKED_PICTURE = re.compile(rb"INCLUDEPICTURE", re.IGNORECASE)

# No macro runs, and no link is updated: for "never", Writer has 0 and Calc has 1.
_SETTINGS = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>0</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Content/Update"><prop oor:name="Link"><value>1</value></prop></item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{_PROVIDERS}</node></node>
</item>
</oor:items>"""


@cache
def _profile() -> TemporaryDirectory[str]:
    """One for the process: making it takes longer than a conversion, and the user's own may be in use."""
    profile = TemporaryDirectory(prefix="qiyao-office-", ignore_cleanup_errors=True)
    (user := Path(profile.name, "user")).mkdir()
    (user / "registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
    return profile


def convert_to_docx(data: bytes) -> bytes:
    """From .doc, .wps or .rtf."""
    if data.startswith(b"{"):
        if not data.rstrip(b"\0 \r\n").endswith(b"}"):
            raise UnreadableError("RTF 文件不完整，请重新获取")
        return _convert(_LINKED_PICTURE.sub(b"UNLINKED", data), "rtf", "docx")
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError(_PASSWORD)
    if "WordDocument".encode("utf-16-le") not in data:
        raise UnreadableError(f"文件不完整，或者{UNSUPPORTED}")
    return _convert(data, "doc", "docx")


def convert_to_xlsx(data: bytes) -> bytes:
    """From .xls."""
    return _convert(data, "xls", "xlsx")


def metafile_to_pdf(data: bytes, size: Size) -> bytes:
    """An EMF or WMF picture on a page of its own, where its text is still text."""
    kind = "emfblip" if data[40:44] == b" EMF" else "wmetafile8"
    drawing = data[22:] if data.startswith(_PLACEABLE) else data  # RTF holds a WMF without that header
    width, height = (round(side * _TWIPS) for side in size)
    page = rf"\paperw{width + 4000}\paperh{height + 4000}\margl1500\margr1500\margt1500\margb1500"
    shown = rf"\picw{round(width * 1.764)}\pich{round(height * 1.764)}\picwgoal{width}\pichgoal{height}"  # in 0.01 mm
    return _convert(rf"{{\rtf1{page}{{\pict\{kind}{shown} {drawing.hex()}}}\par}}".encode(), "rtf", "pdf")


def _convert(data: bytes, source_suffix: str, suffix: str) -> bytes:
    office = shutil.which("soffice", path=pathsep.join([environ.get("PATH", ""), *_USUAL_FOLDERS]))
    if not office:
        raise UnreadableError(
            "读取 .doc、.wps、.rtf 等旧格式需要 LibreOffice：请安装它并把 soffice 加入 PATH，或把文件另存为 .docx"
        )
    with TemporaryDirectory(prefix="qiyao-", ignore_cleanup_errors=True) as folder:
        source = Path(folder, f"contract.{source_suffix}")
        source.write_bytes(data)
        command = [office, f"-env:UserInstallation={Path(_profile().name).as_uri()}", "--headless", "--norestore"]
        command += [f"--infilter={_FILTERS[source_suffix]}", "--convert-to", suffix]
        try:
            subprocess.run(
                [*command, "--outdir", folder, source],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                check=True,
            )
            return source.with_suffix(f".{suffix}").read_bytes()
        except subprocess.TimeoutExpired as error:
            _profile.cache_clear()  # a stuck LibreOffice may still hold it
            raise UnreadableError(f"LibreOffice 在 {_SECONDS} 秒内没有转换完，请把文件另存为 .docx") from error
        except (subprocess.CalledProcessError, OSError) as error:
            raise UnreadableError("LibreOffice 打不开这个文件：它可能已损坏，或有打开密码") from error
