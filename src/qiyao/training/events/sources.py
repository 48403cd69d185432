"""What the shipped event model learns from: the contests' files, and the project's own labels and texts."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from qiyao.news.labelled import Labelled, Pair, read_labelled
from qiyao.news.pieces import pieces
from qiyao.news.references import REFERENCE, with_name
from qiyao.news.types import COUNTERPARTY_TYPES, SEVERITIES
from qiyao.training.corpus.lines import read_lines, read_records
from qiyao.training.corpus.vocabulary import read_lexicon
from qiyao.training.events.dev_sets import DevSet
from qiyao.training.events.labels import TellingWords, parse_written, risk_records, stance_stories, text_id
from qiyao.training.events.names import invented_names
from qiyao.training.events.stories import Part, Register, Story

UNLABELLED_TYPES = {
    # 2019 lacks ten types of 2020. Two of those are twins of its own, and so are known not to hold.
    "ccks2019": (
        *("业务资产重组", "股票转让-股权受让", "债务违约", "资金紧张", "商业信息泄露"),
        *("实际控制人涉诉仲裁", "债务重组", "履行连带担保责任"),
    ),
    "ccks2020": ("产品违规", "公司股市异常"),
}
_CONTEST_TYPES = tuple(type for type in SEVERITIES if type not in COUNTERPARTY_TYPES)


def _read_labels(*paths: Path) -> dict[str, Any]:
    return {record["id"]: record["events"] for record in read_records(*paths)}


def _pairs(text: str, events: Iterable[tuple[str, int, int]]) -> set[Pair]:
    return {(type, text[start:end]) for type, start, end in events}


def _defendants(record: dict[str, Any]) -> set[Pair]:
    """The companies that a FewFC sentence says are sued."""
    mentions = (mention for event in record["events"] if event["type"] == "起诉" for mention in event["mentions"])
    return {("被诉仲裁", mention["word"]) for mention in mentions if mention["role"] == "obj-org"}


class Sources:
    """Each source is labelled for some types only. `stories` and `quiet` hold no text of a dev set."""

    def __init__(self, data: Path, corpus: Path) -> None:
        events = data / "events"
        self._risk_dev = DevSet(risk_records(data, corpus, dev=True))
        self._other_dev = DevSet(read_records(*events.glob("*.dev.jsonl")))
        self._words = TellingWords(corpus / "words.txt")
        self._contests = {year: read_labelled(events / f"{year}.train.jsonl", print) for year in UNLABELLED_TYPES}
        self._contest_labels = _read_labels(*(corpus / f"{name}.jsonl" for name in ("ccks2020", "fewfc", "news")))
        self._counterparty_labels = _read_labels(corpus / "counterparty.jsonl")
        self._written = [parse_written(line) for line in read_lines(corpus / "written.txt")]
        self._written_risks = [parse_written(line) for line in read_lines(corpus / "written-risks.txt")]
        self._written_risks += [story for _, story in stance_stories(corpus, held_out=False)]
        self._risks = [
            Labelled(r["text"], {(e["type"], name) for e in r["events"] for name in (e["subject"], *e["aliases"])})
            for r in risk_records(data, corpus, dev=False)
        ]
        self._fewfc = read_records(*sorted(events.glob("fewfc/*.json")))
        self._news = read_lines(events / "news.unlabelled.txt")
        others = [*read_lines(events / "ccks2020.unlabelled.txt"), *(record["content"] for record in self._fewfc)]
        others += [record["text"] for record in read_records(events / "finnsp.jsonl")]
        labelled = self._contest_labels.keys() | self._counterparty_labels.keys()
        self._own = [text for text in dict.fromkeys([*others, *self._news]) if text_id(text) in labelled]
        labelled |= {text_id(item.text) for items in self._contests.values() for item in items}
        self._unlabelled = [text for text in dict.fromkeys(others) if text_id(text) not in labelled]
        lexicon = read_lexicon(sorted(data.glob("lexicon/*/*.txt*")))
        self.register = Register(self._names(data), invented_names(data / "values"), lexicon)

    def stories(self) -> dict[str, list[Story]]:
        contests = {
            year: [story for item in items for story in self._with_counterparty_labels(item, UNLABELLED_TYPES[year])]
            for year, items in self._contests.items()
        }
        own = {
            "model_labelled": [story for text in self._own for story in self._own_stories(text)],
            "lawsuits": list(self._lawsuits()),
            "risks": [story for story in self._risk_stories() if self._tells_something(story)],
            "model_written": [self._unlabelled_for(COUNTERPARTY_TYPES, story) for story in self._written],
            "model_written_risks": [
                self._unlabelled_for([type for type in _CONTEST_TYPES if type not in story.types], story)
                for story in self._written_risks
            ],
        }
        # The contests' files are already split from their own dev sets.
        kept = {year: [s for s in stories if not self._risk_dev.overlaps(s.text)] for year, stories in contests.items()}
        return kept | {name: self._unseen(stories) for name, stories in own.items()}

    def quiet(self) -> list[Story]:
        """News that was not labelled as it holds no telling word, and the parts of articles that hold none."""
        own = set(self._own)
        news = (story for text in self._news if text not in own for story in self.register.stories(Labelled(text)))
        asides = (story for story in self._risk_stories() if not self._tells_something(story))
        return self._unseen([*(self._unlabelled_for(COUNTERPARTY_TYPES, story) for story in news), *asides])

    def unlabelled(self) -> list[Story]:
        """The pieces of texts that have no labels, where they hold a telling word."""
        stories = (story for text in self._unlabelled for story in self.register.stories(Labelled(text)))
        telling = (story for story in stories if self._words.possible(SEVERITIES, story.text))
        return self._unseen(Story((Part(story.text, unknown=tuple(SEVERITIES)),)) for story in telling)

    def _names(self, data: Path) -> list[str]:
        own = (self._labels_of(text) for text in self._own if not self._is_dev(text))
        items = [*(item for items in self._contests.values() for item in items), *self._risks]
        names = [subject for pairs in (*own, *(item.pairs for item in items)) for _, subject in pairs]
        mentions = (mention for record in self._fewfc for event in record["events"] for mention in event["mentions"])
        names += [mention["word"] for mention in mentions if mention["role"].endswith(("-org", "-company"))]
        listed = csv.reader(read_lines(data / "values/listed_companies.tsv")[1:], delimiter="\t")
        return names + [name for row in listed for name in row[1:3]]

    def _is_dev(self, text: str) -> bool:
        return self._risk_dev.overlaps(text) or self._other_dev.overlaps(text)

    def _unseen(self, stories: Iterable[Story]) -> list[Story]:
        return [story for story in stories if not self._is_dev(story.text)]

    def _labels_of(self, text: str) -> set[Pair]:
        files = self._contest_labels, self._counterparty_labels
        return {pair for labels in files for pair in _pairs(text, labels.get(text_id(text)) or ())}

    def _unlabelled_for(self, types: Iterable[str], story: Story) -> Story:
        """The story says nothing of these types, except that one for which it has no telling word does not hold."""
        unknown = self._words.possible(types, story.text)
        return Story(tuple(replace(part, unknown=unknown) for part in story.parts))

    def _with_counterparty_labels(self, item: Labelled, unlabelled: tuple[str, ...]) -> Iterator[Story]:
        if (events := self._counterparty_labels.get(text_id(item.text))) is None:
            unlabelled += COUNTERPARTY_TYPES
        else:
            item = Labelled(item.text, item.pairs | _pairs(item.text, events))
        return (self._unlabelled_for(unlabelled, story) for story in self.register.stories(item))

    def _own_stories(self, text: str) -> Iterable[Story]:
        if text_id(text) not in self._contest_labels:
            return self._with_counterparty_labels(Labelled(text), _CONTEST_TYPES)
        events = self._contest_labels[text_id(text)]
        return () if events is None else self._with_counterparty_labels(Labelled(text, _pairs(text, events)), ())

    def _lawsuits(self) -> Iterator[Story]:
        unlabelled = [type for type in SEVERITIES if type != "被诉仲裁"]
        for record in self._fewfc:
            if any(event["type"] == "起诉" for event in record["events"]):
                stories = self.register.stories(Labelled(record["content"], _defendants(record)))
                yield from (self._unlabelled_for(unlabelled, story) for story in stories)

    def _tells_something(self, story: Story) -> bool:
        return bool(story.types or self._words.possible(COUNTERPARTY_TYPES, story.text))

    def _risk_stories(self) -> Iterator[Story]:
        for item in self._risks:
            if len(list(pieces(item.text))) == 1:
                yield from self.register.stories(item)
            else:
                yield from self._article_stories(item)

    def _article_stories(self, article: Labelled) -> Iterator[Story]:
        """An article is labelled as a whole. A piece is given those of its events for which it has a telling word."""
        for start, end in pieces(article.text):
            text = article.text[start:end]
            told = {(type, name) for type, name in article.pairs if self._words.possible([type], text)}
            if told and REFERENCE.search(text) and not any(name in text for _, name in told):
                # The piece says only 公司, and is read as the finder reads it: after the name that came last.
                _, name = max((article.text.rfind(name, 0, start), name) for _, name in told)
                text = with_name(name, text)
            unplaced = {type for type, _ in told} - {type for type, name in told if name in text}
            story = self.register.story(text, told)
            yield self._unlabelled_for(sorted(unplaced), story)
