"""The options by which several commands choose contracts."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from qiyao.cli.common import refuse
from qiyao.values import parse_amount, parse_date

Chosen = dict[str, Any]
"""The keywords of the ledger's `Filter`."""


def day(text: str) -> date:
    if not isinstance(found := parse_date(text), date):
        raise typer.BadParameter(f"“{text}”读不成日期，请写成 2026-12-31")
    return found


def _amount(text: str) -> Decimal:
    if (found := parse_amount(text)) is None:
        raise typer.BadParameter(f"“{text}”读不成金额，请写成 398500 或 39.85万")
    return found


def pairs(texts: list[str] | None, option: str, example: str) -> dict[str, str]:
    parts = [text.replace("＝", "=").partition("=") for text in texts or ()]
    if not all(name and sign for name, sign, _ in parts):
        refuse(f"{option} 要写作 {example}")
    return {name: value for name, _, value in parts}


def _option(kind: Any, help: str, *names: str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(*names, help=help, rich_help_panel="筛选合同", **more)]


_OPTIONS = {
    "counterparty": _option(str, "对方的名称、别名，或名称里独有的几个字"),
    "document_type": _option(str, "文件类型，如 合同、订单、框架协议", "--type"),
    "kind": _option(str, "合同类型，如 买卖、租赁、服务"),
    "direction": _option(str, "应付 或 应收"),
    "standing": _option(str, "合同状态，如 有效、已终止"),
    "currency": _option(str, "币种，如 CNY、USD"),
    "signed_from": _option(date, "这一天及以后签订的", parser=day, metavar="日期"),
    "signed_to": _option(date, "这一天及以前签订的", parser=day, metavar="日期"),
    "ends_from": _option(date, "这一天及以后到期的", parser=day, metavar="日期"),
    "ends_to": _option(date, "这一天及以前到期的", parser=day, metavar="日期"),
    "min_amount": _option(Decimal, "金额不低于", parser=_amount, metavar="金额"),
    "max_amount": _option(Decimal, "金额不高于", parser=_amount, metavar="金额"),
    "columns": _option(list[str], "自定义列的值，写作 经办人=老周。可以多次给出", "--where"),
    "words": _option(str, "合同里要有的文字", "--search"),
}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options. It gets those that were used as its first argument."""

    @wraps(command)
    def filtered(**arguments: Any) -> None:
        chosen = {name: value for name in _OPTIONS if (value := arguments.pop(name)) is not None}
        chosen["columns"] = pairs(chosen.get("columns"), "--where", "列名=值")
        command(chosen, **arguments)

    own = list(signature(command).parameters.values())[1:]
    added = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in _OPTIONS.items()]
    filtered.__signature__ = signature(command).replace(parameters=own + added)  # type: ignore[attr-defined]
    filtered.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return filtered
