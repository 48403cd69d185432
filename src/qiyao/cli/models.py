"""`qiyao train` and `qiyao evaluate`."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from qiyao.batch.api import extract_text
from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, print_json, refuse, refusing
from qiyao.document import bare
from qiyao.errors import explaining_os_errors
from qiyao.exports.cells import Cell, label_name
from qiyao.news.finder import events_many
from qiyao.news.labelled import read_labelled
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.files import holds_contracts, read_examples
from qiyao.training.tally import Answers, Tally

_LABELLED = "标注文件：合同是 jsonl，事件是 csv、tsv 或 jsonl"


def train(
    train: Annotated[Path, typer.Argument(help=_LABELLED, exists=True, dir_okay=False, show_default=False)],
    dev: Annotated[Path, typer.Option(help="不参加训练、用来报告成绩的标注文件", exists=True, dir_okay=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="要写入的模型文件夹，应是新的或空的")],
    preset: Annotated[
        str | None, typer.Option(help="事件模型的预设：events（默认）、ccks2020-small 或 ccks2020")
    ] = None,
    config: Annotated[Path | None, typer.Option(help="改动设置的 TOML 文件", exists=True, dir_okay=False)] = None,
) -> None:
    """用自己的标注训练事件模型，或在自带的合同模型上继续训练。"""
    if not find_spec("torch"):
        refuse('训练需要 train 扩展：在 qiyao 的目录里运行 pip install ".[train]"')
    from qiyao.training.contracts.tuning import tune
    from qiyao.training.events.custom import ONE_PASS, train_events
    from qiyao.training.trainer import show_progress

    show_progress()
    with refusing(), explaining_os_errors():
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            refuse(f"{output} 不是空文件夹，请另选一个")
        output.mkdir(parents=True, exist_ok=True)
        if not holds_contracts(train):
            labelled, held_out = (read_labelled(path, _complain) for path in (train, dev))
            train_events(labelled, held_out, preset or ONE_PASS, config, output)
        elif preset:
            refuse("合同模型没有预设，请去掉 --preset")
        else:
            before = _contract_tally(read_examples(dev), None).figures()["f1"]
            tune(read_examples(train), config, output)
            terminal.say(f"自带模型在 {dev} 上的 F1 是 {before}，新模型的成绩如下")
    evaluate(dev, output)
    terminal.say(f"已写入 {output}")


def evaluate(
    test: Annotated[Path, typer.Argument(help=_LABELLED, exists=True, dir_okay=False, show_default=False)],
    model: ModelOption = None,
    format: FormatOption = None,
) -> None:
    """计算模型在标注数据上的准确率、召回率和 F1。"""
    with refusing(), explaining_os_errors():
        tally = _contract_tally(read_examples(test), model) if holds_contracts(test) else _event_tally(test, model)
    by_label = {label: tally.figures(label) for label in sorted(tally.by_label)}
    if format is Format.jsonl:
        print_json(tally.figures() | {"labels": by_label})
    else:
        figures = by_label | {"全部": tally.figures()}
        rows = [[Cell(label_name(label)), *map(Cell, row.values())] for label, row in figures.items()]
        terminal.print_rows(None, ["标签", "准确率", "召回率", "F1", "标注数"], rows)


def _complain(problem: str) -> None:
    terminal.say(problem, "red")


def _event_tally(test: Path, model: Path | None) -> Tally:
    labelled = read_labelled(test, _complain)
    found = events_many((item.text for item in labelled), model=model)
    return Tally((item.pairs for item in labelled), ({(e.type, e.subject) for e in events} for events in found))


def _contract_tally(examples: Sequence[Example], model: Path | None) -> Tally:
    """A partly labelled contract gives one mention of each known field, so there the values are compared."""
    wanted: list[Answers] = []
    found: list[Answers] = []
    for example in examples:
        contract = extract_text(example.text, model=model)
        if example.known is None:
            wanted.append({(label, (start, end)) for label, start, end in example.marks})
            found.append({(span.label, (span.start, span.end)) for span in (*contract.elements, *contract.clauses)})
        else:
            wanted.append({(mark.label, bare(example.text_of(mark))) for mark in example.marks})
            found.append({(field.label, bare(field.text)) for field in contract.fields if field.label in example.known})
    return Tally(wanted, found)
