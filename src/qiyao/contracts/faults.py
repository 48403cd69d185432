"""Report an exception in qiyao's own code or in a library, without quoting the contract."""

from dataclasses import replace
from pathlib import PurePath
from traceback import extract_tb

from qiyao.contracts.contract import Contract


def with_fault(contract: Contract, step: str, error: Exception) -> Contract:
    """What the earlier steps read stays. The error's message is left out, unless it is one that names only modules."""
    frames = [
        f"{'/'.join(PurePath(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        for frame in extract_tb(error.__traceback__)
    ]
    cause = f"{type(error).__name__}: {error}" if isinstance(error, ImportError) else type(error).__name__
    if isinstance(error, MemoryError):
        problem = f"{step}时内存不足，请拆分文件后再试"
    elif isinstance(error, ImportError):
        problem = f"{step}所需的程序库无法载入（{cause}）。这与文件无关，请重新安装 qiyao"
    else:
        problem = f"qiyao 在{step}时出错（{cause}）。请加上 --debug 重试，把显示的出错位置告诉开发者，其中没有合同内容"
    return replace(
        contract,
        status="partial" if contract.text else "failed",
        problems=(*contract.problems, problem),
        trace=(*contract.trace, *frames, cause),
    )
