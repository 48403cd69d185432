"""How a paper quotes a contract, and tells its reader which file and which place in it is meant."""

import re
from bisect import bisect_right
from pathlib import PureWindowsPath

from qiyao.contracts.contract import Contract
from qiyao.contracts.cues.outline import sections
from qiyao.document import HAN

_HEADING = re.compile(rf"(第.{{1,5}}?条|\w{{1,3}} ?[、. ])[\s、:.]*([{HAN}、]{{2,12}}(?=[:\n]))?")  # 第五条 付款方式
_WRAP = re.compile(rf"(?<=[{HAN}，、])\n|(?<![。；：])\n(?=[{HAN}])")


def file_name(contract: Contract) -> str:
    """Without its folders, which are nobody else's business."""
    return PureWindowsPath(contract.source).name


class Places:
    def __init__(self, contract: Contract) -> None:
        self._document, self._view = contract.document, contract.document.view
        self._starts = [start for start, _ in sections(self._view.text)]

    def quote(self, start: int, end: int) -> str:
        """With a rule between a row's cells, and without the line breaks of a printed page."""
        words = self._document.text[start:end].replace("\t", " │ ").replace("\r", "")
        return words if self._document.glyphs is None else _WRAP.sub("", words)

    def describe(self, start: int, end: int) -> str:
        """Such as `第 2 页　第五条 付款方式`. A Word file has no pages."""
        boxes = self._document.boxes(start, end)
        return "\u3000".join(filter(None, [f"第 {boxes[0].page} 页" if boxes else "", self.section(start, end)]))

    def section(self, start: int, end: int) -> str:
        """Such as `第五条 付款方式`, or nothing outside the numbered sections."""
        return self._heading(self._view.from_original(start, end)[0]) if start < end else ""

    def _heading(self, offset: int) -> str:
        count, text = bisect_right(self._starts, offset), self._view.text
        if not count or not (heading := _HEADING.match(text, self._starts[count - 1])):
            return ""
        if count == len(self._starts) and "。\n" in text[heading.start() : offset]:
            return ""  # the signatures and annexes that follow the last section are no part of it
        number = heading[1].strip("第条、. ")
        return f"第{number}条 {heading[2] or ''}".strip()
