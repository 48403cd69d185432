"""`qiyao events` and `qiyao watch`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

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
from qiyao.cli.listing import Listing, TableOutput
from qiyao.exports.events import WIDTHS, event_rows
from qiyao.exports.files import TABLE_SUFFIXES
from qiyao.news.files import Report, read_reports
from qiyao.news.finder import events_many
from qiyao.schema.types import json_value

_SMALL = 10**6  # bytes: for less, starting workers costs more than it saves

Files = Annotated[
    list[Path],
    typer.Argument(help="新闻文件：txt（每行一条）、csv、tsv、xlsx 或 jsonl", readable=False, show_default=False),
]
Column = Annotated[str | None, typer.Option(help="文本所在的列：列名，或从 1 起的序号。默认自动查找")]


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
        Listing("风险事件", WIDTHS, Report.to_json, event_rows).deliver(
            _read(files, column, model, counts, jobs, scheduler), format, output
        )
    terminal.say(f"共 {counts['texts']} 条文本，{counts['events']} 个事件")
    raise typer.Exit(1 if counts["problems"] else 0)


def watch(
    files: Files,
    ledger: LedgerOption = DEFAULT_LEDGER,
    alias: Annotated[list[str] | None, typer.Option(help="记下一个别名，写作 别名=全称。可以多次给出")] = None,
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
        hits = opened.watch_reports(_read(files, column, model, counts))
    Listing[Hit]("对方风险", WIDTHS, json_value, lambda hit: [hit_row(hit)]).deliver(hits, format, output)
    terminal.say(f"共 {counts['texts']} 条文本，{counts['events']} 个事件，其中 {len(hits)} 个与合同对方有关")
    raise typer.Exit(1 if counts["problems"] else 0)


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
