"""The same deal in other words: parties renamed or swapped, clauses borrowed, sections renumbered."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from qiyao.contracts.labels import CLAUSES, ELEMENTS, PARTY_LABELS
from qiyao.schema.specs import party_label
from qiyao.training.corpus.example import Edit, Example, Mark
from qiyao.values.numerals import spell_count

ROLE_PAIRS = [
    *[("买方", "卖方"), ("需方", "供方"), ("买受人", "出卖人")] * 3,
    ("采购人", "供应商"),
    ("采购方", "供货方"),
    ("购货单位", "供货单位"),
    ("委托方", "受托方"),
    ("定作人", "承揽人"),
    ("发包人", "承包人"),
    ("承租方", "出租方"),
]
"""The side that pays, and the other."""
_UNKNOWN_ROLES = [
    ("学校", "厂家"),
    ("公司", "机构"),
    ("医院", "厂方"),
    ("项目部", "商家"),
    ("订户", "门市"),
    ("华信", "远泰"),
]
"""No rule knows these, so the network must tell from the wording who pays."""

_ORDINAL = re.compile(r"(?<![甲、/])[甲乙](?=\s*方)")
_PARTY_WORD = re.compile(r"甲、?乙[双两]?方|([甲乙])[ 　]*方")
_HEAD = 300  # characters
_SECTION = re.compile(r"^[ 　]*(?:第[一二三四五六七八九十]+条|[一二三四五六七八九十]+、)[ 　、]*", re.MULTILINE)
_HEADING = re.compile(r"[^\W\d][^\s，。；：:]{1,14}(?:[：:]\s*|\s+)")


def swap_parties(example: Example) -> Example:
    """甲方 becomes 乙方, and 乙方 甲方."""
    if "甲方" not in example.text or "乙方" not in example.text:
        return example
    text = _ORDINAL.sub(lambda match: "乙" if match[0] == "甲" else "甲", example.text)

    def swapped(label: str) -> str:
        side, detail = PARTY_LABELS.get(label, (None, ""))
        return party_label("B" if side == "A" else "A", detail) if side else _swap_classes(label)

    marks = tuple(mark._replace(label=swapped(mark.label)) for mark in example.marks)
    facts = example.facts and tuple(map(_swap_classes, example.facts))
    return replace(example, text=text, marks=marks, buyer={"A": "B", "B": "A"}.get(example.buyer or ""), facts=facts)


def _swap_classes(label: str) -> str:
    """`owed_by:A` as `owed_by:B`, and `role_B:buyer` as `role_A:buyer`."""
    return re.sub(r"(?<=[:_])[AB]\b", lambda side: "B" if side[0] == "A" else "A", label)


def use_role_words(example: Example, random: Random) -> Example:
    """买方 and 卖方, or the like, in place of 甲方 and 乙方. Party A is then the side that pays."""
    if not example.buyer or "甲方" not in example.text or "乙方" not in example.text:
        return example
    example = swap_parties(example) if example.buyer == "B" else example
    roles = dict(zip("甲乙", random.choice(ROLE_PAIRS + _UNKNOWN_ROLES), strict=True))
    words = _PARTY_WORD.finditer(example.text)
    return example.edited(Edit(*word.span(), roles.get(word[1], "双方")) for word in words)


def declare_role_words(example: Example, random: Random) -> Example:
    """`甲方（供方）` once, and 供方 from there on. Party A may then be the side that is paid."""
    headings = [re.search(f"{ordinal}方(?=[：:])", example.text[:_HEAD]) for ordinal in "甲乙"]
    if not example.buyer or not all(headings):
        return example
    roles = dict(zip("甲乙" if example.buyer == "A" else "乙甲", random.choice(ROLE_PAIRS), strict=True))
    declared = {heading.start() for heading in headings if heading}
    return example.edited(
        Edit(*word.span(), f"{word[0]}（{roles[word[1]]}）" if word.start() in declared else roles.get(word[1], "双方"))
        for word in _PARTY_WORD.finditer(example.text)
    )


def _standalone_clauses(example: Example) -> list[Mark]:
    elements = example.marked(ELEMENTS)
    return [
        clause
        for clause in example.marked(CLAUSES.keys() - {"dispute"})
        if clause.end - clause.start > 18
        and example.text[clause.end - 1] == "。"
        and not any(clause.start <= element.start < clause.end for element in elements)
    ]


def _plain_clauses(example: Example) -> list[Mark]:
    """Those that hold no part of a record either."""
    parts = list(filter(example.is_of_record, example.marks))
    clauses = _standalone_clauses(example)
    return [clause for clause in clauses if not any(p.start < clause.end and clause.start < p.end for p in parts)]


class ClauseBank:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._texts = defaultdict(list)
        for example in examples:
            for clause in _plain_clauses(example):
                self._texts[clause.label].append(example.text_of(clause))

    def borrow(self, example: Example, random: Random) -> Example:
        """Replace some clauses by other contracts' of the same type."""
        chosen = (mark for mark in _plain_clauses(example) if self._texts[mark.label] and random.random() < 0.3)
        return example.edited(Edit(*mark[1:], random.choice(self._texts[mark.label])) for mark in chosen)


def renumber(example: Example, random: Random) -> Example:
    style = random.choice(["第{1}条 ", "第{1}条", "第{0}条 ", "{1}、", "{0}、", "{0}. ", "{0}.", "{0} ", "（{1}）", ""])
    sections = enumerate(list(_SECTION.finditer(example.text))[:99], 1)
    return example.edited(Edit(*match.span(), style.format(count, spell_count(count))) for count, match in sections)


def drop_headings(example: Example, random: Random) -> Example:
    """Without its heading a clause must be known by its wording."""
    starts = {clause.start for clause in _standalone_clauses(example)}
    headings = (_HEADING.match(example.text, section.end()) for section in _SECTION.finditer(example.text))
    return example.edited(
        Edit(*heading.span(), "")
        for heading in headings
        if heading and heading.end() in starts and random.random() < 0.7
    )
