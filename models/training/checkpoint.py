"""A run's state after an epoch, as safetensors: Accelerate's own checkpoints are pickles."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from domain.recipe import Epoch


def save_run(
    path: Path, modules: Mapping[str, nn.Module], optimiser: torch.optim.Optimizer, history: list[Epoch]
) -> None:
    groups = {name: module.state_dict() for name, module in modules.items()} | optimiser.state_dict()["state"]
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous().clone()  # tied weights share their memory
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, partial := path.with_suffix(".partial"), {"history": json.dumps(history)})
    partial.replace(path)


def resume_run(path: Path, modules: Mapping[str, nn.Module], optimiser: torch.optim.Optimizer) -> list[Epoch]:
    """The epochs that are done."""
    if not path.exists():
        return []
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        group, name = key.split("/", 1)
        groups[group][name] = tensor
    for name, module in modules.items():
        module.load_state_dict(groups.pop(name))
    parameters = [each for group in optimiser.param_groups for each in group["params"]]
    state: dict[int, Any] = {
        # A fused step needs each moment laid out in memory as its weights are.
        int(index): {
            name: torch.empty_like(parameters[int(index)]).copy_(tensor) if tensor.ndim else tensor
            for name, tensor in members.items()
        }
        for index, members in groups.items()
    }
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    with safe_open(path, "pt") as file:
        return [Epoch(*epoch) for epoch in json.loads(file.metadata()["history"])]
