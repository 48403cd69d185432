"""Which networks make up an ensemble, as a TOML file says."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from qiyao.document import fold
from qiyao.errors import QiyaoError
from qiyao.news.pieces import LONGEST
from qiyao.runtime.features import LONGEST_WORD
from qiyao.training.config import Config, read_settings

PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}
_BASE = Config(window=LONGEST + 80, attention=False, class_loss_weight=1.0, quantise=False)
_KINDS: dict[str, dict[str, Any]] = {
    "classifier": {"multi_label": True},
    "tagger": {"head": "crf"},
    "pointer": {"head": "pointer"},
}


@dataclass(frozen=True)
class Group:
    """One network for each of `folds` folds, `repeats` times over. With one fold it trains on everything."""

    kind: str
    config: Config
    folds: int = 1
    repeats: int = 1


@dataclass(frozen=True)
class Plan:
    groups: list[Group]
    votes: int
    keywords: list[str] | int
    """The user's own, or how many to mine."""

    @classmethod
    def read(cls, preset: str, changes: Path | None = None) -> Self:
        """Settings at the top of a file hold for every network, and `[[classifier]]` and so on for one group."""
        return cls.of(read_settings(PRESETS[preset]) | read_settings(changes))

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        shared = {name: value for name, value in settings.items() if name not in (*_KINDS, "votes", "keywords")}
        groups = []
        for kind, fixed in _KINDS.items():
            for own in settings.get(kind, []):
                merged = shared | own | fixed
                folds, repeats = merged.pop("folds", 1), merged.pop("repeats", 1)
                groups.append(Group(kind, _BASE.changed(merged), folds, repeats))
        extractors = sum(group.folds * group.repeats for group in groups if group.kind != "classifier")
        if not 0 < extractors < sum(group.folds * group.repeats for group in groups):
            raise QiyaoError("至少要有一个 [[classifier]]，以及一个 [[tagger]] 或 [[pointer]]")
        if not 0 < (votes := settings.get("votes", extractors // 2 + 1)) <= extractors:
            raise QiyaoError(f"votes 应在 1 到 {extractors}（抽取模型的个数）之间")
        keywords = settings.get("keywords", 0)
        if isinstance(keywords, list) and (long := [word for word in keywords if len(word) > LONGEST_WORD]):
            raise QiyaoError(f"关键词最多 {LONGEST_WORD} 个字：{'、'.join(long)}")
        return cls(groups, votes, list(map(fold, keywords)) if isinstance(keywords, list) else keywords)
