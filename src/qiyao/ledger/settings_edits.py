"""Change one entry of the settings. Whoever has an outdated view of the others cannot undo them this way."""

from dataclasses import dataclass
from typing import Any, Literal

from qiyao.errors import ConflictError, InvalidValueError
from qiyao.ledger import named_columns
from qiyao.ledger.storage import contracts, own_columns, settings
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.schema.specs import own_key

_LONGEST = 200


@dataclass(frozen=True)
class SettingsEdit:
    action: Literal[
        "add_our_name",
        "remove_our_name",
        "add_column",
        "rename_column",
        "retype_column",
        "remove_column",
        "read_column",
        "stop_reading_column",
        "add_alias",
        "remove_alias",
    ]
    name: str
    value: str = ""
    """A column's type or its new name, or the full name that an alias stands for."""


def prepare(connection: Connection, edit: SettingsEdit) -> dict[str, Any]:
    """The settings that change. A renamed column's values are moved here, so save them in the same transaction."""
    now, name, value = settings.load(connection), edit.name, edit.value.strip()
    if max(len(name), len(value)) > _LONGEST:
        raise InvalidValueError(f"名称超过 {_LONGEST} 字的上限")
    match edit.action:
        case "add_our_name":
            return {"our_names": list(dict.fromkeys([*now.our_names, _filled(name)]))}
        case "remove_our_name":
            return {"our_names": [other for other in now.our_names if other != name]}
        case "add_alias":
            return {"aliases": now.aliases | {_filled(name): _filled(value)}}
        case "remove_alias":
            return {"aliases": {alias: full for alias, full in now.aliases.items() if alias != name}}
        case "add_column":
            name = _unused(name, now)
            return {"columns": [*now.columns, name], "column_types": now.column_types | {name: value or "text"}}
        case "remove_column":
            return {"columns": [other for other in now.columns if other != name]}
    return _edit_column(connection, now, edit.action, name, value)


def _edit_column(connection: Connection, now: Settings, action: str, name: str, value: str) -> dict[str, Any]:
    if name not in now.columns:
        raise ConflictError(f"“{name}”这一列已经被别人改名或去掉了")
    if action == "retype_column":
        return {"column_types": now.column_types | {name: value}}
    if action == "read_column":
        return {"read_columns": [*now.read_columns, name]}
    if action == "stop_reading_column":
        return {"read_columns": [other for other in now.read_columns if other != name]}
    return _rename_column(connection, now, name, _unused(value, now))


def _filled(name: str) -> str:
    if not name.strip():
        raise InvalidValueError("请填写名称")
    return name.strip()


def _unused(name: str, now: Settings) -> str:
    if (name := _filled(name)) in now.columns:
        raise InvalidValueError(f"已经有“{name}”这一列了")
    return name


def _rename_column(connection: Connection, now: Settings, old: str, new: str) -> dict[str, Any]:
    if PAID.label in (old, new):
        raise InvalidValueError(f"“{PAID.label}”是付款记录的合计，不能改名，别的列也不能改成这个名字")
    if contracts.having_field(connection, own_key(new)):
        raise InvalidValueError(f"以前有过“{new}”这一列，填过的内容还在。请另取一个名字，或者把那一列加回来")
    if old in now.read_columns:  # it is read again by its new name
        named_columns.forget(connection, [old], now)
    if own_columns.is_read_by_model(connection, own_key(old)):
        raise InvalidValueError(f"“{old}”是模型读出的一列，名字由模型决定，不能在这里改")
    own_columns.rename(connection, own_key(old), own_key(new))
    types = {name: kind for name, kind in now.column_types.items() if name not in (old, new)}
    if old in now.column_types:
        types[new] = now.column_types[old]
    columns, read = ([new if name == old else name for name in names] for names in (now.columns, now.read_columns))
    return {"columns": columns, "read_columns": read, "column_types": types}
