"""Score event models: the shipped one by type and on counterparty risks, and each part of the CCKS 2020 winner."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import typer

from qiyao.document import fold
from qiyao.news.finder import DEFAULT_MODEL, find_events
from qiyao.news.labelled import read_labelled
from qiyao.news.pieces import LONGEST
from qiyao.news.stance import stance_of
from qiyao.news.systems import SYSTEM, Ensemble, Members, OnePass, load_system
from qiyao.news.types import COUNTERPARTY_TYPES, SEVERITIES
from qiyao.runtime.folder import NETWORK
from qiyao.training.events.ensemble import train_ensemble, train_member
from qiyao.training.events.keywords import mine_keywords
from qiyao.training.events.labels import risk_records, stance_stories
from qiyao.training.events.panel import load_panel
from qiyao.training.events.plan import Plan
from qiyao.training.events.sources import UNLABELLED_TYPES, Sources
from qiyao.training.events.stories import Register
from qiyao.training.tally import Tally

IGNORED = {
    "ccks2019": (*UNLABELLED_TYPES["ccks2019"], "实际控制人变更", "财务信息造假", *COUNTERPARTY_TYPES),
    "ccks2020": (*UNLABELLED_TYPES["ccks2020"], *COUNTERPARTY_TYPES),
}
BERT = {
    "transformer": "google-bert/bert-base-chinese",
    "transformer_layers": 2,
    "transformer_learning_rate": 2e-4,
    "learning_rate": 2e-3,
    "epochs": 1,
    "batch_size": 8,
    "adversarial": 0.0,
}
BERT_TEXTS = 4000
NO_FGM, NO_KEYWORDS, NO_FOCAL = {"adversarial": 0.0}, {"keyword_width": 0}, {"focal_gamma": 0.0}
PARTS = {
    "classifier": {
        "plain": NO_KEYWORDS | NO_FGM | NO_FOCAL | {"augment": False},
        "+ subject replacement": NO_KEYWORDS | NO_FGM | NO_FOCAL,
        "+ focal loss": NO_KEYWORDS | NO_FGM,
        "+ FGM": NO_KEYWORDS,
        "+ keywords": {},
        "BERT": BERT | {"layers": 0},
    },
    "tagger": {"plain": NO_FGM, "+ FGM": {}, "BERT": BERT | {"layers": 1}},
    "pointer": {"plain": NO_FGM, "+ FGM": {}, "BERT": BERT | {"layers": 0}},
}

app = typer.Typer()


def labelled(data, name):
    return read_labelled(data / f"events/{name}.jsonl", print)


def pairs(system, items):
    return [{(event.type, event.subject) for event in found} for found in find_events(system, [i.text for i in items])]


def tally(system, data, year):
    items = labelled(data, f"{year}.dev")
    return Tally((item.pairs for item in items), pairs(system, items), IGNORED[year])


def false_alarms(system, data):
    """The news is labelled for the contests' types only."""
    found = pairs(system, labelled(data, "news.dev"))
    return sum(any(type not in COUNTERPARTY_TYPES for type, _ in raised) for raised in found) / len(found)


def risk_tally(records, found, types):
    """Any spelling of a subject counts."""
    wanted, raised = [], []
    for record, events in zip(records, found, strict=True):
        names = {alias: event["subject"] for event in record["events"] for alias in event["aliases"]}
        wanted.append({(event["type"], names.get(event["subject"], event["subject"])) for event in record["events"]})
        raised.append({(event.type, names.get(event.subject, event.subject)) for event in events})
    return Tally(wanted, raised, SEVERITIES.keys() - set(types))


def stances(records, found):
    """How often each labelled stance is given each stance, among the events that are found."""
    counts = Counter()
    for record, events in zip(records, found, strict=True):
        for wanted in record["events"]:
            names = wanted["subject"], *wanted["aliases"]
            given = [event.stance for event in events if event.type == wanted["type"] and event.subject in names]
            counts.update((wanted["stance"], stance) for stance in given[:1])
    return sorted(counts.items())


@app.command()
def risks(data: Path, model: Path = DEFAULT_MODEL, corpus: Path = Path("corpus/events")):
    """Score the dev fifth of the risk texts, and list the ordinary news that raises a counterparty type."""
    system, records = load_system(model), risk_records(data, corpus, dev=True)
    found = find_events(system, [record["text"] for record in records])
    for type, figures in risk_tally(records, found, COUNTERPARTY_TYPES).rows():
        print(type, figures)
    articles = [record for record in records if len(record["text"]) > LONGEST]
    in_articles = find_events(system, [record["text"] for record in articles])
    for name, types in ("counterparty", COUNTERPARTY_TYPES), ("contest", SEVERITIES.keys() - set(COUNTERPARTY_TYPES)):
        print(len(articles), "articles,", name, "types", risk_tally(articles, in_articles, types).figures())
    print("stances (labelled, given)", stances(records, found))
    news = labelled(data, "news.dev")
    for item, raised in zip(news, pairs(system, news), strict=True):
        if alerts := [pair for pair in raised if pair[0] in COUNTERPARTY_TYPES]:
            print(alerts, item.text)


@app.command()
def stance(corpus: Path = Path("corpus/events")):
    """The stance given to the first subject of each held-out invented text."""
    counts = Counter()
    for wanted, story in stance_stories(corpus, held_out=True):
        subject = next((start, end) for start, end, part in story.companies() if part.types)
        counts[wanted, stance_of(story.text, *subject, [company[:2] for company in story.companies()])] += 1
    print("stances (labelled, given)", sorted(counts.items()))


@app.command()
def teacher(data: Path, folder: Path, student: Path, say: float = 1, corpus: Path = Path("corpus/events")):
    """Score a teacher alone or, with less `say`, the mean of it and a student."""
    system, records = OnePass(load_panel(folder, student, say)), risk_records(data, corpus, dev=True)
    found = find_events(system, [record["text"] for record in records])
    print("counterparty types", risk_tally(records, found, COUNTERPARTY_TYPES).figures())
    for year in IGNORED:
        print(year, tally(system, data, year).figures())


@app.command()
def shipped(data: Path, model: Path = DEFAULT_MODEL, corpus: Path = Path("corpus/events")):
    system = load_system(model)
    tallies, alarms = {year: tally(system, data, year) for year in IGNORED}, false_alarms(system, data)
    print(f"false alarms: {100 * alarms:.2f}%")
    for year, counted in tallies.items():
        figures = counted.figures()
        raised = figures["recall"] / max(figures["precision"], 1e-9)  # pairs raised for each true pair
        print(year, figures, f"precision at 1 in 300: {figures['recall'] / (raised + 299 * alarms):.0f}%")
    stories = [story for stories in Sources(data, corpus).stories().values() for story in stories]
    rows = Counter(type for story in stories for type in story.types)
    for type, count in rows.most_common():
        cells = (f"{f['f1']} ({f['count']})" if (f := t.figures(type))["count"] else "" for t in tallies.values())
        print(f"| {type} | {count:,} | {' | '.join(cells)} |")


@app.command()
def ablations(data: Path, folder: Path):
    """Trained on the contests' files alone. Finished runs in the folder are kept."""
    training = {year: labelled(data, f"{year}.train") for year in IGNORED}
    register = Register(subject for items in training.values() for item in items for _, subject in item.pairs)
    stories = [
        s for year, items in training.items() for i in items for s in register.stories(i, UNLABELLED_TYPES[year])
    ]
    plan = Plan.read("ccks2020-small")
    dev = [item for item in labelled(data, "ccks2019.dev") if len(item.text) <= LONGEST]  # a part reads one piece
    keywords = mine_keywords(stories, plan.keywords)
    for group in plan.groups:
        for name, changes in PARTS[group.kind].items():
            member, is_classifier = f"{group.kind} {name}", group.kind == "classifier"
            if not (folder / member / NETWORK).exists():
                share = Random(0).sample(stories, BERT_TEXTS) if name == "BERT" else stories
                train_member(
                    share, register, replace(group, config=group.config.changed(changes)), keywords, folder / member
                )
            alone = Ensemble(folder, Members([member] * is_classifier, [member] * (not is_classifier), 1))
            print(member, type_f1(alone, dev) if is_classifier else subject_f1(alone, dev), flush=True)
    if not (folder / "ensemble" / SYSTEM).exists():
        train_ensemble(stories, register, plan, folder / "ensemble")
    whole = load_system(folder / "ensemble")
    print("classifiers averaged", type_f1(whole, dev), "extractors voting", subject_f1(whole, dev))
    singles = {
        k: Ensemble(folder, Members(["classifier + keywords"], [f"{k} + FGM"], 1)) for k in ("tagger", "pointer")
    }
    for name, system in (singles | {"ensemble": whole}).items():
        figures = [tally(system, data, year).figures()["f1"] for year in IGNORED]
        print("end to end:", name, *figures, f"false alarms {100 * false_alarms(system, data):.2f}%", flush=True)


def type_f1(system, dev):
    found = ({(type, "") for type in types} for types in system.types([fold(item.text) for item in dev]))
    return Tally(({(type, "") for type, _ in item.pairs} for item in dev), found, IGNORED["ccks2019"]).figures()["f1"]


def subject_f1(system, dev):
    """Given the right types."""
    found = system.subjects([fold(item.text) for item in dev], [{type: 1.0 for type, _ in item.pairs} for item in dev])
    subjects = (
        {(one.type, item.text[one.start : one.end]) for one in many} for item, many in zip(dev, found, strict=True)
    )
    return Tally((item.pairs for item in dev), subjects).figures()["f1"]


if __name__ == "__main__":
    app()
