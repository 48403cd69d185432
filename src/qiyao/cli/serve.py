"""`qiyao serve`."""

import os
from secrets import token_urlsafe
from typing import Annotated

import typer

from qiyao.cli import terminal
from qiyao.cli.common import DEFAULT_LEDGER, LedgerOption, ModelOption, refuse, refusing

_TOKEN_VARIABLE, _SHORTEST_TOKEN = "QIYAO_TOKEN", 16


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
