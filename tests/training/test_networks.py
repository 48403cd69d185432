from dataclasses import replace
from pathlib import Path

import pytest
import torch

import qiyao
from qiyao.contracts.cues import HINT_SIZES
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import to_sample
from qiyao.training.formats import parse_markup
from qiyao.training.networks.crf import CRF
from qiyao.training.networks.embedding import SoftLexicon
from qiyao.training.trainer import prepare

PAPER = Config().changed_by(Path(__file__).parents[2] / "recipes" / "la-dmlm.toml")
TINY = {"hidden_width": 24, "batch_size": 2, "learning_rate": 0.03, "dropout": 0.05, "threads": 1}
DEAL = parse_markup(
    "甲方：[[JNAME|恒澜公司]]\n乙方：[[YNAME|瓯力公司]]\n电话/传真：[[YTELE,YCZ|86920431]]\n"
    "[[支付|验收后付款。]]\n[[生效条件|双方各执[[JFEN,YFEN|两]]份后生效。]]\n"
)


def test_lexicon_sets_follow_the_worked_example():
    """中山西路, with the words 中山 (count 3), 山西 (1), 中山西路 (2) and 山 (4)."""
    lexicon = SoftLexicon(words=4, width=1)
    lexicon.counts[2:] = torch.tensor([3, 1, 2, 4])
    lexicon.vectors.weight.data[2:, 0] = torch.tensor([10, 20, 30, 40])
    words = torch.tensor([[[0, 2, 0, 4], [5, 3, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]])
    wanted = [
        [4 * (3 * 10 + 2 * 30) / 5, 0, 0, 0],
        [4 * 20 / 10, 4 * 2 * 30 / 10, 4 * 3 * 10 / 10, 4 * 4 * 40 / 10],
        [0, 4 * 2 * 30 / 3, 4 * 20 / 3, 0],
        [0, 0, 4 * 30, 0],
    ]
    torch.testing.assert_close(lexicon(words)[0], torch.tensor(wanted))


def test_the_crf_gradient_matches_finite_differences():
    torch.manual_seed(0)
    crf, tags = CRF(["", "B-x", "I-x"]).double(), torch.tensor([[0, 1, 2, 0], [1, 2, 2, 1]])
    emissions = torch.randn(2, 4, 3, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda scores, _: crf(scores, tags), (emissions, crf.transitions))


@pytest.mark.parametrize(
    "config",
    [
        Config(),
        PAPER,
        replace(PAPER, attention=False, feed_clauses=False),
        replace(PAPER, bigram_width=0, word_width=0),
        replace(PAPER, clauses=False),
        replace(PAPER, elements=False),
    ],
    ids=["shipped", "paper", "no attention or feed", "characters only", "elements only", "clauses only"],
)
def test_each_architecture_learns_a_contract_and_exports_it(config, tmp_path):
    config = replace(config, pretrained_characters="", **TINY)
    samples = [to_sample(DEAL, config)] * 70
    prepare(samples, [], HINT_SIZES, {"公司", "验收", "付款"}, config, {}).fit(lambda _: samples, 4, tmp_path)
    contract = qiyao.extract_text(DEAL.text, model=tmp_path)
    wanted = {
        mark
        for mark in DEAL.marks
        if (config.clauses if mark.label in ("payment", "effectiveness") else config.elements)
    }
    assert {(span.label, span.start, span.end) for span in (*contract.elements, *contract.clauses)} == wanted
