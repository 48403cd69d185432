"""What the labelled texts say under a name: their `field` records, their elements and terms, and their own keys."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path
from typing import Any, Literal, NamedTuple

from qiyao.contracts.by_name.features import LONGEST_VALUE, Page
from qiyao.document import GAP, HAN, View, fold
from qiyao.schema.specs import PARTY_DETAILS, SPECS
from qiyao.training.corpus.example import Example

Place = tuple[int, int]
Source = Literal["record", "element", "layout"]

_KEY = rf"(?<![{HAN}])([{HAN}]{{2,8}})"
_PLAIN_VALUE = rf"([^\s:,;。()□☑/{GAP}][^\s:,;。()□☑{GAP}]{{1,39}})"
_KEYED_VALUE = re.compile(rf"{_KEY}:[ \t{GAP}]?{_PLAIN_VALUE}(?=[。;\t\n]|[ {GAP}][{HAN}]{{2,8}}:)")  # 产地:山东。
_DETAIL_NAMES = {detail.label: detail.chinese for detail in PARTY_DETAILS if detail.label not in ("name", "copies")}
_ELEMENT_NAMES = {label: _DETAIL_NAMES.get(spec.detail, spec.chinese) for label, spec in SPECS.items()}
_ELEMENT_NAMES |= {"total_in_figures": "合同金额", "forum": "管辖法院", "ceiling": "暂定金额"}
_NOT_ASKED = re.compile("subject|total_in_words|tax_included|dispute_method|renewal|party_._copies")


class Fact(NamedTuple):
    """At the view's offsets."""

    name: str
    value: Place
    key: Place | None
    source: Source


@dataclass(frozen=True)
class Labelled:
    name: str
    page: Page
    facts: list[Fact]

    def values(self, name: str) -> list[str]:
        return [self.page.text[slice(*fact.value)] for fact in self.facts if fact.name == name]


def with_facts(examples: Sequence[Example], folders: Sequence[Path]) -> list[Labelled]:
    """The folders hold records, of which several lines may label one text."""
    records: dict[str, list[dict[str, Any]]] = {}
    for file in sorted(file for folder in folders for file in folder.glob("*.jsonl")):
        for document in map(json.loads, filter(None, file.read_text("utf-8").split("\n"))):
            records.setdefault(document["digest"], []).extend(document["records"])
    return [_labelled(e, records.get(sha1(e.text.encode()).hexdigest()[:10], [])) for e in examples]


def _labelled(example: Example, records: list[dict[str, Any]]) -> Labelled:
    view = View(example.text)
    page = Page(view.text)

    def placed(start: int, end: int) -> Place:
        return view.trimmed(*view.from_original(start, end))

    facts = []
    marks: list[tuple[str, int, int]] = list(example.marks)
    for record in records:
        if record["record"] == "field":
            key = next((placed(start, end) for part, start, end in record["parts"] if part == "key"), None)
            values = [placed(start, end) for part, start, end in record["parts"] if part == "value"]
            facts += [Fact(fold(record["classes"][0]), value, key, "record") for value in values]
        elif record["record"] in ("term", "change"):
            marks += record["parts"]
    for label, start, end in marks:
        if label in _ELEMENT_NAMES and not _NOT_ASKED.fullmatch(label):
            facts.append(Fact(_ELEMENT_NAMES[label], placed(start, end), None, "element"))
    facts = [fact for fact in facts if 0 < fact.value[1] - fact.value[0] <= LONGEST_VALUE]
    return Labelled(example.name, page, [*facts, *_from_layout(page, facts)])


def _from_layout(page: Page, labelled: list[Fact]) -> Iterator[Fact]:
    """Keys with a value whose ends are plain, after a colon or under a header. Where there is a label, that counts."""
    found = [Fact(match[1], match.span(2), match.span(1), "layout") for match in _KEYED_VALUE.finditer(page.text)]
    for start, end, header in page.cells:
        line = page.text[page.text.rfind("\n", 0, start) : page.text.find("\n", end)]
        is_data_row = line.count("\t") > 2 and re.search("[0-9]", line)
        if is_data_row and re.fullmatch(_KEY, header) and re.fullmatch(_PLAIN_VALUE, page.text[start:end]):
            found.append(Fact(header, (start, end), None, "layout"))
    for fact in found:
        start, end = fact.value
        if all(other.value == fact.value for other in labelled if other.value[0] < end and start < other.value[1]):
            yield fact
