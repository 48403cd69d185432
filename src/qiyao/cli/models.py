"""`qiyao train` and `qiyao evaluate`."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, print_json, refuse, refusing
from qiyao.errors import explaining_os_errors
from qiyao.ledger.cells import Cell
from qiyao.news.finder import events_many
from qiyao.news.labelled import Labelled, Tally, read_labelled

_LABELLED = "带事件标注的 csv、tsv 或 jsonl 文件"


def train(
    train: Annotated[Path, typer.Argument(help=_LABELLED, exists=True, dir_okay=False, show_default=False)],
    dev: Annotated[Path, typer.Option(help="用来选阈值和报告成绩的标注文件", exists=True, dir_okay=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="要写入的模型文件夹，应是新的或空的")],
    preset: Annotated[str, typer.Option(help="events、ccks2020-small 或 ccks2020")] = "events",
    config: Annotated[Path | None, typer.Option(help="改动预设的 TOML 文件", exists=True, dir_okay=False)] = None,
) -> None:
    """用自己的标注训练事件模型。"""
    if not find_spec("torch"):
        refuse('训练需要 train 扩展：在 qiyao 的目录里运行 pip install ".[train]"')
    from qiyao.training.events.custom import train_events
    from qiyao.training.trainer import show_progress

    show_progress()
    with refusing():
        labelled, held_out = (read_labelled(path, _complain) for path in (train, dev))
        with explaining_os_errors():
            output.mkdir(parents=True, exist_ok=True)
        if any(output.iterdir()):
            refuse(f"{output} 不是空文件夹，请另选一个")
        train_events(labelled, held_out, preset, config, output)
        _print_scores(held_out, output, Format.table)
    terminal.say(f"已写入 {output}")


def evaluate(
    test: Annotated[Path, typer.Argument(help=_LABELLED, exists=True, dir_okay=False, show_default=False)],
    model: ModelOption = None,
    format: FormatOption = None,
) -> None:
    """计算事件模型在标注数据上的准确率、召回率和 F1。"""
    with refusing():
        _print_scores(read_labelled(test, _complain), model, format)


def _complain(problem: str) -> None:
    terminal.say(problem, "red")


def _print_scores(labelled: Sequence[Labelled], model: Path | None, format: Format | None) -> None:
    found = events_many((item.text for item in labelled), model=model)
    tally = Tally((item.pairs for item in labelled), ({(e.type, e.subject) for e in events} for events in found))
    by_type = {type: tally.figures(type) for type in sorted(tally.by_type)}
    if format is Format.jsonl:
        print_json(tally.figures() | {"types": by_type})
    else:
        rows = [[Cell(name), *map(Cell, row.values())] for name, row in (by_type | {"全部": tally.figures()}).items()]
        terminal.print_rows(None, ["事件", "准确率", "召回率", "F1", "标注数"], rows)
