"""A loaded model: text in, spans out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from qiyao.errors import ModelError
from qiyao.onnx import load_onnxruntime, thread_budget
from qiyao.runtime.crf import Floats
from qiyao.runtime.features import HINTS, PAD, Ids, no_hints
from qiyao.runtime.folder import NETWORK, Manifest
from qiyao.runtime.tags import Prediction
from qiyao.runtime.windows import batches, stitched, windows

_NETWORK_BATCH = 8
_SECTION, _SECTION_MARGIN = 60_000, 1000  # decoding takes over a kilobyte for each character in hand
_BATCH_CHARACTERS = 4096


def open_session(path: Path) -> Any:
    onnxruntime = load_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_budget()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads would slow the decoder
    options.enable_cpu_mem_arena = not thread_budget()  # a worker's heap keeps freed memory, and shares it with OCR
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"无法载入模型 {path}：{error}") from error


class Tagger:
    def __init__(self, manifest: Manifest, run: Callable[[Ids], list[Floats]]) -> None:
        """`run` is the network: features in, each task's scores and then its transitions out."""
        self.manifest, self._run = manifest, run
        self._transitions = run(np.zeros((1, 1, HINTS.start + len(manifest.hints)), np.int64))[1::2]

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest, session = Manifest.load(folder), open_session(folder / NETWORK)
        return cls(manifest, lambda features: list(session.run(None, {"features": features})))

    def tag(self, text: str, hints: Ids) -> dict[str, list[Prediction]]:
        """Each task's spans. A very long text is decoded in sections, which end where no span lies."""
        found: dict[str, list[Prediction]] = {task.name: [] for task in self.manifest.tasks}
        start = 0
        while start < len(text):
            end = start + _SECTION
            read = slice(max(start - _SECTION_MARGIN, 0), end + _SECTION_MARGIN)
            section = {
                name: [replace(span, start=span.start + read.start, end=span.end + read.start) for span in spans]
                if read.start
                else spans
                for name, spans in self._tag_section(text[read], hints[read]).items()
            }
            for span in sorted(chain(*section.values()), key=lambda span: -span.start) if end < len(text) else ():
                end = span.start if start < span.start < end < span.end else end
            for name, spans in section.items():
                found[name] += [span for span in spans if start <= span.start < end]
            start = end
        return found

    def _tag_section(self, text: str, hints: Ids) -> dict[str, list[Prediction]]:
        """The windows' scores are stitched together before they are decoded, so that no window's edge cuts a span.

        A batch holds windows of one text only: int8 scales depend on the batch, and a result must not.
        """
        manifest = self.manifest
        features = manifest.featurise(text, hints)
        cuts = windows(len(features), 2 * manifest.window, manifest.window // 6)
        outputs = [self._run(batch)[::2] for batch in batches(features, cuts, _NETWORK_BATCH)]
        found = {}
        for task, transitions, *results in zip(manifest.tasks, self._transitions, *outputs, strict=True):
            scores = results[0][0] if task.head == "opening" else stitched(results, cuts)
            emissions, classes = scores[:, : task.sizes[0]], scores[:, task.sizes[0] :]
            probabilities = task.text_probabilities(transitions, emissions)
            found[task.name] = task.decode(probabilities[1:-1], classes[1:-1])
        return found

    def tag_short(self, texts: Sequence[str]) -> list[dict[str, list[Prediction]]]:
        """Many texts of one window each, without hints. A batch holds texts of one length, and so no padding."""
        found: list[dict[str, list[Prediction]]] = [{} for _ in texts]
        for length, group in groupby(sorted(range(len(texts)), key=lambda i: len(texts[i])), lambda i: len(texts[i])):
            while batch := list(islice(group, _BATCH_CHARACTERS // (length + 2) + 1)):
                joined = "\0\0".join(texts[index] for index in batch)
                features = self.manifest.featurise(joined, no_hints(joined))
                features = features.reshape(len(batch), length + 2, -1)
                features[:, [0, -1]] = PAD
                outputs = zip(self.manifest.tasks, self._transitions, self._run(features)[::2], strict=True)
                for task, transitions, scores in outputs:
                    emissions, classes = np.dsplit(scores, task.sizes[:1])
                    for row, probabilities in enumerate(task.probabilities(transitions, emissions)):
                        found[batch[row]][task.name] = task.decode(probabilities[1:-1], classes[row, 1:-1])
        return found
