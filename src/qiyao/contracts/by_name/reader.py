"""The network that is told a field's name, and the value that its scores point to."""

import re
from collections import defaultdict
from collections.abc import Callable
from math import exp
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from qiyao.contracts.by_name.features import INSIDE_WEIGHT, LONGEST_VALUE, Page, Words
from qiyao.contracts.calibration import Calibration
from qiyao.document import bare, fold
from qiyao.runtime.crf import Floats
from qiyao.runtime.folder import NETWORK, SHIPPED_MODELS, VOCABULARY, reading_model
from qiyao.runtime.tagger import open_session
from qiyao.runtime.windows import windows

SHIPPED = SHIPPED_MODELS / "by_name"
_WINDOW, _MARGIN = 4000, 80
_FAINTEST, _MOST_CANDIDATES = -6.0, 200
_NO_VALUE = 12.0
"""The odds that speak for the text having no value. A passage to train on has one far more often than a text does."""
_NO_VALUE_AFTER_KEY = 1.0
"""Few places in a text follow a key, so there the network's own odds hold."""
_KEY_END = re.compile(r":\s?\Z")


class Candidate(NamedTuple):
    start: int
    end: int
    odds: float


class Answer(NamedTuple):
    start: int
    end: int
    score: float
    """Not yet calibrated."""


class NameReader:
    def __init__(self, run: Callable[[Floats, Floats], Floats], words: Words, calibration: Calibration) -> None:
        """`run` is the network: a text's features and a name's in, scores out."""
        self._run, self._words, self.calibration = run, words, calibration

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        session = open_session(folder / NETWORK)

        def run(features: Floats, name: Floats) -> Floats:
            scores: Floats = session.run(None, {"features": features, "name": name})[0]
            return scores

        with reading_model(folder, VOCABULARY) as vocabulary:
            return cls(run, Words(vocabulary["words"]), Calibration.load(folder))

    def read(self, page: Page, name: str) -> Answer | None:
        """The likeliest value, unless no value is likelier. Other ends for it, and other values, lower its score."""
        candidates = self.candidates(page, name)
        wordings = [bare(page.text[start:end]) for start, end, _ in candidates]
        odds: dict[str, float] = defaultdict(float)
        for wording, candidate in zip(wordings, candidates, strict=True):
            odds[wording] += candidate.odds
        odds.pop("", None)
        if not odds:
            return None
        likeliest = max(odds, key=odds.__getitem__)
        best = candidates[wordings.index(likeliest)]
        with_any_ends = sum(other.odds for other in candidates if other.start < best.end and best.start < other.end)
        follows_key = _KEY_END.search(page.text, max(best.start - 2, 0), best.start)
        if with_any_ends < (_NO_VALUE_AFTER_KEY if follows_key else _NO_VALUE):
            return None
        return Answer(best.start, best.end, odds[likeliest] / (sum(odds.values()) + _NO_VALUE))

    def candidates(self, page: Page, name: str) -> list[Candidate]:
        """The ranges that may be the value, the likeliest first. None reaches into another cell."""
        name, length = "".join(fold(name).split()), len(page.text)
        if not name or not length:
            return []
        features, asked = self._words.added_to(page.features(name, 0, length)), self._words.name_features(name)[None]
        cuts = windows(length, _WINDOW, _MARGIN)
        scores = np.concatenate([self._run(features[None, cut.read], asked)[0, cut.kept] for cut in cuts])
        starts, inside, ends = scores.T[:3].astype(np.float64)
        totals = np.concatenate([[0], np.cumsum(inside * INSIDE_WEIGHT)])
        opening, closing = starts - totals[:-1], ends + totals[1:]
        found = []
        for size in range(1, min(LONGEST_VALUE, length) + 1):
            logits = opening[: length - size + 1] + closing[size - 1 :]
            found += [Candidate(i, i + size, exp(logits[i])) for i in np.flatnonzero(logits > _FAINTEST).tolist()]
        found = [candidate for candidate in found if "\t" not in page.text[candidate.start : candidate.end]]
        return sorted(found, key=lambda candidate: -candidate.odds)[:_MOST_CANDIDATES]
