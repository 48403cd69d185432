"""The project's own corpus: a text with its marks written into it."""

import re

from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.errors import UnreadableError
from qiyao.training.corpus.example import Example, Mark

_LABELS = {label.tag: name for name, label in (ELEMENTS | CLAUSES).items()}
_TOKEN = re.compile(r"\[\[([^\[\]|]+)\||(\]\])|((?:(?!\[\[[^\[\]|]+\||\]\]).)+)", re.DOTALL)


def parse_markup(markup: str, name: str = "") -> Example:
    """An optional `buyer A` and `---`, then text in which `[[TAG,TAG|…]]` nests and `<t>` is a tab."""
    head, _, body = markup.partition("\n---\n") if markup.startswith("buyer ") else ("", "", markup)
    text, marks, opened = "", [], []
    for tags, closing, plain in _TOKEN.findall(body.replace("<t>", "\t").replace("<n>", "\n")):
        text += plain
        if tags:
            opened.append((tags.split(","), len(text)))
        elif closing:
            if not opened or not _LABELS.keys() >= set(opened[-1][0]):
                raise UnreadableError(f"{name}：{text[-20:]!r} 处的标签不认识，或多了一个 ]]")
            closed, start = opened.pop()
            marks += [Mark(_LABELS[tag], start, len(text)) for tag in closed]
    if opened:
        raise UnreadableError(f"{name}：{opened[-1][0]} 缺少 ]]")
    return Example(text, tuple(marks), name, {"buyer A": "A", "buyer B": "B"}.get(head))
