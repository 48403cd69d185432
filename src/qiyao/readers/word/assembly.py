"""Pieces into a `Document`: its text, and where its cells, erasures and unread parts stand in that text."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from qiyao.document import Cell, Document, Erasure, Table
from qiyao.readers import limits
from qiyao.readers.symbols import SYMBOLS
from qiyao.readers.word.pieces import Erased, Grid, GridCell, Piece, Revision, Unread

_MOST_PLACES_NAMED = 10


def assemble(pieces: Iterable[Piece]) -> Document:
    """Embedded files must have been replaced by what they show. A picture that is left says nothing."""
    assembly = _Assembly()
    assembly.add(pieces)
    return assembly.finish()


class _Assembly:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._held_breaks = 0  # not yet written, because a cell neither starts nor ends with line breaks
        self._cell_start: int | None = None
        self._tables: list[Table] = []
        self._erasures: list[tuple[Erasure, list[str]]] = []  # the first run of each, and the words of all its runs
        self._glyphs: list[tuple[int, NDArray[np.float32]]] = []
        self._unread: list[tuple[int, str]] = []
        self._has_revisions = False

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            match piece:
                case str():
                    self._add_text(piece)
                case Grid():
                    self._add_table(piece)
                case Document():
                    self._add_document(piece)
                case Erased():
                    self._add_erasure(Erasure(piece.kind, piece.text, self._offset))
                case Unread():
                    self._unread.append((self._offset, piece.reason))
                case Revision():
                    self._has_revisions = True

    def finish(self) -> Document:
        self._write("")
        text = "".join(self._parts).translate(SYMBOLS)
        tables = tuple(sorted(self._tables, key=lambda table: table[0][0].start))
        erasures = tuple(first._replace(text="".join(words)) for first, words in self._erasures)
        return Document(text, self._all_glyphs(), _problems(text, self._unread), self._has_revisions, tables, erasures)

    @property
    def _offset(self) -> int:
        return self._length + self._held_breaks

    def _write(self, text: str) -> None:
        self._parts.append("\n" * self._held_breaks + text)
        self._length += self._held_breaks + len(text)
        self._held_breaks = 0
        limits.CHARACTERS.check(self._length)

    def _add_text(self, text: str) -> None:
        if self._length == self._cell_start:
            text = text.lstrip("\n")
        if words := text.rstrip("\n"):
            self._write(words)
        self._held_breaks += len(text) - len(words)

    def _start_line(self) -> None:
        if self._length not in (0, self._cell_start):
            self._held_breaks = self._held_breaks or 1

    def _add_table(self, grid: Grid) -> None:
        self._start_line()
        outer_start = self._cell_start
        rows = []
        for row in filter(None, grid.rows):
            rows.append(tuple([self._add_cell(cell, "\t" if place else "") for place, cell in enumerate(row)]))
            self._held_breaks = 1
        self._cell_start = outer_start
        if rows:
            self._tables.append(tuple(rows))

    def _add_cell(self, cell: GridCell, separator: str) -> Cell:
        self._write(separator)
        start = self._cell_start = self._length
        self.add(cell.content)
        self._held_breaks = 0
        self._pull_back_erasures()
        return Cell(start, self._length, cell.column, cell.columns)

    def _add_erasure(self, erasure: Erasure) -> None:
        """Word cuts words into runs at will, so neighbouring runs are one erasure."""
        last = self._erasures[-1][0] if self._erasures else None
        if not last or (last.kind, last.offset) != (erasure.kind, erasure.offset):
            self._erasures.append((erasure, []))
        self._erasures[-1][1].append(erasure.text)

    def _pull_back_erasures(self) -> None:
        """Those in a cell's last paragraphs stood after line breaks that are now dropped."""
        index = len(self._erasures) - 1
        while index >= 0 and self._erasures[index][0].offset > self._length:
            first, words = self._erasures[index]
            self._erasures[index] = first._replace(offset=self._length), words
            index -= 1

    def _add_document(self, document: Document) -> None:
        """A single line stays in the sentence in which it stands."""
        text = document.text.rstrip("\n")
        is_block = "\n" in text or bool(document.tables)
        if is_block:
            self._start_line()
        start = self._offset
        self._write(text)
        self._held_breaks = int(is_block)
        if document.glyphs is not None:
            self._glyphs.append((start, document.glyphs[: len(text)]))
        self._tables += [_moved(table, start) for table in document.tables or ()]
        for erasure in document.erasures:
            self._add_erasure(erasure._replace(offset=start + min(erasure.offset, len(text))))
        self._unread += [(start, f"的内容：{problem}") for problem in document.problems]

    def _all_glyphs(self) -> NDArray[np.float32] | None:
        if not self._glyphs:
            return None
        placed = np.full((self._length, self._glyphs[0][1].shape[1]), np.nan, np.float32)
        for start, glyphs in self._glyphs:
            placed[start : start + len(glyphs)] = glyphs
        return placed


def _moved(table: Table, by: int) -> Table:
    return tuple(tuple(cell._replace(start=cell.start + by, end=cell.end + by) for cell in row) for row in table)


def _problems(text: str, unread: list[tuple[int, str]]) -> tuple[str, ...]:
    """One for each reason, with the numbers of the paragraphs at which it holds."""
    paragraphs: dict[str, list[int]] = defaultdict(list)
    counted, paragraph = 0, 1
    for offset, reason in unread:
        paragraph += text.count("\n", counted, offset)
        counted = max(counted, offset)
        if paragraph not in paragraphs[reason][-1:]:
            paragraphs[reason].append(paragraph)
    problems = []
    for reason, numbers in paragraphs.items():
        named = "、".join(map(str, numbers[:_MOST_PLACES_NAMED]))
        problems.append(f"第 {named} 段{'等' if len(numbers) > _MOST_PLACES_NAMED else ''}处{reason}")
    return tuple(problems)
