"""Train an event model on a user's own labels."""

from collections.abc import Sequence
from pathlib import Path

from qiyao.errors import QiyaoError
from qiyao.news.labelled import Labelled
from qiyao.training.events import one_pass
from qiyao.training.events.ensemble import train_ensemble
from qiyao.training.events.plan import PRESETS, Plan
from qiyao.training.events.stories import Register

ONE_PASS = "events"


def train_events(
    train: Sequence[Labelled], dev: Sequence[Labelled], preset: str, changes: Path | None, folder: Path
) -> None:
    if preset not in (ONE_PASS, *PRESETS):
        raise QiyaoError(f"没有 {preset} 这个预设。可用的有 {'、'.join([ONE_PASS, *PRESETS])}")
    register = Register(subject for item in train for _, subject in item.pairs)
    stories = [story for item in train for story in register.stories(item)]
    if not any(story.types for story in stories):
        raise QiyaoError("训练数据里没有一个主体出现在它的文本中")
    if preset == ONE_PASS:
        one_pass.train_one_pass(stories, register, one_pass.CONFIG.changed_by(changes), {"texts": len(train)}, folder)
        one_pass.set_threshold(folder, one_pass.best_threshold(folder, dev))
    else:
        train_ensemble(stories, register, Plan.read(preset, changes), folder)
