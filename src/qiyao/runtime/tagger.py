"""A loaded model: text in, spans out."""

from pathlib import Path
from typing import Any

import numpy as np

from qiyao.errors import ModelError
from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.runtime.crf import Lattice
from qiyao.runtime.features import Ids
from qiyao.runtime.folder import NETWORK, Manifest
from qiyao.runtime.tags import Prediction
from qiyao.runtime.windows import windows

_BATCH = 16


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

    def tag(self, text: str, hints: Ids) -> dict[str, list[Prediction]]:
        """Each task's spans, decoded once over the whole text, so that no window's edge cuts one.

        A batch holds windows of one text only: int8 scales depend on the batch, and a result must not.
        """
        tasks = self.manifest.tasks
        features = self.manifest.vocabulary.featurise(text, hints)
        cuts = windows(len(features), 2 * self.manifest.window, margin=self.manifest.window // 6)
        stitched = [np.empty((len(features), len(task.tags) + len(task.classes)), np.float32) for task in tasks]
        for first in range(0, len(cuts), _BATCH):
            batch = cuts[first : first + _BATCH]
            outputs = self._session.run(None, {"features": np.stack([features[window.read] for window in batch])})
            for task, whole, scores, transitions in zip(tasks, stitched, outputs[::2], outputs[1::2], strict=True):
                emissions = scores[..., : len(task.tags)]
                emissions[:] = Lattice(emissions, transitions).marginals()
                for window, rows in zip(batch, scores, strict=True):
                    whole[window.read][window.kept] = rows[window.kept]
        return {
            task.name: task.decode(*np.hsplit(whole[1:-1], [len(task.tags)]))
            for task, whole in zip(tasks, stitched, strict=True)
        }
