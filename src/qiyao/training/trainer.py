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
from qiyao.training.corpus.samples import Sample, batches, define_task
from qiyao.training.corpus.vocabulary import build_vocabulary
from qiyao.training.export import export
from qiyao.training.networks.network import Network
from qiyao.training.networks.pretrained import start_from_bert

log = logging.getLogger(__name__)

Draw = Callable[[Random], list[Sample]]

_WARM_UP, _DECAY = 0.02, 0.6  # shares of the run
_SAVE_EVERY = 5


def train(draw: Draw, hints: list[int], lexicon: set[str], config: Config, folder: Path, sources: Any) -> None:
    """Write a model folder, every few epochs and at the end."""
    _keep_freed_memory()
    torch.set_num_threads(config.threads)
    torch.manual_seed(config.seed)
    random = Random(config.seed)
    samples = draw(random)
    vocabulary, word_counts = build_vocabulary([sample.text for sample in samples], lexicon)
    tasks = [define_task(name, samples) for name in samples[0].targets]
    manifest = Manifest(vocabulary, tasks, hints, config.window, {"config": asdict(config), "sources": sources})
    network = Network(manifest, config)
    if network.input.lexicon:
        network.input.lexicon.counts[FIRST_ID:] = torch.tensor(word_counts)
    if config.pretrained_characters:
        start_from_bert(network.input, vocabulary, config.pretrained_characters)

    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True)
    fast_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    started = time.monotonic()
    for epoch in range(1, config.epochs + 1):
        network.train()
        steps, total = batches(draw(random), manifest, config.batch_size, random), 0.0
        for step, batch in enumerate(steps):
            done = (epoch - 1 + (step + 0.5) / len(steps)) / config.epochs
            optimiser.param_groups[0]["lr"] = config.learning_rate * min(done / _WARM_UP, 1, (1 - done) / _DECAY)
            with torch.autocast("cpu", torch.bfloat16, enabled=fast_bfloat16):
                loss = network.loss(*map(torch.from_numpy, batch))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), config.clip)
            optimiser.step()
            total += loss.item()
        minutes = (time.monotonic() - started) / 60
        left = minutes * (config.epochs / epoch - 1)
        log.info("epoch %d: loss %.2f, %.1f minutes so far, %.0f left", epoch, total / len(steps), minutes, left)
        if epoch % _SAVE_EVERY == 0 or epoch == config.epochs:
            export(network, manifest, folder)


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel at each step, and faulting them in again costs a third of it."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped_blocks = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mapped_blocks, 0)
