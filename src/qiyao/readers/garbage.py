"""Tell text that a font without a Unicode map has turned into garbage."""

import re
from functools import cache

from qiyao.document import HAN

_OTHER_SCRIPTS = r"\u0391-\u03c9\u0401-\u0451\u0e01-\u0e5b\u3041-\u30ff\uac00-\ud7a3"  # Greek to Hangul
_PLAIN = re.compile(
    rf"[\s!-~{HAN}{_OTHER_SCRIPTS}\u2000-\u27bf\u2e80-\u303f\u3200-\u33ff\uf000-\uf0ff\uff00-\uffef¥×·±°§÷²³]+"
)
_COMMON = re.compile(r"[的合同方一为本在有不人以及定日年款价品单司号數價單號為]|[A-Za-z][aeiou][a-z]|\d\d")
_HAN_OR_LATIN = re.compile(f"[A-Za-z{HAN}]")
_HAN = re.compile(f"[{HAN}]")
_RARE_SIGNS = frozenset("!\"#$&'*+;<=>?@[\\]^`{|}~")
_FIRST_CODES = frozenset("!\"#$%&'()*+")  # a subset numbers its glyphs from here, in the order of their first use


def is_garbage(text: str) -> bool:
    """For a whole page: odd signs, or real characters that make no words."""
    text = "".join(text.split())
    letters = len(_HAN_OR_LATIN.findall(text))
    return _has_odd_signs(text) or (letters > 80 and len(_COMMON.findall(text)) < 0.015 * letters)


def is_garbled_font(text: str) -> bool:
    """For what one font sets on a page. That need not make words: it may be the digits, or a few rare characters."""
    distinct = set(text)
    han = _HAN.findall("".join(distinct))
    if len(han) >= 8 and sum(map(_is_rare, han)) > 0.4 * len(han):
        return True
    signs = distinct & _RARE_SIGNS
    if len(signs) >= 3 and len(distinct & _FIRST_CODES) >= 4 and not han:
        share = sum(map(text.count, signs)) / len(text)
        if share > 0.4 or (share > 0.1 and len(distinct & _FIRST_CODES) >= 8 and not reads_as_words(text)):
            return True
    return _has_odd_signs(text) and len(set(_PLAIN.sub("", text))) > 3


def reads_as_words(text: str) -> bool:
    """Whether the text has as many common characters or syllables as Chinese or English prose has."""
    words = [found for found in _COMMON.findall(text) if not found.isdigit()]
    return len(words) > max(0.06 * len(text), 2)


def _has_odd_signs(text: str) -> bool:
    odd = _PLAIN.sub("", text)
    return len(odd) > max(8, 0.2 * len(text))


@cache
def _is_rare(character: str) -> bool:
    """In neither GB 2312 nor the common part of Big5."""
    return not character.encode("gb2312", "ignore") and not b"\xa4" <= character.encode("big5", "ignore") < b"\xc7"
