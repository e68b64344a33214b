"""Running a network on the fastest thing at hand: CUDA or MPS through PyTorch, a CPU through OpenVINO."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

if TYPE_CHECKING:
    import torch

type Array = NDArray[np.float32]
type Network = Callable[[Array], list[Array]]
type Build = Callable[[], torch.nn.Module]  # a module that states `in_channels`, and any fixed `input_side`

GRAPH_FORMAT = 4  # raise it when a network's forward pass changes, so that cached graphs are made anew
TRACE_SIDE = 64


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

    folder = user_cache_path("coxa") / "graphs" / f"{key}-{GRAPH_FORMAT}-{openvino.__version__.split('-')[0]}"
    if not folder.is_dir():
        _convert(build(), folder)
    bf16 = allow_bf16 and cpu_has_bf16()
    options = {"INFERENCE_PRECISION_HINT": "bf16" if bf16 else "f32", "ENABLE_CPU_PINNING": False}
    compiled = openvino.Core().compile_model(folder / "graph.xml", "CPU", options)
    return lambda batch: list(compiled(batch, share_inputs=True).to_tuple())


def _convert(module: torch.nn.Module, folder: Path) -> None:
    import openvino
    import torch

    channels, side = cast(int, module.in_channels), getattr(module, "input_side", None)
    example = torch.zeros(1, channels, side or TRACE_SIDE, side or TRACE_SIDE)
    free = None if side else (dict.fromkeys((2, 3), torch.export.Dim.DYNAMIC),)
    program = torch.export.export(module, (example,), dynamic_shapes=free)
    graph = openvino.convert_model(program, input=[1, channels, side or -1, side or -1])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, "graph")
        openvino.save_model(graph, partial / "graph.xml", compress_to_fp16=False)
        if not folder.is_dir():  # another process may have been quicker
            partial.rename(folder)
