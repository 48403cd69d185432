"""`qiyao extract`."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from qiyao.batch.pool import core_count, extract_in_workers
from qiyao.batch.sources import find_sources
from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, check_output, print_json, refuse, refusing, write_output
from qiyao.contracts.contract import Contract
from qiyao.ledger.export import WRITERS, export

_MOST_DEFAULT_JOBS = 8


def extract(
    paths: Annotated[
        list[Path], typer.Argument(help="合同文件、文件夹或 zip 压缩包", readable=False, show_default=False)
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="写入 .xlsx、.csv、.jsonl 或 .html 文件")
    ] = None,
    format: FormatOption = None,
    photos: Annotated[bool, typer.Option("--photos", help="把每个文件夹里的图片当作同一份合同的各页")] = False,
    model: ModelOption = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="同时读取的文件数。默认每个 CPU 核一个，最多 8 个")] = None,
) -> None:
    """读取合同，列出要素、条款和检查结果。"""
    check_output(output, WRITERS)
    sources = [source for source in find_sources(paths, photos) if not output or source.path != output.absolute()]
    if not sources:
        refuse("这些位置里没有文件")
    jobs = min(jobs or min(core_count(), _MOST_DEFAULT_JOBS), len(sources))
    statuses: Counter[str] = Counter()
    shown = format or (None if output else Format.table)
    with refusing(), closing(extract_in_workers(sources, model and model.resolve(), jobs)) as extracted:
        tracked = terminal.track(extracted, len(sources), statuses, shown is Format.jsonl)
        contracts = _show(tracked, shown, len(sources))
        if output:
            write_output(partial(export, contracts), output)
        else:
            deque(contracts, maxlen=0)
    terminal.say_summary(statuses)
    raise typer.Exit(0 if statuses["ok"] == len(sources) else 1)


def _show(contracts: Iterable[Contract], format: Format | None, count: int) -> Iterator[Contract]:
    overview = terminal.Overview()
    for contract in contracts:
        if format is Format.jsonl:
            print_json(contract.to_json())
        elif format is Format.table and count > 1:
            overview.add(contract)
        elif format is Format.table:
            terminal.print_details(contract)
        yield contract
    overview.print()
