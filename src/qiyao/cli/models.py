"""`qiyao train`, `evaluate` and `convert`. Each imports training when it runs, so that `extract` starts sooner."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, check_output, print_json, refuse, refusing, write_output
from qiyao.contracts.labels import chinese_name
from qiyao.errors import explaining_os_errors
from qiyao.exports.cells import Cell
from qiyao.exports.files import write_whole
from qiyao.training.progress import show_progress
from qiyao.training.tally import HEADERS, Outcome, Tally

_SPANS = "BIO、BIOES、BMES、qiyao 的 jsonl、CLUENER、doccano、Label Studio 或精灵标注助手"
Labelled = Annotated[
    Path, typer.Argument(help=f"标注文件：{_SPANS}；事件是 csv、tsv 或 jsonl", exists=True, show_default=False)
]


def train(
    train: Labelled,
    dev: Annotated[Path, typer.Option(help="不参加训练、用来挑选模型和报告成绩的标注文件", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="要写入的模型文件夹，应是新的或空的")],
    preset: Annotated[
        str | None,
        typer.Option(help="如 la-dmlm。默认：合同用 shipped（在自带模型上继续），其他文本用 la-dmlm，事件用 events"),
    ] = None,
    config: Annotated[Path | None, typer.Option(help="改动设置的 TOML 文件", exists=True, dir_okay=False)] = None,
    partly: Annotated[bool, typer.Option("--partial", help="训练数据只标了一部分，没标的地方算作未知")] = False,
) -> None:
    """用自己的标注训练模型。中断后重新运行同一条命令即可继续。"""
    if not find_spec("torch"):
        refuse('训练需要 train 扩展：在 qiyao 的目录里运行 pip install ".[train]"')
    from qiyao.training.checkpoint import is_unfinished, resumable
    from qiyao.training.formats import holds_spans

    show_progress()
    with refusing(), explaining_os_errors():
        if output.exists() and not is_unfinished(output) and (not output.is_dir() or any(output.iterdir())):
            refuse(f"{output} 不是空文件夹，请另选一个")
        if (is_spans := holds_spans(train)) != holds_spans(dev):
            refuse(f"{train} 和 {dev} 一个是片段标注，一个是事件标注")
        paths = [train, dev, *filter(None, [config])]
        files = (file for path in paths for file in [path, *sorted(path.rglob("*"))] if file.is_file())
        with resumable(output, f"{preset} {partly}".encode(), *map(Path.read_bytes, files)):
            (_train_spans if is_spans else _train_events)(train, dev, preset, config, partly, output)
    evaluate(dev, output)
    terminal.say(f"已写入 {output}")


def _train_spans(train: Path, dev: Path, preset: str | None, config: Path | None, partly: bool, output: Path) -> None:
    from qiyao.training.formats import read_examples
    from qiyao.training.spans.custom import default_preset, train_preset

    examples = [replace(e, known=e.known or frozenset()) if partly else e for e in read_examples(train)]
    train_preset(examples, read_examples(dev), preset or default_preset(examples), config, output)


def _train_events(train: Path, dev: Path, preset: str | None, config: Path | None, partly: bool, output: Path) -> None:
    from qiyao.news.labelled import read_labelled
    from qiyao.training.events.custom import ONE_PASS, train_events

    if partly:
        refuse("--partial 只用于片段标注，不用于事件")
    train_events(read_labelled(train, _complain), read_labelled(dev, _complain), preset or ONE_PASS, config, output)


def evaluate(
    test: Labelled,
    model: ModelOption = None,
    format: FormatOption = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="把每一处错误写入 .html 文件")] = None,
) -> None:
    """计算模型在标注数据上的准确率、召回率和 F1。"""
    from qiyao.training.error_page import write_error_page
    from qiyao.training.formats import holds_spans

    show_progress()
    check_output(output, [".html"], [test])
    with refusing(), explaining_os_errors():
        outcomes = _span_outcomes(test, model) if holds_spans(test) else _event_outcomes(test, model)
    tally = Tally.of(outcomes)
    if format is Format.jsonl:
        print_json(tally.figures() | {"labels": tally.each_label()})
    else:
        terminal.print_rows(
            None, HEADERS, [[Cell(chinese_name(name)), *map(Cell, row.values())] for name, row in tally.rows()]
        )
    if output:
        write_output(partial(write_whole, partial(write_error_page, outcomes)), output)


def _span_outcomes(test: Path, model: Path | None) -> list[Outcome]:
    from qiyao.contracts.extractor import Extractor
    from qiyao.training.formats import read_examples
    from qiyao.training.spans.scoring import outcomes

    return list(outcomes(read_examples(test), Extractor.load(model)))


def _event_outcomes(test: Path, model: Path | None) -> list[Outcome]:
    from qiyao.news.finder import events_many
    from qiyao.news.labelled import read_labelled

    labelled = read_labelled(test, _complain)
    found = events_many((item.text for item in labelled), model=model)
    return [
        Outcome(str(number), item.text, set(item.pairs), {(event.type, event.subject) for event in events})
        for number, (item, events) in enumerate(zip(labelled, found, strict=True), 1)
    ]


def _complain(problem: str) -> None:
    terminal.say(problem, "red")


def convert(
    file: Annotated[Path, typer.Argument(help=f"标注文件或文件夹：{_SPANS}", exists=True, show_default=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", help=".jsonl 是 qiyao 的格式，.bio 是 BIO，.json 是 Label Studio")
    ],
    to: Annotated[
        Literal["qiyao", "bio", "doccano", "label-studio"] | None, typer.Option(help="要写成的格式。默认看扩展名")
    ] = None,
) -> None:
    """转换标注文件的格式。"""
    from qiyao.training.formats import read_examples
    from qiyao.training.formats.writing import BY_SUFFIX, write_examples

    show_progress()
    check_output(output, [output.suffix.lower()] if to else BY_SUFFIX, [file])
    with refusing():
        examples = read_examples(file)
        write_output(partial(write_examples, examples, to or BY_SUFFIX[output.suffix.lower()]), output)
