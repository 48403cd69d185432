"""`qiyao extract`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from qiyao.batch.pool import core_count, extract_in_workers
from qiyao.batch.sources import find_sources
from qiyao.cli import terminal
from qiyao.contracts.contract import Contract
from qiyao.errors import ModelError
from qiyao.ledger.export import WRITERS, export, json_line

_MOST_DEFAULT_JOBS = 8


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


def extract(
    paths: Annotated[
        list[Path], typer.Argument(help="合同文件、文件夹或 zip 压缩包", readable=False, show_default=False)
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="写入 .xlsx、.csv 或 .jsonl 文件")] = None,
    format: Annotated[Format | None, typer.Option(help="屏幕输出的格式。不带 -o 时默认为 table")] = None,
    photos: Annotated[bool, typer.Option("--photos", help="把每个文件夹里的图片当作同一份合同的各页")] = False,
    model: Annotated[Path | None, typer.Option(help="模型文件夹。默认用自带的模型")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="同时读取的文件数。默认每个 CPU 核一个，最多 8 个")] = None,
) -> None:
    """读取合同，列出要素和条款。"""
    if output and output.suffix.lower() not in WRITERS:
        _refuse(f"-o 的文件名要以 {'、'.join(WRITERS)} 结尾")
    sources = [source for source in find_sources(paths, photos) if not output or source.path != output.absolute()]
    if not sources:
        _refuse("这些位置里没有文件")
    jobs = min(jobs or min(core_count(), _MOST_DEFAULT_JOBS), len(sources))
    statuses: Counter[str] = Counter()
    shown = format or (None if output else Format.table)
    try:
        with closing(extract_in_workers(sources, model and model.resolve(), jobs)) as extracted:
            contracts = _show(
                terminal.track(extracted, len(sources), statuses, shown is Format.jsonl), shown, len(sources)
            )
            if output:
                _write(contracts, output)
            else:
                for _ in contracts:
                    pass
    except ModelError as error:
        _refuse(str(error))
    terminal.say_summary(statuses)
    raise typer.Exit(0 if statuses["ok"] == len(sources) else 1)


def _show(contracts: Iterable[Contract], format: Format | None, count: int) -> Iterator[Contract]:
    overview = terminal.Overview()
    for contract in contracts:
        if format is Format.jsonl:
            sys.stdout.buffer.write(json_line(contract))
            sys.stdout.buffer.flush()
        elif format is Format.table and count > 1:
            overview.add(contract)
        elif format is Format.table:
            terminal.print_details(contract)
        yield contract
    overview.print()


def _write(contracts: Iterable[Contract], output: Path) -> None:
    try:
        written = export(contracts, output)
    except BrokenPipeError:
        raise
    except OSError as error:
        _refuse(f"无法写入 {output}：{'文件夹不存在' if isinstance(error, FileNotFoundError) else error.strerror}")
    terminal.say(
        f"已写入 {written}" if written == output else f"{output} 无法覆盖（可能正在 Excel 里打开），已改写到 {written}"
    )


def _refuse(message: str) -> NoReturn:
    terminal.say(message, "red")
    raise typer.Exit(2)
