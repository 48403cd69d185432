"""A paper, such as a comparison, as JSON for the page to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass

from qiyao.exports.paper import Line, Paper, Style


@dataclass(frozen=True)
class ShownRun:
    text: str
    style: Style


@dataclass(frozen=True)
class ShownSection:
    heading: str
    columns: dict[str, int]
    """Each header, with its width in hundredths."""
    rows: list[list[list[list[ShownRun]]]]
    """A row is cells, a cell is lines, and a line is runs."""


@dataclass(frozen=True)
class ShownPaper:
    title: str
    opening: list[list[ShownRun]]
    sections: list[ShownSection]
    closing: str


def shown_paper(paper: Paper) -> ShownPaper:
    sections = [
        ShownSection(section.heading, section.columns, [list(map(_lines, row)) for row in section.rows])
        for section in paper.sections
        if section.rows
    ]
    return ShownPaper(paper.title, _lines(paper.opening), sections, paper.closing)


def _lines(lines: Sequence[Line]) -> list[list[ShownRun]]:
    return [[ShownRun(*run) for run in line] for line in lines]
