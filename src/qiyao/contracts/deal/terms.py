"""The terms beside the price: tax, term, renewal, delivery, warranty, forum."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from qiyao.contracts.deal import scores
from qiyao.contracts.deal.kinds import kind_of_contract
from qiyao.contracts.deal.reading import SENTENCE, Reading
from qiyao.contracts.field import Event, Field
from qiyao.document import HAN, fold
from qiyao.schema.specs import TERMS
from qiyao.values import DATE, DURATION, MONEY, NUMBER, Duration, parse_amount, parse_duration

_SUM = (
    rf"(?:\([^()]{{1,6}}\))?(?:人民币|合计|小写|RMB|[为是计:(¥\t])*(?:[壹贰叁肆伍陆柒捌玖][{HAN}]{{1,24}}[(,]"
    rf"(?:小写:?)?¥?)?(?P<value>{MONEY}|(?:{NUMBER})(?![0-9%\t]))"
)
_NET = re.compile(
    rf"(?:不含(?:增值)?税|未含?税|税前|除税)的?(?:合同)?(?:[金价总造小合][额价款格计金]?[额款]?|(?=[0-9])){_SUM}"
)
_TAX = re.compile(rf"(?<![含未])(?:税[额金款]|增值税)(?:\([0-9]+%\))?{_SUM}")
_ANY_SUM = re.compile(rf"(?<![0-9.,])(?P<value>(?=[0-9,.]{{3}}|[0-9.]+万)(?:{NUMBER})万?)")
_LENGTH = rf"(?P<value>{DURATION})"
_NOT_THE_TERM = r"(?<!报价)(?<!质保)(?<!保修)(?<!保密)(?<!保函)(?<!产品)(?<!免费)(?<!付款)(?<!交货)(?<!免)(?<!证)"
_TERM_WORDS = (
    "有效期|(?:合同|协议|合约|合作|服务|租赁|履行|委托|许可|代理|供货|承包|授权|聘用|派驻|经销)期|[租工聘]期"
    "|为期|日历天数"
)
_DURATIONS = [
    re.compile(
        rf"{_NOT_THE_TERM}(?:{_TERM_WORDS})[限间]?(?:[^。;\n]{{0,50}}?[为共计起即:(,])??(?:总?共|暂定|[为是计:\t])*{_LENGTH}(?![内前后]|以)"
    ),
    re.compile(rf"(?:{DATE})止?[,(](?:共计?|计|为期|整|期限){_LENGTH}"),
]
_RENEWS = re.compile(r"(?<![不再])(?<!不得)(?<!不会)自[动行](?:续[期约展签租订]|[顺展]延|延[长续期]|展期)")
_NOTICE = re.compile(rf"(?:前|提前){_LENGTH}")
_DELIVERS = (
    r"交[货付车模稿机]|送[至到达抵货]|运[至抵到送]|到[货齐场校]|发[货完运到至]|供[完齐]|出货|装[船运]|提[货完]|进厂|完[成工]|备齐|上线"
    r"|(?:提交|出具)[^,。]{0,8}(?:报告|成果)"
)
_WHEN = rf"(?P<value>{DATE}|{DURATION})"
_DELIVERIES = [
    re.compile(
        rf"(?:交[货付车稿]|[到送发提]货|装运|供货(?!期限?[自为:从]?[0-9二]))(?:的?(?:时间|期限?|日期?|周期)[^:。;\n]{{0,8}}:?|[:\t])(?:(?![起—]|自[0-9])[^。;\n]){{0,40}}?{_WHEN}(?![至到起后—-]|[0-9])"
    ),
    re.compile(rf"{_WHEN}(?:[以之]?[前内])(?:(?![付款票]|{DURATION}|{DATE})[^。;\n]){{0,30}}?(?:{_DELIVERS})"),
    re.compile(rf"(?<![每前]){_WHEN}(?:{_DELIVERS})"),
]
_BATCH_DATE = re.compile(rf"(?P<value>{DATE})(?![^,。;]*(?:[付款票]|安装|调试|验收|具备))")
_NOT_DELIVERY = ("payment", "breach", "warranty", "acceptance", "rescission", "force_majeure", "termination")
_WARRANTY = r"质保|[保包]修|保证期|担保期|免费[维保升返][护修保级]|维保期|缺陷责任期|三包|保用|包换"
_WARRANTIES = [
    re.compile(rf"(?:{_WARRANTY})(?!金|期?[内满届])(?:(?![内满]|延长)[^。;\n]){{0,40}}?{_LENGTH}(?![内后])"),
    re.compile(rf"{_LENGTH}[^,。;\n]{{0,8}}?(?:{_WARRANTY})(?!金)"),
]
_GUARANTEED = re.compile(rf"(?<![每前于])(?<!延长){_LENGTH}(?![后前])")
_SHORTEST_WARRANTY = 30  # days: a shorter period is one for returns or for answering a call
_BODY = r"法院|仲裁(?:委员?会?|院|中心)(?:[^,。;()按依进申提仲裁]{2,4}分会)?"
_FORUM = re.compile(
    rf"(?:向|提交|提请|交由?|由|到|诉[至诸]|申请|在|报|请|[:)]|管辖法院为)(?P<value>(?:(?!提[交请]|[向由到]|申请)[{HAN}()]){{2,24}}?(?:{_BODY}))"
)
_NO_PLACE = re.compile(rf"(?:相[关应]|具?有管辖权|有关|依法|人民|中国|的|当地|给|经济|合同)*(?:{_BODY})")
_AMENDS = re.compile(r"(?:编号|合同号)[为是:“(]*(?P<value>[^\s,。;、”)的《]*[0-9](?:[^\s,。;、”()的《]|\([^()]*\))*)")
_SIGNED = "(?:签[订定署字约]|生效)"
_FROM_SIGNING = re.compile(f"(?:{_SIGNED}|盖章)[^,。]{{0,4}}[起始]")  # 自签订之日起
_AFTER_SIGNING = re.compile(f"{_SIGNED}.{{0,6}}$")  # 合同生效后


class Term(NamedTuple):
    value: Any
    start: int
    end: int


def find_terms(reading: Reading) -> list[Field[Any]]:
    find = _Finder(reading)
    terms = {"kind": _kind(reading)}
    kind = reading.contract.value("kind") or (terms["kind"] and terms["kind"].value)
    net, tax = find.breakdown()
    terms["net_amount"] = net or find.first([_NET], parse_amount)
    terms["tax_amount"] = tax or find.first([_TAX], parse_amount)
    terms["duration"] = find.first(_DURATIONS, parse_duration, outside=("warranty", "confidentiality", "breach"))
    terms["renewal"], terms["renewal_notice"] = find.renewal()
    if kind not in ("lease", "construction", "confidentiality"):
        terms["delivery_deadline"] = find.delivery()
    terms["warranty_period"] = find.warranty()
    terms["forum"] = find.forum()
    terms["amends"] = find.amended() if kind == "supplement" else None
    return [_field(label, term, reading) for label, term in terms.items() if term]


def _field(label: str, term: Term, reading: Reading) -> Field[Any]:
    evidence = reading.evidence(term.start, term.end, scores.TERM)
    start = runs_from(label, reading, term.start, term.end) if isinstance(term.value, Duration) else None
    return Field.of(TERMS[label], term.value, evidence, "rule", derived=label == "kind", runs_from=start)


def runs_from(label: str, reading: Reading, start: int, end: int) -> Event | None:
    """The event that starts the length of time which stands in a range of the text, by the words around it."""
    text = reading.contract.text
    if label == "duration":
        at, _ = reading.prose.from_original(start, end)
        return "signing" if _FROM_SIGNING.search(reading.prose.text[max(at - 40, 0) : at + 40]) else None
    if label == "delivery_deadline":
        return "signing" if _AFTER_SIGNING.search(text[max(start - 12, 0) : start]) else None
    if label == "warranty_period":
        return "acceptance" if "验收" in text[max(start - 24, 0) : end + 24] else None
    return None


def _value_start(match: re.Match[str]) -> int:
    return match.start("value")


def _kind(reading: Reading) -> Term | None:
    if not (title := reading.contract.title):
        return None
    return Term(kind_of_contract(fold(str(title.value)), reading.prose.text), title.start, title.end)


class _Finder:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._prose = reading, reading.prose

    def first(
        self, patterns: list[re.Pattern[str]], parse: Callable[[str], Any], outside: tuple[str, ...] = ()
    ) -> Term | None:
        """The first value of the first pattern that finds one outside the clauses of some types."""
        matches = (match for pattern in patterns for match in pattern.finditer(self._prose.text))
        return next((t for t in self._terms(matches, parse) if self._reading.clause_at(t.start) not in outside), None)

    def _terms(self, matches: Iterable[re.Match[str]], parse: Callable[[str], Any]) -> Iterator[Term]:
        return (self._term(match, value) for match in matches if (value := parse(match["value"])))

    def _term(self, match: re.Match[str], value: Any) -> Term:
        return Term(value, *self._prose.to_original(*match.span("value" if match.re.groupindex else 0)))

    def _in(self, label: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for sentence in self._reading.sentences(label):
            yield from pattern.finditer(self._prose.text, *sentence.span())

    def renewal(self) -> tuple[Term | None, Term | None]:
        for renews in _RENEWS.finditer(self._prose.text):
            before = re.split("[。\n]", self._prose.text[max(renews.start() - 120, 0) : renews.start()])[-1]
            if re.search("满|到期|异议|终止|不再", before) and not re.search("[工交货保]期|不可抗力", before):
                notices = _NOTICE.finditer(self._prose.text, renews.start() - len(before), renews.end() + 60)
                return self._term(renews, True), next(self._terms(notices, parse_duration), None)
        return None, None

    def delivery(self) -> Term | None:
        """Of batches that one sentence dates, the last."""
        first = self.first(_DELIVERIES, lambda text: parse_duration(text) or self._reading.date(text), _NOT_DELIVERY)
        if not first or not isinstance(first.value, date):
            return first
        start, _ = self._prose.from_original(first.start, first.end)
        sentence = SENTENCE.match(self._prose.text, start)
        dates = _BATCH_DATE.finditer(self._prose.text, *sentence.span()) if sentence else ()
        return max([first, *self._terms(dates, self._reading.date)], key=lambda term: str(term.value))

    def warranty(self) -> Term | None:
        """The first period that is called a warranty, or else the first that a warranty clause gives."""
        named = sorted((m for pattern in _WARRANTIES for m in pattern.finditer(self._prose.text)), key=_value_start)
        for term in self._terms([*named, *self._in("warranty", _GUARANTEED)], parse_duration):
            is_long = isinstance(term.value, Duration) and term.value.days >= _SHORTEST_WARRANTY
            before = self._prose.original[max(term.start - 14, 0) : term.start]
            is_shelf_life = re.search("保质|存放|贮存|效期|生产日|同一|故障前", before)
            if is_long and not is_shelf_life and self._reading.clause_at(term.start) not in ("payment", "breach"):
                return term
        return None

    def breakdown(self) -> tuple[Term | None, Term | None]:
        """Two numbers that make up the total at the stated rate, whatever they are called."""
        total, rate = self._reading.contract.total, self._reading.contract.tax_rate
        if not (total and total.value and rate and rate.value):
            return None, None
        numbers = {term.value: term for term in self._terms(_ANY_SUM.finditer(self._prose.text), parse_amount)}
        net = round(total.value / (1 + rate.value), 2)
        return (numbers[net], numbers[total.value - net]) if {net, total.value - net} <= set(numbers) else (None, None)

    def forum(self) -> Term | None:
        named = (match for match in self._in("dispute", _FORUM) if not _NO_PLACE.fullmatch(match["value"]))
        chosen = {method.value for method in self._reading.contract.dispute_method}
        open_choice = any(
            re.search("[第列下].{0,3}[种项]", sentence[0]) for sentence in self._reading.sentences("dispute")
        )
        ranked = [
            m for m in named if ("litigation" if "法院" in m["value"] else "arbitration") in chosen or not open_choice
        ]
        return self._term(ranked[0], self._prose.quote(*ranked[0].span("value"))) if ranked else None

    def amended(self) -> Term | None:
        own = self._reading.contract.contract_number
        numbers = (self._term(m, self._prose.quote(*m.span("value"))) for m in _AMENDS.finditer(self._prose.text))
        return next((number for number in numbers if not own or number.value != own.value), None)
