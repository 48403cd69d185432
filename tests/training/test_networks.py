from itertools import pairwise, product
from math import exp, log

import numpy as np
import pytest
import torch

from qiyao.runtime.features import WORDS, Vocabulary, no_hints
from qiyao.runtime.tags import Task
from qiyao.training.config import Config
from qiyao.training.corpus.samples import IMPOSSIBLE
from qiyao.training.corpus.vocabulary import build_vocabulary
from qiyao.training.networks.crf import CRF
from qiyao.training.networks.embedding import SoftLexicon
from qiyao.training.networks.lattice import LatticeLSTM

TASK = Task("t", ["", "B-x", "I-x"])
CERTAIN = torch.full((2, 2), IMPOSSIBLE)


def words_of(text, lexicon):
    vocabulary = Vocabulary("".join(sorted(set(text))), [], lexicon)
    return torch.from_numpy(vocabulary.featurise(text, no_hints(text))[np.newaxis, 1:-1, WORDS])


def test_lexicon_sets_follow_the_worked_example():
    """中山西路, with the words 中山 (count 3), 山西 (1), 中山西路 (2) and 山 (4)."""
    lexicon = SoftLexicon(words=4, width=1)
    lexicon.counts[2:] = torch.tensor([3, 1, 2, 4])
    lexicon.vectors.weight.data[2:, 0] = torch.tensor([10, 20, 30, 40])
    wanted = [
        [4 * (3 * 10 + 2 * 30) / 5, 0, 0, 0],
        [4 * 20 / 10, 4 * 2 * 30 / 10, 4 * 3 * 10 / 10, 4 * 4 * 40 / 10],
        [0, 4 * 2 * 30 / 3, 4 * 20 / 3, 0],
        [0, 0, 4 * 30, 0],
    ]
    torch.testing.assert_close(
        lexicon(words_of("中山西路", ["中山", "山西", "中山西路", "山"]))[0], torch.tensor(wanted)
    )


def test_word_counts_are_the_training_texts_and_an_unseen_word_counts_once():
    vocabulary, counts = build_vocabulary(["中山中山路"], ["山西", "中山"], Config(word_width=1, rarest=1))
    assert dict(zip(vocabulary.words, counts, strict=True)) == {"中山": 2, "山西": 1}


def test_a_tempered_count_leaves_out_a_word_inside_a_longer_one():
    config = Config(word_width=1, rarest=1, tempered_counts=True)
    vocabulary, counts = build_vocabulary(["中山西中山"], ["山", "中山", "山西"], config)
    assert dict(zip(vocabulary.words, counts, strict=True)) == {"山": 1, "中山": 2, "山西": pytest.approx(log(3, 2))}


def test_a_lattice_word_enters_at_its_last_character_in_each_direction():
    torch.manual_seed(0)
    lattice, vectors = LatticeLSTM(3, 1, Config(hidden_width=2, word_width=2)).eval(), torch.randn(1, 6, 3)
    with_word, without = (lattice(vectors, words_of("在中山西路上", words)) for words in (["中山西"], ["上在"]))
    changed = (with_word != without)[0].reshape(6, 2, 2).any(-1).T.int().tolist()
    assert changed == [[0, 0, 0, 1, 1, 1], [1, 1, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("chance", "agreeing"),
    [(0, {"1200": 1}), (0.5, {"1200": 1, "1201": 0.5, "1202": 1, "1210": 0.5, "1211": 0.25, "1212": 0.5})],
    ids=["fully labelled", "partly labelled"],
)
def test_the_crf_loss_matches_a_sum_over_all_paths(chance, agreeing):
    torch.manual_seed(0)
    crf, emissions = CRF(TASK), torch.randn(1, 4, 3)
    crf.transitions.data = torch.randn(3, 3)

    def weight(path):
        moves = sum(crf.transitions[pair].item() for pair in pairwise(path))
        return exp(emissions[0, range(4), path].sum() + moves)

    total = sum(map(weight, product(range(3), repeat=4)))
    agreed = sum(share * weight(tuple(map(int, path))) for path, share in agreeing.items())
    doubts = torch.tensor([[log(chance), 0]]) if chance else CERTAIN[:1]
    assert crf(emissions, torch.tensor([[1, 2, 0, 0]]), doubts).item() == pytest.approx(log(total / agreed), 1e-4)


def test_the_crf_gradient_matches_finite_differences():
    torch.manual_seed(0)
    crf, tags = CRF(TASK).double(), torch.tensor([[0, 1, 2, 0], [1, 2, 2, 1]])
    emissions = torch.randn(2, 4, 3, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda scores, _: crf(scores, tags, CERTAIN), (emissions, crf.transitions))
