"""Tell a text layer that is not worth reading."""

import re

from qiyao.document import HAN

_PLAIN = re.compile(rf"[\s!-~{HAN}\u2000-\u27bf\u2e80-\u303f\uf000-\uf0ff\uff00-\uffef¥×·]")
_COMMON = re.compile(r"[的合同方一为本在有不人以及定日年款价品单司号數價單號為]|[A-Za-z][aeiou][a-z]|\d\d")


def is_garbage(text: str) -> bool:
    """A font without a Unicode map yields odd signs, or real characters that make no words."""
    text = "".join(text.split())
    odd = len(_PLAIN.sub("", text))
    letters = sum(map(str.isalpha, text))
    return (odd > 8 and odd > 0.2 * len(text)) or (letters > 80 and len(_COMMON.findall(text)) < 0.015 * letters)
