"""A contract model's network with its calibration."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

from qiyao.contracts.calibration import Calibration
from qiyao.contracts.cues import PartyNames, hints
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.document import Cell, Document
from qiyao.errors import ModelError
from qiyao.runtime import Prediction, Tagger
from qiyao.runtime.features import no_hints


@dataclass(frozen=True)
class Model:
    tagger: Tagger
    calibration: Calibration = field(default_factory=Calibration)

    @classmethod
    def load(cls, folder: Path) -> Self:
        tagger = Tagger.load(folder)
        if not {"elements", "clauses"} & {task.name for task in tagger.manifest.tasks}:
            raise ModelError(f"{folder} 不是合同模型")
        return cls(tagger, Calibration.load(folder))

    @property
    def reads_deal(self) -> bool:
        return any(task.is_branch for task in self.tagger.manifest.tasks)

    def tag(self, document: Document, party_names: PartyNames) -> dict[str, list[Prediction]]:
        """Each task's spans, at the offsets of the document's view."""
        view = document.view
        if not self.tagger.manifest.hints:
            return self.tagger.tag(view.text, no_hints(view.text))
        tables = [
            tuple(tuple(Cell(*view.from_original(cell.start, cell.end), *cell[2:]) for cell in row) for row in table)
            for table in document.tables or ()
        ]
        return self.tagger.tag(view.text, hints(view.text, party_names, tables))


@cache
def shipped_model() -> Model:
    """It reads the deal for any model that cannot."""
    return Model.load(DEFAULT_MODEL)
