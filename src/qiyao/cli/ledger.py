"""`qiyao add`, `export`, `due` and `serve`. Each imports the ledger when it runs, so that `extract` starts sooner."""

import os
from collections import Counter
from functools import partial
from pathlib import Path
from secrets import token_urlsafe
from typing import Annotated, Any

import typer

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.batch.sources import find_sources
from qiyao.cli import common, terminal
from qiyao.cli.common import DEFAULT_LEDGER, Format, FormatOption, LedgerOption, ModelOption, refuse, refusing
from qiyao.cli.listing import Listing
from qiyao.exports.files import SUFFIXES, TABLE_SUFFIXES, write_whole

_TOKEN_VARIABLE, _SHORTEST_TOKEN = "QIYAO_TOKEN", 16


def add(
    paths: common.PathsArgument,
    ledger: LedgerOption = DEFAULT_LEDGER,
    we_are: Annotated[list[str] | None, typer.Option(help="记下我方的全称，用来区分应付和应收。可以多次给出")] = None,
    format: FormatOption = None,
    photos: common.PhotosOption = False,
    model: ModelOption = None,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
) -> None:
    """把合同加入台账。读过的文件会跳过，中断后重新运行即可继续。"""
    from qiyao.contracts.model import DEFAULT_MODEL
    from qiyao.ledger import adding, store
    from qiyao.runtime.folder import model_digest

    own_files = {ledger.absolute().with_name(ledger.name + ending) for ending in ("", "-wal", "-shm")}
    if not (sources := [source for source in find_sources(paths, photos) if source.path not in own_files]):
        refuse("这些位置里没有文件")
    outcomes: Counter[str] = Counter()
    pool, has_problems = Pool(model, min(jobs or default_jobs(), len(sources)), scheduler), False
    with refusing(), store.open_ledger(ledger, create=True) as opened, pool:
        with store.writing(opened):
            names = [*store.setting(opened, "our_names"), *(we_are or ())]
            store.change_setting(opened, "our_names", list(dict.fromkeys(names)))
        results = adding.add(opened, sources, pool.extract, model_digest(model or DEFAULT_MODEL))
        for added in terminal.track(results, len(sources), format is Format.jsonl):
            outcomes[added.outcome] += 1
            has_problems |= bool(added.problems)
            if format is Format.jsonl:
                common.print_json(added._asdict())
    terminal.say_summary(outcomes, adding.OUTCOMES)
    raise typer.Exit(int(has_problems))


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="默认为 合同台账.xlsx，也可以是 .csv、.jsonl 或 .html")
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[Format | None, typer.Option(help="用 jsonl 输出到屏幕")] = None,
    training: Annotated[bool, typer.Option("--training", help="改为导出核对过的合同，供 qiyao train 使用")] = False,
) -> None:
    """导出台账。"""
    from qiyao.ledger import entry, export, store

    common.check_output(output, (".jsonl",) if training else SUFFIXES, [ledger])
    with refusing(), store.open_ledger(ledger) as opened:
        if format is Format.jsonl:
            with store.snapshot(opened):
                for record in (
                    export.training_records(opened) if training else (e.to_json() for e in entry.all_entries(opened))
                ):
                    common.print_json(record, flush=False)
        if output or format is not Format.jsonl:
            write, name = (
                (export.export_training, "训练数据.jsonl") if training else (export.export_ledger, "合同台账.xlsx")
            )
            common.write_output(partial(write, opened), output or Path(name))


def due(
    ledger: LedgerOption = DEFAULT_LEDGER,
    days: Annotated[int, typer.Option(min=0, max=36_500, help="列出今后多少天的。过去 30 天的也会列出")] = 90,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="写入 .ics、.xlsx、.csv 或 .jsonl 文件")] = None,
    format: FormatOption = None,
) -> None:
    """列出即将到来的到期、续约通知、交付、质保期满和付款。"""
    from qiyao.ledger import calendar, store

    common.check_output(output, (".ics", *TABLE_SUFFIXES), [ledger])
    with refusing(), store.open_ledger(ledger) as opened:
        dues = calendar.coming(opened, days)
    listing = Listing[dict[str, Any]]("到期提醒", calendar.WIDTHS, dict, lambda due: [calendar.due_row(due)])
    is_calendar = output and output.suffix.lower() == ".ics"
    if output and is_calendar:
        common.write_output(partial(write_whole, lambda path: path.write_bytes(calendar.to_ics(dues))), output)
    if format or not is_calendar:
        listing.deliver(dues, format, None if is_calendar else output)
    terminal.say(f"共 {len(dues)} 项")


def serve(
    ledger: LedgerOption = DEFAULT_LEDGER,
    host: Annotated[
        str, typer.Option(help=f"监听的地址。不是本机地址时需要口令，可用 {_TOKEN_VARIABLE} 指定")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="端口。0 表示任选一个")] = 8700,
    model: ModelOption = None,
) -> None:
    """在浏览器里查看和核对台账。"""
    import socket

    import uvicorn

    from qiyao.web.app import create_app
    from qiyao.web.guard import is_loopback

    token = os.environ.get(_TOKEN_VARIABLE) or (None if is_loopback(host) else token_urlsafe(24))
    if token and (
        len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.replace("-", "").replace("_", "").isalnum())
    ):
        refuse(f"{_TOKEN_VARIABLE} 至少要有 {_SHORTEST_TOKEN} 个英文字母或数字")
    with refusing():
        app = create_app(ledger.absolute(), model and model.resolve(), token)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        refuse(f"无法监听 {host}:{port}（{error.strerror}）。可用 --port 换一个端口")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/" + f"?token={token}" * bool(token)
    terminal.say(f"请在浏览器里打开 {address} （按 Ctrl+C 退出）")
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])
