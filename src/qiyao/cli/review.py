"""`qiyao review`, and `qiyao rules` for the rules file that a ledger keeps."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.sources import Source
from qiyao.cli import terminal
from qiyao.cli.common import (
    DEFAULT_LEDGER,
    Format,
    FormatOption,
    LedgerOption,
    ModelOption,
    check_output,
    print_json,
    refuse,
    refusing,
    using_ledger,
    write_output,
)
from qiyao.exports.paper import PAPER_SUFFIXES


def review(
    draft: Annotated[Path, typer.Argument(help="合同草稿", readable=False, show_default=False)],
    we_are: Annotated[str, typer.Option(help="我方的名称，或者“甲方”“乙方”", show_default=False)],
    rules: Annotated[Path | None, typer.Option(help="公司的审查规则，TOML 文件", readable=False)] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="写入 .docx 或 .html。草稿是 .docx 时，.docx 是加了批注的原文件"),
    ] = None,
    format: FormatOption = None,
    model: ModelOption = None,
) -> None:
    """签字之前，从我方的立场审查一份草稿。不是法律意见。"""
    # These load here, so that the other commands start sooner.
    from qiyao.contracts.review import review_contract
    from qiyao.contracts.review.rules import Rules
    from qiyao.contracts.review.rules_file import read_rules
    from qiyao.exports.review import DISCLAIMER, opinion, our_side, summary, unjudged_line, write_review

    check_output(output, PAPER_SUFFIXES, [draft])
    source = Source.at(draft)
    with refusing():
        company_rules = read_rules(rules) if rules else Rules()
        with Pool(model, 1) as pool:
            [contract] = pool.extract_whole([source])
    result = review_contract(contract, we_are, company_rules)
    if format is Format.jsonl:
        print_json(result.to_json())
    elif format or not output:
        rows = [[[f.quote], [line[0].text for line in opinion(f)], [f.suggestion]] for f in result.findings]
        terminal.print_boxes(["原文", "问题", "建议"], rows)
    if result.status == "failed":
        terminal.say(f"{result.source}：{'；'.join(result.problems)}", "red")
        raise typer.Exit(1)
    for reason in result.unjudged:
        terminal.say(unjudged_line(reason), "yellow")
    terminal.say(f"我方：{our_side(result)}。{summary(result)}。{DISCLAIMER}")
    if output:
        with refusing():
            write_output(partial(write_review, result, source.contents()[0]), output)
    raise typer.Exit(0 if result.status == "ok" and result.our_side else 1)


def rules(
    file: Annotated[Path | None, typer.Argument(help="公司的审查规则，TOML 文件", readable=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="去掉台账里的规则，和按它提出的意见")] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
) -> None:
    """把审查规则存进台账，已有的和以后添加的合同都按它审查。不给文件，就显示存着的规则。"""
    from qiyao.contracts.review.rules_file import rules_text

    if file and remove:
        refuse("规则文件和 --remove 只能给一个")
    with refusing():
        text = rules_text(file) if file else None  # a mistake must not leave a new, empty ledger behind
    with using_ledger(ledger, create=bool(file)) as opened:
        if file or remove:
            opened.configure(review_rules=text)
        settings = opened.settings
    if settings.review_rules is None:
        terminal.say("已去掉审查规则" if remove else "台账里没有审查规则")
    elif not file:
        typer.echo(settings.review_rules, nl=False)
    elif settings.our_names:
        terminal.say("已保存，台账里的合同都按它审查过了")
    else:
        terminal.say("已保存。台账还不知道我方是谁，请在添加合同时用 --we-are 给出全称", "yellow")
