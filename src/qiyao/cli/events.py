"""`qiyao events`, `qiyao watch` and `qiyao alerts`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.batch.sources import is_among
from qiyao.cli import terminal
from qiyao.cli.common import (
    DEFAULT_LEDGER,
    FormatOption,
    JobsOption,
    LedgerOption,
    ModelOption,
    SchedulerOption,
    check_output,
    refuse,
    refusing,
    using_ledger,
)
from qiyao.cli.ledger import WhoOption
from qiyao.cli.listing import Listing, TableOutput
from qiyao.exports.events import WIDTHS, event_rows
from qiyao.exports.files import TABLE_SUFFIXES
from qiyao.news.files import Report, read_reports
from qiyao.news.finder import events_many
from qiyao.schema.types import json_value

_SMALL = 10**6  # bytes: for less, starting workers costs more than it saves
_DECIDED = {
    "dismiss": "已忽略",
    "reset": "已恢复",
    "confirm": "已把简称记为别名",
    "reject": "已删去按这个简称猜的所有提示。要撤销，请用 watch --alias 简称=全称 重读新闻",
}

Files = Annotated[
    list[Path],
    typer.Argument(help="新闻文件：txt（每行一条）、csv、tsv、xlsx 或 jsonl", readable=False, show_default=False),
]
Column = Annotated[str | None, typer.Option(help="文本所在的列：列名，或从 1 起的序号。默认自动查找")]


class AlertView(StrEnum):
    open = "open"
    dismissed = "dismissed"
    mentions = "mentions"


class AlertSeverity(StrEnum):
    high = "high"
    medium = "medium"
    low = "low"


def _alert_option(help: str) -> Any:
    return typer.Option(metavar="提示号", min=1, max=2**53, help=help)


def events(
    files: Files,
    output: TableOutput = None,
    format: FormatOption = None,
    column: Column = None,
    model: ModelOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """在财经新闻里查找风险事件和涉事公司。"""
    check_output(output, TABLE_SUFFIXES, files)
    counts: Counter[str] = Counter()
    with refusing():
        Listing("风险事件", WIDTHS, Report.to_json, event_rows, has_shading=False).deliver(
            _read(files, column, model, counts, jobs, scheduler), format, output
        )
    terminal.say(f"共 {counts['texts']} 条文本，{counts['events']} 个事件")
    raise typer.Exit(1 if counts["problems"] else 0)


def watch(
    files: Files,
    ledger: LedgerOption = DEFAULT_LEDGER,
    alias: Annotated[list[str] | None, typer.Option(help="记下一个别名，写作 别名=全称。可以多次给出")] = None,
    mentions: Annotated[bool, typer.Option("--mentions", help="也列出只提到对方、没有发现事件的新闻")] = False,
    output: TableOutput = None,
    format: FormatOption = None,
    column: Column = None,
    model: ModelOption = None,
) -> None:
    """在新闻里查找与台账中的合同对方有关的风险事件。"""
    from qiyao.ledger.watch import WIDTHS, Hit, hit_row

    check_output(output, TABLE_SUFFIXES, [*files, ledger])
    aliases = {short: full for short, _, full in (text.replace("＝", "=").partition("=") for text in alias or ())}
    if not all(aliases) or not all(aliases.values()):
        refuse("--alias 要写作 别名=全称")
    counts: Counter[str] = Counter()
    if is_among(ledger, files):
        refuse(f"{ledger} 是台账，不是新闻文件")
    with using_ledger(ledger) as opened:
        opened.configure(aliases=opened.settings.aliases | aliases)
        known = opened.alerts(limit=1).count
        hits = opened.watch_reports(_read(files, column, model, counts), mentions=mentions)
        new = opened.alerts(limit=1).count - known
    Listing[Hit]("对方风险", WIDTHS, json_value, lambda hit: [hit_row(hit)]).deliver(hits, format, output)
    told = sum(bool(hit.type) for hit in hits)
    news = f"，其中 {new} 条是新的" if told else ""
    terminal.say(f"共 {counts['texts']} 条文本，{counts['events']} 个事件，{told} 条风险提示与合同对方有关{news}")
    raise typer.Exit(1 if counts["problems"] else 0)


def alerts(
    view: Annotated[AlertView, typer.Option(help="待处理的、已忽略的，或只提到对方的")] = AlertView.open,
    severity: Annotated[AlertSeverity | None, typer.Option(help="只列出这种程度的")] = None,
    counterparty: Annotated[str | None, typer.Option(help="只列出这家对方的")] = None,
    dismiss: Annotated[list[int] | None, _alert_option("忽略这条提示，以后也不再列出")] = None,
    restore: Annotated[list[int] | None, _alert_option("恢复一条忽略了的提示")] = None,
    confirm: Annotated[list[int] | None, _alert_option("简称猜对了，记为别名")] = None,
    reject: Annotated[list[int] | None, _alert_option("简称猜错了，以后不再这样猜")] = None,
    offset: Annotated[int, typer.Option(min=0, help="跳过前面多少条")] = 0,
    limit: Annotated[int, typer.Option(min=1, max=500, help="列出多少条")] = 200,
    who: WhoOption = "",
    output: TableOutput = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: FormatOption = None,
) -> None:
    """列出和处理 watch 记下的风险提示，新的在前。"""
    from qiyao.ledger.watch import WIDTHS, Hit, hit_row

    check_output(output, TABLE_SUFFIXES, [ledger])
    decided: dict[Any, list[int] | None] = {"dismiss": dismiss, "reset": restore, "confirm": confirm, "reject": reject}
    with using_ledger(ledger) as opened:
        for action, numbers in decided.items():
            for number in numbers or ():
                opened.decide_alert(number, action, who=who)
                terminal.say(f"第 {number} 号：{_DECIDED[action]}")
        asked: dict[str, Any] = {"view": view.value, "severity": severity and severity.value}
        found = opened.alerts(**asked, counterparty=counterparty, offset=offset, limit=limit)
    Listing[Hit]("对方风险", WIDTHS, json_value, lambda hit: [hit_row(hit)]).deliver(found.hits, format, output)
    shown = offset + len(found.hits)
    terminal.say(f"共 {found.count} 条" + (f"。其余的请加上 --offset {shown}" if shown < found.count else ""))


def _read(
    files: list[Path],
    column: str | None,
    model: Path | None,
    counts: Counter[str],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Report]:
    def complain(problem: str) -> None:
        counts["problems"] += 1
        terminal.say(problem, "red")

    size = 0
    with suppress(OSError):  # the reader names such a file
        size = sum(file.stat().st_size for file in files)
    with terminal.counting("读取新闻") as advance, Pool(model, jobs or default_jobs(), scheduler) as pool:
        find = partial(events_many, model=model) if size < _SMALL and not (jobs or scheduler) else pool.events
        for report in read_reports({str(file): file for file in files}, complain, find, column):
            counts.update(texts=1, events=len(report.events))
            advance()
            yield report
