"""Labels in JSON: ours, CLUENER's, doccano's, Label Studio's and 精灵标注助手's."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from qiyao.readers import limits
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.formats.remarks import Remark

Record = dict[str, Any]

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_SPAN_KEYS = "entities", "label", "labels", "spans", "annotations"
_NOT_IN_A_LABEL = re.compile(r"[^\S ]|[|\ud800-\udfff]")


class _Claim(NamedTuple):
    """A span as a file states it."""

    label: str
    start: int
    end: int
    text: str | None = None
    in_utf16: bool = False


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*(?:\[\s*)?\{\s*\"", text))


def holds_events(text: str) -> bool:
    return next(("events" in record for _, record in _records(text) if isinstance(record, dict)), False)


def read(text: str) -> Iterator[Example | Remark]:
    records = list(_records(text))
    if unmarked := [line for line, record in records if _is_unmarked_in_doccano(record)]:
        message = (
            f"{len(records)} 条文本里有 {len(unmarked)} 条没有任何标注，这是第一条。它们被当作不含实体的文本；"
            "如果其实是还没标，请删去，或在 doccano 里只导出已确认的文本"
        )
        yield Remark(unmarked[0], message, is_fault=False)
    for line, record in records:
        try:
            yield from _example(record, line) if isinstance(record, dict) else [Remark(line, "不是有效的 JSON 记录")]
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            yield Remark(line, "认不出这条记录：应有文本和一组片段，每个片段要有 label、start 和 end")


def _is_unmarked_in_doccano(record: object) -> bool:
    """doccano writes the same empty list for a text without entities and for one that nobody has opened."""
    if not isinstance(record, dict) or "known" in record:
        return False
    span_lists = [record[key] for key in ("label", "labels", "entities") if key in record]
    return bool(span_lists) and all(spans == [] for spans in span_lists)


def _records(text: str) -> Iterator[tuple[int, object]]:
    """Each value with its line, whether they stand one to a line or in an array."""
    position, counted, line = 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, position)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, position = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            record, position = None, text.find("\n{", start) + 1 or len(text)
        yield line, record


def _example(record: Record, line: int) -> Iterator[Example | Remark]:
    fields = record | record["data"] if isinstance(record.get("data"), dict) else record
    names = [name for name in ("text", "content", "data") if isinstance(fields.get(name), str)]
    text = fields[names[0]] if names else max((v for v in record["data"].values() if isinstance(v, str)), key=len)
    if (claims := _claims(record)) is None or not text.strip():
        yield Remark(line, "没有标注过，已跳过" if text.strip() else "文本是空的，已跳过", is_fault=False)
        return
    if len(text) > limits.CHARACTERS.most:
        yield Remark(line, limits.CHARACTERS.refusal)
        return
    marks, units = [], _utf16_offsets(text)
    for claim in claims:
        if not claim.label.strip() or _NOT_IN_A_LABEL.search(claim.label):
            yield Remark(line, f"{claim.label!r} 不能用作标签")
        elif mark := _placed(claim, text, units):
            marks.append(mark)
        else:
            there = f"：那里是 {text[claim.start : claim.end][:30]!r}，不是 {claim.text[:30]!r}" if claim.text else ""
            yield Remark(line, f"{claim.label} 的位置 {claim.start}–{claim.end} 与文本对不上{there}")
    known = frozenset(map(str, fields["known"])) if "known" in fields else None
    own_clauses = frozenset(str(span["label"]).strip() for span in record.get("clauses", []))
    name = str(record.get("id", record.get("path", line)))
    yield Example(text, tuple(dict.fromkeys(marks)), name, fields.get("buyer"), known, own_clauses)


def _claims(record: Record) -> list[_Claim] | None:
    """None for a text that the labelling tool holds but nobody has labelled."""
    match record:
        case {"elements": _} | {"clauses": _}:
            spans = [*record.get("elements", []), *record.get("clauses", [])]
        case {"outputs": {"annotation": {"T": spans}}}:  # 精灵, whose list has blanks for deleted spans
            return [_Claim(str(span["name"]), span["start"], span["end"], span["value"]) for span in spans if span]
        case {"outputs": _}:
            return [] if record.get("labeled") else None
        case {"data": dict()}:  # Label Studio: the reviewed labelling, or else the latest
            done = record.get("annotations") or record.get("completions") or []
            if not (done := [labelling for labelling in done if not labelling.get("was_cancelled")]):
                return None
            chosen = max(reversed(done), key=lambda labelling: bool(labelling.get("ground_truth")))
            spans = [result["value"] for result in chosen["result"] if "labels" in result.get("value", {})]
        case {"label": dict(by_label)}:  # CLUENER, whose ends are inclusive
            mentions = ((label, *mention) for label, found in by_label.items() for mention in found.items())
            return [_Claim(label, start, last + 1, text) for label, text, places in mentions for start, last in places]
        case _:  # doccano; or Label Studio's short form, which drops the key of a text without spans
            if record.keys().isdisjoint([*_SPAN_KEYS, "annotation_id"]):
                raise KeyError("label")
            spans = [span for key in _SPAN_KEYS for span in record.get(key, [])]
    return [claim for span in spans for claim in _span_claims(span)]


def _span_claims(span: Any) -> list[_Claim]:
    match span:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:  # doccano
            return [_Claim(str(label), int(start), int(end), in_utf16=True)]
    labels = span["labels"] if "labels" in span else [span["label"]]
    return [_Claim(str(label), int(span["start"]), int(span["end"]), span.get("text")) for label in labels]


def _utf16_offsets(text: str) -> list[int]:
    return [0, *accumulate(1 + (character > "\uffff") for character in text)]


def _placed(claim: _Claim, text: str, units: list[int]) -> Mark | None:
    """Tools that run in a browser count a rare character as two. Where a span states its text, that decides."""

    def spelling(text: str) -> str:
        return text.replace("\\n", "\n").replace("\r", "").strip()  # Label Studio escapes line breaks

    by_units = bisect_left(units, claim.start), bisect_left(units, claim.end)
    places = [by_units] if claim.in_utf16 else [(claim.start, claim.end), *[by_units] * bool(claim.text)]
    for start, end in places if claim.start >= 0 else ():
        if start < end <= len(text) and (claim.text is None or spelling(claim.text) == spelling(text[start:end])):
            return Mark(claim.label.strip(), start, end)
    return None


def _extras(example: Example) -> Record:
    extras: Record = {"buyer": example.buyer} if example.buyer else {}
    return extras if example.known is None else extras | {"known": sorted(example.known)}


def ours(example: Example) -> Record:
    record: Record = {"id": example.name, "text": example.text, **_extras(example), "elements": [], "clauses": []}
    for mark in example.marks:
        kind = "clauses" if example.is_clause(mark.label) else "elements"
        record[kind].append(mark._asdict() | {"text": example.text_of(mark)})
    return record


def doccano(example: Example) -> Record:
    units = _utf16_offsets(example.text)
    spans = [[units[start], units[end], label] for label, start, end in example.marks]
    return {"text": example.text, "label": spans, **_extras(example)}


def label_studio(example: Example) -> Record:
    """For a project with `<Labels name="label" toName="text">` and `<Text name="text" value="$text">`."""
    values = (
        {"start": mark.start, "end": mark.end, "text": example.text_of(mark), "labels": [mark.label]}
        for mark in example.marks
    )
    results = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
    return {"data": {"text": example.text, **_extras(example)}, "annotations": [{"result": results}]}
