"""Fit a network to samples that are drawn afresh for each epoch."""

import ctypes
import logging
import platform
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import torch

from qiyao.runtime.features import FIRST_ID
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.corpus.samples import Batch, Sample, batches, define_task
from qiyao.training.corpus.vocabulary import build_vocabulary
from qiyao.training.export import export
from qiyao.training.networks.embedding import InputLayer
from qiyao.training.networks.network import Network
from qiyao.training.networks.pretrained import start_from_bert

log = logging.getLogger(__name__)

_WARM_UP, _DECAY = 0.02, 0.6  # shares of a round
_SAVE_EVERY = 5


class Trainer:
    def __init__(self, manifest: Manifest, word_counts: list[int], config: Config) -> None:
        keep_freed_memory()
        torch.set_num_threads(config.threads)
        torch.manual_seed(config.seed)
        self._manifest, self._config, self._random = manifest, config, Random(config.seed)
        self.network = Network(manifest, config)
        if isinstance(layer := self.network.input, InputLayer):
            if layer.lexicon:
                layer.lexicon.counts[FIRST_ID:] = torch.tensor(word_counts)
            if config.pretrained_characters:
                start_from_bert(layer, manifest.vocabulary, config.pretrained_characters)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def fit(self, draw: Callable[[Random], list[Sample]], epochs: int, folder: Path, pace: float = 1) -> None:
        """One round, whose learning rate rises to `pace` of its peak and falls. It writes the folder as it goes."""
        network, config = self.network, self._config
        pretrained = set(network.to(self._device).input.parameters() if config.transformer else ())
        groups = [
            {"params": [weight for weight in network.parameters() if (weight in pretrained) == own], "peak": peak}
            for own, peak in ((False, config.learning_rate), (True, config.transformer_learning_rate))
        ]
        optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True)
        started = time.monotonic()
        for epoch in range(1, epochs + 1):
            network.to(self._device).train()
            steps, total = batches(draw(self._random), self._manifest, config.batch_size, self._random), 0.0
            for step, batch in enumerate(steps):
                done = (epoch - 1 + (step + 0.5) / len(steps)) / epochs
                for group in optimiser.param_groups:
                    group["lr"] = pace * group["peak"] * min(done / _WARM_UP, 1, (1 - done) / _DECAY)
                optimiser.zero_grad()
                total += _backward(network, batch, config.adversarial, self._device)
                torch.nn.utils.clip_grad_norm_(network.parameters(), config.clip)
                optimiser.step()
            minutes = (time.monotonic() - started) / 60
            log.info("epoch %d of %d: loss %.2f, %.1f minutes", epoch, epochs, total / len(steps), minutes)
            if epoch % _SAVE_EVERY == 0 or epoch == epochs:
                export(network.cpu(), self._manifest, folder, config.quantise)


def show_progress() -> None:
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logging.getLogger("qiyao").setLevel(logging.INFO)


def prepare(
    samples: list[Sample], more_text: list[str], hints: list[int], lexicon: set[str], config: Config, sources: Any
) -> Trainer:
    """A trainer whose tasks are those of `samples`, and whose vocabulary also covers `more_text`."""
    texts = [sample.text for sample in samples] + more_text
    vocabulary, word_counts = build_vocabulary(
        texts, lexicon, bool(config.bigram_width), bool(config.word_width or config.keyword_width)
    )
    tasks = [define_task(name, samples, config) for name in samples[0].targets]
    provenance = {"config": asdict(config), "sources": sources}
    return Trainer(
        Manifest(vocabulary, tasks, hints if config.hint_width else [], config.window, provenance), word_counts, config
    )


def _backward(network: Network, batch: Batch, adversarial: float, device: torch.device) -> float:
    """Add a batch's gradient and, for FGM, the gradient at input vectors pushed the way that hurts most."""
    features, targets = (torch.from_numpy(array).to(device) for array in batch)

    def accumulate(vectors: torch.Tensor) -> float:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = network.loss(features, vectors, targets)
        torch.autograd.backward(loss)
        return loss.item()

    embedded = network.input(features)
    vectors = embedded.detach().requires_grad_()
    loss = accumulate(vectors)
    if adversarial and vectors.grad is not None:
        size, slope = (torch.linalg.vector_norm(t, dim=(1, 2), keepdim=True) for t in (vectors.detach(), vectors.grad))
        accumulate(vectors + vectors.grad * (adversarial * size / slope.clamp(min=1e-12)))
    embedded.backward(vectors.grad)
    return loss


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel at each step, and faulting them in again costs a third of it."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped_blocks = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mapped_blocks, 0)
