"""Check a filter as a person gave it, and put it in the form that the ledger stores."""

from dataclasses import replace
from typing import Any

from qiyao.errors import InvalidValueError
from qiyao.ledger.counterparties import party_named
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.refresh import stored_form
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.search import Filter
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.ledger.typed_values import check_fits
from qiyao.schema.specs import DOCUMENT_TYPES, KINDS, STANDINGS

_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "document_type": ("文件类型", DOCUMENT_TYPES),
    "kind": ("合同类型", KINDS),
    "direction": ("收付方向", DIRECTIONS),
    "standing": ("合同状态", STANDINGS),
}


def resolved(connection: Connection, given: dict[str, Any], settings: Settings) -> Filter:
    """A filter that could only match nothing is refused, so that a slip of the pen is not taken for an empty list."""
    chosen = Filter(**{name: value for name, value in given.items() if value not in (None, "")})
    codes = {name: _code(typed, *_CHOICES[name]) for name in _CHOICES if (typed := getattr(chosen, name))}
    party = party_named(connection, chosen.counterparty, settings) if chosen.counterparty else None
    columns = {name: _column_value(name, typed, settings) for name, typed in chosen.columns.items()}
    return replace(chosen, **codes, counterparty=party, columns=columns)


def _code(typed: str, what: str, names: dict[Any, str]) -> Any:
    for code, chinese in names.items():
        if typed in (code, chinese):
            return code
    raise InvalidValueError(f"没有“{typed}”这种{what}。可以用：{'、'.join(names.values())}")


def _column_value(name: str, typed: str, settings: Settings) -> str:
    specs = {spec.label: spec for spec in settings.own_fields if spec != PAID}
    if name not in specs:
        raise InvalidValueError(f"不能按“{name}”筛选。可以用的自定义列有：{'、'.join(specs)}")
    return stored_form(check_fits(specs[name], typed)) if typed.strip() else ""
