"""What an agreement is worth, and whether that counts in the sums."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.contracts.filing.marks import names_its_currency, stated_currency
from qiyao.contracts.filing.titles import kind_of, type_of
from qiyao.ledger.money.tariff import Tariff, to_fen
from qiyao.ledger.money.term import Term
from qiyao.values import parse_amount

BASES = {
    "fixed": "固定总价",
    "periodic": "按期计价的合计",
    "estimate": "暂定金额",
    "principal": "借款本金",
    "ceiling": "框架协议的上限",
    "none": "不计金额",
}
_WITHOUT_PRICE = "guarantee", "labour", "confidentiality"


@dataclass(frozen=True)
class Price:
    amount: Decimal | None
    currency: str
    basis: str
    """A key of `BASES`."""
    doubtful: bool = False
    notes: tuple[str, ...] = ()
    """How it came about, where the contract does not just say it."""

    @property
    def counted(self) -> Decimal | None:
        return None if self.basis in ("ceiling", "none") else self.amount

    def noting(self, note: str, doubtful: bool = True) -> "Price":
        return replace(self, notes=(*self.notes, note), doubtful=self.doubtful or doubtful)


def sum_over(term: Term, tariff: Tariff | None) -> Decimal | None:
    if not tariff or not term.end or term.end.date < tariff.start:
        return None
    return tariff.charge(tariff.start, term.end.date)


def agreeing_with_total(tariff: Tariff | None, contract: Contract, term: Term) -> Tariff | None:
    """If the rate makes the stated total only as that of another period, its period was misread."""
    total = contract.total and contract.total.value
    if not tariff or len(tariff.fees[0]) > 1 or total in (None, sum_over(term, tariff), tariff.fees[0][0].amount):
        return tariff
    first, amount, _ = tariff.fees[0][0]
    others = (tariff.with_rate(first, amount, months, doubtful=True) for months in (1, 3, 6, 12))
    is_decided = any("months" in rate.decided for rate in contract.rates)
    return tariff if is_decided else next((other for other in others if sum_over(term, other) == total), tariff)


def price_of(contract: Contract, term: Term, tariff: Tariff | None) -> Price:
    """As the agreement itself sets it."""
    price = _stated_price(contract, term, tariff)
    deciding = contract.document_type, contract.answer("price_basis")
    return replace(price, doubtful=price.doubtful or any(field.doubtful for field in deciding if field))


def before_supplements(price: Price, contract: Contract, supplements: list[Contract]) -> Price:
    """A person may have corrected the total to include the increases, which must not be added a second time."""
    if price.amount is None or "total_in_figures" not in contract.corrected:
        return price
    written = {parse_amount(span.text) for span in contract.elements if span.label == "total_in_figures"}
    for added in accumulate(supplement.value("added_amount") or 0 for supplement in supplements):
        if price.amount - added in written:
            return replace(price, amount=price.amount - added)
    return price


def amended_price(price: Price, supplement: Contract, periodic_change: Decimal, name: str, doubtful: bool) -> Price:
    """`periodic_change` is what the supplement's rate and term add to the sum over the term."""
    new_total, added = _with_value(supplement.answer("new_total")), _with_value(supplement.answer("added_amount"))
    if (stated := new_total or added) and stated.currency not in (None, "CNY", price.currency):
        return price.noting(f"{name}的币种与合同不同，其金额没有计入")
    increase: Decimal = (added.value if added else None) or periodic_change
    if new_total and new_total.value is not None:
        amount: Decimal = new_total.value
        doubtful |= bool(added and price.amount is not None and price.amount + increase != amount)
    elif price.amount is not None and increase:
        amount = price.amount + increase
    elif unexplained := added or _with_value(supplement.total):
        if unexplained.value == price.amount:
            return price
        return price.noting(f"{name}里的 {unexplained.value:,} 没有计入，请在那里填写“变更后的总价”")
    else:
        return price
    change = f"由 {price.amount:,} 变更为 {amount:,}" if price.amount is not None else f"定为 {amount:,}"
    return replace(price, amount=amount).noting(f"按{name}{change}", doubtful or bool(stated and stated.doubtful))


def _stated_price(contract: Contract, term: Term, tariff: Tariff | None) -> Price:
    total, kind, basis = _with_value(contract.total), kind_of(contract), contract.value("price_basis")
    ceiling = _with_value(contract.answer("ceiling"))
    if type_of(contract) == "framework":
        return _price(contract, ceiling or total, "ceiling")
    if kind in _WITHOUT_PRICE or basis == "contingent":
        return _price(contract, None, "none")
    if kind == "loan":
        return _price(contract, _with_value(contract.answer("principal")) or total, "principal")
    if total and "total_in_figures" in contract.corrected:
        return _price(contract, total, "estimate" if basis == "estimate" else "fixed")
    if basis == "unit_prices" and not _has_sums_after_all(contract):
        price = _price(contract, None, "fixed")
        return price.noting(f"只约定了单价，读到的金额 {total.value:,} 没有计入") if total else price
    if basis == "estimate" or (ceiling and not total and not tariff):
        return _price(contract, total or ceiling, "estimate")
    if tariff and (basis == "periodic" or not total or total.value == tariff.fees[0][0].amount):
        return _periodic_price(contract, term, tariff, total)
    return _price(contract, total, "fixed") if total else _sum_of_items(contract)


def _has_sums_after_all(contract: Contract) -> bool:
    """A doubtful `unit_prices` gives way to items that each have a quantity and an amount."""
    basis = contract.answer("price_basis")
    return bool(basis and basis.doubtful and contract.items and all(i.quantity and i.amount for i in contract.items))


def _periodic_price(contract: Contract, term: Term, tariff: Tariff, total: Field[Any] | None) -> Price:
    if total and total.value == tariff.fees[0][0].amount:
        total = None  # one period's rent is not the contract's price
    if (amount := sum_over(term, tariff)) is None:
        return _price(contract, total, "fixed").noting("按期计价，但没有读到合同的起止日期")
    rate = next((rate.fields["amount"] for rate in contract.rates if rate.amount), None)
    is_doubtful = tariff.doubtful or any(day.doubtful for day in term if day)
    price = Price(amount, _currency(contract, rate), "periodic", is_doubtful)
    return price.noting(f"按期合计与合同写的总价 {total.value:,} 不同") if total and total.value != amount else price


def _sum_of_items(contract: Contract) -> Price:
    amounts = [item.amount for item in contract.items if item.amount]
    price = _price(contract, None, "fixed")
    if not amounts or len(amounts) < len(contract.items):
        return price.noting("没有读到合同金额")
    return replace(price, amount=to_fen(sum(amounts, Decimal(0)))).noting("没有读到总价，这是标的明细的合计")


def _price(contract: Contract, field: Field[Any] | None, basis: str) -> Price:
    currency = _currency(contract, field)
    is_doubtful = field and (field.doubtful or currency not in (field.currency, contract.value("currency"), "CNY"))
    return Price(field.value if field else None, currency, basis, bool(is_doubtful))


def _currency(contract: Contract, field: Field[Any] | None) -> str:
    """A figure without a currency is read as 人民币, so one that the contract names elsewhere goes before that."""
    beside = field.currency if field else None
    if field and beside and (beside != "CNY" or field.origin == "person" or names_its_currency(contract, field)):
        return beside
    return str(contract.value("currency") or stated_currency(contract) or "CNY")


def _with_value(field: Field[Any] | None) -> Field[Any] | None:
    return field if field and field.value is not None else None
