import numpy as np
import onnx
import pytest
import torch

from qiyao.runtime import Tagger
from qiyao.runtime.features import Vocabulary, no_hints
from qiyao.runtime.folder import NETWORK, Manifest
from qiyao.runtime.tagger import open_session
from qiyao.runtime.tags import Task
from qiyao.training.config import Config
from qiyao.training.export import export
from qiyao.training.networks.network import Network

TASKS = [
    Task("elements", ["", "B-x", "I-x"]),
    Task("document", ["", "B-opening"], ["type:contract", "type:invoice"], "opening"),
]
MANIFEST = Manifest(Vocabulary("甲乙丙丁", ["甲乙"], []), TASKS, [], 320, {})


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    torch.manual_seed(0)
    network, folder = Network(MANIFEST, Config(hidden_width=16, word_width=0)), tmp_path_factory.mktemp("model")
    export(network, MANIFEST, folder, quantise=True)
    return network, folder


def test_the_int8_graph_scores_as_the_network_does(exported):
    network, folder = exported
    features = MANIFEST.featurise(text := "甲乙丙丁乙丁" * 9, no_hints(text)).reshape(2, 28, -1)
    outputs = open_session(folder / NETWORK).run(None, {"features": features})
    for output, wanted in zip(outputs, network(torch.from_numpy(features)), strict=True):
        np.testing.assert_allclose(output, wanted.detach(), atol=0.02)
    operators = [node.op_type for node in onnx.load(folder / NETWORK).graph.node]
    assert operators.count("MatMulInteger") == 2


def test_a_long_text_is_classed_by_its_opening_alone(exported):
    tagger, opening = Tagger.load(exported[1]), "甲乙" * 200
    (short,), (long,) = (tagger.tag(text, no_hints(text))["document"] for text in (opening, opening + "丙丁" * 4000))
    assert long.classes == pytest.approx(short.classes)
