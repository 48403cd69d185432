"""Set the rows of a table of payments made against the ledger's contracts."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from qiyao.errors import InvalidValueError
from qiyao.ledger.family.facts import Facts, compare_parties, facts_of, is_telling
from qiyao.ledger.family.links import Linker
from qiyao.ledger.importing.contracts import label_of, likely_documents
from qiyao.ledger.importing.outcome import ImportedRow
from qiyao.ledger.importing.rows import RowReader, TableRow
from qiyao.ledger.money import paying
from qiyao.ledger.money.booking import head_of
from qiyao.ledger.storage import search, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.ledger.storage.search import Filter
from qiyao.ledger.storage.summaries import Summary

_MOST_NAMED = 5


def import_payments(
    connection: Connection, rows: list[TableRow], reader: RowReader, our_keys: set[str], who: str, batch: str
) -> Iterator[ImportedRow]:
    """A payment of the same day and amount that the contract already has is not entered again."""
    linker, seen, new = Linker(connection), Counter[object](), []
    has_both_ways = any("received" in row.values for row in rows) and any("amount" in row.values for row in rows)
    already = cache(lambda id: paying.family_payments(connection, id))
    for row in rows:
        try:
            _check_whole(row)
            contract = _contract_of(connection, linker, facts_of(0, reader.reading(row)), our_keys)
            amount = _amount(row, contract, has_both_ways)
        except InvalidValueError as error:
            yield ImportedRow(row.sheet, row.number, "failed", None, label_of(row), [], [str(error)])
            continue
        day, earlier = row.values["date"], already(contract.id)
        label = f"{label_of(row)} {day} {amount:,}"
        seen[contract.id, day, amount] += 1
        if seen[contract.id, day, amount] <= sum((made.date, made.amount) == (day, amount) for made in earlier):
            yield ImportedRow(row.sheet, row.number, "known", contract.id, label)
            continue
        new.append(PaymentMade(0, contract.id, day, amount, None, row.values.get("note", "")[:200], who, batch))
        lumps = [made for made in earlier if not made.date or made.note.startswith(paying.SETTLED_NOTE)]
        lump = sum((made.amount for made in lumps), Decimal(0))
        problems = [f"这份合同已有按合计填写或一次结清的 {lump:,}，请核对这一笔是否已含在其中"] if lump else []
        yield ImportedRow(row.sheet, row.number, "added", contract.id, label, [], problems)
    paying.record(connection, new)


def _check_whole(row: TableRow) -> None:
    if row.problems:
        raise InvalidValueError("；".join(row.problems))
    if "date" not in row.values or not (row.values.get("amount") or row.values.get("received")):
        raise InvalidValueError("没有日期或金额")
    if row.values.get("amount") and row.values.get("received"):
        raise InvalidValueError("同一行既有付款又有收款，请分成两行")
    paying.check_not_future(row.values["date"])


def _amount(row: TableRow, contract: Summary, has_both_ways: bool) -> Decimal:
    """Money that went against the contract's direction may be a refund or a slip, so a person must say which."""
    if (currency := row.values.get("currency")) not in (None, contract.currency):
        raise InvalidValueError(f"币种是 {currency}，而第 {contract.id} 号合同是 {contract.currency}")
    if not currency and contract.currency != "CNY":
        raise InvalidValueError(f"第 {contract.id} 号合同是 {contract.currency}。请加一列“币种”，写明这一笔的币种")
    by_column = "receivable" if row.values.get("received") else "payable" if has_both_ways else None
    direction = row.values.get("direction") or by_column
    if direction and contract.direction and direction != contract.direction:
        raise InvalidValueError(f"收付方向与第 {contract.id} 号合同相反。若是退款，请按合同的方向填负数")
    return Decimal(row.values.get("received") or row.values["amount"])


def _contract_of(connection: Connection, linker: Linker, row: Facts, our_keys: set[str]) -> Summary:
    """By number and party or, without a number, the only contract with that party and title."""
    others = [name for name in row.names if name not in our_keys]
    if row.numbers:
        documents = [d for d in likely_documents(connection, linker, row) if set(row.numbers) & set(d.numbers)]
        fitting = [
            d
            for d in documents
            if not compare_parties(row, d)[1] and (others or is_telling(row.numbers[0]) or len(documents) == 1)
        ]
        if documents and not fitting:
            raise InvalidValueError(f"第 {documents[0].id} 号合同有这个编号，但对方不同或没有写明")
        frameworks = [document for document in fitting if document.type == "framework"]
        found = [head_of(connection, document.id) for document in frameworks or fitting if document.role != "paper"]
        for framework in frameworks:
            if summaries.ordered(connection, framework.id)[0]:
                raise InvalidValueError(f"这是第 {framework.id} 号框架协议的编号，请改填订单号")
    else:
        ids = (
            search.matching_ids(connection, Filter(counterparty=others[0], standing="active"), our_keys)
            if others
            else []
        )
        found = [summaries.get(connection, id) for id in ids]
        found = [
            s
            for s in found
            if s.basis != "none" and (not row.title or ((f := linker.facts(s.id)) and f.title == row.title))
        ]
    distinct = {summary.id: summary for summary in found}
    if len(distinct) > 1:
        named = "、".join(map(str, list(distinct)[:_MOST_NAMED]))
        raise InvalidValueError(f"有 {len(distinct)} 份合同都对得上（第 {named} 号），请写明合同编号和对方")
    if not distinct:
        raise InvalidValueError("台账里没有对得上的合同")
    return next(iter(distinct.values()))
