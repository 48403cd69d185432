"""The JSON of a contract and of an event, for OpenAPI. The other responses are the ledger's own dataclasses."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, create_model
from pydantic import Field as About

from qiyao.contracts import contract, field, finding
from qiyao.contracts.records import Attribute, FreePeriod, Item, Payment, Penalty, Rate, Record, Rise
from qiyao.ledger.adding import Added
from qiyao.ledger.overview import Counted, Direction
from qiyao.ledger.storage.dues import Due
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.ledger.watch import Hit
from qiyao.news.event import Stance
from qiyao.news.types import Severity
from qiyao.schema.specs import DOCUMENT_TYPES, Side
from qiyao.values import Duration


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Place(Schema):
    start: int
    end: int
    boxes: list[tuple[int, float, float, float, float]] = About([], description="页码、左、上、右、下")


class Evidence(Place):
    text: str = About(description="等于 text[start:end]。人工输入的值没有出处，这里是空的")
    score: float = About(description="低于 0.9 的要请人核对")
    page: int | None


class Span(Evidence):
    label: str


class Field(Evidence):
    value: str | bool | int | Duration | None = About(description="金额、比例和日期是字符串。读不成值时是 null")
    origin: field.Origin
    currency: str | None = None


class Term(Field):
    derived: bool
    runs_from: field.Event | None = None


def _record_schema(kind: type[Record]) -> Any:
    parts: dict[str, Any] = {
        label: (
            spec.type.json_type if spec.default is not None else spec.type.json_type | None,
            About(title=spec.chinese),
        )
        for label, spec in kind.parts.items()
    }
    about = {"id": int, "start": int, "end": int, "score": float, "origin": field.Origin}
    keys: dict[str, Any] = parts | about
    return create_model(kind.__name__, __base__=Schema, **keys)


ItemSchema, PaymentSchema = _record_schema(Item), _record_schema(Payment)
RateSchema, FreePeriodSchema, RiseSchema = _record_schema(Rate), _record_schema(FreePeriod), _record_schema(Rise)
PenaltySchema, AttributeSchema = _record_schema(Penalty), _record_schema(Attribute)


class DocumentType(Schema):
    value: str | None = About(description="、".join(DOCUMENT_TYPES) + "。没有读出的文件是 null")
    score: float


class Finding(Schema):
    id: str
    code: str
    severity: finding.Severity
    message: str
    spans: list[tuple[int, int]]
    provision: str | None
    status: Literal["open", "dismissed"]


class Party(Schema):
    side: Side
    role: Literal["buyer", "seller", "guarantor", "other"]


Omissible = Literal["text", "elements", "clauses"]


class Contract(Schema):
    source: str
    part: int | None = About(description="一个文件里有多份合同时，这是第几份")
    status: contract.Status
    problems: list[str]
    text: str = ""
    document_type: DocumentType
    buyer: Side | None
    buyer_score: float | None
    parties: list[Party]
    fields: dict[str, Field | list[Field]]
    elements: list[Span] = []
    clauses: list[Span] = []
    terms: dict[str, Term]
    references: dict[str, Term]
    items: list[ItemSchema]  # type: ignore[valid-type]
    payments: list[PaymentSchema]  # type: ignore[valid-type]
    rates: list[RateSchema]  # type: ignore[valid-type]
    free_periods: list[FreePeriodSchema]  # type: ignore[valid-type]
    rises: list[RiseSchema]  # type: ignore[valid-type]
    penalties: list[PenaltySchema]  # type: ignore[valid-type]
    attributes: list[AttributeSchema]  # type: ignore[valid-type]
    misses: list[Span] = About(description="原文像是写了、却没有读出的地方。label 是字段，或 items、payments")
    findings: list[Finding]
    trace: list[str] = About([], description="qiyao 自己出错时的出错位置，不含合同内容")


class Entry(Contract):
    id: int
    revision: int
    standing: str
    parent: int | None
    our_side: Side | None
    direction: Direction | None
    decided: list[str]
    parent_score: float | None = About(description="低于 0.9 的关联是推断的，要请人确认")
    counted: Counted | None
    note: str = About(description="计入的金额是怎样得出的")
    ends: date | None
    paid: Decimal
    unpaid: Decimal
    instalments: list[Due]
    payments_made: list[PaymentMade]
    columns: dict[str, str | bool]
    delivered_on: str | None
    accepted_on: str | None
    invoiced_on: str | None


class Contracts(Schema):
    contracts: list[Contract]


class Event(Schema):
    type: str
    subject: str
    start: int
    end: int
    score: float
    stance: Stance
    severity: Severity


class Texts(BaseModel):
    texts: list[str] = About(max_length=100_000)


class Events(Schema):
    events: list[list[Event]]


class AddedContracts(Schema):
    contracts: list[Added]


class FoundHits(Schema):
    count: int
    hits: list[Hit]
    problems: list[str]


class LedgerChanges(Schema):
    revision: int = About(description="下次请求的 since")
    changed: list[int]
    removed: list[int]
    more: bool = About(description="还有没列出的，请接着请求")


class Health(Schema):
    status: Literal["ok"]
    version: str


class Error(Schema):
    code: str = About(description="如 not-found、conflict、invalid-value、invalid-request、unauthorized 或 too-large")
    detail: str | list[dict[str, Any]] = About(description="给人看的说明。请求不合格式时，是每处错误的列表")
