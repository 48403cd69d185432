"""What the commands share."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from qiyao.batch.sources import is_among
from qiyao.cli import terminal
from qiyao.errors import QiyaoError
from qiyao.exports.files import is_database, json_line

if TYPE_CHECKING:
    from qiyao import Ledger


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


FormatOption = Annotated[Format | None, typer.Option("--format", help="屏幕输出的格式。不带 -o 时默认为 table")]
ModelOption = Annotated[Path | None, typer.Option(help="模型文件夹。默认用自带的模型")]
PathsArgument = Annotated[
    list[Path], typer.Argument(help="合同文件、文件夹或 zip 压缩包", readable=False, show_default=False)
]
PhotosOption = Annotated[bool, typer.Option("--photos", help="把每个文件夹里的图片当作同一份合同的各页")]
FieldOption = Annotated[list[str] | None, typer.Option("--field", help="再按名字查找一项，如 交货地点。可以多次给出")]
JobsOption = Annotated[int | None, typer.Option(min=1, help="同时工作的进程数。默认每个 CPU 核一个，最多 8 个")]
SchedulerOption = Annotated[
    str | None, typer.Option(help="交给这个地址的 Dask 集群去读，如 tcp://主机:8786。文件内容会经网络发给集群")
]
DebugOption = Annotated[bool, typer.Option("--debug", help="qiyao 自己出错时，显示出错位置。其中没有合同内容")]
LedgerOption = Annotated[Path, typer.Option(help="台账文件")]
DEFAULT_LEDGER = Path("合同台账.qiyao")


def refuse(message: str) -> NoReturn:
    for line in message.split("\n"):
        terminal.say(line, "red")
    raise typer.Exit(2)


@contextmanager
def refusing() -> Iterator[None]:
    """A fault that the user can mend ends the command with its message."""
    try:
        yield
    except QiyaoError as error:
        refuse(str(error))


@contextmanager
def using_ledger(path: Path, create: bool = False) -> "Iterator[Ledger]":
    from qiyao import Ledger

    with refusing(), Ledger(path, create=create) as ledger:
        yield ledger


def print_json(record: dict[str, Any], flush: bool = True) -> None:
    sys.stdout.buffer.write(json_line(record))
    if flush:
        sys.stdout.buffer.flush()


def check_output(output: Path | None, suffixes: Collection[str], inputs: Collection[Path] = ()) -> None:
    """Call it before the ledger is opened, since it looks into the file."""
    if not output:
        return
    if is_among(output, inputs):
        refuse(f"这样会覆盖要读取的 {output}，请用 -o 另取一个名字")
    if is_database(output):
        refuse(f"{output} 是一本台账，不能覆盖。请用 -o 另取一个名字")
    if output.suffix.lower() not in suffixes:
        refuse(f"-o 的文件名要以 {'、'.join(suffixes)} 结尾")


def write_output(write: Callable[[Path], Path], output: Path) -> None:
    try:
        written = write(output)
    except BrokenPipeError:
        raise
    except OSError as error:
        refuse(f"无法写入 {output}：{'文件夹不存在' if isinstance(error, FileNotFoundError) else error.strerror}")
    elsewhere = f"{output} 无法覆盖（可能正在 Excel 里打开），已改写到 {written}"
    terminal.say(f"已写入 {written}" if written == output else elsewhere)
