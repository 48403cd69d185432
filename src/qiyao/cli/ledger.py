"""The commands that fill a ledger and take files out of it. Each imports it late, so that `extract` starts sooner."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.cli import common, terminal
from qiyao.cli.common import DEFAULT_LEDGER, Format, FormatOption, LedgerOption, ModelOption, refuse, using_ledger
from qiyao.cli.filters import Chosen, with_filters
from qiyao.exports.files import SUFFIXES, write_records
from qiyao.schema.types import json_value

if TYPE_CHECKING:
    from qiyao import Entry, Ledger
    from qiyao.ledger.adding import Added
    from qiyao.ledger.overview import Sum

WeAreOption = Annotated[list[str] | None, typer.Option(help="记下我方的全称，用来区分应付和应收。可以多次给出")]
WhoOption = Annotated[str, typer.Option(help="记在修改记录里的名字", show_default=False)]


def add(
    paths: common.PathsArgument,
    ledger: LedgerOption = DEFAULT_LEDGER,
    we_are: WeAreOption = None,
    field: common.FieldOption = None,
    format: FormatOption = None,
    photos: common.PhotosOption = False,
    model: ModelOption = None,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
    debug: common.DebugOption = False,
) -> None:
    """把合同加入台账。读过的文件会跳过，中断后重新运行即可继续。"""
    with using_ledger(ledger, create=True) as opened:
        if not (sources := opened.find_sources(paths, photos)):
            refuse("这些位置里没有文件")
        note_our_names(opened, we_are)
        if field:
            opened.read_columns(field)
        with Pool(model, min(jobs or default_jobs(), len(sources)), scheduler) as pool:
            has_problems = _report(opened.add_sources(sources, pool), len(sources), format, debug)
        say_unknown_names(opened, we_are)
        if inferred := opened.search(view="inferred", limit=0).count:
            terminal.say(
                f"有 {inferred} 份文件被推断为别的合同的草稿、补充协议或附件，请用 qiyao list --inferred 查看并确认"
            )
    raise typer.Exit(int(has_problems))


def column(
    names: Annotated[list[str], typer.Argument(help="列的名字，如 交货地点", show_default=False)],
    ledger: LedgerOption = DEFAULT_LEDGER,
) -> None:
    """给台账加自定义列，并按名字从每份合同里读出。以后加入的合同也会读。人工填写的内容不变。"""
    with using_ledger(ledger) as opened:
        opened.read_columns(names)
    terminal.say("已按名字读出。没有把握的，用 qiyao list --doubtful 查看")


def reread(
    ids: Annotated[list[int] | None, typer.Argument(help="台账号", min=1, max=2**53, show_default=False)] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    everything: Annotated[bool, typer.Option("--all", help="已是最新结果的也重新读取")] = False,
    format: FormatOption = None,
    model: ModelOption = None,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
    debug: common.DebugOption = False,
) -> None:
    """用台账里存着的原文件重新读取：默认只读旧版本或别的模型读的，和没读全的。人工核对的结果不变。"""
    with using_ledger(ledger) as opened, Pool(model, jobs or default_jobs(), scheduler) as pool:
        if stored := opened.sources_to_reread(opened.ids() if everything else ids or None, pool):
            raise typer.Exit(int(_report(opened.reread_sources(stored, pool), len(stored), format, debug)))
        terminal.say("每份合同都已是最新的读取结果")


def _report(results: "Iterable[Added]", files: int, format: Format | None, debug: bool) -> bool:
    """Returns whether there were problems."""
    from qiyao.ledger.adding import OUTCOMES

    outcomes: Counter[str] = Counter()
    has_problems = False
    for added in terminal.track(results, files, format is Format.jsonl, debug):
        outcomes[added.outcome] += 1
        has_problems |= bool(added.problems)
        if format is Format.jsonl:
            common.print_json(json_value(added))
    terminal.say_summary(outcomes, OUTCOMES, files)
    return has_problems


@with_filters
def export(
    chosen: Chosen,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="默认为 合同台账.xlsx，也可以是 .csv、.jsonl 或 .html")
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[Format | None, typer.Option(help="用 jsonl 输出到屏幕")] = None,
    training: Annotated[bool, typer.Option("--training", help="改为导出核对过的合同，供 qiyao train 使用")] = False,
) -> None:
    """导出台账，或其中筛选出的合同。"""
    if not output and format is not Format.jsonl:
        output = Path("训练数据.jsonl" if training else "合同台账.xlsx")
    common.check_output(output, (".jsonl",) if training else SUFFIXES, [ledger])
    damaged: set[str] = set()

    def noting_damage(entries: "Iterable[Entry]") -> "Iterator[Entry]":
        for entry in entries:
            damaged.update(entry.problems if entry.status == "failed" else ())
            yield entry

    with using_ledger(ledger) as opened:
        if format is Format.jsonl:
            for record in (
                opened.training_records()
                if training
                else (e.to_json() for e in noting_damage(opened.entries(**chosen)))
            ):
                common.print_json(record, flush=False)
        if output and training:
            common.write_output(partial(write_records, opened.training_records()), output)
        elif output:
            common.write_output(partial(opened.export, entries=noting_damage(opened.entries(**chosen))), output)
    for problem in sorted(damaged):
        terminal.say(problem, "red")
    raise typer.Exit(int(bool(damaged)))


def backup(
    output: Annotated[Path | None, typer.Option("--output", "-o", help="默认为台账的名字加上日期和时间")] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
) -> None:
    """把整本台账（含原文件）复制成一个文件。别人正在使用台账时也可以备份。"""
    from qiyao.ledger.backup import back_up, backup_name

    with common.refusing():
        common.write_output(partial(back_up, ledger), output or Path(backup_name(ledger)))


def note_our_names(opened: "Ledger", names: list[str] | None) -> None:
    opened.configure(our_names=list(dict.fromkeys([*opened.settings.our_names, *(names or ())])))


def say_unknown_names(opened: "Ledger", given: list[str] | None) -> None:
    for unknown in (unknown for unknown in opened.unknown_own_names() if unknown.name in (given or ())):
        likely = f"。你要写的也许是：{'、'.join(unknown.likely)}" if unknown.likely else ""
        terminal.say(f"没有哪份合同的当事人叫“{unknown.name}”，按它分不出应付和应收{likely}", "yellow")


def shown_sums(sums: "Iterable[Sum]") -> str:
    from qiyao.ledger.overview import DIRECTIONS

    return "；".join(f"{DIRECTIONS.get(s.direction, '未分收付')} {s.currency} {s.total:,}" for s in sums)


def uncounted_debts(opened: "Ledger", chosen: Chosen, as_of: date | None = None) -> str:
    """What is still owed under the chosen contracts that count nothing, such as ended ones. Empty if nothing is."""
    from qiyao.ledger.overview import Sum

    totals = opened.report(as_of, limit=0, view="uncounted", **chosen).totals
    return shown_sums(Sum(total.direction, total.currency, total.balance) for total in totals if total.balance)
