"""A comparison as a paper for the other side: the two versions side by side, with what matters most first."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import chain, pairwise

from qiyao.contracts.comparison import Change, Place
from qiyao.contracts.contract import Contract
from qiyao.contracts.labels import spec_of
from qiyao.document import fold
from qiyao.exports.cells import shown_value
from qiyao.exports.paper import Line, Paper, Run, Section, Style
from qiyao.exports.places import Places, file_name

_IN_WORDS = "total_in_words"
_MONEY = "total_in_figures", _IN_WORDS, "tax_included", "tax_rate"
_ACCOUNTS = "account_number", "account_name", "bank"
_DATES = "signing_date", "start_date", "end_date"
_PARTIES = "name", "tax_id", "representative"
_KEY_FIELDS = *_MONEY, *_ACCOUNTS, *_DATES, *_PARTIES
_FIGURE = re.compile("[0-9%‰零壹贰叁肆伍陆柒捌玖拾佰仟一二两三四五六七八九十百千万亿]")
_DIGIT = re.compile("[0-9%‰壹贰叁肆伍陆柒捌玖]")

_COLUMNS = {"序号": 7, "内容": 17, "原版本": 38, "现版本": 38}
_KINDS = {"changed": "修改", "added": "新增", "dropped": "删除", "moved": "移动"}
_KEY, _FIGURES, _OTHERS, _MOVED = _HEADINGS = (
    "金额、账户、日期和当事人",
    "涉及数字的文字",
    "其他改动",
    "移动了位置的文字",
)
_LEGEND = [
    Run("标记：", "strong"),
    Run("原版本有、现版本没有的字", "removed"),
    Run("；"),
    Run("现版本新出现的字", "inserted"),
    Run("。"),
]
_CLOSING = "本报告由程序比对生成，不计排版、标点、繁简体和条款序号的差别，不比对印章、签名和图片。以原件为准。"


def comparison_paper(before: Contract, after: Contract, changes: Sequence[Change]) -> Paper:
    old, new = Places(before), Places(after)
    rows: dict[str, list[list[list[Line]]]] = {heading: [] for heading in _HEADINGS}
    for change in sorted(changes, key=_rank):
        if change.part == "field":
            removed, inserted = _marked_values(
                _value(change, change.before, change.before_place, old),
                _value(change, change.after, change.after_place, new),
            )
        else:
            removed = _marked_words(change, change.before_place, old, "removed")
            inserted = _marked_words(change, change.after_place, new, "inserted")
        sides = _side(removed, change.before_place, old), _side(inserted, change.after_place, new)
        rows[_heading(change, [*removed, *inserted])].append([_about(change), *sides])
    for number, row in enumerate(chain.from_iterable(rows.values()), 1):
        row.insert(0, [[Run(str(number))]])
    opening = [
        [Run("原版本：", "strong"), Run(file_name(before))],
        [Run("现版本：", "strong"), Run(file_name(after))],
        [Run("结果：", "strong"), Run(summary(changes))],
    ]
    sections = [Section(heading, _COLUMNS, rows[heading]) for heading in _HEADINGS]
    return Paper("合同比对报告", [*opening, _LEGEND] if changes else opening, sections, _CLOSING)


def summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "没有发现改动。"
    in_text = [change for change in changes if change.part != "field"]
    fields, unsure = len(changes) - len(in_text), sum(change.possibly_misread for change in in_text)
    parts = [
        f"文字有 {len(in_text)} 处改动",
        f"其中 {unsure} 处可能是扫描件识别有误" if unsure else "",
        f"{fields} 项要素随之变化" if fields else "",
    ]
    return "，".join(filter(None, parts)) + "。"


def section_of(change: Change, old: Places, new: Places) -> str:
    """In the later version or, for what was dropped, in the earlier."""
    place, places = (change.after_place, new) if change.after_place else (change.before_place, old)
    return places.section(place.start, place.end) if place else ""


def _rank(change: Change) -> int:
    """A key field's place in the order of importance. Any other change comes after them."""
    spec = spec_of(change.label or "")
    name = spec.detail or spec.label
    return _KEY_FIELDS.index(name) if change.part == "field" and name in _KEY_FIELDS else len(_KEY_FIELDS)


def _heading(change: Change, words: Line) -> str:
    if change.part == "field":
        return _KEY if _rank(change) < len(_KEY_FIELDS) else _OTHERS
    if change.kind == "moved":
        return _MOVED
    differing = fold("".join(run.text for run in words if run.style != "plain"))
    is_figure = _DIGIT.search(differing) or (differing and not _FIGURE.sub("", differing))  # 三十 for 六十, not 一方
    return _FIGURES if is_figure else _OTHERS


def _about(change: Change) -> list[Line]:
    lines: list[Line] = [[Run(change.chinese, "strong")], [Run(_KINDS[change.kind], "quiet")]]
    return [*lines, [Run("可能是识别有误，请核对原件", "alert")]] if change.possibly_misread else lines


def _side(words: Line, place: Place | None, places: Places) -> list[Line]:
    where = places.describe(place.start, place.end) if place else ""
    lines = [words or [Run("（没有）", "quiet")]]
    return [*lines, [Run(where, "quiet")]] if where else lines


def _marked_words(change: Change, place: Place | None, places: Places, style: Style) -> Line:
    if place is None:
        return []
    marks = [(place.start, place.end)] if change.kind in ("added", "dropped") else place.marks
    return _runs(places.quote, [place.start, *chain.from_iterable(marks), place.end], style)


def _value(change: Change, value: object, place: Place | None, places: Places) -> str:
    """A sum in words is shown in its words, as the other side will look for it."""
    if change.label == _IN_WORDS and place:
        return places.quote(place.start, place.end)
    return shown_value(spec_of(change.label or ""), value)


def _marked_values(old: str, new: str) -> tuple[Line, Line]:
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
    old_edges = [0, *(edge for edit in edits for edge in edit[1:3]), len(old)]
    new_edges = [0, *(edge for edit in edits for edge in edit[3:5]), len(new)]
    return (
        _runs(lambda start, end: old[start:end], old_edges, "removed"),
        _runs(lambda start, end: new[start:end], new_edges, "inserted"),
    )


def _runs(quote: Callable[[int, int], str], edges: list[int], style: Style) -> Line:
    """The stretches between the edges are plain and marked in turn."""
    styles: tuple[Style, Style] = "plain", style
    return [Run(quote(*stretch), styles[n % 2]) for n, stretch in enumerate(pairwise(edges)) if stretch[0] < stretch[1]]
