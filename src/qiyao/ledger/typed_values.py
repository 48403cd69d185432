"""Turn what a person typed or selected into fields, or refuse it with an example."""

from dataclasses import replace
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.deal.terms import runs_from
from qiyao.contracts.field import Field, Span, nowhere
from qiyao.contracts.prose import Reading
from qiyao.errors import InvalidValueError
from qiyao.exports.cells import Cell
from qiyao.schema.specs import Spec, own_spec
from qiyao.schema.types import TEXT, Amount, Choice, Length, Words


def as_confirmed(field: Field[Any]) -> Field[Any]:
    return replace(field, score=1.0, origin="person")


def from_selection(spec: Spec, start: int, end: int, contract: Contract) -> Field[Any]:
    selected = contract.text[start:end]
    if not 0 <= start < end <= len(contract.text) or not selected.strip():
        raise InvalidValueError("选中的位置不在合同文字里")
    start, end = end - len(selected.lstrip()), start + len(selected.rstrip())
    words = Words(contract.document.view, start, end, contract.value("start_date"))
    field = _parsed(spec, words, Span.within(contract.document, spec.label, start, end, 1.0), contract)
    if isinstance(spec.type, Length):
        return replace(field, runs_from=runs_from(spec.label, Reading(contract), start, end))
    return field


def from_typing(spec: Spec, typed: str, current: list[Field[Any]], contract: Contract) -> list[Field[Any]]:
    """Nothing clears the field. A value that is among the `current` ones keeps its place in the text."""
    texts = filter(None, map(str.strip, spec.type.split(typed) if spec.several else [typed]))
    started_by = current[0].runs_from if current else None
    fields: dict[Any, Field[Any]] = {}
    for text in texts:
        if spec.group == "own" and spec.type == TEXT:  # a note keeps its spaces
            field = Field.of(spec, text, nowhere(1.0), "person")
        else:
            words = replace(Words.alone(text), start_date=contract.value("start_date"))
            field = replace(_parsed(spec, words, nowhere(1.0), contract), runs_from=started_by)
        same = next((old for old in current if old.value == field.value), None)
        fields[field.value] = replace(as_confirmed(same), currency=field.currency) if same else field
    return list(fields.values())


def check_fits(spec: Spec, text: str) -> Any:
    return _value(spec, Words.alone(text))


def _parsed(spec: Spec, words: Words, evidence: Span, contract: Contract) -> Field[Any]:
    value, currency = _value(spec, words), (contract.total and contract.total.currency) or "CNY"
    is_typed_in_yuan = not evidence.text and "元" in words.folded  # in a contract, 元 may stand for its own currency
    named = words.currency or ("CNY" if is_typed_in_yuan else currency)
    if spec.has_currency:
        return Field.of(spec, value, evidence, "person", currency=named)
    if isinstance(spec.type, Amount) and named != currency:
        raise InvalidValueError(f"{spec.chinese}要按合同的币种（{currency}）填写")
    if spec.group == "own":  # kept as text, since the column's type may change
        return Field.of(own_spec(spec.label), str(Cell(spec.type.show(value))), evidence, "person")
    return Field.of(spec, value, evidence, "person")


def _value(spec: Spec, words: Words) -> Any:
    if (value := spec.type.parse(words)) is not None:
        return value
    if isinstance(spec.type, Choice):
        advice = "可以填：" + "、".join(option.chinese for option in spec.type.options)
    else:
        advice = f"请照这样填写：{spec.type.example}" if spec.type.example else "请重新选择或输入"
    raise InvalidValueError(f"“{words.view.original[words.start : words.end]}”读不成{spec.chinese}。{advice}")
