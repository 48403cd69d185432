"""`qiyao extract`."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.batch.sources import find_sources
from qiyao.cli import common, terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, refuse, refusing
from qiyao.contracts.by_name.names import checked_names
from qiyao.contracts.contract import Contract
from qiyao.contracts.model import own_fields
from qiyao.exports.columns import COLUMNS, STATUSES, Column, own_column
from qiyao.exports.files import SUFFIXES, export
from qiyao.schema.specs import own_spec


def extract(
    paths: common.PathsArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="写入 .xlsx、.csv、.jsonl 或 .html 文件")
    ] = None,
    format: FormatOption = None,
    field: common.FieldOption = None,
    photos: common.PhotosOption = False,
    model: ModelOption = None,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
    debug: common.DebugOption = False,
) -> None:
    """读取合同，列出要素、条款和检查结果。"""
    common.check_output(output, SUFFIXES)
    with refusing():
        names = checked_names(field or ())
    sources = list(find_sources(paths, photos, without=[output] if output else []))
    if not sources:
        refuse("这些位置里没有文件")
    statuses: Counter[str] = Counter()
    shown = format or (None if output else Format.table)
    with refusing(), Pool(model, min(jobs or default_jobs(), len(sources)), scheduler) as pool:
        tracked = terminal.track(pool.extract(sources, names), len(sources), shown is Format.jsonl, debug)
        contracts = _show(tracked, shown, len(sources), statuses, names)
        if output:
            common.write_output(partial(export, contracts, columns=_columns(model, names)), output)
        else:
            deque(contracts, maxlen=0)
    terminal.say_summary(statuses, STATUSES, len(sources))
    raise typer.Exit(0 if statuses["ok"] == statuses.total() else 1)


def _columns(model: Path | None, names: tuple[str, ...]) -> list[Column]:
    specs = dict.fromkeys([*map(own_spec, names), *(own_fields(model) if model else ())])
    return [*COLUMNS, *map(own_column, specs)]


def _show(
    contracts: Iterable[Contract], format: Format | None, count: int, statuses: Counter[str], names: tuple[str, ...]
) -> Iterator[Contract]:
    overview = terminal.Overview([own_spec(name) for name in names])
    for contract in contracts:
        statuses[contract.status] += 1
        if format is Format.jsonl:
            common.print_json(contract.to_json())
        elif format is Format.table and count > 1:
            overview.add(contract)
        elif format is Format.table:
            terminal.print_details(contract)
        yield contract
    overview.print()
