"""Running a network on the fastest thing at hand: CUDA or MPS through PyTorch, a CPU through OpenVINO."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from models.graphs import Build, graph_file

if TYPE_CHECKING:
    import torch

type Array = NDArray[np.float32]
type Network = Callable[[Array], list[Array]]


def graph_key(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()[:16]


def load_network(build: Build, *, key: str, allow_bf16: bool) -> Network:
    """`key` names the weights. On a CPU, `build` and PyTorch are needed only the first time."""
    if has_accelerator():
        from models.networks import best_device

        return on_torch(build(), best_device())
    return on_openvino(build, key=key, allow_bf16=allow_bf16)


@cache
def has_accelerator() -> bool:
    # Importing PyTorch just to ask takes longer than a prediction.
    if sys.platform != "darwin" and not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False
    from models.networks import best_device

    return best_device().type != "cpu"


def cpu_has_bf16() -> bool:
    import openvino

    return "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def on_torch(module: torch.nn.Module, device: torch.device) -> Network:
    import torch

    module.to(device)

    @torch.inference_mode()
    def run(batch: Array) -> list[Array]:
        result = module(torch.from_numpy(batch).to(device))
        return [output.cpu().numpy() for output in (result if isinstance(result, tuple) else (result,))]

    return run


def on_openvino(build: Build, *, key: str, allow_bf16: bool) -> Network:
    import openvino

    bf16 = allow_bf16 and cpu_has_bf16()
    options = {"INFERENCE_PRECISION_HINT": "bf16" if bf16 else "f32", "ENABLE_CPU_PINNING": False}
    compiled = openvino.Core().compile_model(graph_file(build, key), "CPU", options)
    return lambda batch: list(compiled(batch, share_inputs=True).to_tuple())
