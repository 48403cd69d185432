"""A loaded model: text in, spans out."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from qiyao.errors import ModelError
from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.runtime.crf import Floats, Lattice
from qiyao.runtime.features import HINTS, Ids
from qiyao.runtime.folder import NETWORK, Manifest
from qiyao.runtime.tags import Prediction
from qiyao.runtime.windows import by_windows

_NETWORK_BATCH = 16
_CRF_WINDOWS = 256, 40, 32  # length, margin and batch: the CRF steps in Python, so many short windows are quickest


def _open_session(path: Path) -> Any:
    onnxruntime = load_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_budget()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads would slow the decoder
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"无法载入模型 {path}：{error}") from error


class Tagger:
    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.load(folder)
        self._session = _open_session(folder / NETWORK)
        self._transitions = self._run(np.zeros((1, 1, HINTS.start + len(self.manifest.hints)), np.int64))[1::2]

    def tag(self, text: str, hints: Ids) -> dict[str, list[Prediction]]:
        """Each task's spans, decoded once over the whole text, so that no window's edge cuts one.

        A batch holds windows of one text only: int8 scales depend on the batch, and a result must not.
        """
        manifest = self.manifest
        features = manifest.featurise(text, hints)
        scores = by_windows(self._scores, features, 2 * manifest.window, manifest.window // 6, _NETWORK_BATCH)
        found = {}
        for task, transitions in zip(manifest.tasks, self._transitions, strict=True):
            emissions, classes, scores = np.hsplit(scores, [len(task.tags), len(task.tags) + len(task.classes)])
            marginals = by_windows(partial(_marginals, transitions), emissions, *_CRF_WINDOWS)
            found[task.name] = task.decode(marginals[1:-1], classes[1:-1])
        return found

    def _scores(self, features: Ids) -> Floats:
        return np.concatenate(self._run(features)[::2], axis=-1)

    def _run(self, features: Ids) -> list[Floats]:
        return list(self._session.run(None, {"features": features}))


def _marginals(transitions: Floats, emissions: Floats) -> Floats:
    return Lattice(emissions, transitions).marginals()
