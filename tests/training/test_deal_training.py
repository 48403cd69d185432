"""The deal's labels through edits, its heads, and calibration."""

import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

from qiyao.contracts.calibration import Calibration
from qiyao.runtime.layers import layer_spans
from qiyao.training.calibrating import fit_curve
from qiyao.training.contracts.deals import Deals
from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.phrases import parse_phrase
from qiyao.training.contracts.recombine import swap_parties
from qiyao.training.contracts.records import with_records
from qiyao.training.contracts.redraw import redraw_amounts
from qiyao.training.contracts.redraw_parts import shuffle_columns
from qiyao.training.formats import read_examples

CORPUS = Path(__file__).parents[2] / "corpus"
TABLE = parse_phrase(
    "序号\t名称\t数量\t单价\t金额\n"
    "1\t[[item.name|蝶阀]]\t[[item.quantity|50]]\t[[item.unit_price|12.5]]\t[[item.amount|625.00]]\n"
)


def parts(example):
    return {mark.label: example.text_of(mark) for mark in example.marks}


@pytest.mark.parametrize("seed", range(5))
def test_a_redrawn_table_keeps_its_labels_and_its_arithmetic(seed):
    shuffled = shuffle_columns(TABLE, Random(seed))
    assert shuffled.text != TABLE.text
    assert parts(shuffled) == parts(TABLE)
    redrawn = parts(redraw_amounts(TABLE, Random(seed)))
    assert 50 * float(redrawn["item.unit_price"]) == pytest.approx(float(redrawn["item.amount"].replace(",", "")))


def test_swapped_parties_swap_their_classes():
    swapped = swap_parties(parse_phrase("((role_A:buyer))[[penalty.text owed_by:B|乙方向甲方付违约金]]"))
    assert (swapped.facts, parts(swapped)) == (("role_B:buyer",), {"penalty.text owed_by:A": "甲方向乙方付违约金"})


def test_composed_passages_are_fully_expanded_and_use_the_corpus_labels(data):
    examples = with_records(read_examples(CORPUS / "train") + read_examples(CORPUS / "documents"), CORPUS / "records")
    deals = Deals(examples, CORPUS / "phrases", Inventor(data / "values", examples, Random(0)))
    composed = [example for example in deals.draw(Random(0)) if example.only_records]
    known, used = (
        {word for e in some for mark in e.marks for word in mark.label.split()} for some in (examples, composed)
    )
    assert used - known == {"term.price"}
    assert not [example.text for example in composed if re.search(r"[{}]|\[\[|\(\(|<[a-z]", example.text)]


def test_touching_spans_of_one_label_are_parted_at_their_edges():
    inside, starts, ends = (
        np.array([8.0 if c == "x" else -8.0 for c in row]) for row in (".xxxxx.", ".x.x...", "..x..x.")
    )
    assert [span[1:3] for span in layer_spans(inside[:, None], starts, ends)] == [(1, 3), (3, 6)]


def test_what_calibration_leaves_unshaded_is_right():
    judged = [(1 - rank / 10_000, rank < 300 or rank % 2 == 0) for rank in range(600)]
    calibration = Calibration({"items": fit_curve(judged, 0.98)})
    unshaded = [is_right for score, is_right in judged if calibration(score, "items") >= 0.9]
    assert len(unshaded) >= 300
    assert sum(unshaded) / len(unshaded) >= 0.98


def test_a_small_dev_set_leaves_everything_shaded():
    assert Calibration({"items": fit_curve([(0.999, True)] * 20, 0.98)})(1.0, "items") < 0.9
