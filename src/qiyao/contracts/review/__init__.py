"""A draft as one of its parties should see it before signing.

`draft` says which side we are. Each rule is a function listed here, which yields its objections and says what it could
not judge. `rules` holds a company's limits and wording, and `rules_file` reads them.
"""

from collections.abc import Iterator
from dataclasses import fields

from qiyao.contracts.checks.evidence import Place
from qiyao.contracts.contract import Contract
from qiyao.contracts.finding import SEVERITIES, Finding, finding_id
from qiyao.contracts.review import attributes, clauses, forum, payments, penalties, references
from qiyao.contracts.review.draft import Draft, Objection, Unjudged
from qiyao.contracts.review.result import UNJUDGED, Review, ReviewFinding
from qiyao.contracts.review.rules import REVIEW_RULES, Rules
from qiyao.contracts.review.sides import OurSide, find_side
from qiyao.schema.specs import AGREEMENTS, DOCUMENT_TYPES, KINDS, SIDE_NAMES

_RULES_OF_OUR_SIDE = {
    "prepayment": payments.prepayment,
    "slow-payment": payments.slow_payment,
    "back-to-back": attributes.back_to_back,
    "penalty-high": penalties.penalty_high,
    "penalty-one-sided": penalties.penalty_one_sided,
    "warranty-short": clauses.warranty_short,
    "forum-away": forum.forum_away,
    "unilateral-change": attributes.unilateral_change,
    "liability-exclusion": attributes.liability_exclusion,
}
_RULES_OF_ANY_SIDE = {
    "repealed-law": references.repealed_law,
    "dangling-reference": references.dangling_reference,
    "clause-required": clauses.clause_required,
}


def review_contract(contract: Contract, we_are: str, rules: Rules) -> Review:
    """The contract with the review's findings among its own, the gravest first."""
    read = {field.name: getattr(contract, field.name) for field in fields(Contract) if field.name != "findings"}
    if contract.status == "failed":
        return Review(**read, open_questions=(Unjudged("文件没有读出，没有审查"),))
    us = find_side(contract, we_are)
    draft = Draft(contract, us.side, rules)
    checked = (finding for finding in contract.findings if finding.code not in (*REVIEW_RULES, UNJUDGED))
    findings = [_from_check(finding, draft) for finding in checked if rules[finding.code].enabled]
    unjudged = [Unjudged(reason) for reason in _limits_of_reading(contract, us, we_are)]
    for code, rule in ((_RULES_OF_OUR_SIDE if draft.side else {}) | _RULES_OF_ANY_SIDE).items():
        for result in rule(draft) if rules[code].enabled else ():
            if isinstance(result, Unjudged):
                unjudged.append(result._replace(reason=f"{rules[code].name}：{result.reason}"))
            else:
                findings.append(_from_objection(code, result, draft))
    findings.sort(key=lambda finding: (list(SEVERITIES).index(finding.severity), not finding.spans, finding.spans[:1]))
    distinct = tuple({finding.id: finding for finding in findings}.values())
    return Review(**read, findings=distinct, our_side=draft.side, open_questions=_by_reason(unjudged))


def _by_reason(questions: list[Unjudged]) -> tuple[Unjudged, ...]:
    """Each reason once, with all its places."""
    places: dict[str, set[Place]] = {}
    for reason, spans in questions:
        places.setdefault(reason, set()).update(spans)
    return tuple(Unjudged(reason, tuple(sorted(spans))) for reason, spans in places.items())


def _limits_of_reading(contract: Contract, us: OurSide, we_are: str) -> Iterator[str]:
    if us.side and us.is_guess:
        yield f"“{we_are}”是按{SIDE_NAMES[us.side]}审查的，但把握不大。如果不对，请直接写“甲方”或“乙方”"
    if us.side:
        yield from _doubts_of_sides(contract)
    else:
        names = "；".join(f"{party.chinese}是“{party.name.value}”" for party in contract.parties if party.name)
        yield (
            f"认不出{f'“{we_are}”' if we_are else '我方'}是合同的哪一方（{names or '没有读出当事人的名称'}），"
            "所以付款、违约金、质保、管辖、单方变更和免责都没有审查。"
            + ("请写全称，或者直接写“甲方”或“乙方”" if we_are else "请指明我方")
        )
    if contract.status == "partial":
        yield f"文件只读出了一部分，其余的没有审查：{'；'.join(contract.problems)}"
    if (kind := contract.value("document_type")) and kind not in AGREEMENTS:
        yield f"这份文件像是{DOCUMENT_TYPES[kind]}，不是合同，审查的规则未必适用"
    elif us.side and not any(party.name for party in contract.parties):
        yield "没有读出任何一方的名称。如果这份文件不是合同，审查的规则未必适用"


def _doubts_of_sides(contract: Contract) -> Iterator[str]:
    """Which rules apply follows from who pays, and from the kind of contract."""
    buyer, kind = contract.answer("buyer"), contract.answer("kind")
    if kind and kind.value in payments.NOTHING_DELIVERED:
        if kind.doubtful:
            yield f"这份合同像是{KINDS[str(kind.value)]}类的，所以没有审查付款和质保，但把握不大"
    elif not buyer or not contract.buyer:
        yield "拿不准哪一方是付款方，所以预付、账期、背靠背和质保的结论都不可靠"
    elif buyer.doubtful:
        yield f"拿不准哪一方是付款方：预付、账期、背靠背和质保是按{SIDE_NAMES[contract.buyer]}付款审查的"


def _quote(contract: Contract, spans: tuple[tuple[int, int], ...]) -> str:
    return "……".join(contract.text[start:end].strip() for start, end in spans)


def _from_check(finding: Finding, draft: Draft) -> ReviewFinding:
    rule = draft.rules[finding.code]
    kept = {field.name: getattr(finding, field.name) for field in fields(Finding)}
    kept["severity"] = rule.severity or finding.severity
    quote = _quote(draft.contract, finding.spans)
    return ReviewFinding(**kept, name=rule.name, quote=quote, suggestion=draft.suggestion(rule))


def _from_objection(code: str, objection: Objection, draft: Draft) -> ReviewFinding:
    rule, spans = draft.rules[code], tuple(dict.fromkeys(objection.spans))
    sentences = [draft.sentence_around(span) for span in spans]  # another reading may put a span's edges elsewhere
    return ReviewFinding(
        code,
        rule.severity or "warning",
        objection.message,
        spans,
        rule.provision,
        finding_id(code, f"{objection.message}{sentences}"),
        name=rule.name,
        quote=_quote(draft.contract, spans),
        suggestion=draft.suggestion(rule),
        doubtful=objection.doubtful,
    )
