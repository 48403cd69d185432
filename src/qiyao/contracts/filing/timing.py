"""Which period a payment is for, and which earlier payment a supplement speaks of."""

import re
from datetime import date
from typing import Literal, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.records import Payment
from qiyao.document import fold
from qiyao.values import DATE, Duration, parse_count, parse_date, parse_duration

Billing = Literal["ahead", "at_start", "at_end", "in_arrears"]
"""A period is paid for before it starts, in its first month, in its last month, or after it has ended."""

_NUMERAL = "[0-9一二三四五六七八九十]"
_PERIOD = "一?个?(?:月|季|期|半?年)"
_BEFORE_IT_STARTS = f"上{_PERIOD}度?(?:[末底]|的?[0-9]+日|期?届?满|结束)|(?:开始|起始日?|到期|[期届]满)之?前|提前"
_DAYS_BEFORE = f"期前{_NUMERAL}+个?(?:工作)?[天日](?!之?内)"  # 每期前15天, but not 每期前5日内
_BILLINGS: dict[Billing, str] = {
    "ahead": f"(?:付|[交缴]纳?)清?[下次]{_PERIOD}|{_BEFORE_IT_STARTS}|{_DAYS_BEFORE}",  # 支付下月租金
    "in_arrears": f"[上前]{_PERIOD}|[次下翌]{_PERIOD}|(?:结束|[期届]满|[月季年]度?[末终])后",  # 次月15日前
    "at_end": "[月季期年]度?[末底]|末月|最后一",  # 每季度末月20日
}
_DAYS_OF_YEAR = re.compile(f"[每当次上]一?年度?的?((?:{_NUMERAL}+月{_NUMERAL}*[日号底末]?前?[、和及与,]?)+)")
_FIRST_PERIOD = "(?:首|第一)[期次笔]|首个?[月季年]度?的?(?:租金|房租|费用|服务费)"
_LENGTH = f"(?:{_NUMERAL}|[两半])+个?(?:工作日|[天日周月])"
_PAID_AHEAD = re.compile(f"提前({_LENGTH})[^,;。]{{0,8}}?[付交缴]")  # 提前15天支付
_MOVE = re.compile(f"({DATE})[^0-9]{{0,8}}?(?:变更|调整|改|延[期后迟长]?|顺延|推迟|提前)[为至到于]({DATE})")


class MovedPayment(NamedTuple):
    old: date
    new: date
    start: int
    """Of its sentence."""
    end: int


def words_of(contract: Contract, payment: Payment) -> str:
    """Folded, and without spaces."""
    return fold(contract.text[payment.start : payment.end]).replace(" ", "")


def billing_of(contract: Contract, payment: Payment) -> Billing | None:
    """None where the words of a periodic payment do not say."""
    words = words_of(contract, payment)
    if said := next((billing for billing, cue in _BILLINGS.items() if re.search(cue, words)), None):
        return said
    return "at_start" if re.search(f"[当本]{_PERIOD}|首月|第一个月|[月季期年]初|预[付交缴]|先付", words) else None


def months_named(contract: Contract, payment: Payment) -> list[int]:
    """The 3 and the 9 of 每年3月10日、9月10日前."""
    words = words_of(contract, payment).replace("元月", "1月")
    if not (named := _DAYS_OF_YEAR.search(words)):
        return []
    months = map(parse_count, re.findall(f"({_NUMERAL}+)月", named[1]))
    return [month for month in months if month and month <= 12]


def names_first_period(contract: Contract, payment: Payment) -> bool:
    """As 首期于签约后3日内支付 does."""
    return bool(re.search(_FIRST_PERIOD, words_of(contract, payment)))


def time_ahead(contract: Contract, payment: Payment) -> Duration | None:
    """The 15 days of 以后每期提前15天支付, in a payment's words or in the rest of their paragraph."""
    if not words_of(contract, payment):
        return None
    paragraph = contract.text[payment.start : payment.end + 200].partition("\n")[0]
    found = _PAID_AHEAD.search(fold(paragraph).replace(" ", ""))
    return parse_duration(found[1]) if found else None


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


def ordinal_beside(contract: Contract, payment: Payment) -> int | None:
    """3 for the 第三期 in a payment's sentence, and -1 for 尾款."""
    found = re.findall(f"第({_NUMERAL}{{1,3}})[期笔次]|尾款|最后一[期笔]", _sentence(contract, payment))
    return (parse_count(found[-1]) if found[-1] else -1) if found else None


def is_for_increase(contract: Contract, payment: Payment) -> bool:
    """Whether a supplement's payment is said to be of what it adds, and not of the whole price."""
    return bool(re.search("增加|追加|新增|增购|调增|增补|本次|本补充协议", _sentence(contract, payment)))


def _sentence(contract: Contract, payment: Payment) -> str:
    before = re.split("[。；;\n]", contract.text[max(payment.start - 200, 0) : payment.start])[-1]
    return fold(before + contract.text[payment.start : payment.end]).replace(" ", "")
