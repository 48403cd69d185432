"""One source into one contract, in this process."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from qiyao.batch.sources import Source
from qiyao.contracts.contract import Contract
from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.formats import Progress

if TYPE_CHECKING:
    from qiyao.contracts.extractor import Extractor


@lru_cache(maxsize=2)
def _extractor(model: Path | None) -> "Extractor":
    from qiyao.contracts.extractor import Extractor  # a process that only hands out work never pays for this

    return Extractor.load(model)


def extract_source(source: Source, model: Path | None, progress: Progress = lambda: None) -> Contract:
    return extract_document(partial(source.read, progress), source.name, model)


def extract_document(read: Callable[[], Document], name: str, model: Path | None) -> Contract:
    """Raises only for a model that cannot be loaded."""
    extractor = _extractor(model)
    try:
        document = read()
        limits.CHARACTERS.check(len(document.text))
        if not document.text.strip("\ufeff \t\r\n\u3000"):
            raise UnreadableError("；".join(document.problems) or "文件里没有文字")
        return extractor.extract(document, name)
    except UnreadableError as error:
        return Contract.failed(name, str(error))
    except MemoryError:
        return Contract.failed(name, "内存不足，请拆分文件后再试")
    except Exception as error:  # its message is left out, since it might quote the contract
        return Contract.failed(name, f"读取时出错（{type(error).__name__}），文件可能已损坏")
