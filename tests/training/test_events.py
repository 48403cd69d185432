"""Each kind of event model learns a toy task, and gives the answer through the runtime."""

import json
import re
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest
import torch

import qiyao
from qiyao.errors import ModelError
from qiyao.news.labelled import Labelled
from qiyao.news.stance import stance_of
from qiyao.news.types import SEVERITIES
from qiyao.runtime.features import no_hints
from qiyao.runtime.tags import Task
from qiyao.training.config import Config
from qiyao.training.corpus.lines import read_lines, read_records
from qiyao.training.corpus.samples import Target
from qiyao.training.events.custom import train_events
from qiyao.training.events.dev_sets import DevSet
from qiyao.training.events.keywords import mine_keywords
from qiyao.training.events.labels import TellingWords, parse_written, stance_stories
from qiyao.training.events.lessons import Company, most_doubted, read_companies, taught
from qiyao.training.events.one_pass import sample_of
from qiyao.training.events.panel import load_panel
from qiyao.training.events.plan import Plan
from qiyao.training.events.stories import Register, decided, referred_to
from qiyao.training.events.teacher import TEACHER, train_teacher
from qiyao.training.events.warm_start import start_from
from qiyao.training.export import export
from qiyao.training.networks.head import Head
from qiyao.training.tally import Tally
from qiyao.training.trainer import prepare

CORPUS = Path(__file__).parents[2] / "corpus/events"
NAMES = ["恒川实业", "砚峰控股", "漪川化工", "岚拓能源", "青禾农业"]
TOLD = {"债券未能兑付": "债务违约", "净利大幅下滑": "业绩下滑", "召开年度大会": None}
TOY = [
    Labelled(f"{other}称{name}{words}", {(type, name)} if type else set())
    for other, name, (words, type) in product(NAMES, NAMES, TOLD.items())
    if other != name
]
SMALL = (
    'pretrained_characters = ""\nhidden_width = 24\nepochs = 12\nbatch_size = 8\nlearning_rate = 0.02\ndropout = 0.0\n'
)


def found(model, text="青禾农业称恒川实业债券未能兑付"):
    return [(event.type, event.subject) for event in qiyao.events(text, model=model)]


def test_the_command_trains_on_the_contests_file_and_evaluates(command, tmp_path):
    rows = (f"{n}\t{item.text}\t" + "\t".join(next(iter(item.pairs), ["NaN"] * 2)) for n, item in enumerate(TOY))
    (path := tmp_path / "train.csv").write_text("\n".join(rows), "gb18030")
    (config := tmp_path / "a.toml").write_text(SMALL)
    assert command("train", path, "--dev", path, "-o", tmp_path / "m", "--config", config).returncode == 0
    assert json.loads(command("evaluate", path, "--model", tmp_path / "m", "--format", "jsonl").stdout)["f1"] > 95
    assert "不是合同模型" in command("extract", path, "--model", tmp_path / "m").stderr


@pytest.mark.parametrize("encoder", ["built-in", "folder"])
def test_the_ensemble_finds_the_type_and_then_its_subject(tmp_path, encoder, tiny_bert):
    settings = SMALL.replace("12", "25") + "folds = 2\nkeywords = 4\naugment = false\n"
    if encoder == "folder":
        bert = tiny_bert("".join(item.text for item in TOY) + "哪家公司?违约业绩")
        settings = SMALL + f"folds = 1\ntransformer = '{bert}'\n"
        settings += "transformer_layers = 1\ntransformer_learning_rate = 0.005\n"
    (config := tmp_path / "a.toml").write_text(settings)
    train_events(TOY, TOY, "ccks2020-small", config, tmp_path / "m")
    assert found(tmp_path / "m") == [("债务违约", "恒川实业")]
    assert found(tmp_path / "m", "青禾农业称恒川实业召开年度大会") == []
    with pytest.raises(ModelError, match="不是事件模型"):
        qiyao.events("甲公司业绩下滑", model=tmp_path / "m" / "tagger-1-0-0")


def test_a_teacher_learns_and_labels_for_its_student(tmp_path, tiny_bert):
    (config := tmp_path / "a.toml").write_text(SMALL.replace("12", "1"))
    train_events(TOY, TOY, "events", config, tmp_path / "student")
    register = Register(NAMES)
    stories = [story for item in TOY for story in register.stories(item)]
    small = {"transformer": str(tiny_bert("".join(item.text for item in TOY))), "transformer_layers": 0}
    small |= {"frozen_layers": 1, "layers": 1, "hidden_width": 24, "learning_rate": 0.02, "epochs": 2}
    train_teacher({"toy": stories * 15}, [], register, TEACHER.changed(small), tmp_path / "teacher")
    panel, text = load_panel(tmp_path / "teacher", tmp_path / "student", 1), "青禾农业称恒川实业债券未能兑付"
    found = read_companies(panel, [text], tmp_path / "notes")
    likely = [(one.start, one.end, type) for one in found[text] for type, p in one.chances.items() if p > 0.5]
    assert likely == [(5, 9, "债务违约")]
    open_stories = [register.story(words, [], ("债务违约",)) for words in (text, text[::-1])]
    assert most_doubted(panel, open_stories, 20) in ([text], [text[::-1]])
    assert read_companies(None, [text], tmp_path / "notes") == found


def test_a_teacher_fills_in_only_unknown_types_and_each_is_drawn_at_its_chance():
    story = Register([]).story("恒川实业违约,砚峰控股破产", [("债务违约", "恒川实业")], unknown=("破产清算",))
    story = taught(story, [Company(0, 2, {}), Company(7, 11, {"破产清算": 0.3, "债务违约": 0.9})])
    random = Random(0)
    draws = Counter(tuple(part.types for *_, part in decided(story, random).companies()) for _ in range(1000))
    assert draws.keys() == {(("债务违约",), ()), (("债务违约",), ("破产清算",))}
    assert (story.unknown, draws[("债务违约",), ("破产清算",)]) == ((), pytest.approx(300, abs=50))


def test_most_held_out_stances_are_told():
    right = Counter()
    for stance, story in stance_stories(CORPUS, held_out=True):
        subject = next((start, end) for start, end, part in story.companies() if part.types)
        right[stance] += stance_of(story.text, *subject, [company[:2] for company in story.companies()]) == stance
    assert min(right[stance] for stance in ("denied", "rumoured", "reported")) >= 24  # of 30


def test_the_shipped_model_finds_most_held_out_events():
    stories = [story for _, story in stance_stories(CORPUS, held_out=True)]
    wanted = [{(type, part.text) for *_, part in story.companies() for type in part.types} for story in stories]
    found = ({(e.shown_type, e.subject) for e in events} for events in qiyao.events_many(s.text for s in stories))
    assert Tally(wanted, found).figures()["f1"] > 82


def test_the_full_preset_has_36_classifiers_and_25_extractors():
    plan = Plan.read("ccks2020")
    counts = [
        sum(g.folds * g.repeats for g in plan.groups if g.kind == kind) for kind in ("classifier", "tagger", "pointer")
    ]
    assert (counts, plan.votes, plan.keywords) == ([36, 10, 15], 13, 168)


@pytest.mark.parametrize("settings", [{"epoch": 3}, {"epochs": "3"}, {"votes": 9}, {"keywords": ["非法吸收公众存款"]}])
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(qiyao.QiyaoError):
        Plan.of({"classifier": [{}], "tagger": [{}]} | settings)


def test_keywords_come_from_each_types_wording_and_not_from_names():
    register = Register(NAMES)
    keywords = mine_keywords([story for item in TOY for story in register.stories(item)], 2)
    assert [any(keyword in words for keyword in keywords) for words in TOLD] == [True, True, False]


def test_focal_loss_follows_its_formula_and_skips_unknown_classes():
    head = Head(Task("t", ["", "B-x", "I-x"], "ab", "text", 0.5), 4, 0, Config(focal_gamma=2.0, class_loss_weight=1.0))
    first_holds_second_unknown = torch.tensor([[[0, 1, 0b01, 0b10]]])
    assert head.loss(torch.tensor([[[0.0, 9.0]]]), first_holds_second_unknown, torch.zeros(1, 2)) == pytest.approx(
        0.5 * 0.5**2 * 0.6931, 1e-3
    )


def test_the_corpus_has_the_labels_and_types_that_the_docs_claim():
    labels = {path.stem: [record["events"] for record in read_records(path)] for path in CORPUS.glob("*.jsonl")}
    counts = {name: sum(events is not None for events in texts) for name, texts in labels.items()}
    assert (counts.pop("risk"), counts.pop("counterparty"), sum(counts.values())) == (1261, 1821, 4600)
    written = [parse_written(line) for path in CORPUS.glob("written*.txt") for line in read_lines(path)]
    types = {event["type"] for events in labels["risk"] for event in events or ()}
    assert (len(written), types | {type for story in written for type in story.types}) == (1525, set(SEVERITIES))


def test_a_type_is_possible_only_with_one_of_its_words():
    assert TellingWords(CORPUS / "words.txt").possible(SEVERITIES, "恒川进入重整") == ("破产清算",)


def test_a_story_can_name_its_company_once():
    story = referred_to(parse_written("法院宣告[[破产清算|恒川实业]]破产"), Random(0))
    assert re.fullmatch("恒川实业.+法院宣告(该?公司|该企业)破产", story.text, re.DOTALL)
    assert [(start, end, part.types) for start, end, part in story.companies()] == [(0, 4, ("破产清算",))]


def test_a_dev_headline_is_known_in_other_company():
    text = "恒川实业(600001)被申请破产重整砚峰控股股东减持"
    dev = DevSet([{"text": text, "events": [{"type": "破产清算", "subject": "恒川实业"}]}])
    assert dev.overlaps("岚拓能源董事辞职 恒川实业：被申请破产重整")
    assert not dev.overlaps("恒川实业召开年度股东大会")


def test_a_warm_start_finds_each_characters_vector_in_a_new_vocabulary(tmp_path):
    config = Config(pretrained_characters="", hidden_width=4, rarest=1, multi_label=True)
    old, new = (
        prepare([sample_of(text, {"events": [Target("company", 0, 2, ("破产清算",))]})], [], [], [], config, {})
        for text in ("恒川实业破产", "一个恒川破产案")
    )
    export(old.network, old.manifest, tmp_path, quantise=False)
    start_from(tmp_path, new.network, new.manifest.vocabulary)
    before, after = (
        trainer.network.eval().input(torch.from_numpy(trainer.manifest.featurise("破产", no_hints("破产")))[None])
        for trainer in (old, new)
    )
    assert torch.allclose(before, after, atol=0.01)
