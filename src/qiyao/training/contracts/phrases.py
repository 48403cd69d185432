"""Labelled passages, composed from the grammar that `corpus/phrases/README.md` defines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from qiyao.contracts.deal.labels import WORDING
from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.records import FLAGS, marked_parts, part_of
from qiyao.training.contracts.spelling import DATE_STYLES, spell_date, spell_in_words
from qiyao.training.corpus.example import Example, Mark

_CHOICE = re.compile(r"\{([^{}]*)\}")
_NAME = re.compile(r"<([a-z_.:]+)>")
_TOKEN = re.compile(r"\[\[([^|]+)\||(\]\])|\(\(([^()]+)\)\)|(.)", re.DOTALL)
_LONGEST_BORROWED = 24  # characters


class Phrases:
    def __init__(self, folder: Path, examples: Sequence[Example], inventor: Inventor) -> None:
        self._inventor = inventor
        self._wordings: dict[str, list[str]] = defaultdict(list, n=["\n"], t=["\t"])
        lines = (line for file in sorted(folder.glob("*.txt")) for line in file.read_text("utf-8").splitlines() if line)
        for name, _, wording in (line.partition(" = ") for line in lines):
            self._wordings[name].append(wording)
        self.written = self._wordings["written"]
        for name, words in (part for example in examples for part in _parts(example)):
            if len(words) <= _LONGEST_BORROWED and not re.search(r"[\n\t{}<>\[\]|/]", words):
                self._wordings[name].append(words)

    def expand(self, wording: str, random: Random) -> str:
        """With every choice made and every name filled in. The marks are still written out."""
        while _CHOICE.search(wording):
            wording = _CHOICE.sub(lambda choice: random.choice(choice[1].split("/")), wording)
        return _NAME.sub(lambda name: self._filled(name[1], random), wording)

    def _filled(self, name: str, random: Random) -> str:
        if name in _VALUES:
            return _VALUES[name](random)
        if self._inventor.knows(name):
            return self._inventor.invent(name)
        return self.expand(random.choice(self._wordings[name]), random)


def _parts(example: Example) -> Iterator[tuple[str, str]]:
    """Each part's words under its name. An event's name holds its payment's trigger."""
    yield from ((part_of(mark), example.text_of(mark)) for mark in filter(example.is_of_record, example.marks))
    for payment in marked_parts(example, "pay.text"):
        trigger = payment.label.partition("trigger:")[2].split()[0]
        for event in marked_parts(example, "pay.event"):
            if payment.start <= event.start < payment.end and "before:no" in payment.label:
                yield f"pay.event:{trigger}", example.text_of(event)


def _sum(random: Random) -> int:
    digits = random.randint(3, 7)
    return round(random.randrange(10 ** (digits - 1), 10**digits), random.randint(2, 4) - digits)


_VALUES: dict[str, Callable[[Random], str]] = {
    "figure": lambda random: format(_sum(random), random.choice(["", "", ",", ".2f", ",.2f"])),
    "capitals": lambda random: spell_in_words(Decimal(_sum(random)), random),
    "count": lambda random: str(random.randint(1, random.choice([12, 60, 400]))),
    "date": lambda random: spell_date(date(2012, 1, 1) + timedelta(random.randrange(6000)), random.choice(DATE_STYLES)),
}


def parse_phrase(markup: str) -> Example:
    text, marks = "", []
    facts: list[str] = []
    opened: list[tuple[list[str], int]] = []
    for label, closing, added_class, character in _TOKEN.findall(markup):
        text += character.replace("∕", "/")
        if label:
            opened.append((label.split(), len(text)))
        elif added_class:
            next((words for words, _ in opened if words[0].endswith(WORDING)), facts).append(added_class)
        elif closing:
            words, start = opened.pop()
            unset = [f"{flag}:no" for flag in FLAGS if words[0] == "pay.text" and f"{flag}:yes" not in words]
            marks.append(Mark(" ".join(words + unset), start + text[start:].startswith("，"), len(text)))
    return Example(text, tuple(marks), facts=tuple(facts), only_records=True)
