import json
import shutil
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiyao
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.runtime.crf import Lattice, text_marginals
from qiyao.runtime.features import BIGRAM, CHARACTER, PAD, UNKNOWN, WORDS, Vocabulary
from qiyao.runtime.tags import Task
from qiyao.runtime.windows import windows


@given(st.integers(0, 10**6), st.integers(1, 10))
def test_the_lattice_agrees_with_listing_every_path(seed, length):
    random = np.random.default_rng(seed)
    emissions, transitions = random.normal(0, 3, (1, length, 2)), random.normal(0, 3, (2, 2))
    marginals, counts, total = np.zeros((length, 2)), np.zeros((2, 2)), 0
    for path in product(range(2), repeat=length):
        weight = np.exp(emissions[0, range(length), path].sum() + sum(transitions[step] for step in pairwise(path)))
        total += weight
        marginals[range(length), path] += weight
        for step in pairwise(path):
            counts[step] += weight
    lattice = Lattice(emissions, transitions)
    assert lattice.log_partition() == pytest.approx(np.log(total))
    assert lattice.marginals()[0] == pytest.approx(marginals / total)
    assert lattice.transition_counts() == pytest.approx(counts / total)


def test_extreme_scores_do_not_overflow():
    emissions = np.random.default_rng(0).normal(0, 200, (2, 700, 5)).astype(np.float32)
    assert Lattice(emissions, np.eye(5) * 25 - 20).marginals().sum(axis=-1) == pytest.approx(1)
    assert text_marginals(emissions[0], np.eye(5) * 25 - 20).sum(axis=-1) == pytest.approx(1)


@pytest.mark.parametrize("length", [1, 2, 95, 96, 97, 192, 1000])
def test_a_text_decoded_in_stretches_agrees_with_the_whole_lattice(length):
    random = np.random.default_rng(length)
    emissions, transitions = random.normal(0, 2, (length, 6)), random.normal(0, 1, (6, 6)) + 3 * np.eye(6)
    whole = Lattice(emissions[None], transitions).marginals()[0]
    assert text_marginals(emissions.astype(np.float32), transitions) == pytest.approx(whole, abs=1e-4)


@given(st.integers(1, 5000), st.integers(30, 700), st.integers(0, 14))
def test_windows_tile_the_text_and_keep_their_margin(length, longest, margin):
    cuts, positions = windows(length, longest, margin), range(length)
    assert [position for cut in cuts for position in positions[cut.read][cut.kept]] == list(positions)
    (size,) = {len(positions[cut.read]) for cut in cuts}
    assert size <= longest
    assert all(cut.kept.start >= margin for cut in cuts[1:])
    assert all(size - cut.kept.stop >= margin for cut in cuts[:-1])


def test_features_name_characters_bigrams_and_words():
    vocabulary = Vocabulary("中山西路", ["山西"], ["中山", "山西", "中山西路", "路"])
    features = vocabulary.featurise("中山西路口", np.zeros((5, 0), np.int64))
    assert features[:, CHARACTER].tolist() == [PAD, 2, 3, 4, 5, UNKNOWN, PAD]
    assert features[1:-1, BIGRAM].tolist() == [UNKNOWN, 2, UNKNOWN, UNKNOWN, UNKNOWN]
    assert features[1:-1, WORDS].tolist() == [[0, 2, 0, 4], [0, 3, 0, 0], [0, 0, 0, 0], [5, 0, 0, 0], [0, 0, 0, 0]]


def test_a_span_whose_probability_drifts_is_taken_whole():
    inside = np.array([0, 0.9, 0.85, 0.8, 0.7, 0.65, 0.58, 0.55, 0])
    begins = np.eye(9)[1] * inside
    marginals = np.stack([1 - inside, begins, inside - begins], axis=1)
    (span,) = Task("t", ["", "B-x", "I-x"]).decode(marginals, np.zeros((9, 0)))
    assert (span.start, span.end, span.score) == (1, 8, pytest.approx(0.55))


def test_no_span_is_lost_at_a_window_edge():
    filler = "双方应当遵守国家有关法律法规。\n"
    for lines in range(18, 80, 2):
        text = f"{filler * lines}乙方收款账户：\n账号：19225101040038862\n{filler * (100 - lines)}"
        assert qiyao.extract_text(text).party_b.account_number.value == "19225101040038862"


def test_a_model_of_a_later_format_is_refused(tmp_path):
    folder = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    manifest = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(qiyao.ModelError, match="99"):
        qiyao.extract_text("合同", model=folder)


def test_the_shipped_model_is_under_20_megabytes():
    assert sum(file.stat().st_size for file in DEFAULT_MODEL.iterdir()) < 20e6


def test_harsh_transitions_do_not_underflow_float32():
    """Each position insists on another tag than the last, which the transitions all but forbid."""
    emissions, transitions = np.eye(3, dtype=np.float32)[np.arange(500) % 3] * 200, np.eye(3) * 14 - 14
    assert text_marginals(emissions, transitions)[np.arange(500), np.arange(500) % 3] == pytest.approx(1, abs=1e-3)
