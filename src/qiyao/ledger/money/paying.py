"""Enter and take back payments made, one at a time or all up to a date."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from secrets import token_hex
from typing import ClassVar

from qiyao.errors import InvalidValueError, NotFoundError
from qiyao.ledger.money.booking import book, head_of
from qiyao.ledger.overview import Sum, sums_of
from qiyao.ledger.storage import contracts, decisions, dues, payments, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.ledger.storage.search import Filter
from qiyao.ledger.storage.settings import PAID
from qiyao.ledger.storage.summaries import Summary
from qiyao.schema.types import DAY, SIGNED_AMOUNT, Words

HISTORY_KEY = "payments_made"
SETTLED_NOTE = "结清至"
_LONGEST_NOTE = 2000


@dataclass(frozen=True)
class NewPayment:
    """The amount and the date are as a person would type them."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}  # a misspelt `amount` must not pay a whole instalment

    date: str
    who: str
    amount: str = ""
    """Negative for a refund. Left empty, it is all that the instalment still lacks."""
    instalment: str | None = None
    """Its `key`. Without one, the payment goes to the earliest."""
    note: str = ""
    revision: int | None = None
    """Of the contract as the person saw it. If it has changed since, the payment is refused."""


@dataclass(frozen=True)
class Settled:
    batch: str | None
    """By which it can be taken back. None for a preview, or where there was nothing to settle."""
    contracts: int
    instalments: int
    sums: list[Sum]
    undated_left: int
    """How many instalments of contracts signed by that day stay open, because they have no date."""


def family_payments(connection: Connection, id: int) -> list[PaymentMade]:
    """Those that were entered on a contract or on any document of its family."""
    return payments.of_contracts(connection, [id, *(member.id for member in summaries.members(connection, id))])


def pay(connection: Connection, id: int, new: NewPayment) -> int:
    """Returns the contract that it went to."""
    head = head_of(connection, id)
    if head.linked_as in ("attachment", "superseded"):
        raise InvalidValueError(f"第 {id} 号不是有效的合同，也没有关联到合同，不能登记付款")
    if not isinstance(day := DAY.parse(Words.alone(new.date)), datetime.date):
        raise InvalidValueError(f"“{new.date}”读不成付款日期。请照这样填写：{DAY.example}")
    check_not_future(day)
    if max(len(new.note), len(new.who)) > _LONGEST_NOTE:
        raise InvalidValueError(f"内容超过 {_LONGEST_NOTE} 字的上限")
    named = {line.key: line for line in dues.instalments(connection, head.id, datetime.date.max)}.get(
        new.instalment or ""
    )
    if new.instalment and not named:
        raise NotFoundError(f"第 {head.id} 号合同没有 {new.instalment} 这一期款项")
    if named and not new.amount.strip():
        if not named.is_open:
            raise InvalidValueError("这一期已经付清了")
        amount = named.unpaid or Decimal("0.00")
    else:
        amount = parse_payment(new.amount, head)
    if amount < -Decimal(head.paid):
        raise InvalidValueError(f"退款不能多于已付的 {Decimal(head.paid):,}")
    record(connection, [PaymentMade(0, head.id, day, amount, new.instalment or None, new.note, new.who)])
    return head.id


def check_not_future(day: datetime.date) -> None:
    """A payment that is yet to be made would close its due line, and nobody would be reminded of it."""
    if day > datetime.date.today():
        raise InvalidValueError(f"{day} 还没有到。请核对日期，或者等实际收付之后再登记")


def parse_payment(text: str, contract: Summary) -> Decimal:
    words = Words.alone(text)
    if not (amount := SIGNED_AMOUNT.parse(words)):
        raise InvalidValueError(f"“{text}”读不成付款金额。请照这样填写：59160 或 5.916万，退款填负数")
    if words.currency not in (None, contract.currency):
        raise InvalidValueError(f"付款金额要按合同的币种（{contract.currency}）填写")
    return amount


def record(connection: Connection, made: list[PaymentMade]) -> None:
    for payment in made:
        payments.insert(connection, payment)
        decisions.note(connection, payment.contract, HISTORY_KEY, "pay", None, _shown(payment), payment.who)
    _after_change(connection, made)


def take_back(connection: Connection, id: int, payment_id: int, who: str) -> None:
    found = [made for made in family_payments(connection, head_of(connection, id).id) if made.id == payment_id]
    if not found:
        raise NotFoundError(f"第 {id} 号合同没有编号为 {payment_id} 的付款记录")
    _remove(connection, found, who)


def take_back_batch(connection: Connection, batch: str, who: str) -> int:
    if not (found := payments.of_batch(connection, batch)):
        raise NotFoundError(f"没有批次为 {batch} 的付款记录")
    _remove(connection, found, who)
    return len(found)


def set_paid_total(connection: Connection, id: int, total: Decimal | None, who: str) -> None:
    """What the dated payments leave of a total becomes one without a date. None removes that one."""
    head = head_of(connection, id)
    made = family_payments(connection, head.id)
    dated = sum((payment.amount for payment in made if payment.date), Decimal(0))
    if total is not None and total < dated:
        raise InvalidValueError(f"{PAID.chinese}不能少于已登记的付款合计 {dated:,}。请先删除有误的付款记录再填")
    for payment in made:
        if not payment.date:
            payments.delete(connection, payment.id)
    payments.set_undated(connection, head.id, total - dated if total else Decimal(0), who)


def new_batch() -> str:
    return f"{datetime.date.today():%Y%m%d}-{token_hex(3)}"


def settle(
    connection: Connection, until: datetime.date, undated: bool, chosen: Filter, our_keys: set[str], who: str | None
) -> Settled:
    """Pay each open instalment on the day that it fell due. Without `who`, only say what that would do.

    With `undated`, also those that have no date, of the contracts that were signed by then.
    """
    check_not_future(until)
    batch, note = new_batch(), f"{SETTLED_NOTE} {until}"
    made, amounts, left = [], defaultdict[int, Decimal](Decimal), 0
    for id, line in dues.listed(connection, dues.Window(until, until, until), chosen, "payment", our_keys, 0, -1):
        signed = summaries.get(connection, id).signed
        if line.date or (undated and signed and signed <= until.isoformat()):
            amount = line.unpaid or Decimal("0.00")
            made.append(PaymentMade(0, id, line.date or until, amount, line.key, note, "", batch))
            amounts[id] += amount
        else:
            left += not signed or signed <= until.isoformat()
    sums = sums_of((summaries.get(connection, id), amount) for id, amount in amounts.items())
    if who is not None:
        record(connection, [replace(payment, who=who) for payment in made])
    return Settled(batch if made and who is not None else None, len(amounts), len(made), sums, left)


def _remove(connection: Connection, made: list[PaymentMade], who: str) -> None:
    for payment in made:
        payments.delete(connection, payment.id)
        decisions.note(connection, payment.contract, HISTORY_KEY, "remove", _shown(payment), None, who)
    _after_change(connection, made)


def _after_change(connection: Connection, made: Iterable[PaymentMade]) -> None:
    ids = {payment.contract for payment in made}
    for id in ids:
        contracts.next_revision(connection, id)
    book(connection, ids)


def _shown(payment: PaymentMade) -> str:
    return " ".join(filter(None, (str(payment.date or ""), f"{payment.amount:,}", payment.note)))
