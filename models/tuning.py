"""A tuned encoder, stored as its difference from the backbone.

Four bits a weight keep a model small enough to send. The rounding is about a tenth of what training
changed, and a model is calibrated and tested after it.
"""

import torch
from safetensors.torch import load, save
from torch import nn

STEPS = 7  # to either side of zero


def difference(tuned: nn.Module, original: nn.Module) -> bytes:
    stored, before = {}, dict(original.named_parameters())
    for name, weights in tuned.named_parameters():
        change = (weights.detach().cpu() - before[name]).contiguous()
        if not change.any():
            continue
        if change.ndim < 2 or change[0].numel() % 2:
            stored[name] = change
            continue
        rows = change.flatten(1)
        step = rows.abs().amax(1, keepdim=True).clamp(min=1e-12) / STEPS
        high, low = ((rows / step).round() + STEPS).to(torch.uint8).chunk(2, dim=1)
        stored |= {name: high << 4 | low, f"{name}:step": step}
    return save(stored)


@torch.no_grad()
def add_difference(original: nn.Module, stored: bytes) -> None:
    changes = load(stored)
    for name, weights in original.named_parameters():
        if (change := changes.get(name)) is None:
            continue
        if (step := changes.get(f"{name}:step")) is not None:
            change = (torch.cat([change >> 4, change & 15], dim=1).float() - STEPS) * step
        weights.add_(change.view_as(weights))
