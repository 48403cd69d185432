"""A document in, its contracts out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from qiyao.contracts.calibration import Calibration
from qiyao.contracts.checks import with_findings
from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames, hints
from qiyao.contracts.deal import with_deal
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.elements.buyer import find_buyer
from qiyao.contracts.elements.choosing import choose_fields
from qiyao.contracts.elements.mending import mended
from qiyao.contracts.elements.owners import assign_parties
from qiyao.contracts.faults import with_fault
from qiyao.contracts.field import UNSURE, Span
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.contracts.splitting import approval_sheet_end, contract_starts
from qiyao.document import Document, View
from qiyao.errors import ModelError
from qiyao.runtime import Prediction, Tagger
from qiyao.runtime.features import no_hints


class Extractor:
    def __init__(self, tagger: Tagger, calibration: Calibration | None = None) -> None:
        self.tagger, self.calibration = tagger, calibration or Calibration()

    @classmethod
    def load(cls, model: Path | None = None) -> Self:
        tagger = Tagger.load(model or DEFAULT_MODEL)
        if not {"elements", "clauses"} & {task.name for task in tagger.manifest.tasks}:
            raise ModelError(f"{model} 不是合同模型")
        return cls(tagger, Calibration.load(model or DEFAULT_MODEL))

    def extract(self, document: Document, source: str) -> list[Contract]:
        """One for each contract that the document holds. Only a document that holds several is read twice."""
        whole = self.extract_whole(document, source)
        starts = contract_starts(document, whole.elements, whole.clauses)
        if len(starts) == 1:
            return [whole]
        parts = (document.cut(start, end) for start, end in pairwise([*starts, len(document.text)]))
        return [replace(self.extract_whole(part, source), part=n) for n, part in enumerate(parts, 1)]

    def extract_whole(self, document: Document, source: str) -> Contract:
        """The document as one contract. An approval sheet in front stays in the text, but is read as blank."""
        if not (end := approval_sheet_end(document)):
            return self._read(document, source)
        blanked = replace(document, text=" " * (end - 1) + "\n" + document.text[end:])
        return replace(self._read(blanked, source), document=document)

    def _read(self, document: Document, source: str) -> Contract:
        """A step that fails costs only what it would have added."""
        contract = Contract(source, "partial" if document.problems else "ok", document.problems, document)
        steps: dict[str, Callable[[Contract], Contract]] = {
            "识别要素": self._with_fields,
            "读取明细和付款": with_deal,
            "检查合同": with_findings,
        }
        for name, step in steps.items():
            try:
                contract = step(contract)
            except Exception as error:
                contract = with_fault(contract, name, error)
        return replace(contract, document=replace(document))  # without the views that the document has cached

    def spans(self, text: str) -> list[Span]:
        """The elements and clauses of `extract`, without the steps that follow."""
        document = Document(text)
        elements, clauses = self._find(document, PartyNames(document.view.text))
        return elements + clauses

    def _find(self, document: Document, party_names: PartyNames) -> tuple[list[Span], list[Span]]:
        view = document.view
        found = self.tagger.tag(
            view.text, hints(view.text, party_names) if self.tagger.manifest.hints else no_hints(view.text)
        )
        mentions = mended(_trimmed(found.get("elements", []), view), view.text)
        elements = [_placed(mention, document) for mention in assign_parties(mentions, view.text, party_names)]
        clauses = [_placed(_classified(clause), document) for clause in _trimmed(found.get("clauses", []), view)]
        return elements, clauses

    def _with_fields(self, contract: Contract) -> Contract:
        party_names = PartyNames(contract.document.view.text)
        elements, clauses = self._find(contract.document, party_names)
        chosen = choose_fields(elements, contract.document.view)
        fields = [replace(field, score=self.calibration(field.score)) for field in chosen]
        buyer = find_buyer(party_names, {span.label for span in elements + clauses})
        values = in_table_order([*fields, buyer] if buyer else fields)
        return replace(contract, values=values, elements=tuple(elements), clauses=tuple(clauses))


def _trimmed(predictions: list[Prediction], view: View) -> list[Prediction]:
    places = ((prediction, *view.trimmed(prediction.start, prediction.end)) for prediction in predictions)
    return [replace(prediction, start=start, end=end) for prediction, start, end in places if start < end]


def _classified(clause: Prediction) -> Prediction:
    label, probability = max(clause.classes.items(), key=lambda item: item[1], default=(clause.label, 1.0))
    return replace(clause, label=label, score=clause.score * probability)


def _placed(prediction: Prediction, document: Document) -> Span:
    start, end = document.view.to_original(prediction.start, prediction.end)
    score = round(prediction.score * document.confidence(start, end), 3)
    if document.has_erasure(start, end):  # what is left of an old number may have run into the new one
        score = min(score, UNSURE)
    return Span.within(document, prediction.label, start, end, score)
