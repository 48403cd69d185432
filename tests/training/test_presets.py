"""What every preset must do, and what a run of any of them offers."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import qiyao
from qiyao.contracts.extractor import Extractor
from qiyao.runtime.folder import WEIGHTS, Manifest
from qiyao.training.config import Config
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.vectors import read_word2vec
from qiyao.training.formats import parse_markup
from qiyao.training.formats.writing import write_examples
from qiyao.training.spans.presets import PRESETS
from qiyao.training.spans.scratch import train_spans

DEAL = parse_markup(
    "甲方：[[JNAME|恒澜公司]]\n乙方：[[YNAME|瓯力公司]]\n电话/传真：[[YTELE,YCZ|8692043]]\n"
    "[[支付|验收后付款。]]\n[[生效条件|双方各执[[JFEN,YFEN|两]]份后生效。]]\n"
)
CAREERS = [
    Example(
        f"{name}现任{place}大学{job}。",
        (Mark("NAME", 0, 2), Mark("单位", 4, 8), Mark("单位", 4, 6), Mark("job title", 8, 10)),
    )
    for name, place, job in product(["林岚", "周砚", "陈漪", "何川"], ["青禾", "恒泰", "瓯江"], ["教授", "讲师"])
]


@pytest.fixture(scope="module")
def tiny(data):
    sizes = {"hidden_width": 24, "batch_size": 4, "learning_rate": 0.03, "dropout": 0.05, "epochs": 6, "averaging": 0.0}
    return sizes | {"pretrained_characters": "", "lexicon": str(data / "lexicon/words/list.txt"), "threads": 1}


def marks(spans):
    return {(span.label, span.start, span.end) for span in spans}


def toml(settings, path):
    path.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()), "utf-8")
    return path


@pytest.mark.parametrize("examples", [[DEAL] * 48, CAREERS * 2], ids=["contract", "no clauses"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_learns_nested_spans_and_its_folder_agrees_with_torch(preset, examples, tiny, tiny_bert, tmp_path):
    config = Config().changed(PRESETS[preset] | tiny)
    if config.transformer:
        config = replace(config, transformer=str(tiny_bert(examples[0].text)), transformer_layers=1)
    trainer = train_spans(examples, examples[:1], config, tmp_path)
    exported, in_torch = Extractor.load(tmp_path), Extractor(trainer.tagger(trainer.network))
    assert marks(exported.spans(examples[0].text)) == set(examples[0].marks)
    unseen = examples[0].text[3:] * 30
    assert marks(exported.spans(unseen)) == marks(in_torch.spans(unseen))


def test_the_shipped_architecture_learns_a_contract(tiny, tmp_path):
    train_spans([DEAL] * 48, [DEAL], Config().changed(tiny), tmp_path)
    contract = qiyao.extract_text(DEAL.text, model=tmp_path)
    assert marks(contract.elements + contract.clauses) == set(DEAL.marks)


@pytest.mark.parametrize(("preset", "tasks"), [("la-dmlm", ["entities", "elements"]), ("single-task", ["elements"])])
def test_without_clauses_the_auxiliary_task_is_untyped_spans(preset, tasks, tiny, tmp_path):
    train_spans(CAREERS, CAREERS, Config().changed(PRESETS[preset] | tiny | {"epochs": 1}), tmp_path)
    assert [task.name for task in Manifest.load(tmp_path).tasks] == tasks


def test_what_is_unmarked_in_partly_labelled_text_is_still_found(tiny, tmp_path):
    random = Random(0)
    whole = [replace(example, marks=example.marks[::3]) for example in CAREERS * 6]
    thinned = [replace(e, marks=tuple(m for m in e.marks if random.random() < 0.4), known=frozenset()) for e in whole]
    train_spans(thinned, whole[:24], Config().changed(PRESETS["la-dmlm"] | tiny), tmp_path)
    assert marks(Extractor.load(tmp_path).spans(whole[0].text)) == set(whole[0].marks)


@pytest.mark.parametrize(("header", "encoding"), [("3 2\n", "utf-8"), ("", "gb18030")])
def test_a_word2vec_file_gives_vectors_and_words(header, encoding, tiny, tmp_path):
    (path := tmp_path / "a.vec").write_text(header + "教授 0.5 -1 \n大学 2 0.25\n讲师 1e-2 3\n", encoding)
    vectors = read_word2vec(path)
    assert vectors.table[vectors.rows["大学"]].tolist() == [2, 0.25]
    config = Config().changed(PRESETS["softlexicon"] | tiny | {"vectors": str(path), "epochs": 1})
    assert {"教授", "讲师"} <= set(train_spans(CAREERS, CAREERS, config, tmp_path).manifest.vocabulary.words)


def test_a_short_row_of_vectors_is_named(tmp_path):
    (path := tmp_path / "a.vec").write_text("教授 0.5 -1\n大学 2\n", "utf-8")
    with pytest.raises(qiyao.QiyaoError, match="第 2 行"):
        read_word2vec(path)


def test_a_killed_run_goes_on_to_the_same_model_which_loads_without_torch(tiny, start, command, tmp_path):
    labelled = write_examples(CAREERS * 4, "bio", tmp_path / "a.bio")
    settings = tiny | {"epochs": 12, "patience": 0, "averaging": 1.0}
    call = ["train", labelled, "--dev", labelled, "--config", toml(settings, tmp_path / "a.toml"), "-o"]
    with start(*call, tmp_path / "killed") as process:
        assert any("最多还要" in line for line in process.stderr)
        process.kill()
    assert "不同" in command(*call, tmp_path / "killed", "--preset", "pmlm").stderr
    assert "之后继续" in command(*call, tmp_path / "killed").stderr
    assert command(*call, tmp_path / "whole").returncode == 0
    assert (tmp_path / "killed" / WEIGHTS).read_bytes() == (tmp_path / "whole" / WEIGHTS).read_bytes()
    assert {path.suffix for path in (tmp_path / "killed").iterdir()} == {".json", ".onnx", ".safetensors"}
    program = "import sys; sys.modules['torch'] = None; from qiyao.cli import main; main()"
    call = [sys.executable, "-c", program, "evaluate", labelled, "--model", tmp_path / "killed", "--format", "jsonl"]
    assert json.loads(subprocess.check_output(call))["f1"] == 100


def test_training_stops_when_dev_stops_rising(tiny, tmp_path, caplog):
    caplog.set_level("INFO", "qiyao")
    train_spans(CAREERS, CAREERS, Config().changed(PRESETS["pmlm"] | tiny | {"epochs": 99, "patience": 3}), tmp_path)
    assert 3 < sum("验证集" in message for message in caplog.messages) < 30
