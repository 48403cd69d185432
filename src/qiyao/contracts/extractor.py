"""A document in, its contracts out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from qiyao.contracts.calibration import Calibration, curve_of
from qiyao.contracts.checks import with_findings
from qiyao.contracts.checks.parties import with_others_accounts_doubted
from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames
from qiyao.contracts.deal import read_deal
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.elements.buyer import find_buyer
from qiyao.contracts.elements.choosing import choose_fields
from qiyao.contracts.elements.mending import mended
from qiyao.contracts.elements.outsiders import assign_outsiders, is_outsider, with_outsiders_settled
from qiyao.contracts.elements.owners import assign_parties
from qiyao.contracts.faults import with_fault
from qiyao.contracts.field import UNSURE, Span
from qiyao.contracts.misses import with_misses
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.contracts.splitting import approval_sheet_end, contract_starts
from qiyao.contracts.tagging import Model, shipped_model
from qiyao.document import Document, View
from qiyao.runtime import Prediction, Tagger

Spans = dict[str, list[Prediction]]


class Extractor:
    def __init__(self, tagger: Tagger, calibration: Calibration | None = None) -> None:
        self.tagger, self.model = tagger, Model(tagger, calibration or Calibration())

    @classmethod
    def load(cls, model: Path | None = None) -> Self:
        loaded = Model.load(model or DEFAULT_MODEL)
        return cls(loaded.tagger, loaded.calibration)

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
        deal_model = self.model if self.model.reads_deal else shipped_model()
        found: Spans = {}

        def with_fields(contract: Contract) -> Contract:
            party_names = PartyNames(document.view.text)
            own = self.model.tag(document, party_names)
            found.update(own if deal_model is self.model else deal_model.tag(document, party_names))
            return self._with_fields(contract, own, found, party_names)

        steps: dict[str, Callable[[Contract], Contract]] = {
            "识别要素": with_fields,
            "读取明细和付款": lambda contract: read_deal(contract, found, deal_model.calibration),
            "核对户名": with_others_accounts_doubted,
            "查找漏读": with_misses,
            "检查合同": with_findings,
        }
        for name, step in steps.items():
            try:
                contract = step(contract)
            except Exception as error:
                contract = with_fault(contract, name, error)
        return replace(contract, document=replace(document))  # without the views that the document has cached

    def fields_only(self, document: Document) -> Contract:
        """What this model's own network says of the elements and clauses, without the steps that follow."""
        party_names = PartyNames(document.view.text)
        own = self.model.tag(document, party_names)
        return self._with_fields(Contract("", "ok", (), document), own, {}, party_names)

    def spans(self, text: str) -> list[Span]:
        """The elements and clauses of the main parties' contract."""
        contract = self.fields_only(Document(text))
        return [*contract.elements, *contract.clauses]

    def _with_fields(self, contract: Contract, own: Spans, of_deal: Spans, party_names: PartyNames) -> Contract:
        """The further parties come from the model that reads the deal."""
        document, view = contract.document, contract.document.view
        mentions = _mentions(own, view)
        details = list(filter(is_outsider, mentions if of_deal == own else _mentions(of_deal, view)))
        owned = assign_parties([m for m in mentions if not is_outsider(m)], view.text, party_names)
        owned = sorted(owned + assign_outsiders(details, owned, view.text), key=lambda span: (span.start, -span.end))
        elements = [_placed(mention, document) for mention in owned]
        clauses = [_placed(_classified(clause), document) for clause in _trimmed(own.get("clauses", []), view)]
        chosen = choose_fields(elements, view)
        fields = [replace(field, score=self.model.calibration(field.score, curve_of(field.spec))) for field in chosen]
        buyer = find_buyer(party_names, {span.label for span in elements + clauses})
        values = in_table_order([*fields, buyer] if buyer else fields)
        return replace(contract, values=values, elements=tuple(elements), clauses=tuple(clauses))


def _mentions(spans: Spans, view: View) -> list[Prediction]:
    return with_outsiders_settled(mended(_trimmed(spans.get("elements", []), view), view.text), view.text)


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
