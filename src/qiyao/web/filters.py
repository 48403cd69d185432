"""The query parameters by which several endpoints choose contracts, and a page of results."""

from datetime import date
from typing import Annotated, Any

from fastapi import Depends, Query

from qiyao.errors import InvalidValueError
from qiyao.ledger.overview import Direction
from qiyao.ledger.storage.search import MOST_ROWS, Selection
from qiyao.ledger.typed_values import check_fits
from qiyao.schema.specs import Spec
from qiyao.schema.types import AMOUNT, CURRENCY, FieldType

Offset = Annotated[int, Query(ge=0, lt=2**53)]
Limit = Annotated[int, Query(ge=0, le=MOST_ROWS)]
TypedAmount = Annotated[str, Query(description="如 398500 或 39.85万")]


def _chosen(
    words: Annotated[str, Query(description="合同里要有的文字")] = "",
    view: Selection = "all",
    counterparty: Annotated[str | None, Query(description="对方的名称、别名，或名称里独有的几个字")] = None,
    document_type: str | None = None,
    kind: str | None = None,
    direction: Direction | None = None,
    standing: str | None = None,
    currency: Annotated[str, Query(description="如 USD 或 美元")] = "",
    signed_from: date | None = None,
    signed_to: date | None = None,
    ends_from: date | None = None,
    ends_to: date | None = None,
    min_amount: TypedAmount = "",
    max_amount: TypedAmount = "",
    where: Annotated[list[str] | None, Query(description="自定义列的值，如 经办人=老周。可以多次给出")] = None,
) -> dict[str, Any]:
    chosen = dict(locals())
    chosen["columns"] = pairs(chosen.pop("where"), "where")
    chosen["min_amount"], chosen["max_amount"] = (
        _parsed(min_amount, AMOUNT, "金额"),
        _parsed(max_amount, AMOUNT, "金额"),
    )
    chosen["currency"] = _parsed(currency, CURRENCY, "币种")
    return chosen


def _parsed(typed: str, type: FieldType, name: str) -> Any:
    return check_fits(Spec(name, name, type), typed) if typed.strip() else None


def pairs(texts: list[str] | None, parameter: str) -> dict[str, str]:
    if not all("=" in text for text in texts or ()):
        raise InvalidValueError(f"{parameter} 要写作 列名=值")
    return {name: value for name, _, value in (text.partition("=") for text in texts or ())}


Chosen = Annotated[dict[str, Any], Depends(_chosen)]
