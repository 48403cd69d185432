"""The training loop, and the export."""

import json
import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from qiyao.contracts.by_name.features import COLUMNS, Words
from qiyao.runtime.folder import FORMAT_VERSION, NETWORK, VOCABULARY
from qiyao.training.by_name.network import NameTagger, loss
from qiyao.training.by_name.questions import PASSAGE, Question, Questions

log = logging.getLogger(__name__)

_BATCH, _MOST_VALUES, _WARM_UP = 48, 3, 0.05


def fit(network: NameTagger, questions: Questions, epochs: int, learning_rate: float) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), learning_rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    network.train()
    for epoch in range(epochs):
        drawn, losses = questions.draw(), []
        for start in range(0, len(drawn), _BATCH):
            progress = (epoch + (start + 1) / len(drawn)) / epochs
            optimiser.param_groups[0]["lr"] = learning_rate * min(progress / _WARM_UP, 1, 1.5 * (1 - progress))
            features, names, values, keys = _batch(drawn[start : start + _BATCH], network.words)
            optimiser.zero_grad()
            batch_loss = loss(network(features, names), values, keys)
            torch.autograd.backward(batch_loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
            optimiser.step()
            losses.append(batch_loss.item())
        log.info("Epoch %d: %d passages, loss %.3f", epoch + 1, len(drawn), np.mean(losses))


def _batch(questions: Sequence[Question], words: Words) -> list[Tensor]:
    features = np.zeros((len(questions), PASSAGE, len(COLUMNS) + 1), np.float32)
    values = np.zeros((len(questions), _MOST_VALUES, 2), np.int64)
    keys = np.full((len(questions), PASSAGE), -1, np.float32)
    for row, question in enumerate(questions):
        features[row, : len(question.features)] = words.added_to(question.features[:PASSAGE])
        for column, value in enumerate(question.values[:_MOST_VALUES]):
            values[row, column] = value
        if question.key:
            keys[row] = 0
            keys[row, slice(*question.key)] = 1
    names = np.stack([words.name_features(question.name) for question in questions])
    return list(map(torch.from_numpy, (features, names, values, keys)))


def export(network: NameTagger, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary = {"format_version": FORMAT_VERSION, "words": network.words.words}
    (folder / VOCABULARY).write_text(json.dumps(vocabulary, ensure_ascii=False), "utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but it keeps an LSTM as one operator
        torch.onnx.export(
            network.eval(),
            (torch.ones(1, PASSAGE, len(COLUMNS) + 1), torch.from_numpy(network.words.name_features("名称"))[None]),
            folder / NETWORK,
            input_names=["features", "name"],
            output_names=["scores"],
            dynamic_axes={"features": {1: "position"}, "scores": {1: "position"}},
            opset_version=17,
            dynamo=False,
        )
