"""Match the rows of a table of contracts to the ledger, list the differences, and keep the rows that have no file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field, nowhere
from qiyao.document import bare
from qiyao.errors import DamagedError, InvalidValueError
from qiyao.exports.cells import Cell, cell_of
from qiyao.ledger import adding
from qiyao.ledger.entry import Entry, load_entry
from qiyao.ledger.family.facts import Facts, are_same_company, facts_of
from qiyao.ledger.family.links import Linker
from qiyao.ledger.family.versions import row_likeness, version_keys
from qiyao.ledger.importing.outcome import Difference, ImportedRow, Outcome
from qiyao.ledger.importing.rows import RowReader, TableRow
from qiyao.ledger.money.paying import set_paid_total
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import contracts, decisions, filings, settings, sources
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.ledger.typed_values import from_typing
from qiyao.schema.specs import EVENT_DATES, own_key, spec_for


def import_contracts(
    connection: Connection, rows: list[TableRow], reader: RowReader, who: str
) -> Iterator[ImportedRow]:
    current = _with_columns(connection, rows)
    readings = [reader.reading(row) for row in rows]
    matches, repeats = _matches(connection, rows, readings), Counter[str]()
    for index, (row, reading) in enumerate(zip(rows, readings, strict=True)):
        if not row.is_identified:
            problems = row.problems or ["没有合同编号、名称或对方"]
            yield ImportedRow(row.sheet, row.number, "failed", None, "", [], problems)
            continue
        repeats[row.written] += 1
        id, outcome = matches.get(index), None
        if not id:  # two rows may say just the same
            contents = [(row.written + "\n" * (repeats[row.written] - 1)).encode(errors="replace")]
            (added,) = adding.store_file(connection, contents, [reading], sources.TABLE_READER)
            id, outcome = added.id or 0, added.outcome
        yield _compared(connection, id, row, reading, current, who, outcome == "added")


def label_of(row: TableRow) -> str:
    keys = "contract_number", "title", "counterparty", "supplier", "customer", "party_a_name", "party_b_name"
    return " ".join(str(row.values[key]) for key in keys if key in row.values)


def likely_documents(connection: Connection, linker: Linker, row: Facts) -> list[Facts]:
    keys = version_keys(row)[1] + [f"number|{number}" for number in row.numbers]
    return [facts for id in sorted(filings.latest_offering(connection, keys)) if (facts := linker.facts(id))]


def _with_columns(connection: Connection, rows: list[TableRow]) -> Settings:
    current, prefix = settings.load(connection), own_key("")
    names = dict.fromkeys(key.removeprefix(prefix) for row in rows for key in row.values if key.startswith(prefix))
    current = replace(current, columns=list(dict.fromkeys([*current.columns, *names])))
    settings.save(connection, current)
    return current


def _matches(connection: Connection, rows: list[TableRow], readings: list[Contract]) -> dict[int, int]:
    """A contract for each row's index. The best fits go first, and no contract is taken twice."""
    linker, fits = Linker(connection), []
    for index, reading in enumerate(readings):
        row = facts_of(0, reading)
        documents = likely_documents(connection, linker, row) if rows[index].is_identified else []
        scored = ((row_likeness(row, document), document) for document in documents if document.role == row.role)
        fits += [(-score, found.is_row, index, linker.counted_version(found.id)) for score, found in scored if score]
    matches: dict[int, int] = {}
    taken = set()
    for _, _, index, id in sorted(fits):
        if index not in matches and id not in taken:
            matches[index] = id
            taken.add(id)
    return matches


def _compared(
    connection: Connection, id: int, row: TableRow, reading: Contract, current: Settings, who: str, is_new: bool
) -> ImportedRow:
    try:
        entry = load_entry(connection, id, current)
    except DamagedError as error:
        return ImportedRow(row.sheet, row.number, "failed", id, label_of(row), [], [str(error)])
    problems = list(row.problems)
    differences = [*_differences(reading, row, entry, current), *_fill(connection, entry, row, current, who, problems)]
    if is_new and entry.standing == "superseded":
        problems.append(f"像是第 {entry.parent} 号的重复，金额没有重复计入")
    if is_new and not entry.total and not problems:
        problems.append("没有金额，不计入合计")
    if is_new and entry.counted and not entry.direction:
        problems.append("看不出是应付还是应收，请加一列“收付”，或在这份合同里填写“付款方”")
    outcome: Outcome = "added" if is_new else "matched" if entry.text else "known"
    return ImportedRow(row.sheet, row.number, outcome, id, label_of(row), differences, problems)


def _differences(reading: Contract, row: TableRow, entry: Entry, current: Settings) -> Iterator[Difference]:
    names = [str(party.name.value) for party in entry.parties if party.name]
    for stated in reading.values:
        key, kept = stated.spec.key, entry.answer(stated.spec.key)
        if stated.spec.detail == "name":
            if not any(are_same_company(bare(stated.value or ""), bare(name), False) for name in names):
                others = [name for name in names if bare(name) not in current.our_keys]
                yield Difference("当事人", str(stated.value), "、".join(others) or "（空）")
        elif key == "total_in_figures":
            yield from _amount_difference(stated.value or Decimal(0), stated.currency, entry)
        elif key == "end_date" and entry.ends:
            if not str(entry.ends).startswith(str(stated.value)):
                yield Difference("到期日", str(stated.value), str(entry.ends))
        elif key != "buyer" and not (kept and _agree(stated.value, kept.value)):
            yield Difference(stated.spec.chinese, cell_of(stated).readable, cell_of(kept).readable or "（空）")
    if (direction := row.values.get("direction")) and entry.direction not in (None, direction):
        yield Difference("收付", DIRECTIONS[direction], DIRECTIONS[entry.direction])


def _agree(stated: object, kept: object) -> bool:
    """A month agrees with any of its days."""
    return stated == kept or bare(str(stated)) == bare(str(kept)) or str(kept).startswith(f"{stated}-")


def _amount_difference(amount: Decimal, currency: str | None, entry: Entry) -> Iterator[Difference]:
    kept = entry.counted.amount if entry.counted else entry.total and entry.total.value
    if (amount, currency) != (kept, entry.currency):
        shown = f"{entry.currency} {kept:,}" if kept is not None else "（空）"
        yield Difference("合同金额", f"{currency} {amount:,}", f"{shown}（{entry.note}）" if entry.note else shown)


def _fill(
    connection: Connection, entry: Entry, row: TableRow, current: Settings, who: str, problems: list[str]
) -> list[Difference]:
    """Enter what only a person knows, where the ledger has nothing yet. Returns what it has otherwise."""
    specs = {spec.key: spec for spec in current.own_fields if spec != PAID} | EVENT_DATES
    differences, has_changed = [], False
    for key in (key for key in row.values if key in specs):
        typed = str(row.values[key])
        try:
            fields = from_typing(specs[key], typed, [], entry)
        except InvalidValueError:  # kept as text, and shaded
            fields = [Field.of(spec_for(key), typed, nowhere(1.0), "person")]
        if not (kept := entry.answer(key)):
            decisions.save_fields(connection, entry.id, key, "correct", fields)
            decisions.note(connection, entry.id, key, "correct", None, typed, who)
            has_changed = True
        elif not _agree(fields[0].value, Cell(kept.spec.type.show(kept.value))):
            differences.append(Difference(specs[key].chinese, typed, cell_of(kept).readable))
    paid = row.values.get("paid")
    if paid and (paid < 0 or row.values.get("currency", "CNY") != (entry.currency or "CNY")):
        problems.append(f"已付 {paid:,} 是负数，或币种与合同不同，没有登记")
    elif paid and not entry.payments_made and entry.standing != "superseded":
        set_paid_total(connection, entry.id, paid, who)
        decisions.note(connection, entry.id, PAID.key, "correct", None, f"{paid:,}", who)
        has_changed = True
    elif paid is not None and paid != entry.paid:
        differences.append(Difference(PAID.chinese, f"{paid:,}", f"{entry.paid:,}"))
    if has_changed:
        contracts.next_revision(connection, entry.id)
        refresh(connection, entry.id, current)
    return differences
