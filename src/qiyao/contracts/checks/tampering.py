"""Checks for signs that the file was changed after it was written."""

import re
from collections.abc import Iterator

from qiyao.contracts.finding import Finding
from qiyao.contracts.prose import Reading
from qiyao.document import fold, tidy
from qiyao.values import MONEY

_LONG_NUMBER = r"(?:[0-9][ ,.-]?){5,}"
_FIGURE = re.compile(f"{MONEY}|{_LONG_NUMBER}")
_LONGEST_QUOTE = 40
_REACH = 2  # characters between an erasure and the value that took its place


def covered_value(reading: Reading) -> Iterator[Finding]:
    """Figures that were covered or struck out, or any characters inside an account or a total."""
    contract = reading.contract
    accounts = [party.account_number for party in contract.parties]
    guarded = [
        field for field in (*accounts, contract.total_in_figures, contract.total_in_words) if field and field.text
    ]
    for erasure in contract.document.erasures:
        is_at_value = any(field.start - _REACH <= erasure.offset <= field.end + _REACH for field in guarded)
        if _FIGURE.search(fold(erasure.text)) or (is_at_value and re.search(r"\d", erasure.text)):
            words = tidy(erasure.text)[:_LONGEST_QUOTE]
            place = max(erasure.offset - 12, 0), min(erasure.offset + 24, len(contract.text))
            if erasure.kind == "covered":
                message = f"文件里的“{words}”被遮盖，页面上看不到。账号或金额可能被改动过，付款前请核实"
                yield Finding("covered-value", "error", message, (place,))
            else:
                yield Finding("struck-value", "warning", f"“{words}”被划掉了，没有当作取值。请核实这处改动", (place,))


def tracked_changes(reading: Reading) -> Iterator[Finding]:
    if reading.document.has_revisions:
        yield Finding("tracked-changes", "warning", "文件里有还没接受的修订，各项取值按接受全部修订后的文字读取")
