from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.contracts.labels import CLAUSES
from qiyao.errors import UnreadableError
from qiyao.runtime.features import Vocabulary
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.contracts import damage, recombine, redraw
from qiyao.training.contracts.recipe import DRAFTED, Recipe, read_excerpts
from qiyao.training.corpus.example import Edit, Example, Mark
from qiyao.training.corpus.samples import TAG, Sample, Target, define_task, encode
from qiyao.training.corpus.vocabulary import with_more_bigrams
from qiyao.training.formats import parse_markup, read_examples
from qiyao.training.spans.targets import to_sample
from qiyao.values import parse_amount

CORPUS = Path(__file__).parents[2] / "corpus"
DEAL = parse_markup(
    "buyer A\n---\n甲方：[[JNAME|恒澜公司]]\n乙方：[[YNAME|瓯力公司]]\n总价[[BMON|800.00元]]（[[LMON|捌佰元整]]），"
    "[[YNTAX|含[[TAX|13%]]税]]。\n[[生效条件|本合同一式两份，双方各执[[JFEN,YFEN|一]]份，自甲方盖章之日起生效，此前的约定同时失效。]]\n"
)


def texts(example):
    return sorted((mark.label, example.text_of(mark)) for mark in example.marks)


@pytest.fixture(scope="module")
def drafted():
    return read_examples(DRAFTED)


def test_the_corpus_parses_and_the_sealed_set_is_apart(drafted):
    sealed = read_examples(CORPUS / "sealed")
    assert len(drafted) >= 400
    assert len(sealed) == 60
    assert not {example.text[:80] for example in sealed} & {example.text[:80] for example in drafted}


@pytest.mark.parametrize("markup", ["[[NUM|1", "1]]", "[[WHAT|1]]"])
def test_bad_markup_names_its_file(markup):
    with pytest.raises(UnreadableError, match="lease-01"):
        parse_markup(markup, "lease-01")


def test_an_edit_moves_marks_and_never_tears_one():
    example = Example("0123456789", (Mark("x", 2, 5),))
    assert texts(example.edited([Edit(2, 2, "<"), Edit(5, 5, ">"), Edit(3, 4, "--")])) == [("x", "2--4")]
    assert example.edited([Edit(1, 3, "")]) == example
    assert example.edited([Edit(2, 5, "")]).marks == ()


@given(st.integers())
def test_layout_damage_keeps_every_value(seed):
    example, random = DEAL, Random(seed)
    for change in damage.pad_values, damage.drop_colons, damage.hard_wrap, damage.remove_line_breaks:
        example = change(example, random)
    kept = [(label, "".join(text.split())) for label, text in texts(example) if label not in (*CLAUSES, "tax_included")]
    assert kept == [pair for pair in texts(DEAL) if pair[0] not in (*CLAUSES, "tax_included")]


@given(st.integers())
def test_redrawn_figures_and_words_agree(seed):
    values = dict(texts(redraw.redraw_amounts(DEAL, Random(seed))))
    assert parse_amount(values["total_in_figures"]) == parse_amount(values["total_in_words"]) > 0


def test_swapping_parties_swaps_labels_and_buyer():
    swapped = recombine.swap_parties(DEAL)
    assert swapped.text.startswith("乙方：恒澜公司")
    assert (dict(texts(swapped))["party_b_name"], swapped.buyer) == ("恒澜公司", "B")


def test_one_span_may_have_both_owners():
    sample = to_sample(DEAL, Config())
    assert [target.classes for target in sample.targets["elements"] if target.label == "party_copies"] == [("AB",)]


def test_the_recipe_repeats_with_its_seed_and_its_spans_hold_no_padding(drafted, data):
    first, second = (
        Recipe(drafted[::12], data / "values", CORPUS / "phrases", Config()).draw(Random(1)) for _ in range(2)
    )
    assert [sample.text for sample in first] == [sample.text for sample in second]
    spans = [s.text[t.start : t.end] for s in first for targets in s.targets.values() for t in targets]
    assert all(span and span == span.strip() for span in spans)


@given(st.sets(st.tuples(st.sampled_from(["x", "y", "a b"]), st.integers(0, 12), st.integers(1, 8)), min_size=1))
def test_nested_crossing_and_touching_spans_survive_tagging(drawn):
    spans = {(label, start, start + length) for label, start, length in drawn}
    sample = Sample("文" * 20, np.zeros((20, 0), np.int64), {"t": [Target(*span) for span in spans]})
    task = define_task("t", [sample] * 9, Config())
    tags = encode(sample, Manifest(Vocabulary("文", [], []), [task], [], 20, {})).targets[1:-1, 0, TAG]
    assert {(p.label, p.start, p.end) for p in task.decode(np.eye(len(task.tags))[tags], np.zeros((20, 0)))} == spans


def test_the_training_documents_and_excerpts_parse_and_the_test_sets_are_apart():
    excerpts, documents = read_excerpts(CORPUS / "excerpts"), read_examples(CORPUS / "documents")
    held_out = [example for name in ("dev", "sealed", "unseen") for example in read_examples(CORPUS / name)]
    assert len(excerpts) > 1000
    assert not {example.text[:80] for example in held_out} & {example.text[:80] for example in documents + excerpts}


def test_a_model_that_goes_on_keeps_its_bigrams_in_their_places():
    grown = with_more_bigrams(Vocabulary("甲乙方", ["乙方"], []), ["甲方乙方丙方"] * 3, Config())
    assert grown.bigrams == ["乙方", "方乙", "甲方"]


def test_declared_role_words_leave_each_party_its_side():
    example = parse_markup("buyer B\n---\n甲方：[[JNAME|青禾厂]]\n乙方：[[YNAME|恒澜公司]]\n乙方向甲方付款。")
    declared = recombine.declare_role_words(example, Random(1))
    payer, payee = next(pair for pair in recombine.ROLE_PAIRS if f"（{pair[0]}）" in declared.text)
    assert declared.text == f"甲方（{payee}）：青禾厂\n乙方（{payer}）：恒澜公司\n{payer}向{payee}付款。"
    assert [mark.label for mark in declared.marks] == ["party_a_name", "party_b_name"]
