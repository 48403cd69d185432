"""What the readers of news give."""

import datetime
from typing import Any, NamedTuple


class Row(NamedTuple):
    """A row of a table, with the number of the line that it starts on."""

    number: int
    cells: list[str]


class News(NamedTuple):
    number: int
    id: Any
    text: str
    after_text: object = None
    """The rest of the JSON record, or the cells to the right of the text."""
    sheet: str | None = None
    date: datetime.date | None = None
    link: str | None = None


class BadRow(NamedTuple):
    """What is wrong with a row or, without a number, with a whole sheet."""

    number: int | None
    problem: str
    sheet: str | None = None

    def message(self, file: object) -> str:
        sheet = f" 工作表“{self.sheet}”" if self.sheet else ""
        row = f" 第 {self.number} 行" if self.number else ""
        return f"{file}{sheet}{row}：{self.problem}"
