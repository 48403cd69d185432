"""What typists, converters and OCR do to a contract's layout."""

import re
from dataclasses import replace
from itertools import pairwise
from random import Random

from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.training.corpus.example import Edit, Example, Mark

_SLIPS = dict(
    zip("0158日己末未人入千干士土帐甲市币：，。、（）", "OlSB曰已未末入人干千土士账申币市;..,()", strict=True)
)
_CAPITAL_SLIPS = dict(zip("壹贰叁肆伍陆柒捌玖拾佰仟万", "壶贷叄肄伖陈染别玫抬伯什方", strict=True))
_WRAPPED = re.compile("title|name|address|bank|subject")
_FOOTERS = ["第 {} 页 共 9 页", "- {} -", "{}", "{}/9", "第{}页"]


def _replaced(example: Example, pattern: str, text: str) -> Example:
    return example.edited(Edit(*match.span(), text) for match in re.finditer(pattern, example.text))


def join_wrapped_clauses(example: Example) -> Example:
    """Make one span of a clause that was labelled line by line, as a hard-wrapped clause is one span."""
    clauses = sorted(example.marked(CLAUSES), key=lambda mark: mark.start)
    joined = clauses[:1]
    for last, clause in pairwise(clauses):
        between = example.text[last.end : clause.start]
        cut_short = (
            example.text[last.end - 1] not in "。；;：:.）)" and last.end - example.text.rfind("\n", 0, last.end) > 30
        )
        if last.label == clause.label and between.isspace() and "\n" in between and cut_short:
            clause = Mark(clause.label, joined.pop().start, clause.end)
        joined.append(clause)
    return replace(example, marks=(*example.without(set(clauses)).marks, *joined))


def hard_wrap(example: Example, random: Random) -> Example:
    width = random.randint(24, 46)
    lines = (line for line in re.finditer(r"[^\n]+", example.text) if not re.search(r"\t|\S {3}", line[0]))
    cuts = (cut for line in lines for cut in range(line.start() + width, line.end(), width))
    return example.edited(Edit(cut, cut, "\n") for cut in cuts)


def wrap_values(example: Example, random: Random) -> Example:
    """A long title, name or address goes on in the next line, as in a narrow cell or on a cover."""
    long = {mark[1:] for mark in example.marks if _WRAPPED.search(mark.label) and mark.end - mark.start > 7}
    chosen = (place for place in sorted(long) if random.random() < 0.25)
    cuts = [random.randrange((start + end) // 2, end) for start, end in chosen]
    return example.edited(Edit(cut, cut, "\n" + random.choice(["", "", "", "　" * 5])) for cut in cuts)


def remove_line_breaks(example: Example, random: Random) -> Example:
    return _replaced(example, *random.choice([(r"\s*\n\s*", ""), (r"\n", ""), (r"\s*\n\s*", " "), (r"\s+", "")]))


def add_footers(example: Example, random: Random) -> Example:
    footer, elements = random.choice(_FOOTERS), example.marked(ELEMENTS)
    ends = [match.end() for match in re.finditer("\n", example.text)][random.randint(8, 30) :: 30]
    free = (end for end in ends if not any(mark.start < end < mark.end for mark in elements))
    return example.edited(Edit(end, end, footer.format(page) + "\n") for page, end in enumerate(free, 1))


def drop_colons(example: Example, random: Random) -> Example:
    """Keys and values as table cells, or run together. Blank keys lose their colons too."""
    clauses, separator = example.marked(CLAUSES), random.choice(["\t", "\t", " ", "  ", "", "\n"])
    colons = re.finditer(r"(?<=[^\d\s])[：:] *", example.text)
    return example.edited(
        Edit(*colon.span(), separator)
        for colon in colons
        if not any(clause.start <= colon.end() <= clause.end for clause in clauses)
    )


def change_separators(example: Example, random: Random) -> Example:
    return _replaced(example, *random.choice([("\t", " "), ("\t", "   "), ("\t", "\n"), (r"(?<=\S)[ 　]{3,}", "\t")]))


def pad_values(example: Example, random: Random) -> Example:
    """Values typed onto a form's underlines, or between its brackets."""
    before, after = random.choice([("__", "___"), (" ", " "), ("  ", "   "), ("_", "_"), ("【", "】"), (" ", "")])
    places = {mark[1:] for mark in example.marked(ELEMENTS.keys() - {"title", "dispute_method", "tax_included"})}
    places |= {mark[1:] for mark in filter(example.is_of_record, example.marks) if example.text[mark.start].isdigit()}
    chosen = (place for place in sorted(places) if random.random() < 0.7)
    return example.edited(edit for start, end in chosen for edit in (Edit(start, start, before), Edit(end, end, after)))


def ocr_slips(example: Example, random: Random) -> Example:
    edits = []
    for offset in random.sample(range(len(example.text)), len(example.text) // random.choice([15, 40, 100])):
        character = example.text[offset]
        if character in _SLIPS:
            edits.append(Edit(offset, offset + 1, _SLIPS[character]))
        elif random.random() < 0.25:
            edits.append(Edit(offset, offset, " "))
        elif character in "，。：、" or random.random() < 0.03:
            edits.append(Edit(offset, offset + 1, ""))
    for total in example.marked({"total_in_words"}):
        offset = random.randrange(total.start, total.end)
        if slip := _CAPITAL_SLIPS.get(example.text[offset]):
            edits.append(Edit(offset, offset + 1, random.choice([slip, random.choice(example.text).strip() or slip])))
    return example.edited(edits)
