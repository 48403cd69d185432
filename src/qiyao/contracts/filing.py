"""What a document's wording says about its place in an archive: which version it is, and what else it refers to."""

import re
from datetime import date
from pathlib import PureWindowsPath
from typing import Literal, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.records import Payment
from qiyao.document import fold
from qiyao.values import DATE, currency_near, parse_count, parse_date

Stage = Literal["draft", "copy", "plain", "signed"]
Billing = Literal["ahead", "at_start", "at_end", "in_arrears"]
"""A period is paid for before it starts, in its first month, in its last month, or after it has ended."""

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
_MOST_NUMBERS = 12

# The first that a title matches.
_TYPES = {
    "termination": "(?:解除|终止|解约).{0,4}(?:协议|合同|确认|通知)",
    "supplement": "(?:补充|变更|续[签租约期]|[延展]期|增购)(?:协议|合同|条款|确认|单)|补遗",
    "invoice": "发票[)]?$",
    "quotation": "报价[单函表书]",
    "award_notice": "(?:中标|成交|中选)通知",
    "approval_form": "(?:审批|会签|评审|呈批)[表单]",
    "acceptance_note": "(?:验收|[送收发]货|签收|入库)(?:确认)?(?:单|报告|证明)",
    "other": "纪要|营业执照|招标文件",
    "framework": "框架",
    "order": "订[货购]?单|采购单|PURCHASEORDER",
}
_KINDS = {"guarantee": "(?:保证|担保|抵押|质押)(?:合同|协议)", "loan": "[借贷]款", "labour": "劳动合同"}

_PERIOD = "一?个?(?:月|季|期|半?年)"
_BEFORE_IT_STARTS = f"上{_PERIOD}度?(?:[末底]|的?[0-9]+日|期?届?满|结束)|(?:开始|起始日?|到期|[期届]满)之?前|提前"
_BILLINGS: dict[Billing, str] = {
    "ahead": f"(?:付|[交缴]纳?)清?[下次]{_PERIOD}|{_BEFORE_IT_STARTS}",  # 支付下月租金
    "in_arrears": f"[上前]{_PERIOD}|[次下翌]{_PERIOD}|(?:结束|[期届]满|[月季年]度?[末终])后",  # 次月15日前
    "at_end": "[月季期年]度?[末底]|末月|最后一",  # 每季度末月20日
}


_MOVE = re.compile(f"({DATE})[^0-9]{{0,8}}?(?:变更|调整|改|延[期后迟长]?|顺延|推迟|提前)[为至到于]({DATE})")


class MovedPayment(NamedTuple):
    old: date
    new: date
    start: int
    """Of its sentence."""
    end: int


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


def dates_beside(contract: Contract, payment: Payment) -> set[date]:
    """Those in a payment's sentence, where a supplement names the day that it moves."""
    found = map(parse_date, re.findall(DATE, _sentence(contract, payment)))
    return {day for day in found if isinstance(day, date)}


def moved_payments(contract: Contract) -> list[MovedPayment]:
    """Each 付款日期由2027年1月15日变更为2月26日."""
    view, moves = contract.document.view, []
    for sentence in re.finditer("[^。;\n]+", view.text):
        for found in _MOVE.finditer(sentence[0]) if re.search("付|还款|期款|尾款", sentence[0]) else ():
            old = parse_date(found[1])
            if isinstance(old, date) and isinstance(new := parse_date(found[2], after=old), date):
                moves.append(MovedPayment(old, new, *view.to_original(*sentence.span())))
    return moves


def stated_currency(contract: Contract) -> str | None:
    """From a line such as 币种：欧元."""
    found = re.search(
        "(?:币种|币别|(?:结算|计价|支付)货币|货币单位)(?::|均?为)\\s*(.{2,6})", contract.document.view.text
    )
    return currency_near("", found[1], "") if found else None


def is_for_increase(contract: Contract, payment: Payment) -> bool:
    """Whether a supplement's payment is said to be of what it adds, and not of the whole price."""
    return bool(re.search("增加|追加|新增|增购|调增|增补|本次|本补充协议", _sentence(contract, payment)))


def ordinal_beside(contract: Contract, payment: Payment) -> int | None:
    """3 for the 第三期 in a payment's sentence, and -1 for 尾款."""
    found = re.findall("第([0-9一二三四五六七八九十]{1,3})[期笔次]|尾款|最后一[期笔]", _sentence(contract, payment))
    return (parse_count(found[-1]) if found[-1] else -1) if found else None


def billing_of(contract: Contract, payment: Payment) -> Billing | None:
    """None where the words of a periodic payment do not say."""
    words = fold(contract.text[payment.start : payment.end])
    if said := next((billing for billing, cue in _BILLINGS.items() if re.search(cue, words)), None):
        return said
    return "at_start" if re.search(f"[当本]{_PERIOD}|首月|第一个月|[月季期年]初|预[付交缴]|先付", words) else None


def months_named(contract: Contract, payment: Payment) -> list[int]:
    """The 3 and the 9 of 每年3月10日、9月10日前."""
    words = fold(contract.text[payment.start : payment.end]).replace(" ", "").replace("元月", "1月")
    if not (
        named := re.search(
            "[每当次上]一?年度?的?((?:[0-9一二三四五六七八九十]+月[0-9一二三四五六七八九十]*[日号底末]?前?[、和及与,]?)+)",
            words,
        )
    ):
        return []
    months = map(parse_count, re.findall("([0-9一二三四五六七八九十]+)月", named[1]))
    return [month for month in months if month and month <= 12]


def last_date(contract: Contract) -> date | None:
    """Where no date was read, the one at the very end of a document is mostly its own."""
    found = re.findall(DATE, contract.document.view.text[-_LONGEST_MARK:])
    return day if found and isinstance(day := parse_date(found[-1]), date) else None


def arrival_day(contract: Contract) -> date | None:
    """Of the goods, which a note of acceptance may give beside its own day."""
    found = re.search(f"(?:到|送|收)货(?:日期|时间)[:\\s]*({DATE})", contract.document.view.text)
    return day if found and isinstance(day := parse_date(found[1]), date) else None


def type_of(contract: Contract) -> str:
    """The document's type. For a reading that has none, it follows from the kind and the title."""
    if stated := contract.value("document_type"):
        return str(stated)
    kind = contract.answer("kind")
    titles = _first_line(contract), _title(contract)  # an approval form gives its contract's title too
    by_title = next((name for title in titles for name, words in _TYPES.items() if re.search(words, title)), "contract")
    is_change = by_title in ("supplement", "termination")
    if kind and kind.origin == "person" and is_change != (kind.value == "supplement"):
        return "contract" if is_change else "supplement"
    return "supplement" if by_title == "contract" and contract.value("amends") else by_title


def kind_of(contract: Contract) -> str | None:
    """A reading without a type of document calls a loan, a guarantee and a labour contract `other`."""
    kind = contract.answer("kind")
    if not contract.document_type and not (kind and kind.origin == "person"):
        for name, words in _KINDS.items():
            if re.search(words, _title(contract)):
                return name
    return kind.value if kind else None


def is_acceptance(contract: Contract) -> bool:
    """Whether a note is of acceptance, and not just of delivery."""
    return "验收" in _title(contract) or "验收合格" in contract.text


def _title(contract: Contract) -> str:
    return fold(contract.value("title") or "").replace(" ", "") or _first_line(contract)


def _first_line(contract: Contract) -> str:
    """Unless it is too long for a title, or is a key with its value."""
    line = fold(contract.text.lstrip()[: _LONGEST_MARK + 1].partition("\n")[0]).replace(" ", "")
    return line if len(line) <= _LONGEST_MARK and ":" not in line else ""


def _file_name(contract: Contract) -> str:
    return PureWindowsPath(contract.source).stem


def _sentence(contract: Contract, payment: Payment) -> str:
    before = re.split("[。；;\n]", contract.text[max(payment.start - 200, 0) : payment.start])[-1]
    return fold(before + contract.text[payment.start : payment.end]).replace(" ", "")
