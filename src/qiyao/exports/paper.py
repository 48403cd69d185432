"""A paper that people print or send on: a title, a few lines and tables. It is written as HTML or as a Word file."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

from qiyao.exports.files import write_whole
from qiyao.exports.report import page_head

PAPER_SUFFIXES = ".docx", ".html"
Style = Literal["plain", "strong", "quiet", "alert", "removed", "inserted"]


class Run(NamedTuple):
    text: str
    style: Style = "plain"


Line = Sequence[Run]
"""A paragraph."""


class Section(NamedTuple):
    """A table under a heading. It is left out if it has no rows."""

    heading: str
    columns: dict[str, int]
    """Each header, with its width in hundredths of the page's."""
    rows: Sequence[Sequence[Sequence[Line]]]
    """A cell is some lines."""


class Paper(NamedTuple):
    title: str
    opening: Sequence[Line]
    sections: Sequence[Section]
    closing: str


_STYLE = """
main { max-width: 1100px; margin: 20px auto; padding: 24px 32px; background: #fff; }
h1 { margin-bottom: 12px; text-align: center; }
p { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
table { margin-bottom: 16px; table-layout: fixed; }
th { background: #f3f4f6; color: inherit; font-weight: bold; }
th, td { padding: 6px 8px; border: 1px solid #d1d5db; }
tr { break-inside: avoid; }
.strong { font-weight: bold; }
.quiet { color: #6b7280; }
.alert { color: #b45309; font-weight: bold; }
.removed { background: #fde2e2; color: #b91c1c; font-weight: bold; text-decoration: underline wavy; }
.inserted { background: #dcfce7; color: #166534; font-weight: bold; text-decoration: underline; }
@media print { body { background: #fff; } main { margin: 0; padding: 0; } }
"""


def write_paper(paper: Paper, path: Path) -> Path:
    """As HTML or a Word file, by the path's suffix."""
    paper = paper._replace(sections=[section for section in paper.sections if section.rows])
    if path.suffix.lower() == ".html":
        return write_whole(lambda draft: draft.write_text("".join(_page(paper)), "utf-8", "replace"), path)
    from qiyao.exports.word_paper import write_word_paper  # python-docx is slow to import

    return write_whole(partial(write_word_paper, paper), path)


def _page(paper: Paper) -> Iterator[str]:
    yield page_head(escape(paper.title), _STYLE)
    yield f"<main><h1>{escape(paper.title)}</h1>{_paragraphs(paper.opening)}\n"
    for section in paper.sections:
        yield f"<h2>{escape(section.heading)}</h2><table><thead><tr>"
        yield from (f'<th style="width: {width}%">{escape(header)}</th>' for header, width in section.columns.items())
        yield "</tr></thead>\n"
        for row in section.rows:
            yield "<tr>" + "".join(f"<td>{_paragraphs(cell)}</td>" for cell in row) + "</tr>\n"
        yield "</table>"
    yield _paragraphs([[Run(paper.closing, "quiet")]]) + "</main>\n"


def _paragraphs(lines: Sequence[Line]) -> str:
    spans = ("".join(f'<span class="{run.style}">{escape(run.text)}</span>' for run in line) for line in lines)
    return "".join(f"<p>{line}</p>" for line in spans)
