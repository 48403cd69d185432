"""What the shipped event model learns from: the contests' files, and the project's own labels and texts."""

import csv
import json
import re
from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path
from random import Random
from typing import Any

from qiyao.document import fold
from qiyao.news.labelled import Labelled, read_labelled
from qiyao.training.corpus.vocabulary import read_lexicon
from qiyao.training.events.stories import Part, Register, Story

UNLABELLED_TYPES = {
    # 2019 lacks ten types of 2020. Two of those are twins of its own, and so are known not to hold.
    "ccks2019": (
        *("业务资产重组", "股票转让-股权受让", "债务违约", "资金紧张", "商业信息泄露"),
        *("实际控制人涉诉仲裁", "债务重组", "履行连带担保责任"),
    ),
    "ccks2020": ("产品违规", "公司股市异常"),
}
_MARK = re.compile(r"\[\[([^|]+)\|(.+?)\]\]")
_INVENTED = 6000
_GRAM, _OVERLAP = 20, 0.3


def text_id(text: str) -> str:
    return sha1(text.encode()).hexdigest()[:10]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").split("\n") if line]


def _records(*paths: Path) -> list[Any]:
    return [json.loads(line) for path in paths for line in _lines(path)]


def _grams(text: str) -> list[str]:
    return [text[start : start + _GRAM] for start in range(max(len(text) - _GRAM + 1, 1))]


def _invented(values: Path) -> Iterator[str]:
    random = Random(0)
    brands, trades = (_lines(values / f"company_{part}.txt") for part in ("brand", "trade"))
    cities = [row[1] for row in csv.reader(_lines(values / "cities.csv")) if row[1].endswith("市")]
    for brand in random.sample(brands, min(len(brands), _INVENTED)):
        trade, city = random.choice(trades), random.choice(cities)
        short = brand + random.choice(["", trade[:2], trade[:2], "集团", "公司", "股份", "金融", "贷"])
        yield from (short, f"{random.choice([city, city[:-1]])}{brand}{trade}{random.choice(['', '股份'])}有限公司")


def parse_written(line: str) -> Story:
    """`[[type,type|name]]` marks a subject, and `[[-|name]]` a company that is none."""
    first, *rest = _MARK.split(line)
    parts = [Part(fold(first))]
    for types, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += Part(fold(name), () if types == "-" else tuple(types.split(","))), Part(fold(after))
    return Story(tuple(parts))


class Sources:
    def __init__(self, data: Path, corpus: Path) -> None:
        events = data / "events"
        self._dev = {gram for record in _records(*events.glob("*.dev.jsonl")) for gram in _grams(record["text"])}
        self._contests = {year: read_labelled(events / f"{year}.train.jsonl", print) for year in UNLABELLED_TYPES}
        self._written = [parse_written(line) for line in _lines(corpus / "written.txt")]
        self._labels = {record["id"]: record["events"] for record in _records(*sorted(corpus.glob("*.jsonl")))}
        self._news = _lines(events / "news.unlabelled.txt")
        fewfc = _records(*sorted(events.glob("fewfc/*.json")))
        texts = [*_lines(events / "ccks2020.unlabelled.txt"), *(record["content"] for record in fewfc), *self._news]
        self._own = list(self._labelled(texts))
        names = [subject for items in (*self._contests.values(), self._own) for i in items for _, subject in i.pairs]
        mentions = (mention for record in fewfc for event in record["events"] for mention in event["mentions"])
        names += [mention["word"] for mention in mentions if mention["role"].endswith("-org")]
        listed = csv.reader(_lines(data / "values/listed_companies.tsv")[1:], delimiter="\t")
        names += [name for row in listed for name in row[1:3]]
        self.register = Register(names, _invented(data / "values"), read_lexicon(sorted(data.glob("lexicon/*/*.txt*"))))

    def _is_unseen(self, text: str) -> bool:
        """The unlabelled files repeat some texts of the dev sets."""
        grams = _grams(text)
        return sum(gram in self._dev for gram in grams) < _OVERLAP * len(grams)

    def _labelled(self, texts: list[str]) -> Iterator[Labelled]:
        for text in dict.fromkeys(texts):
            if (events := self._labels.get(text_id(text))) is not None and self._is_unseen(text):
                yield Labelled(text, {(type, text[start:end]) for type, start, end in events})

    def stories(self) -> dict[str, list[Story]]:
        marked = {
            year: [story for item in items for story in self.register.stories(item, UNLABELLED_TYPES[year])]
            for year, items in self._contests.items()
        }
        own = [story for item in self._own for story in self.register.stories(item)]
        return marked | {"model_labelled": own, "model_written": self._written}

    def quiet(self) -> list[Story]:
        """The news that was not labelled holds none of the words that an event is told in."""
        texts = (text for text in self._news if text_id(text) not in self._labels and self._is_unseen(text))
        return [story for text in texts for story in self.register.stories(Labelled(text))]
