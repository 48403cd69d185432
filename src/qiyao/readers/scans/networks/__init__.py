"""PaddleOCR's line detector and line reader (PP-OCRv6 small, Apache-2.0), whose weights come in RapidOCR's wheel.

They are quantised as they load. `benchmarks/scan_ranges.py` measures the ranges that this needs.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx

from qiyao.onnx import load_onnxruntime
from qiyao.readers.layout.sheet import Picture
from qiyao.readers.scans.networks.layers import Floats
from qiyao.readers.scans.networks.quantising import INPUT, quantised

Part = Literal["det", "rec"]


class Network:
    def __init__(self, model: bytes | Path, threads: int) -> None:
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # no two inputs have the same size
        self.session: Any = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._takes_bytes = self.session.get_inputs()[0].type == "tensor(uint8)"

    def run(self, grey: Picture) -> list[Floats]:
        """Each output, for a grey picture."""
        if self._takes_bytes:
            batch: Any = grey[None, :, :, None]
        else:
            batch = np.tile(grey / np.float32(127.5) - 1, (1, 3, 1, 1))
        return [output[0] for output in self.session.run(None, {INPUT: batch})]


def weights_path(part: Part) -> Path:
    """RapidOCR is not imported, which would take a third of a second."""
    package = find_spec("rapidocr")
    assert package and package.origin
    return Path(package.origin).with_name("models") / f"PP-OCRv6_{part}_small.onnx"


def ranges_path(part: Part) -> Path:
    return Path(__file__).with_name(f"{part}-ranges.npz")


@cache
def exact_network(part: Part, threads: int) -> Network:
    return Network(weights_path(part), threads)


@cache
def quick_network(part: Part, threads: int) -> Network:
    with np.load(ranges_path(part)) as stored:
        ranges = {name: largest.astype(np.float32) for name, largest in stored.items()}
    return Network(quantised(onnx.load(weights_path(part)), ranges).SerializeToString(), threads)
