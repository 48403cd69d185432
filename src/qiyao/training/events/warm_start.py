"""Start a network from an earlier model that has the same shape and types, but perhaps another vocabulary."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from qiyao.runtime.features import FIRST_ID, Vocabulary
from qiyao.runtime.folder import WEIGHTS, Manifest


def start_from(folder: Path, network: nn.Module, vocabulary: Vocabulary) -> None:
    """An entry that the earlier model lacks keeps the vector that it has."""
    weights, earlier = load_file(folder / WEIGHTS), Manifest.load(folder).vocabulary
    for table in "characters", "bigrams":
        name = f"input.{table}.weight"
        weights[name] = _merged(
            network.state_dict()[name], getattr(vocabulary, table), weights[name], getattr(earlier, table)
        )
    network.load_state_dict(weights)


@torch.no_grad()
def _merged(table: Tensor, entries: Sequence[str], old_table: Tensor, old_entries: Sequence[str]) -> Tensor:
    old_rows = {entry: row for row, entry in enumerate(old_entries, FIRST_ID)}
    merged = table.clone()
    merged[:FIRST_ID] = old_table[:FIRST_ID]
    for row, entry in enumerate(entries, FIRST_ID):
        if entry in old_rows:
            merged[row] = old_table[old_rows[entry]]
    return merged
