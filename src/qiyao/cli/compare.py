"""`qiyao compare`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.processes import core_count
from qiyao.batch.sources import Source
from qiyao.cli import terminal
from qiyao.cli.common import Format, FormatOption, ModelOption, check_output, print_json, refusing, write_output
from qiyao.contracts import comparison
from qiyao.errors import UnreadableError
from qiyao.exports.paper import PAPER_SUFFIXES, write_paper


def compare(
    draft: Annotated[Path, typer.Argument(help="较早的版本，例如审批稿", readable=False, show_default=False)],
    signed: Annotated[Path, typer.Argument(help="较晚的版本，例如签署后的扫描件", readable=False, show_default=False)],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="把比对报告写入 .docx 或 .html 文件")] = None,
    format: FormatOption = None,
    model: ModelOption = None,
) -> None:
    """比对同一份合同的两个版本，列出改动的要素和条款，不计排版。"""
    # These load here, so that `extract` starts sooner.
    from qiyao.exports.comparison import comparison_paper, section_of, summary
    from qiyao.exports.places import Places

    check_output(output, PAPER_SUFFIXES, [draft, signed])
    with refusing(), Pool(model, min(core_count(), 2)) as pool:
        before, after = pool.extract_whole(map(Source.at, (draft, signed)))
    try:
        changes = comparison.compare(before, after)
    except UnreadableError as error:
        terminal.say(str(error), "red")
        raise typer.Exit(1) from error
    if format is Format.jsonl:
        for change in changes:
            print_json(change.to_json())
    elif changes and (format or not output):
        old, new = Places(before), Places(after)
        terminal.print_changes(changes, [section_of(change, old, new) for change in changes])
    if output:
        write_output(partial(write_paper, comparison_paper(before, after, changes)), output)
    terminal.say(summary(changes).removesuffix("。"))
