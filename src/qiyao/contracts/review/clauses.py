"""Rules on clauses that give us too little, or that are missing."""

from qiyao.contracts.labels import CLAUSES
from qiyao.contracts.review.draft import Draft, Objection, Results, Unjudged, objection
from qiyao.values import Duration

_OF_GOODS = "sale", "processing"


def warranty_short(draft: Draft) -> Results:
    if draft.role != "buyer" or draft.contract.value("kind") not in _OF_GOODS:
        return
    warranty = draft.contract.answer("warranty_period")
    least = Duration(int(draft.limit("warranty-short", "months")), "month")
    if not warranty or not isinstance(warranty.value, Duration):
        yield Unjudged("没有读出质保期")
    elif warranty.value.days < least.days:
        found = objection(f"质保期只有 {warranty.value}，不足 {least}", warranty, also=(draft.buyer,))
        yield found._replace(spans=tuple(map(draft.sentence_around, found.spans)))
    elif warranty.doubtful:
        yield Unjudged(f"读出的质保期是 {warranty.value}，但把握不大，请对照原文")


def clause_required(draft: Draft) -> Results:
    found = {clause.label for clause in draft.contract.clauses}
    for label in draft.rules.required_clauses:
        if label not in found:
            message = f"没有找到公司要求必备的{CLAUSES[label].chinese}条款"
            yield Objection(message, doubtful=draft.contract.status != "ok")
