"""The one place that loads ONNX Runtime, so that its telemetry is always off."""

import os
from typing import Any

THREADS_VARIABLE = "QIYAO_THREADS"


def load_onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def thread_budget() -> int:
    """How many threads a network may use; 0 for one on each core. Workers share the cores through this."""
    return int(os.environ.get(THREADS_VARIABLE) or 0)
