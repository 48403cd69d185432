"""From a model's own scores to the share of such readings that is right."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from qiyao.runtime.folder import CALIBRATION, FORMAT_VERSION, reading_model
from qiyao.schema.specs import Spec

FIELDS, OWN = "fields", "own fields"
"""The names of the curves for our elements and for a user's."""

Curve = Mapping[str, list[float]]
"""A rising curve, by the `scores` and the `shares` of its corners."""


def curve_of(spec: Spec) -> str:
    """The name of a field's curve. A record's is its group."""
    if spec.label in ("document_type", "kind", "price_basis") and spec.group != "own":
        return spec.label
    return {"element": FIELDS, "own": OWN}.get(spec.group, f"{spec.group}s")


@dataclass(frozen=True)
class Calibration:
    """A curve for each kind of reading. Where there is none, scores stay as the network gave them."""

    curves: Mapping[str, Curve] = field(default_factory=dict)

    @classmethod
    def load(cls, model: Path) -> Self:
        if not (model / CALIBRATION).exists():
            return cls()
        with reading_model(model, CALIBRATION) as content:
            curves = content.get("curves") or dict.fromkeys((FIELDS, OWN), content)
            return cls(
                {name: {key: list(curve[key]) for key in ("scores", "shares")} for name, curve in curves.items()}
            )

    def save(self, model: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "curves": self.curves}
        (model / CALIBRATION).write_text(json.dumps(content, indent=1) + "\n", "utf-8")

    def __call__(self, score: float, name: str) -> float:
        curve = self.curves.get(name)
        return round(float(np.interp(score, curve["scores"], curve["shares"])), 3) if curve else score
