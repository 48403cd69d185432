"""A contract whose fields and clauses are known, in the two views that checks read."""

import re
from collections.abc import Iterator
from functools import cached_property

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Span
from qiyao.document import GAP, View

_NEW_LINE = r"第.{1,4}[条章]|[一二三四五六七八九十]{1,3}[、.]|\(.{1,2}\)|[0-9]{1,2}[、.)]|[①-⑳□☑]|[^\n,。;]{2,12}:"
_NOISE = re.compile(
    rf"[【】]|(?<![0-9A-Z])[ {GAP}]|[ {GAP}](?![0-9A-Z])|\n(?<=[^\n\t]{{20}}[^\n\t。;:]\n)(?!{_NEW_LINE}|[^\n\t]*\t)"
    r"|(?:□|\( ?\))[^□☑√\n。;]*?(?=[□☑√\n。;]|\( ?[√)]|$)"
)
SENTENCE = re.compile(r"[^。;\n]+")


class Reading:
    def __init__(self, contract: Contract) -> None:
        self.contract, self.document, self.view = contract, contract.document, contract.document.view

    @cached_property
    def prose(self) -> View:
        """Without padding, hard line wraps and the options that a form has left unticked."""
        return self.view.without(_NOISE)

    def place(self, span: Span) -> tuple[int, int]:
        """In the prose."""
        return self.prose.from_original(span.start, span.end)

    def sentences(self, label: str) -> Iterator[re.Match[str]]:
        """Of the clauses of one type, in the prose."""
        for clause in self.contract.clauses:
            if clause.label == label:
                yield from SENTENCE.finditer(self.prose.text, *self.place(clause))
