"""One of the two contracts, with the way from its sentences back to its text, pages and clauses."""

from itertools import groupby

import numpy as np

from qiyao.contracts.comparison.change import Place
from qiyao.contracts.comparison.lines import Lines
from qiyao.contracts.comparison.sentences import Sentence
from qiyao.contracts.comparison.wording import counted_offsets
from qiyao.contracts.contract import Contract
from qiyao.document import Document
from qiyao.errors import UnreadableError

_MOST_CHARACTERS = 300_000
_SURE = 0.9  # OCR's confidence in a character


class Version:
    def __init__(self, contract: Contract) -> None:
        if contract.status != "ok":
            raise UnreadableError(f"{contract.source}：{'；'.join(contract.problems)}")
        if len(contract.text) > _MOST_CHARACTERS:
            raise UnreadableError(f"{contract.source}：超过 30 万字的比对上限，请拆分后再试")
        self.contract = contract
        self._document = contract.document or Document(contract.text)
        self._view = self._document.view
        self.lines = Lines(self._document)
        self._clause_at = np.full(len(contract.text), -1)
        for index, clause in enumerate(contract.clauses):
            self._clause_at[clause.start : clause.end] = index

    def span(self, sentences: list[Sentence]) -> tuple[int, int]:
        """Their range in the contract's text, without the stop at its end."""
        start = min(sentence.start for sentence in sentences)
        end = max(sentence.end for sentence in sentences)
        end = start + len(self._view.text[start:end].rstrip().rstrip("。;"))
        return self._view.to_original(*self._view.trimmed(start, end))

    def clause(self, sentences: list[Sentence]) -> str | None:
        """The label of a clause that they touch."""
        index = self._clause_at[slice(*self.span(sentences))].max() if sentences else -1
        return self.contract.clauses[index].label if index >= 0 else None

    def offsets(self, sentences: list[Sentence]) -> list[int]:
        """Where each character of their wording stands in the contract's text."""
        in_view = (s.body + offset for s in sentences for offset in counted_offsets(s.spelling))
        return [self._view.to_original(offset, offset + 1)[0] for offset in in_view]

    def place(self, start: int, end: int, marked: list[int]) -> Place:
        """`marked` are the offsets of the characters that differ."""
        # The offsets of a run all lie equally far from their ranks.
        runs = (list(run) for _, run in groupby(enumerate(sorted(marked)), lambda ranked: ranked[1] - ranked[0]))
        boxes = self._document.boxes(start, end)
        return Place(start, end, boxes[0].page if boxes else None, tuple((r[0][1], r[-1][1] + 1) for r in runs))

    def is_unsure(self, offsets: list[int]) -> bool:
        """Whether OCR was unsure of at least half of these characters."""
        unsure = sum(self._document.confidence(offset, offset + 1) < _SURE for offset in offsets)
        return unsure > 0 and 2 * unsure >= len(offsets)

    def adjoin(self, first: list[Sentence], second: list[Sentence]) -> bool:
        """Whether the second run goes on from the first, in one paragraph or one clause. Rows stand alone."""
        if not first or not second:
            return not first and not second
        last, following = first[-1], second[0]
        if last.filled_cells or following.filled_cells or not 0 <= following.start - last.end <= 1:
            return False
        clauses = {self._clause_at[self.span([sentence])[1] - 1] for sentence in (last, following)}
        return following.start == last.end or (len(clauses) == 1 and -1 not in clauses)
