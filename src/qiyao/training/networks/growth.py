"""Carry a network's weights into one with more tags, classes, hints, bigrams or tasks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import torch
from torch import Tensor, nn

from qiyao.errors import QiyaoError
from qiyao.runtime.features import UNKNOWN
from qiyao.runtime.tags import Task

_UNSEEN = -4.0  # log-odds: a new tag starts out rare


def _outputs(task: Task) -> list[str]:
    """A name for each of a head's scores."""
    finding = {"crf": task.tags, "layers": ["start", "end", *task.labels]}.get(task.head, ())
    return [*finding, *(f"class {name}" for name in task.classes)]


@torch.no_grad()
def inherit(network: nn.Module, tasks: Sequence[Task], weights: dict[str, Tensor], old_tasks: Sequence[Task]) -> None:
    """Each old score keeps its weights, wherever it now stands. A new task or branch stays as it was drawn."""
    old_by_name = {task.name: task for task in old_tasks}
    places = {
        task.name: list(map(_outputs(task).index, _outputs(old_by_name[task.name])))
        for task in tasks
        if task.name in old_by_name
    }
    fed_by = {later.name: places.get(earlier.name) for earlier, later in pairwise(tasks)}
    state = network.state_dict()
    optional = {"branch", "opening", *(task.name for task in (*tasks, *old_tasks) if task.is_branch)}
    absent = {name for name in state.keys() ^ weights.keys() if name.partition(".")[0] in optional}
    try:
        for name in (state.keys() | weights.keys()) - absent:
            old, new = weights[name].float(), state[name]
            task, _, part = name.partition(".")
            if name == "input.hints.weight":
                new.zero_()[: len(old)] = old
                continue
            if name == "input.bigrams.weight":
                new.copy_(old[UNKNOWN])[: len(old)] = old
                continue
            if task not in places or "relevance" in part:
                new.copy_(old.reshape_as(new))
                continue
            rows = torch.tensor(places[task][: len(old)])
            if part == "crf.transitions":
                new[rows.unsqueeze(1), rows] = old
            elif part == "from_fed.weight":
                new.zero_()[rows.unsqueeze(1), torch.tensor(fed_by[task])] = old
            else:
                new.fill_(_UNSEEN if part.endswith("bias") else 0)[rows] = old
    except (KeyError, RuntimeError) as error:
        raise QiyaoError("在自带模型上继续训练时，不能改动网络的结构") from error


def grown(task: Task, old_tasks: Sequence[Task]) -> Task:
    """The task with all that its namesake among the old ones could say."""
    old = next((old for old in old_tasks if old.name == task.name), task)
    return replace(task, tags=sorted({*task.tags, *old.tags}), classes=sorted({*task.classes, *old.classes}))
