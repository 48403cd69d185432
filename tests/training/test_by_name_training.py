"""The questions that the name reader is trained on, and a short run from training to reading."""

from random import Random

import numpy as np
import torch

from qiyao.contracts.by_name.features import CODE
from qiyao.contracts.by_name.reader import NameReader
from qiyao.training.by_name import questions as asking
from qiyao.training.by_name.facts import with_facts
from qiyao.training.by_name.fitting import export, fit
from qiyao.training.by_name.held_out import is_not_held_out
from qiyao.training.by_name.network import NameTagger
from qiyao.training.by_name.questions import Questions
from qiyao.training.by_name.synonyms import Synonyms
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.vectors import Vectors

TEXTS = with_facts([Example("产地：山东烟台\n颜色：藏青\n" + "双方另议。" * 20 + "\n收货地址：二号库\n", ())] * 2, [])


def vectors(entries):
    return Vectors({entry: row for row, entry in enumerate(entries)}, np.eye(len(entries), dtype=np.float32))


def test_alike_words_stand_for_each_other_unless_one_text_tells_them_apart():
    texts = with_facts([Example("开始日期：今日\n结束日期：明日\n", ()), Example("起始日期：今日\n", ())], [])
    table = np.array([[1, 0], [0.96, 0.28], [0.8, -0.6]], np.float32)
    synonyms = Synonyms(texts, bool, Vectors({"开始": 0, "起始": 1, "结束": 2}, table))
    assert (synonyms.may_mean("开始时间", "起始时间"), synonyms.may_mean("开始时间", "结束时间")) == (True, False)


def test_a_held_out_name_is_never_asked_and_an_answer_survives_the_edits():
    drawn = Questions(TEXTS, is_not_held_out, vectors(["产地"]), Random(0)).draw()
    assert {question.name for question in drawn} == {"产地", "颜色"}
    answers = {(q.name, "".join(chr(int(c)) for c in q.features[a:b, CODE])) for q in drawn for a, b in q.values}
    assert answers == {("产地", "山东烟台"), ("颜色", "藏青")}


def test_a_trained_network_reads_by_name_once_exported(tmp_path, monkeypatch):
    monkeypatch.setattr(asking, "_DRAWN", {"layout": 400})
    torch.manual_seed(0)

    characters = "".join(dict.fromkeys(TEXTS[0].page.text))
    network = NameTagger(characters, vectors(characters), vectors(["产地", "颜色", "地址"]))
    fit(network, Questions(TEXTS, bool, network.word_vectors, Random(0)), 2, 0.01)
    export(network, tmp_path)
    page, reader = TEXTS[0].page, NameReader.load(tmp_path)
    assert [page.text[slice(*reader.read(page, name)[:2])] for name in ("产地", "颜色")] == ["山东烟台", "藏青"]
