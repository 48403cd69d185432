"""The head that tells what a document is from its first lines."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.runtime.features import CHARACTER, FIRST_ID
from qiyao.runtime.folder import Manifest
from qiyao.runtime.tags import Task
from qiyao.training.networks.embedding import new_table

REACHES = 32, 100, 360
"""In characters: the title, the lines under it, and all that the head reads."""
_FILTERS, _LONGEST_WORD = 192, 4
_DROPOUT = 0.3


class Opening(nn.Module):
    """Which words stand within each reach. A convolution finds them far better than the BiLSTM's pooled states do."""

    def __init__(self, task: Task, manifest: Manifest, width: int) -> None:
        super().__init__()
        self.characters = new_table(FIRST_ID + len(manifest.vocabulary.characters), width)
        self.words = nn.Conv1d(width, _FILTERS, _LONGEST_WORD, padding=_LONGEST_WORD - 1)
        self.classes = nn.Linear(len(REACHES) * _FILTERS, len(task.classes))

    def forward(self, features: Tensor) -> Tensor:
        """One row of scores for each window."""
        words = self.words(self.characters(features[:, : REACHES[-1], CHARACTER]).transpose(1, 2))
        found = torch.cat([words[:, :, :reach].amax(2) for reach in REACHES], -1).relu()
        scores: Tensor = self.classes(functional.dropout(found, _DROPOUT, self.training))
        return scores
