"""`qiyao events`."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Annotated

import typer

from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, check_output, print_json, refusing, write_output
from qiyao.errors import UnreadableError
from qiyao.ledger.event_export import SUFFIXES, WIDTHS, Report, export_events
from qiyao.news.finder import events_many
from qiyao.readers.news import BadRow, News, read_news

FilesArgument = Annotated[
    list[Path],
    typer.Argument(help="新闻文件：txt（每行一条）、csv、tsv、xlsx 或 jsonl", readable=False, show_default=False),
]
ColumnOption = Annotated[str | None, typer.Option(help="文本所在的列：列名，或从 1 起的序号。默认自动查找")]
_TABLE_ROWS = 200  # a table is laid out in memory, so a long one is printed in parts


def events(
    files: FilesArgument,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="写入 .xlsx、.csv 或 .jsonl 文件")] = None,
    format: FormatOption = None,
    column: ColumnOption = None,
    model: ModelOption = None,
) -> None:
    """在财经新闻里查找风险事件和涉事公司。"""
    check_output(output, SUFFIXES, files)
    counts: Counter[str] = Counter()
    with refusing():
        reports = _show(read_reports(files, column, model, counts), format or (None if output else Format.table))
        if output:
            write_output(partial(export_events, reports), output)
        else:
            deque(reports, maxlen=0)
    terminal.say(f"共 {counts['texts']} 条文本，{counts['events']} 个事件")
    raise typer.Exit(1 if counts["problems"] else 0)


def read_reports(files: list[Path], column: str | None, model: Path | None, counts: Counter[str]) -> Iterator[Report]:
    """What cannot be read is reported and counted, and costs nothing else."""
    rows, texts = tee(_rows(files, column, counts))
    with terminal.counting("读取新闻") as advance:
        for found, (source, news) in zip(events_many((news.text for _, news in texts), model=model), rows, strict=True):
            counts.update(texts=1, events=len(found))
            advance()
            yield Report(source, news, found)


def _rows(files: list[Path], column: str | None, counts: Counter[str]) -> Iterator[tuple[str, News]]:
    for file in files:
        try:
            for row in read_news(file, column):
                if isinstance(row, BadRow):
                    counts["problems"] += 1
                    terminal.say(f"{file} 第 {row.number} 行：{row.problem}", "red")
                else:
                    yield str(file), row
        except UnreadableError as error:
            counts["problems"] += 1
            terminal.say(f"{file}：{error}", "red")


def _show(reports: Iterable[Report], format: Format | None) -> Iterator[Report]:
    rows = []
    for report in reports:
        if format is Format.jsonl:
            print_json(report.to_json(), flush=False)
        elif format is Format.table:
            rows += [row[1:] for row in report.rows()]
        if len(rows) >= _TABLE_ROWS:
            terminal.print_rows(None, list(WIDTHS)[1:], rows)
            rows = []
        yield report
    terminal.print_rows(None, list(WIDTHS)[1:], rows)
