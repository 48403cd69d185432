"""A document in, a contract out."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from qiyao.contracts.contract import Contract, Span
from qiyao.contracts.cues import Cast, hints
from qiyao.contracts.deal import Reading
from qiyao.contracts.fields import choose_fields
from qiyao.contracts.labels import Side
from qiyao.contracts.mentions import UNSURE, checked
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.contracts.parties import assign_parties
from qiyao.contracts.several import second_title
from qiyao.contracts.understanding import understood
from qiyao.document import Document, View, tidy
from qiyao.errors import ModelError
from qiyao.runtime import Prediction, Tagger
from qiyao.runtime.features import no_hints


class Extractor:
    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    @classmethod
    def load(cls, model: Path | None = None) -> Self:
        tagger = Tagger.load(model or DEFAULT_MODEL)
        if not {"elements", "clauses"} & {task.name for task in tagger.manifest.tasks}:
            raise ModelError(f"{model} 不是合同模型")
        return cls(tagger)

    def spans(self, text: str) -> list[Span]:
        """The elements and clauses of `extract`, without the work of understanding them."""
        view = View(text)
        elements, clauses = self._find(Document(text), view, Cast(view.text))
        return elements + clauses

    def _find(self, document: Document, view: View, cast: Cast) -> tuple[list[Span], list[Span]]:
        found = self.tagger.tag(
            view.text, hints(view.text, cast) if self.tagger.manifest.hints else no_hints(view.text)
        )
        mentions = checked(_trimmed(found.get("elements", []), view), view.text)
        elements = [_placed(mention, view, document) for mention in assign_parties(mentions, view.text, cast)]
        clauses = [_placed(_classified(clause), view, document) for clause in _trimmed(found.get("clauses", []), view)]
        return elements, clauses

    def extract(self, document: Document, source: str) -> Contract:
        view = document.view
        cast = Cast(view.text)
        elements, clauses = self._find(document, view, cast)
        fields, problems = choose_fields(elements, view), document.problems
        if second := second_title(elements, clauses):
            fields = [replace(field, score=min(field.score, UNSURE)) for field in fields]
            problems += (
                f"这个文件似乎含有多份合同（另一份从“{tidy(second.text)}”开始），各项取值可能混杂，请拆分后再试",
            )
        contract = Contract(
            source,
            "partial" if document.problems else "ok",
            problems,
            document.text,
            cast.buyer or _likely_buyer({span.label for span in elements + clauses}),
            tuple(fields),
            tuple(elements),
            tuple(clauses),
            document=document,
        )
        return understood(Reading(contract, document, view))


def _trimmed(predictions: list[Prediction], view: View) -> list[Prediction]:
    places = ((prediction, *view.trimmed(prediction.start, prediction.end)) for prediction in predictions)
    return [replace(prediction, start=start, end=end) for prediction, start, end in places if start < end]


def _classified(clause: Prediction) -> Prediction:
    label, probability = max(clause.classes.items(), key=lambda item: item[1], default=(clause.label, 1.0))
    return replace(clause, label=label, score=clause.score * probability)


def _placed(prediction: Prediction, view: View, document: Document) -> Span:
    start, end = view.to_original(prediction.start, prediction.end)
    score = round(prediction.score * document.confidence(start, end), 3)
    return Span.within(document, prediction.label, start, end, score)


def _likely_buyer(labels: set[str]) -> Side | None:
    """Where the wording does not say: the only account given is the payee's, and otherwise 甲方 mostly pays."""
    if "party_a_account_number" in labels and "party_b_account_number" not in labels:
        return "B"
    return "A" if labels & {"payment", "total_in_figures", "total_in_words"} else None
