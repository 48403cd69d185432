"""Which version a document is, and the numbers, days and currency that it gives."""

import re
from datetime import date
from pathlib import PureWindowsPath
from typing import Literal

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Span
from qiyao.document import fold
from qiyao.schema.types import Words
from qiyao.values import DATE, currency_near, parse_date

Stage = Literal["draft", "copy", "plain", "signed"]

_STAGES: dict[Stage, str] = {
    "draft": "草稿|草案|[初二三]稿|(?:征求意见|送审|审批|讨论|修改|修订)稿|DRAFT|[待未](?:签署?|盖章)",
    "copy": "复印件|复制件|副本|COPY",
    "signed": "(?:签署|签字|盖章|用印|最终)[版稿件]|已(?:签|盖章)|[终定]稿|SIGNED|FINAL",
}
_LONGEST_MARK = 30
_VERSION = re.compile(r"(?<![A-Z])V([0-9]{1,2})(?![0-9])")  # 合同v2.docx
_CODE = r"[:为是\s]*((?=[A-Z/_-]*[0-9])[A-Z0-9][A-Z0-9/_-]{2,40})(?![年0-9])"
_AGREEMENT = "(?:合同|协议|订单)"
_BEFORE_AGREEMENT = f"(?<![A-Z0-9/_-])(?=[A-Z0-9/_-]{{3,41}}号{_AGREEMENT})"  # YZ-2026-04号合同
_NUMBER_KEYS = {
    "any": rf"(?:编号|单号|NO\.?|{_AGREEMENT}号|{_AGREEMENT}》?[:(]|{_BEFORE_AGREEMENT})",
    "agreement": f"{_AGREEMENT}编?号",
    "order": r"(?:(?:订|采购)单编?号|P\.?O\.?\s?NO\.?)",
}
_MOST_NUMBERS, _HEADING = 12, 400
_DATE_LINE = re.compile(r"(?:日期\s*/?\s*DATE|日期|DATE)\s*:(.{6,30})")


_CURRENCY_LINE = re.compile(r"(?:币种|币别|(?:结算|计价|支付)货币|货币单位)(?::|均?为)\s*(.{2,6})")


def stage_of(contract: Contract) -> Stage:
    """By a mark in the file's name, or in a short line at the head or the foot of the text."""
    lines = [line for line in contract.text.splitlines() if line.strip()]
    is_note = re.compile(r"[(【\[]").match
    notes = [*lines[:2], *(line for line in lines[-2:] if is_note(fold(line).strip()) or "原件" in line)]
    marks = fold(" ".join([_file_name(contract), *(line for line in notes if len(line) <= _LONGEST_MARK)]))
    return next((stage for stage, words in _STAGES.items() if re.search(words, marks)), "plain")


def version_number(contract: Contract) -> int:
    found = _VERSION.search(fold(_file_name(contract)))
    return int(found[1]) if found else 0


def quoted_numbers(contract: Contract, of: Literal["any", "agreement", "order"] = "any") -> list[str]:
    """The codes that follow 编号 and the like."""
    return list(dict.fromkeys(re.findall(_NUMBER_KEYS[of] + _CODE, contract.document.view.text)))[:_MOST_NUMBERS]


def date_in_heading(contract: Contract) -> date | None:
    """From a line of its own near the top, such as 日期 Date: Sep. 22, 2026."""
    lines = (_DATE_LINE.fullmatch(fold(line).strip()) for line in contract.text[:_HEADING].splitlines()[:-1])
    days = (parse_date(line[1]) for line in lines if line)
    return next((day for day in days if isinstance(day, date)), None)


def last_date(contract: Contract) -> date | None:
    """Where no date was read, the one at the very end of a document is mostly its own."""
    found = re.findall(DATE, contract.document.view.text[-_LONGEST_MARK:])
    return day if found and isinstance(day := parse_date(found[-1]), date) else None


def arrival_day(contract: Contract) -> date | None:
    """Of the goods, which a note of acceptance may give beside its own day."""
    found = re.search(f"(?:到|送|收)货(?:日期|时间)[:\\s]*({DATE})", contract.document.view.text)
    return day if found and isinstance(day := parse_date(found[1]), date) else None


def stated_currency(contract: Contract) -> str | None:
    """From a line such as 币种：欧元."""
    found = _CURRENCY_LINE.search(contract.document.view.text)
    return currency_near("", found[1], "") if found else None


def names_its_currency(contract: Contract, amount: Span) -> bool:
    return bool(amount.text and Words(contract.document.view, amount.start, amount.end).currency)


def _file_name(contract: Contract) -> str:
    return PureWindowsPath(contract.source).stem
