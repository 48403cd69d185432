"""The commands about a ledger's money: `due`, `pay`, `settle`, `report` and `import`."""

from collections import Counter
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from qiyao.cli import common, terminal
from qiyao.cli.common import DEFAULT_LEDGER, Format, FormatOption, LedgerOption, refuse, using_ledger
from qiyao.cli.filters import Chosen, day, pairs, with_filters
from qiyao.cli.ledger import WeAreOption, WhoOption, note_our_names, say_unknown_names, shown_sums, uncounted_debts
from qiyao.cli.listing import Listing, TableOutput
from qiyao.exports.cells import Cell
from qiyao.exports.files import TABLE_SUFFIXES, write_records, write_tables, write_whole
from qiyao.schema.types import json_value

PreviewOption = Annotated[bool, typer.Option("--preview", help="只显示会怎样，不改动台账")]


class TableKind(StrEnum):
    contracts = "contracts"
    payments = "payments"


def _day_option(help: str) -> Any:
    return typer.Option(parser=day, metavar="日期", help=help)


@with_filters
def due(
    chosen: Chosen,
    ledger: LedgerOption = DEFAULT_LEDGER,
    days: Annotated[int, typer.Option(min=0, max=36_500, help="列出今后多少天的。没付的款项逾期多久都会列出")] = 90,
    today: Annotated[date | None, _day_option("把这一天当作今天")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="写入 .ics、.xlsx、.csv 或 .jsonl 文件")] = None,
    format: FormatOption = None,
) -> None:
    """列出到期、续约通知、交付、质保期满，和所有没付的款项。"""
    from qiyao.ledger import calendar

    common.check_output(output, (".ics", *TABLE_SUFFIXES), [ledger])
    with using_ledger(ledger) as opened:
        dues = opened.due(days, today=today, **chosen)
    listing = Listing[calendar.DueLine]("到期提醒", calendar.WIDTHS, json_value, lambda due: [calendar.due_row(due)])
    is_calendar = output and output.suffix.lower() == ".ics"
    if output and is_calendar:
        common.write_output(partial(write_whole, lambda path: path.write_bytes(calendar.to_ics(dues))), output)
    if format or not is_calendar:
        listing.deliver(dues, format, None if is_calendar else output)
    doubtful = sum(line.doubtful for line in dues)
    terminal.say(f"共 {len(dues)} 项" + (f"，其中 {doubtful} 项的依据还没有人核对（带 ? 或标黄）" if doubtful else ""))
    if any(line.kind == "payment" and line.date and line.date < (today or date.today()) for line in dues):
        terminal.say("已经付过的款项，可用 qiyao pay 登记，或用 qiyao settle 一次结清到某一天")


def pay(
    id: Annotated[int, typer.Argument(help="台账号", min=1, max=2**53, show_default=False)],
    amount: Annotated[
        str, typer.Option(help="金额，按合同的币种。退款填负数。不给金额时只列出各期款项和付款记录")
    ] = "",
    on: Annotated[date | None, _day_option("付款日期。默认为今天")] = None,
    instalment: Annotated[str | None, typer.Option(help="付的是哪一期，填它的“期次”。默认先付最早的")] = None,
    note: Annotated[str, typer.Option(help="备注")] = "",
    remove: Annotated[int | None, typer.Option(help="删除这个编号的付款记录")] = None,
    who: WhoOption = "",
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """登记一笔付款或收款，并列出这份合同的各期款项。"""
    from qiyao.ledger.money.paying import NewPayment

    with using_ledger(ledger) as opened:
        if remove is not None:
            opened.remove_payment(id, remove, who=who)
        if amount or instalment:
            opened.pay(id, NewPayment(str(on or date.today()), who, amount, instalment, note))
        entry = opened.entry(opened.family(id, limit=0).contract.id)
    if format is Format.jsonl:
        keys = "id", "counted", "paid", "unpaid", "instalments", "payments_made"
        common.print_json({key: json_value(getattr(entry, key)) for key in keys})
        return
    lines = [(line.key, line.what, line.date, line.amount, line.unpaid) for line in entry.instalments]
    made = [(made.id, made.date, made.amount, made.instalment, made.note or None) for made in entry.payments_made]
    terminal.print_rows("各期款项", ["期次", "说明", "到期日", "金额", "未付"], [list(map(Cell, row)) for row in lines])
    terminal.print_rows("付款记录", ["编号", "日期", "金额", "期次", "备注"], [list(map(Cell, row)) for row in made])
    terminal.say(f"第 {entry.id} 号：已付 {entry.currency} {entry.paid:,}，未付 {entry.unpaid:,}")


@with_filters
def settle(
    chosen: Chosen,
    until: Annotated[date | None, _day_option("这一天及以前到期的款项都记为已按期付清")] = None,
    undated: Annotated[
        bool, typer.Option("--undated", help="这一天及以前签订的合同，日期未定的款项也记为付清")
    ] = False,
    undo: Annotated[str | None, typer.Option(metavar="批次", help="撤销一次结清，或一次导入的付款记录")] = None,
    preview: PreviewOption = False,
    who: WhoOption = "",
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """把旧合同的款项一次结清到某一天。"""
    if bool(until) == bool(undo) or (undo and preview):
        refuse("请用 --until 给出结清到哪一天，或者单用 --undo 给出要撤销的批次")
    with using_ledger(ledger) as opened:
        if not until:
            terminal.say(f"已撤销 {opened.remove_batch(undo or '', who=who)} 笔付款记录")
            return
        settled = opened.settle(until, who=who, undated=undated, preview=preview, **chosen)
    if format is Format.jsonl:
        common.print_json(json_value(settled))
    done = f"{settled.contracts} 份合同的 {settled.instalments} 期款项 {shown_sums(settled.sums)}"
    terminal.say(f"将结清 {done}" if preview else f"已结清 {done}")
    if settled.undated_left:
        terminal.say(f"还有 {settled.undated_left} 期日期未定，没有结清。若也已付清，请加上 --undated")
    if settled.batch:
        terminal.say(f"要撤销，请运行 qiyao settle --undo {settled.batch}")


@with_filters
def report(
    chosen: Chosen,
    as_of: Annotated[date | None, _day_option("截至哪一天。默认为今天")] = None,
    output: TableOutput = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """按对方列出往来余额和账龄，按月列出资金计划。不同币种从不相加。"""
    from qiyao.ledger.money.report import narrow_tables, records, tables

    common.check_output(output, TABLE_SUFFIXES, [ledger])
    with using_ledger(ledger) as opened:
        found = opened.report(as_of, **chosen)
        debts = uncounted_debts(opened, chosen, as_of)
    if format is Format.jsonl:
        for record in records(found):
            common.print_json(record)
    elif format or not output:
        for table in narrow_tables(found):
            terminal.print_rows(table.title, list(table.widths), list(table.rows))
    if output:
        is_json = output.suffix.lower() == ".jsonl"
        common.write_output(
            partial(write_records, records(found)) if is_json else partial(write_tables, tables(found)), output
        )
    terminal.say(f"截至 {found.as_of}，共 {found.count} 项往来")
    if debts:
        terminal.say(f"余额里有 {debts} 是已终止等合同没有结清的，qiyao list 的合计不含它")
    if any(total.direction is None for total in found.totals):
        terminal.say(
            "有些合同分不清应付还是应收。请用 qiyao add --we-are 记下我方的全称，或核对合同的“付款方”", "yellow"
        )


def import_table(
    table: Annotated[
        Path, typer.Argument(help="xlsx 或 csv：合同台账，或收付款记录", readable=False, show_default=False)
    ],
    column: Annotated[
        list[str] | None, typer.Option(help="指明一列是什么，写作 列名=合同金额 或 3=忽略。可以多次给出")
    ] = None,
    kind: Annotated[TableKind | None, typer.Option(help="是合同还是收付款记录。默认按表头判断")] = None,
    sheet: Annotated[str | None, typer.Option(help="只导入这张工作表")] = None,
    preview: PreviewOption = False,
    we_are: WeAreOption = None,
    who: WhoOption = "",
    output: TableOutput = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """导入手工记的台账或收付款记录：与合同对账，列出不同之处。再导一次不会重复。"""
    from qiyao.ledger.importing import columns, outcome

    common.check_output(output, TABLE_SUFFIXES, [table, ledger])
    told = pairs(column, "--column", "列名=项目")
    with using_ledger(ledger, create=table.is_file()) as opened:
        known = opened.settings.our_names
        note_our_names(opened, we_are)
        of_kind = cast(columns.Kind | None, kind and kind.value)
        result = opened.import_table(table, who=who, kind=of_kind, columns=told, sheet=sheet, preview=preview)
        if result.is_saved:
            say_unknown_names(opened, we_are)
        else:
            opened.configure(our_names=known)
    terminal.say(f"按{columns.KINDS[result.kind]}读取：")
    for mapped in filter(lambda mapped: mapped.header, result.columns):
        terminal.say(
            f"  {mapped.number}. {mapped.header} → {mapped.name}"
            + (f"（× {mapped.scale:,}）" if mapped.scale > 1 else "")
        )
    if result.ambiguities:
        how = "指明一列用 --column 列名或序号=项目，如 --column 日期=签订日期；收付款记录用 --kind payments"
        refuse("\n".join([*result.ambiguities, how, "台账没有改动"]))
    listing = Listing[outcome.ImportedRow]("导入结果", outcome.WIDTHS, json_value, lambda row: [outcome.shown_row(row)])
    listing.deliver(result.rows, format, output)
    for note in result.notes:
        terminal.say(note, "yellow")
    counts = Counter(row.outcome for row in result.rows)
    said = [f"{name} {counts[code]}" for code, name in outcome.OUTCOMES.items() if counts[code]]
    said += [f"{differing} 行与台账不同"] if (differing := sum(bool(row.differences) for row in result.rows)) else []
    terminal.say("，".join([f"共 {len(result.rows)} 行", *said]) + ("。这只是预览，台账没有改动" if preview else ""))
    if result.batch:
        terminal.say(f"要撤销这些付款记录，请运行 qiyao settle --undo {result.batch}")
    raise typer.Exit(int(any(row.problems for row in result.rows)))
