"""Carry a network's weights into one whose tasks have more tags."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from qiyao.errors import QiyaoError
from qiyao.runtime.tags import Task

_UNSEEN = -4.0  # log-odds: a new tag starts out rare


@torch.no_grad()
def inherit(network: nn.Module, tasks: Sequence[Task], weights: dict[str, Tensor], old_tasks: Sequence[Task]) -> None:
    """A head's scores are its tags and then its classes. Each old one keeps its weights, wherever it now stands."""
    places = {
        task.name: [*map(task.tags.index, old.tags), *range(len(task.tags), sum(task.sizes))]
        for task, old in zip(tasks, old_tasks, strict=True)
    }
    fed_by = {later.name: places[earlier.name] for earlier, later in pairwise(tasks)}
    state = network.state_dict()
    try:
        for name in state.keys() | weights.keys():
            old, new = weights[name].float(), state[name]
            task, _, part = name.partition(".")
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
