"""The same contract with other values, or with none.

Dates and amounts change whether they are labelled or not, so that a redrawn look tells the network nothing.
"""

import re
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from qiyao.contracts.labels import ELEMENTS, PARTY_LABELS, TOTALS, kind_of
from qiyao.document import fold
from qiyao.training.contracts.inventor import Inventor, is_person
from qiyao.training.contracts.records import OUTSIDER, marked_parts
from qiyao.training.contracts.spelling import (
    DATE_STYLES,
    RARE_DATE_STYLES,
    spell_date,
    spell_in_figures,
    spell_in_words,
)
from qiyao.training.corpus.example import Edit, Example
from qiyao.values import Money, find_money, parse_date

_DATE = re.compile(r"[0-9]{4}[ _]*[年./-][ _]*[0-9]{1,2}[ _]*(?:月[ _]*[0-9]{1,2}[ _]*日|[./-][0-9]{1,2})")
_FIGURE = re.compile(r"[0-9][0-9,]*(?:\.[0-9]+)?")
_BRACKETED_FIGURES = re.compile(r"[（(](?:小写)?[:：]?[¥￥]?[0-9,. ]+元?[）)]")
_DATES = {"signing_date", "start_date", "end_date"}
_COUNTS = {"copies", "party_a_copies", "party_b_copies"}
_NEVER_BLANK = {"title", "tax_included", "invoice_type", "dispute_method"}
BLANKS = ["", "", " ", "    ", "________", "________", "＿＿＿＿", "/", "  /  ", "XXX", "×××", "无"]


def redraw_names(example: Example, inventor: Inventor, random: Random) -> Example:
    """Each value changes wherever it stands, so that the contract stays of one piece."""
    swaps: dict[str, str] = {}
    outsiders = [mark for mark in example.marks if mark.label.startswith(f"{OUTSIDER}.")]
    for mark in example.marked(ELEMENTS) + outsiders:
        kind, old = kind_of(mark.label) or mark.label.partition(".")[2], example.text_of(mark)
        if inventor.knows(kind) and len(old) > 1 and old not in swaps:
            keep = random.random() < (0.6 if kind == "subject" else 0.15)
            kind = "representative" if kind.endswith("name") and is_person(old) else kind
            swaps[old] = old if keep else inventor.invent(kind)
    marked = [Edit(*mark[1:], swaps[old]) for mark in example.marks if (old := example.text_of(mark)) in swaps]
    enclosing = example.marked(ELEMENTS.keys() - {"title"})
    elsewhere = [
        Edit(*match.span(), new)
        for old, new in swaps.items()
        for match in re.finditer(re.escape(old), example.text)
        if not any(mark.start <= match.start() < mark.end for mark in enclosing)
    ]
    return example.edited(marked + elsewhere)


def lengthen_title(example: Example, inventor: Inventor, random: Random) -> Example:
    """A title that starts with an organisation or a project, and may wrap."""
    titles = example.marked({"title"})
    if len(titles) != 1 or len(old := example.text_of(titles[0])) > 12:
        return example
    return example.edited([Edit(*titles[0][1:], inventor.invent("project") + random.choice(["", "\n"]) + old)])


def drop_total_in_figures(example: Example, random: Random) -> Example:
    """`壹万元整（¥10000）` becomes the words alone."""
    brackets = (_BRACKETED_FIGURES.match(example.text, words.end) for words in example.marked({"total_in_words"}))
    places = [bracket.span() for bracket in brackets if bracket]
    inside = {mark for mark in example.marks for start, end in places if start <= mark.start and mark.end <= end}
    if any(mark.label != "total_in_figures" for mark in inside):
        return example
    return example.without(inside).edited(Edit(start, end, "") for start, end in places)


def redraw_amounts(example: Example, random: Random) -> Example:
    factor, step = Decimal(10 ** random.uniform(-1, 1)), Decimal(random.choice(["1e2", "1e2", "1e1", "1", "0.01"]))
    amounts = find_money(fold(example.text))
    if prices := marked_parts(example, "item.unit_price", "item.amount"):  # quantity × price must stay the amount
        factor, step = Decimal(random.randint(2, 60)) / 10, Decimal("0.01")
        figures = filter(None, (_FIGURE.match(example.text, mark.start, mark.end) for mark in prices))
        amounts += [Money(*figure.span(), Decimal(figure[0].replace(",", "")), False) for figure in figures]
    edits = []
    for start, end, value, in_words in amounts:
        new, old = max((value * factor).quantize(step), step), example.text[start:end]
        if in_words and old[-1] in "元圆整正角分":
            edits.append(Edit(start, end, spell_in_words(new, random)))
        elif not in_words:
            edits.append(Edit(start, end, spell_in_figures(new, old, random)))
    return example.edited(edits)


def redraw_dates(example: Example, random: Random) -> Example:
    shift, usual = timedelta(random.randint(-1500, 3000)), random.choice(DATE_STYLES)
    places = {mark[1:] for mark in example.marked(_DATES)} | {match.span() for match in _DATE.finditer(example.text)}
    edits = []
    for start, end in sorted(places):
        if isinstance(day := parse_date(example.text[start:end]), date):
            style = usual if random.random() < 0.8 else random.choice(DATE_STYLES + RARE_DATE_STYLES)
            edits.append(Edit(start, end, spell_date(day + shift, style)))
    return example.edited(edits)


def redraw_counts(example: Example, random: Random) -> Example:
    numerals = random.choice(["一二三四五六八", "一两三四五六", "壹贰叁肆伍陆捌", "1234568"])
    return example.edited(Edit(*mark[1:], random.choice(numerals)) for mark in example.marked(_COUNTS))


def blank_out(example: Example, random: Random) -> Example:
    """Empty a few slots, one party's, or the whole form."""
    share, side = random.choice([(0.1, None), (0.3, None), (1, None), (0.1, "A"), (0.1, "B")])
    blank, edits, emptied = random.choice(BLANKS), [], set()
    for mark in example.marked(ELEMENTS.keys() - _NEVER_BLANK):
        owner, kind = PARTY_LABELS.get(mark.label, ("", mark.label))
        if kind != "subject" and (random.random() < share or (owner == side and kind not in ("name", "copies"))):
            emptied |= {other for other in example.marks if other[1:] == mark[1:]}
            edits.append(Edit(*mark[1:], _placeholder(mark.label, example.text_of(mark), blank, random)))
    return example.edited(edits) if not emptied else example.without(emptied).edited(edits)


def _placeholder(label: str, old: str, blank: str, random: Random) -> str:
    if label in _DATES:
        return random.choice(["", "", "20", "202"]) + "{0}年{0}月{0}日".format(blank[:4].replace("无", ""))
    if label in TOTALS:
        boxes = label == "total_in_words" and random.random() < 0.3
        return "  佰  拾  万  仟  佰  拾  元  角  分" if boxes else blank + re.sub("[^元整]", "", old)
    if label.endswith("name") and blank in ("XXX", "×××"):
        return random.choice([blank, "某某", "***"]) + random.choice(["", "公司", "有限公司"])
    return blank
