"""Train the head that tells what a document is. It shares no weight, and needs many more passes than the rest."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
import torch

from qiyao.contracts.deal.labels import DOCUMENT
from qiyao.document import View
from qiyao.runtime.features import CHARACTER, UNKNOWN, no_hints
from qiyao.runtime.folder import Manifest
from qiyao.training.contracts.recipe import Recipe
from qiyao.training.corpus.example import Example
from qiyao.training.networks.head import grouped_loss
from qiyao.training.networks.network import Network
from qiyao.training.networks.opening import REACHES

_DRAWN, _COMPOSED = 6000, 6000  # openings
_STEPS, _BATCH, _LEARNING_RATE, _WEIGHT_DECAY = 2000, 32, 0.003, 0.1
_UNKNOWN_SHARE = 0.06  # of the characters


def fit_openings(network: Network, manifest: Manifest, recipe: Recipe, seed: int) -> None:
    """It starts from the encoder's character vectors."""
    random, task = Random(seed), next(task for task in manifest.tasks if task.name == DOCUMENT)
    torch.manual_seed(seed)
    head = network.cpu().train().opening
    assert head
    head.characters.weight.data.copy_(network.get_parameter("input.characters.weight"))
    pools = [_encoded(examples, manifest, task.classes) for examples in _openings(recipe, random)]
    optimiser = torch.optim.AdamW(head.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / _STEPS)
        optimiser.zero_grad()
        for features, wanted in pools:
            chosen = torch.randint(len(features), (_BATCH // len(pools),))
            batch = features[chosen]
            batch[(torch.rand(batch.shape) < _UNKNOWN_SHARE) & (batch > 0)] = UNKNOWN
            torch.autograd.backward(grouped_loss(head(batch), wanted[chosen], task))
        optimiser.step()


def _openings(recipe: Recipe, random: Random) -> tuple[list[Example], list[Example]]:
    """The corpus's own, varied and with the rarer types more often; and composed ones."""
    examples = [example.cut(0, REACHES[-1] + 100) for example in recipe.examples if example.facts]
    counts = Counter((example.facts or ())[:2] for example in examples)
    weights = [counts[(example.facts or ())[:2]] ** -0.5 for example in examples]
    drawn = [recipe.vary(example, random) for example in random.choices(examples, weights, k=_DRAWN)]
    return drawn, recipe.deals.openings(_COMPOSED, random) if recipe.deals else drawn


def _encoded(examples: list[Example], manifest: Manifest, classes: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
    features = np.zeros((len(examples), REACHES[-1], CHARACTER + 1), np.int64)
    for row, example in zip(features, examples, strict=True):
        text = View(example.text).text[: REACHES[-1] - 2]
        row[: len(text) + 2] = manifest.vocabulary.featurise(text, no_hints(text))[:, : CHARACTER + 1]
    wanted = [[float(name in (example.facts or ())) for name in classes] for example in examples]
    return torch.from_numpy(features), torch.tensor(wanted)
