"""The pieces of work that a worker takes: one source into its contracts, or some texts into their events."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from qiyao.batch.sources import Parcel, Source
from qiyao.contracts.contract import Contract
from qiyao.contracts.faults import with_fault
from qiyao.contracts.model import DEFAULT_MODEL as CONTRACT_MODEL
from qiyao.contracts.model import own_fields
from qiyao.document import Document
from qiyao.errors import QiyaoError, UnreadableError
from qiyao.news.event import Event
from qiyao.news.finder import DEFAULT_MODEL as EVENT_MODEL
from qiyao.news.finder import events_many
from qiyao.readers import limits
from qiyao.readers.formats import Progress

if TYPE_CHECKING:
    from qiyao.contracts.extractor import Extractor


T_co = TypeVar("T_co", covariant=True)

CRASHED = "读取这个文件时，进程两次意外退出：可能是内存不足，或者解析它的程序库崩溃了"


class Job(Protocol[T_co]):
    default_model: Path
    can_stall: bool

    def run(self, model: Path | None, progress: Progress) -> T_co: ...

    def failed(self, reason: str) -> T_co: ...

    def portable(self) -> "Job[T_co]":
        """The same job, for a machine that does not see this one's disk."""


@dataclass
class ContractJob:
    source: Source | Parcel
    split: bool = True
    """Whether a file of several contracts gives one for each."""
    fields: tuple[str, ...] = ()
    """The names of further fields to read."""
    default_model = CONTRACT_MODEL
    can_stall = True

    def run(self, model: Path | None, progress: Progress = lambda: None) -> list[Contract]:
        return extract_document(partial(self.source.read, progress), self.source.name, model, self.split, self.fields)

    def failed(self, reason: str) -> list[Contract]:
        return [Contract.failed(self.source.name, reason)]

    def portable(self) -> "ContractJob":
        return replace(self, source=self.source.parcel()) if isinstance(self.source, Source) else self


@dataclass
class EventsJob:
    texts: list[str]
    default_model = EVENT_MODEL
    can_stall = False

    def run(self, model: Path | None, progress: Progress) -> list[list[Event]]:
        return list(events_many(self.texts, model=model))

    def failed(self, reason: str) -> list[list[Event]]:
        raise QiyaoError(reason)

    def portable(self) -> "EventsJob":
        return self


@lru_cache(maxsize=2)
def _extractor(model: Path | None) -> "Extractor":
    from qiyao.contracts.extractor import Extractor  # a process that only hands out work never pays for this

    return Extractor.load(model)


@lru_cache(maxsize=2)
def _learnt_names(model: Path | None) -> list[str]:
    """A user's model's own labels that are Chinese. Where the model finds nothing, they are read by name."""
    return [spec.label for spec in own_fields(model) if not spec.label.isascii()] if model else []


def extract_document(
    read: Callable[[], Document], name: str, model: Path | None, split: bool = True, fields: tuple[str, ...] = ()
) -> list[Contract]:
    """One contract at least. Raises only for a model that cannot be loaded."""
    extractor = _extractor(model)
    try:
        document = read()
        limits.CHARACTERS.check(len(document.text))
        if not document.text.strip("\ufeff \t\r\n\u3000"):
            raise UnreadableError("；".join(document.problems) or "文件里没有文字")
    except UnreadableError as error:
        return [Contract.failed(name, str(error))]
    except Exception as error:
        return [with_fault(Contract(name, "failed"), "解析文件", error)]
    contracts = extractor.extract(document, name) if split else [extractor.extract_whole(document, name)]
    if names := dict.fromkeys([*fields, *_learnt_names(model)]):
        from qiyao.contracts.by_name.fields import with_named_fields  # a plain `extract` never pays for this

        return [with_named_fields(contract, names) for contract in contracts]
    return contracts
