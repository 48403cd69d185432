"""Fit a network to samples that are drawn afresh for each epoch."""

import ctypes
import logging
import platform
import time
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from qiyao.contracts.deal.labels import TASKS as DEAL_TASKS
from qiyao.errors import QiyaoError
from qiyao.runtime import Tagger
from qiyao.runtime.crf import Floats
from qiyao.runtime.features import FIRST_ID, Ids
from qiyao.runtime.folder import Manifest
from qiyao.runtime.tags import Task
from qiyao.training.checkpoint import load_state, save_state
from qiyao.training.config import Config
from qiyao.training.corpus.samples import Batch, Sample, batches, define_branch_task, define_task
from qiyao.training.corpus.vectors import from_bert, from_text, read_word2vec
from qiyao.training.corpus.vocabulary import build_vocabulary
from qiyao.training.export import export
from qiyao.training.networks.embedding import SoftLexicon
from qiyao.training.networks.network import Network, Separate
from qiyao.training.networks.pretrained import start_tables
from qiyao.training.networks.transformer import Transformer
from qiyao.training.progress import Progress

log = logging.getLogger(__name__)

Draw = Callable[[Random], list[Sample]]
Judge = Callable[[Tagger], float]

_WARM_UP, _DECAY = 0.02, 0.6  # shares of a round
_SAVING_SHARE = 0.05  # of the time, at most, goes to checkpoints


@dataclass
class _Place:
    """How far a run has come."""

    round: int
    epoch: int = 0
    best_epoch: int = 0
    best_score: float = -1.0
    best_weights: dict[str, Tensor] | None = None
    stale: int = 0
    """Epochs since the score last rose, once it has left 0."""

    def note(self, score: float, network: nn.Module) -> None:
        self.stale = self.stale + 1 if 0 < self.best_score >= score else 0
        if score >= self.best_score:
            self.best_epoch, self.best_score, self.best_weights = self.epoch, score, deepcopy(network.state_dict())


class Trainer:
    def __init__(self, manifest: Manifest, config: Config) -> None:
        keep_freed_memory()
        if config.threads:
            torch.set_num_threads(config.threads)
        torch.set_float32_matmul_precision("high" if torch.cuda.is_available() else "highest")
        torch.manual_seed(config.seed)
        self.manifest, self._config, self._rounds = manifest, config, 0
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = (Network if config.shared else Separate)(manifest, config)

    def fit(self, draw: Draw, epochs: int, folder: Path, pace: float = 1, judge: Judge | None = None) -> None:
        """One round at `pace` of the learning rate. It writes the epoch that `judge` scores best, or else the last."""
        self._rounds += 1
        network, config = self.network.to(self._device), self._config
        optimiser, averaged = self._optimiser(), deepcopy(network).to(self._device) if config.averaging else network
        parts: dict[str, Any] = {"network": network, "averaged": averaged, "optimiser": optimiser}
        place = self._resumed(folder, parts)
        if place.round > self._rounds:
            return
        progress, next_save = Progress(place.epoch, epochs), 0.0
        while place.epoch < epochs and not 0 < config.patience <= place.stale:
            # Each epoch has its own seed, so that a resumed run gives the same model.
            random = Random(f"{config.seed} {place.round} {place.epoch}")
            torch.manual_seed(random.getrandbits(62))
            steps, total = batches(draw(random), self.manifest, config.batch_size, random), 0.0
            network.train()
            for step, batch in enumerate(steps):
                done = place.epoch + (step + 0.5) / len(steps)
                total += self._step(batch, optimiser, pace * self._rate(done, epochs))
                if config.averaging:
                    _follow(averaged, network, 1 / max(min(config.averaging, done / 4) * len(steps), 1))
                progress.during(done)
            place.epoch += 1
            score = judge(self.tagger(averaged)) if judge else None
            if score is not None:
                place.note(score, averaged)
            if (started := time.monotonic()) > next_save:
                save_state(folder, {"place": vars(place)} | {name: part.state_dict() for name, part in parts.items()})
                next_save = started + (time.monotonic() - started) / _SAVING_SHARE
            progress.after(place.epoch, total / len(steps), score)
        network.load_state_dict(place.best_weights or averaged.state_dict())
        export(network.cpu(), self.manifest, folder, config.quantise)
        save_state(
            folder, {"place": {"round": place.round + 1}} | dict.fromkeys(("network", "averaged"), network.state_dict())
        )
        if judge:
            log.info("采用第 %d 轮的模型", place.best_epoch)

    def tagger(self, network: nn.Module) -> Tagger:
        """The runtime's own decoding, over the torch network in the place of the exported one."""
        device = next(network.eval().parameters()).device

        @torch.no_grad()
        def run(features: Ids) -> list[Floats]:
            return [output.numpy(force=True) for output in network(torch.from_numpy(features).to(device))]

        return Tagger(self.manifest, run)

    def _resumed(self, folder: Path, parts: dict[str, Any]) -> _Place:
        if not (state := load_state(folder)):
            return _Place(self._rounds)
        for name in parts.keys() & state.keys():
            parts[name].load_state_dict(state[name])
        place = _Place(**state["place"])
        if place.round == self._rounds and place.epoch:
            log.info("从第 %d 轮之后继续", place.epoch)
        return place

    def _optimiser(self) -> torch.optim.Optimizer:
        config, weights = self._config, list(self.network.parameters())
        transformers = (module for module in self.network.modules() if isinstance(module, Transformer))
        pretrained = {weight for module in transformers for weight in module.parameters()}
        groups = [
            {"params": [weight for weight in weights if (weight in pretrained) == own], "peak": peak}
            for own, peak in ((False, config.learning_rate), (True, config.transformer_learning_rate))
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True)

    def _rate(self, done: float, epochs: int) -> float:
        if self._config.decay:
            return (1 - self._config.decay) ** int(done)
        return min(done / epochs / _WARM_UP, 1, (1 - done / epochs) / _DECAY)

    def _step(self, batch: Batch, optimiser: torch.optim.Optimizer, rate: float) -> float:
        for group in optimiser.param_groups:
            group["lr"] = rate * group["peak"]
        optimiser.zero_grad()
        features, targets, doubts = (torch.from_numpy(array).to(self._device) for array in batch)
        wanted = {task.name: (targets[:, :, i], doubts[:, i]) for i, task in enumerate(self.manifest.tasks)}
        loss = 0.0
        for network in [self.network] if isinstance(self.network, Network) else self.network:
            assert isinstance(network, Network)
            loss += _backward(network, features, wanted)
            nn.utils.clip_grad_norm_(network.parameters(), self._config.clip)
        optimiser.step()
        return loss


def define_tasks(samples: list[Sample], config: Config) -> list[Task]:
    return [
        define_branch_task(name, samples) if name in DEAL_TASKS else define_task(name, samples, config)
        for name in samples[0].targets
    ]


def prepare(
    samples: list[Sample], more_text: list[str], hints: list[int], lexicon: Iterable[str], config: Config, sources: Any
) -> Trainer:
    """A trainer whose tasks are those of `samples`, and whose vocabulary also covers `more_text`."""
    if config.lattice and not config.word_width:
        raise QiyaoError("lattice 需要大于 0 的 word_width")
    texts = [sample.text for sample in samples] + more_text
    given = read_word2vec(Path(config.vectors)) if config.vectors else None
    vocabulary, counts = build_vocabulary(
        texts, list(dict.fromkeys([*(given.rows if given else ()), *lexicon])), config
    )
    tasks = define_tasks(samples, config)
    provenance = {"config": asdict(config), "sources": sources}
    trainer = Trainer(
        Manifest(vocabulary, tasks, hints if config.hint_width else [], config.window, provenance), config
    )
    for module in trainer.network.modules():
        if isinstance(module, SoftLexicon):
            module.counts[FIRST_ID:] = torch.tensor(counts)
    if config.join_transformer or not config.transformer:
        given = given or (from_bert(config.pretrained_characters) if config.pretrained_characters else None)
        start_tables(trainer.network, vocabulary, given or from_text(texts, vocabulary.characters))
    return trainer


def _backward(network: Network, features: Tensor, wanted: dict[str, tuple[Tensor, Tensor]]) -> float:
    """Add a batch's gradient and, for FGM, the gradient at input vectors pushed the way that hurts most."""

    def accumulate(vectors: Tensor) -> float:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = network.loss(features, vectors, wanted)
        torch.autograd.backward(loss)
        return loss.item()

    embedded, push = network.input(features), network.config.adversarial
    vectors = embedded.detach().requires_grad_(embedded.requires_grad)
    loss = accumulate(vectors)
    if push and vectors.grad is not None:
        size, slope = (torch.linalg.vector_norm(t, dim=(1, 2), keepdim=True) for t in (vectors.detach(), vectors.grad))
        accumulate(vectors + vectors.grad * (push * size / slope.clamp(min=1e-12)))
    if embedded.requires_grad:
        embedded.backward(vectors.grad)
    return loss


@torch.no_grad()
def _follow(averaged: nn.Module, network: nn.Module, share: float) -> None:
    torch._foreach_lerp_(list(averaged.parameters()), list(network.parameters()), share)


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel at each step, and faulting them in again costs a third of it."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped_blocks = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mapped_blocks, 0)
