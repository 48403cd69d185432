"""Print in a picture at the head or the foot of a page. Only its words tell a letterhead from the contract's own."""

import re
from functools import lru_cache

import numpy as np

from qiyao.document import fold
from qiyao.document.document import BOTTOM, TOP
from qiyao.readers import scans
from qiyao.readers.ink.artwork import Artwork
from qiyao.readers.layout.sheet import Rectangle, Sheet

_SCALE, _BORDER = 2.5, 60  # pixels to a point, and pixels
_ADJOINING = 1.5  # ems from the typed text

_PARTY_OR_KEY = "[甲乙丙买卖供需]方|[账帐]户|[账帐]号|开户|户名|合同|协议|编号|签字|[盖签]章|代表|日期|ACCOUNT|PAYEE"
_FIGURE = r"[0-9]{12}|(?:[0-9]{4} ){3}|[¥￥] ?[0-9]|[0-9万仟佰拾][元圆%]|[0-9],[0-9]{3}|[0-9]年[0-9]+月"
_SENTENCE = r"\w{8}[。;]"
_WORDING = re.compile(f"{_PARTY_OR_KEY}|{_FIGURE}|{_SENTENCE}")


def is_content(typed: Sheet, artwork: Artwork, box: Rectangle) -> bool:
    """Where the print cannot be read, it counts as the contract's if it stands as near the text as a next line."""
    if scans.has_ocr():
        picture = artwork.draw(box, _SCALE / typed.point, False).min(axis=2)
        if text := _text_in(picture.tobytes(), picture.shape[1]):
            return bool(_WORDING.search(fold(text)))
    tops, bottoms = typed.glyphs[:, TOP], typed.glyphs[:, BOTTOM]
    gaps = np.maximum(tops - box[BOTTOM], box[TOP] - bottoms)
    return bool(((gaps > 0) & (gaps < _ADJOINING * (bottoms - tops))).any())


@lru_cache(maxsize=4)
def _text_in(grey: bytes, width: int) -> str:
    """A letterhead is the same on each page, and is read once."""
    picture = np.pad(np.frombuffer(grey, np.uint8).reshape(-1, width), _BORDER, constant_values=255)
    read = scans.recognise(lambda: np.dstack([picture] * 3), _SCALE)
    return read.text if isinstance(read, Sheet) else ""
