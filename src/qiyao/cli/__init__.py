"""The `qiyao` command. Results go to standard output, and progress and messages to standard error."""

import gc
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from qiyao.cli.compare import compare
from qiyao.cli.events import alerts, events, watch
from qiyao.cli.extract import extract
from qiyao.cli.ledger import add, backup, column, export, reread
from qiyao.cli.lists import family, list_contracts, parties
from qiyao.cli.models import convert, evaluate, train
from qiyao.cli.money import due, import_table, pay, report, settle
from qiyao.cli.review import review, rules
from qiyao.cli.serve import serve
from qiyao.cli.signals import end_cleanly_on_signals

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in extract, review, rules, compare, add, column, serve, export, backup, reread:
    app.command()(command)
app.command("list")(list_contracts)
app.command("import")(import_table)
for command in family, parties, due, pay, settle, report, events, watch, alerts, train, evaluate, convert:
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("qiyao", version("qiyao"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="显示版本")] = False,
) -> None:
    """契要：在本机把中文合同读成台账，不联网。"""


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):  # a pipe on Windows has the locale's encoding, which may lack Chinese
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    end_cleanly_on_signals()
    gc.freeze()  # the modules stay to the end, so no collection need go through them
    app()
