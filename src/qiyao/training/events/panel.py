"""The teacher and the network that it teaches, read as one model."""

from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file

from qiyao.runtime import Tagger
from qiyao.runtime.crf import Floats
from qiyao.runtime.features import Ids
from qiyao.runtime.folder import WEIGHTS, Manifest
from qiyao.training.config import Config
from qiyao.training.networks.network import Network

TEACHERS_SAY = 0.65


def load_panel(teacher: Path, student: Path, teachers_say: float = TEACHERS_SAY) -> Tagger:
    """Its scores are a weighted mean of the two models' log-odds. At a `teachers_say` of 1 it is the teacher alone."""
    manifest = Manifest.load(student)
    # A BERT's weights do not depend on the vocabulary, so both can read the student's features.
    bert = _network(teacher, replace(Manifest.load(teacher), vocabulary=manifest.vocabulary))
    if torch.cpu._is_avx512_bf16_supported():
        bert.bfloat16()
    lstm = _network(student, manifest)

    @torch.no_grad()
    def run(features: Ids) -> list[Floats]:
        outputs = zip(lstm(torch.from_numpy(features)), bert(torch.from_numpy(features)), strict=True)
        return [own.lerp(taught.float(), teachers_say).numpy() for own, taught in outputs]

    return Tagger(manifest, run)


def _network(folder: Path, manifest: Manifest) -> Network:
    network = Network(manifest, Config(**manifest.provenance["config"]))
    network.load_state_dict(load_file(folder / WEIGHTS))
    return network.eval()
