"""A draft as the page shows it. It is reviewed from every side at once, so that choosing a side reads nothing again."""

from collections.abc import Callable
from dataclasses import dataclass

from qiyao.contracts.checks.evidence import Place
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.finding import SEVERITIES, Severity
from qiyao.contracts.review.draft import Unjudged
from qiyao.contracts.review.result import Review, ReviewFinding
from qiyao.exports.places import Places, file_name
from qiyao.exports.review import DISCLAIMER, DOUBT, OPEN_QUESTION, summary
from qiyao.schema.specs import MAIN_SIDES, Side
from qiyao.web.layout import Layout, layout_of
from qiyao.web.review_sheet import TextPlace, text_places


@dataclass(frozen=True)
class Quotation:
    words: str
    where: str
    """Its page and its section, as far as those are known."""
    place: TextPlace


@dataclass(frozen=True)
class Opinion:
    severity: Severity
    level: str
    name: str
    message: str
    doubt: str
    """Empty unless it rests on a doubtful value."""
    provision: str | None
    suggestion: str
    quotations: list[Quotation]


@dataclass(frozen=True)
class SideReview:
    side: Side
    party: str
    """Such as 甲方（某某公司）."""
    summary: str
    opinions: list[Opinion]
    """The gravest first, and last the places that could not be judged."""
    unjudged: tuple[str, ...]


@dataclass(frozen=True)
class ShownDraft:
    name: str
    layout: Layout
    our_side: Side | None
    """Of the ledger's own company, if that is plainly one of the parties."""
    reviews: list[SideReview]
    disclaimer: str


def shown_draft(
    contract: Contract, our_side: Side | None, review: Callable[[Side], Review], page_sizes: list[tuple[float, float]]
) -> ShownDraft:
    sides = dict.fromkeys([*MAIN_SIDES, *(party.side for party in contract.parties)])
    places = Places(contract)
    reviews = [_side_review(Party(side, contract), review(side), places) for side in sides]
    return ShownDraft(file_name(contract), layout_of(contract.document, page_sizes, 0), our_side, reviews, DISCLAIMER)


def _side_review(us: Party, review: Review, places: Places) -> SideReview:
    party = f"{us.chinese}（{us.name.value if us.name else '没有读出名称'}）"
    opinions = [_opinion(finding, review, places) for finding in review.findings]
    opinions += [_question(question, review, places) for question in review.open_questions if question.spans]
    return SideReview(us.side, party, summary(review), opinions, review.unjudged)


def _quotations(spans: tuple[Place, ...], review: Review, places: Places) -> list[Quotation]:
    return [
        Quotation(places.quote(place.start, place.end), places.describe(place.start, place.end), place)
        for place in text_places(review, *spans)
    ]


def _question(question: Unjudged, review: Review, places: Places) -> Opinion:
    return Opinion(
        severity="warning",
        level=OPEN_QUESTION,
        name="请人工核对",
        message=question.reason,
        doubt="",
        provision=None,
        suggestion="",
        quotations=_quotations(question.spans, review, places),
    )


def _opinion(finding: ReviewFinding, review: Review, places: Places) -> Opinion:
    return Opinion(
        severity=finding.severity,
        level=SEVERITIES[finding.severity],
        name=finding.name,
        message=finding.message,
        doubt=DOUBT if finding.doubtful else "",
        provision=finding.provision,
        suggestion=finding.suggestion,
        quotations=_quotations(finding.spans, review, places),
    )
