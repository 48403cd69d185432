"""Find where each contract starts in a file that holds several, or that has an approval sheet in front."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from qiyao.contracts.field import Span
from qiyao.contracts.labels import kind_of
from qiyao.document import Document, bare, fold

_NAMING = r"[^\n\t,。;:、]"
_NUMBERED = r"第.{1,4}[条章节部]|[0-9一二三四五六七八九十]{1,3}[.、)]|\("
_AGREEMENT = r"(?:合 *同|协 *议|[合契] *约) *书?|(?:约定|合作)书|订 *[货购]? *单"
_NOTE = r"(?: *\([^()\n]{1,12}\))?"  # (试行)
_TITLE_LINE = re.compile(rf"^[ \t]*(?!{_NUMBERED}){_NAMING}{{0,40}}(?:{_AGREEMENT}){_NOTE}[ \t]*$", re.MULTILINE)
_SHEET_NAME = (
    r"(?:[审呈报签]批|会[签审]|评审|审[核查签]|流转|用[印章](?:申请|登记)?|盖章申请)(?:意见|记录|流程)?[表单签]"
)
_SHEET_TITLE = re.compile(rf"\s*(?:[^\n]{{0,40}}\n+){{0,3}}?[^\n,。;]{{0,30}}(?:{_SHEET_NAME})(?![^\n]*[,。])")
_SHEET_LINE = re.compile(rf"^(?!{_NUMBERED}){_NAMING}{{0,30}}(?:{_SHEET_NAME}){_NOTE} *$", re.MULTILINE)
_ANNEX_MARK = re.compile(
    r"附[件录表则][^\n。]{0,8}\s*(?:合同编号:\S{1,30}\s*)?$"
)  # 附件2:, perhaps with its contract's number
_LINE = re.compile(r"[^\n]+")
_NUMBER_LINE = re.compile(r"\(?(?:[甲乙买卖]方)?(?:(?:合同|协议|订单)编?号|编号|NO)[:. ]")
_SIGNING = r"[盖签公]章|\(章|签[字名]|代表|[甲乙丙买卖供需]方|同意"
_DATED = r"日期|月.{0,6}[日号]|[0-9]{2}[-./][0-9]{1,2}[-./][0-9]{1,2}$"
_KEY_AND_VALUE = r"[:\t]"
_DETAIL = r"账[号户]|卡号|[支分]行|电话|地址|(?:[0-9][ -]?){11}"
_ENDS_A_DOCUMENT = re.compile(f"。|{_SIGNING}|{_DATED}|{_KEY_AND_VALUE}|{_DETAIL}")

_IDENTIFYING = ("name", "contract_number", "total_in_figures", "total_in_words")
_LIKELY = 0.5
_HEAD = 600  # characters after a title, within which a contract names a party
_PAGE_HEAD = 120  # characters above a title on its page: a letterhead, a number
_LONGEST_LINE, _LONGEST_CONTRACT = 200, 20_000
_SAME_NAME = 0.85  # OCR may misread a character or two


class _Spans:
    """The likely spans of a document, to be asked for by range."""

    def __init__(self, elements: Sequence[Span], clauses: Sequence[Span]) -> None:
        self._elements = [span for span in elements if span.score > _LIKELY]
        self._clause_starts = [clause.start for clause in clauses]

    def elements(self, start: int, end: int) -> list[Span]:
        first, last = (bisect_left(self._elements, edge, key=lambda span: span.start) for edge in (start, end))
        return self._elements[first:last]

    def identity(self, start: int, end: int) -> dict[str, set[str]]:
        values = defaultdict(set)
        for span in self.elements(start, end):
            if kind_of(span.label) in _IDENTIFYING:
                values[kind_of(span.label)].add(re.sub(r"\.0+(?!\d)|[元整正]", "", bare(span.text)))
        return values

    def has_substance(self, start: int, end: int) -> bool:
        """A cover or a table of contents has neither a clause nor a price."""
        has_clause = bisect_left(self._clause_starts, start) < bisect_left(self._clause_starts, end)
        return has_clause or bool(self.identity(start, end).keys() & {"total_in_figures", "total_in_words"})

    def names_a_party(self, start: int) -> bool:
        return "name" in self.identity(start, start + _HEAD)


def contract_starts(document: Document, elements: Sequence[Span], clauses: Sequence[Span]) -> list[int]:
    """0, and each title after which a party, the number or the price is another. An annex changes none of them."""
    spans, text = _Spans(elements, clauses), fold(document.text)
    sheets = {line.start() for line in _SHEET_LINE.finditer(text)}
    heads, is_on_sheet = [0], False
    for title in sorted(sheets | _titles(text, elements)):
        is_annex = _ANNEX_MARK.search(text, max(title - _PAGE_HEAD, 0), title) or text.startswith("附", title)
        follows_sheet, is_on_sheet = is_on_sheet, title in sheets  # a sheet goes with the contract after it
        if not is_annex and not follows_sheet and spans.has_substance(heads[-1], title) and spans.names_a_party(title):
            heads.append(_top_of(document, text, title))
    starts = [0]
    for start, end in pairwise([*heads[1:], len(text)]):
        if spans.has_substance(start, end) and _differ(spans.identity(starts[-1], start), spans.identity(start, end)):
            starts.append(start)
    return starts


def approval_sheet_end(document: Document) -> int:
    """Where the contract starts, if an approval sheet stands before it, and otherwise 0."""
    if not (sheet := _SHEET_TITLE.match(fold(document.text[:300]))):
        return 0
    text = fold(document.text)
    for title in _TITLE_LINE.finditer(text, sheet.end()):
        is_sheets_entry = re.search(
            r"(?:名称|类[型别]|事[项由]|附件):?\s*$", text[max(title.start() - 12, 0) : title.start()]
        )
        if not is_sheets_entry and not title[0].startswith("\t") and "。" in text[title.end() :]:
            return _top_of(document, text, title.start())
    return 0


def _titles(text: str, elements: Sequence[Span]) -> set[int]:
    """Title lines, and the network's titles that start a line or stand in a text that has lost its line breaks."""
    titles = {line.end() - len(line[0].lstrip()) for line in _TITLE_LINE.finditer(text)}
    for span in elements:
        if span.label == "title" and span.score > _LIKELY:
            before = text[max(span.start - _LONGEST_LINE, 0) : span.start].rpartition("\n")[2]
            if not before.strip() or len(before) == _LONGEST_LINE:
                titles.add(span.start)
    return titles


def _top_of(document: Document, text: str, title: int) -> int:
    """Where the lines above a title start that belong to it: a letterhead, a number, a project's name."""
    page_start = document.page_start(title)
    if page_start and title - page_start < _PAGE_HEAD and "。" not in text[page_start:title]:
        return page_start
    top = title
    for line in reversed(list(_LINE.finditer(text, max(title - _PAGE_HEAD, 0), title))):
        words, starts_line = line[0].strip(), text[line.start() - 1 : line.start()] == "\n"
        stood_before = text.find(words, max(line.start() - _LONGEST_CONTRACT, 0), line.start()) >= 0
        is_of_previous = words and not _NUMBER_LINE.match(words) and (stood_before or _ENDS_A_DOCUMENT.search(words))
        if is_of_previous or not starts_line:
            break
        top = line.start()
    return top


def _differ(first: dict[str, set[str]], second: dict[str, set[str]]) -> bool:
    """For some kind of value, each has one that the other lacks."""

    def lacks(kind: str, values: set[str], others: set[str]) -> bool:
        return any(not any(_is_same(kind, value, other) for other in others) for value in values)

    return any(
        lacks(kind, first[kind], second[kind]) and lacks(kind, second[kind], first[kind]) for kind in _IDENTIFYING
    )


def _is_same(kind: str, one: str, other: str) -> bool:
    if kind != "name":
        return one == other
    return one in other or other in one or SequenceMatcher(None, one, other).ratio() >= _SAME_NAME
