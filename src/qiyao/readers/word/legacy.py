""".doc, .wps and .rtf, which LibreOffice converts to .docx."""

import shutil
import subprocess
from functools import cache
from os import environ, pathsep
from pathlib import Path
from tempfile import TemporaryDirectory

from qiyao.errors import UnreadableError
from qiyao.readers.limits import UNSUPPORTED

_SECONDS = 120
_USUAL_FOLDERS = [r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS"]
_PASSWORD = "文件有打开密码，请先用 Word 或 WPS 去掉密码"

# No macro runs, and no linked picture or file is fetched.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>2</value></prop></item>
</oor:items>"""


@cache
def _profile() -> TemporaryDirectory[str]:
    """One for the process: making it takes longer than a conversion, and the user's own may be in use."""
    profile = TemporaryDirectory(prefix="qiyao-office-", ignore_cleanup_errors=True)
    (user := Path(profile.name, "user")).mkdir()
    (user / "registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
    return profile


def convert_to_docx(data: bytes) -> bytes:
    is_rtf = data.startswith(b"{")
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError(_PASSWORD)
    if not is_rtf and "WordDocument".encode("utf-16-le") not in data:
        raise UnreadableError(f"文件不完整，或者{UNSUPPORTED}")
    if is_rtf and not data.rstrip(b"\0 \r\n").endswith(b"}"):
        raise UnreadableError("RTF 文件不完整，请重新获取")
    office = shutil.which("soffice", path=pathsep.join([environ.get("PATH", ""), *_USUAL_FOLDERS]))
    if not office:
        raise UnreadableError(
            "读取 .doc、.wps 和 .rtf 需要 LibreOffice：请安装它并把 soffice 加入 PATH，或把文件另存为 .docx"
        )
    with TemporaryDirectory(prefix="qiyao-", ignore_cleanup_errors=True) as folder:
        source = Path(folder, "contract.rtf" if is_rtf else "contract.doc")
        source.write_bytes(data)
        command = [office, f"-env:UserInstallation={Path(_profile().name).as_uri()}", "--headless", "--norestore"]
        command += [f"--infilter={'Rich Text Format' if is_rtf else 'MS Word 97'}", "--convert-to", "docx"]
        try:
            subprocess.run(
                [*command, "--outdir", folder, source],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                check=True,
            )
            return source.with_suffix(".docx").read_bytes()
        except subprocess.TimeoutExpired as error:
            _profile.cache_clear()  # a stuck LibreOffice may still hold it
            raise UnreadableError(f"LibreOffice 在 {_SECONDS} 秒内没有转换完，请把文件另存为 .docx") from error
        except (subprocess.CalledProcessError, OSError) as error:
            raise UnreadableError("LibreOffice 打不开这个文件：它可能已损坏，或有打开密码") from error
