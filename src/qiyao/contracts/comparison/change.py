"""The result of a comparison."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from qiyao.contracts.labels import chinese_name
from qiyao.schema.types import json_value

Kind = Literal["changed", "added", "dropped", "moved"]


@dataclass(frozen=True)
class Place:
    """Where a change stands in one version's `text`."""

    start: int
    end: int
    page: int | None = None
    marks: tuple[tuple[int, int], ...] = ()
    """The start and end of each run of characters that the other version lacks."""


@dataclass(frozen=True)
class Change:
    """`before` is None for what was added, and `after` for what was dropped."""

    part: Literal["field", "clause", "text"]
    label: str | None
    before: Any
    after: Any
    kind: Kind = "changed"
    possibly_misread: bool = False
    """OCR was unsure wherever the two versions differ."""
    before_place: Place | None = None
    after_place: Place | None = None

    @property
    def chinese(self) -> str:
        """The name of the field or the clause."""
        if not self.label:
            return "其他文字"
        return chinese_name(self.label) + ("条款" if self.part == "clause" else "")

    @property
    def remarks(self) -> list[str]:
        """What a person should know beside the two texts, in Chinese."""
        places = {"原": self.before_place, "现": self.after_place}
        remarks = [f"{version}第 {place.page} 页" for version, place in places.items() if place and place.page]
        if self.kind == "moved":
            remarks.append("移动了位置")
        if self.possibly_misread:
            remarks.append("可能是识别有误，请核对原件")
        return remarks

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"before": json_value(self.before), "after": json_value(self.after)}
