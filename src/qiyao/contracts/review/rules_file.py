"""A company's rules, from TOML. A mistake is named with its line, since a rule that is misspelt would be lost."""

import re
import tomllib
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from qiyao.contracts.finding import SEVERITIES
from qiyao.contracts.labels import CLAUSES
from qiyao.contracts.review.rules import Rule, Rules
from qiyao.document import fold
from qiyao.errors import RulesError, UnreadableError, explaining_os_errors
from qiyao.readers.text import decode
from qiyao.values import percent

_MOST_BYTES, _MOST_LINES = 50_000, 500
_TOO_LONG = f"规则文件不能超过 {_MOST_LINES} 行或 {_MOST_BYTES // 1000} KB"
_REQUIRED = "required_clauses"
_CHINESE_MARK = re.compile("[“”‘’，、；：＝＃【】［］（）]")
_CLAUSE_LABELS = {name: label for label, clause in CLAUSES.items() for name in (label, clause.chinese)}
_SEVERITIES = {name: severity for severity, chinese in SEVERITIES.items() for name in (severity, chinese)}


class _MistakeError(Exception):
    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def read_rules(path: Path, name: str = "") -> Rules:
    """Raises `RulesError`. `name` is what its message calls the file."""
    return parse_rules(rules_text(path, name))


def rules_text(path: Path, name: str = "") -> str:
    """The text of a file that has no mistake. Raises `RulesError`."""
    name = name or str(path)
    try:
        with explaining_os_errors(), path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise UnreadableError(_TOO_LONG)
        text = decode(data).removeprefix("\ufeff")  # Notepad's mark of UTF-8
    except UnreadableError as error:
        raise RulesError(f"{name}：{error}") from error
    parse_rules(text, name)
    return text


@lru_cache(maxsize=4)  # a ledger applies the same text to each contract
def parse_rules(text: str, name: str = "规则文件") -> Rules:
    """Raises `RulesError`."""
    if len(text) > _MOST_BYTES or text.count("\n") > _MOST_LINES:
        raise RulesError(f"{name}：{_TOO_LONG}")
    try:
        return _rules(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+), column (\d+)", str(error))
        number = int(place[1]) if place else len(text.splitlines())
        rest = text.split("\n")[number - 1][int(place[2]) - 1 :] if place else ""
        raise RulesError(f"{name} 第 {number} 行：{_advice_on_syntax(rest)}") from error
    except _MistakeError as error:
        raise RulesError(f"{name} 第 {_line_of(error.keys, text)} 行：{error}") from error


def _advice_on_syntax(rest: str) -> str:
    """`rest` is the line from where it stops being TOML."""
    if mark := _CHINESE_MARK.match(rest):
        return f"这里的 {mark[0]} 是中文符号，请换成英文的"
    for code, rule in Rules().by_code.items():
        if rest.startswith(f"{rule.name}]"):
            return f"“{rule.name}”这条规则要写作 [{code}]"
    return '写法不对，或与前面重复。规则名用英文，如 [prepayment]；文字和百分比放在英文引号里，如 share = "30%"'


def written_limit(rule: Rule, key: str) -> str:
    """As a line of the file."""
    limit = rule.limits[key]
    return f'{key} = "{percent(limit)}"' if isinstance(limit, Decimal) else f"{key} = {limit}"


def _line_of(keys: tuple[str, ...], text: str) -> int:
    """The line after the longest start of the file that is valid without the key. tomllib keeps no positions."""
    lines, line = text.split("\n"), 1
    for count in range(1, len(lines) + 1):
        try:
            table = tomllib.loads("\n".join(lines[:count]) + "\n")
        except tomllib.TOMLDecodeError:
            continue
        if keys[-1] in (table if len(keys) == 1 else table.get(keys[0], {})):
            break
        line = count + 1
    return line


def _rules(table: dict[str, Any]) -> Rules:
    by_code = dict(Rules().by_code)
    required = _clauses(table.pop(_REQUIRED, []))
    for code, settings in table.items():
        if code not in by_code:
            close = get_close_matches(code, [*by_code, _REQUIRED], 1)
            raise _MistakeError(f"没有 {code} 这条规则" + (f"，是不是 {close[0]}？" if close else ""), code)
        if not isinstance(settings, dict):
            raise _MistakeError(f"请单写一行 [{code}]，再把它的设置写在下面", code)
        for key, value in settings.items():
            try:
                by_code[code] = _with_setting(by_code[code], key, value)
            except ValueError as error:
                raise _MistakeError(str(error), code, key) from error
    return Rules(by_code, required)


def _clauses(names: Any) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(isinstance(name, str) and name in _CLAUSE_LABELS for name in names):
        known = "、".join(clause.chinese for clause in CLAUSES.values())
        raise _MistakeError(f'{_REQUIRED} 要写成 ["保密", "验收"]，可选的有：{known}', _REQUIRED)
    return tuple(dict.fromkeys(_CLAUSE_LABELS[name] for name in names))


def _with_setting(rule: Rule, key: str, value: Any) -> Rule:
    """Raises `ValueError` with what the user should write."""
    if key in rule.limits:
        parse = _share if isinstance(rule.limits[key], Decimal) else _count
        limit = parse(key, value, written_limit(rule, key))
        return replace(rule, limits={**rule.limits, key: limit})
    match key, value:
        case "enabled", bool():
            return replace(rule, enabled=value)
        case "severity", str() if value in _SEVERITIES:
            return replace(rule, severity=_SEVERITIES[value])
        case "suggestion", str():
            return replace(rule, suggestion=value.strip())
    advice = {
        "enabled": "enabled 只能是 true 或 false，不加引号",
        "severity": 'severity 只能是 "错误"、"注意" 或 "提示"',
        "suggestion": "suggestion 要写成引号里的文字",
        _REQUIRED: f"{_REQUIRED} 要写在文件开头，在所有的 [规则] 之前",
    }
    known = "、".join([*rule.limits, "enabled", "severity", "suggestion"])
    raise ValueError(advice.get(key, f"这条规则没有 {key} 这项设置，可用的有：{known}"))


def _share(key: str, value: Any, example: str) -> Decimal:
    """Only with its sign: a bare 0.1 might mean 10% or 0.1%."""
    figures = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,6})?) ?%", fold(value).strip()) if isinstance(value, str) else None
    if not figures or Decimal(figures[1]) > 100:
        raise ValueError(f"{key} 要写成 0% 到 100% 的百分比，如 {example}")
    return Decimal(figures[1]) / 100


def _count(key: str, value: Any, example: str) -> int:
    if type(value) is not int or not 0 <= value < 10_000:
        raise ValueError(f"{key} 要写成不加引号的整数，如 {example}")
    return value
