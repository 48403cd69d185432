"""The one place that loads ONNX Runtime, so that its telemetry is always off."""

import os
import sys
from typing import Any

from qiyao.errors import ModelError

THREADS_VARIABLE = "QIYAO_THREADS"


def load_onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library loads
    try:
        import onnxruntime
    except ImportError as error:
        advice = (
            "请安装微软的 Visual C++ 运行库（vc_redist.x64.exe）" if sys.platform == "win32" else "请重新安装 qiyao"
        )
        raise ModelError(f"无法载入 ONNX Runtime（{error}）。这与合同文件无关，{advice}") from error

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def thread_budget() -> int:
    """How many threads a network may use; 0 for one on each core. Workers share the cores through this."""
    return int(os.environ.get(THREADS_VARIABLE) or 0)
