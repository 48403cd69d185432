"""Add the fields that were asked for by name to a contract, or take them out again."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import Any

from qiyao.contracts.by_name.features import Page
from qiyao.contracts.by_name.reader import NameReader
from qiyao.contracts.calibration import OWN
from qiyao.contracts.contract import Contract
from qiyao.contracts.faults import with_fault
from qiyao.contracts.field import UNSURE, Field, Span
from qiyao.contracts.misses.keys import filled_keys
from qiyao.document import Document, fold, tidy
from qiyao.schema.specs import own_key, own_spec

_shipped_reader = cache(NameReader.load)


def with_named_fields(contract: Contract, names: Collection[str]) -> Contract:
    """What a user's own model has found stays. Raises only for a network that cannot be loaded."""
    wanted = [name for name in names if not contract.answers(own_key(name)) and not contract.missed(own_key(name))]
    if not wanted or not contract.text:
        return contract
    reader = _shipped_reader()
    try:
        return _with_fields(contract, wanted, reader)
    except Exception as error:
        return with_fault(contract, "按名字查找", error)


def without_named_fields(contract: Contract, names: Collection[str]) -> Contract:
    """What a user's own model has found stays: that has a mention among the elements."""
    keys = {own_key(name) for name in names if not any(span.label == name for span in contract.elements)}
    values = tuple(value for value in contract.values if value.spec.key not in keys)
    return replace(contract, values=values, misses=tuple(miss for miss in contract.misses if miss.label not in keys))


def _with_fields(contract: Contract, names: list[str], reader: NameReader) -> Contract:
    document = replace(contract.document)  # so that the contract's own does not keep the view
    page = Page(document.view.text)
    values, misses = list(contract.values), list(contract.misses)
    for name in names:
        if evidence := _known(contract, name) or _read(reader, document, page, name):
            values.append(_as_field(name, evidence))
        elif key := next(filled_keys(page.text, re.escape(fold(name))), None):
            place = document.view.to_original(*document.view.trimmed(*key.span()))
            misses.append(Span.within(document, own_key(name), *place, 0.0))
    return replace(contract, values=tuple(values), misses=tuple(misses))


def _known(contract: Contract, name: str) -> Span | None:
    """A name such as 乙方电话 is one of the contract network's fields, which it reads better."""
    found = [value for value in contract.values if value.spec.chinese == name and value.text and not value.derived]
    return found[0] if len(found) == 1 else None


def _read(reader: NameReader, document: Document, page: Page, name: str) -> Span | None:
    if not (answer := reader.read(page, name)):
        return None
    start, end = document.view.to_original(*document.view.trimmed(answer.start, answer.end))
    score = round(reader.calibration(answer.score, OWN) * document.confidence(start, end), 3)
    return Span.within(document, name, start, end, min(score, UNSURE) if document.has_erasure(start, end) else score)


def _as_field(name: str, evidence: Span) -> Field[Any]:
    return Field.of(own_spec(name), tidy(evidence.text), evidence, "model")
