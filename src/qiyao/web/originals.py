"""A contract's files as one download."""

from io import BytesIO
from pathlib import PureWindowsPath
from zipfile import ZipFile

from PIL import Image

from qiyao.readers.formats import IMAGE, IMAGE_SUFFIXES


def as_one_file(name: str, files: list[bytes]) -> tuple[bytes, str]:
    """The content and its name. Several photos come as a zip archive, numbered in the order of the pages."""
    path = PureWindowsPath(name)
    is_photo_name = path.suffix.lower() in IMAGE_SUFFIXES
    if len(files) == 1:
        lacks_suffix = IMAGE.match(files[0]) and not is_photo_name
        return files[0], path.name + _suffix(files[0]) if lacks_suffix else path.name
    with ZipFile(archive := BytesIO(), "w") as zipped:
        for number, file in enumerate(files, 1):
            zipped.writestr(f"{number:03}{_suffix(file)}", file)
    return archive.getvalue(), f"{path.stem if is_photo_name else path.name}.zip"


def _suffix(photo: bytes) -> str:
    """The ledger keeps no name for each photo."""
    if photo[4:8] == b"ftyp":
        return ".heic"
    try:
        with Image.open(BytesIO(photo)) as image:
            return ".jpg" if image.format in ("JPEG", "MPO") else f".{str(image.format).lower()}"
    except (OSError, Image.DecompressionBombError):
        return ".jpg"
