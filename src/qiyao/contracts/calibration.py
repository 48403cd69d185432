"""From a model's own scores to the share of such fields that is right."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from qiyao.runtime.folder import CALIBRATION, reading_model


@dataclass(frozen=True)
class Calibration:
    """A rising curve, given by its corners. Without corners, scores stay as the network gave them."""

    scores: tuple[float, ...] = (0, 1)
    shares: tuple[float, ...] = (0, 1)

    @classmethod
    def load(cls, model: Path) -> Self:
        if not (model / CALIBRATION).exists():
            return cls()
        with reading_model(model, CALIBRATION) as content:
            return cls(tuple(content["scores"]), tuple(content["shares"]))

    def __call__(self, score: float) -> float:
        return round(float(np.interp(score, self.scores, self.shares)), 3)
