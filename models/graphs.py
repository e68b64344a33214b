"""Networks converted for OpenVINO, and kept in the user's cache folder while they are in use."""

import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, cast

from platformdirs import user_cache_path

if TYPE_CHECKING:
    import torch

type Build = Callable[[], torch.nn.Module]  # a module that states `in_channels`, and any fixed `input_side`

GRAPH_FORMAT = 4  # raise it when a network's forward pass changes, so that cached graphs are made anew
GRAPH = "graph.xml"
EXAMPLE_SIDE = 64
KEPT_UNUSED = timedelta(days=30)


def graph_file(build: Build, key: str) -> Path:
    import openvino

    folder = user_cache_path("coxa") / "graphs" / f"{key}-{GRAPH_FORMAT}-{openvino.__version__.split('-')[0]}"
    if not folder.is_dir():
        _convert(build(), folder)
        _remove_unused(folder.parent)
    with suppress(OSError):  # a cache that was filled beforehand may be read-only
        folder.touch()
    return folder / GRAPH


def _convert(module: torch.nn.Module, folder: Path) -> None:
    import openvino
    import torch

    channels, side = cast(int, module.in_channels), getattr(module, "input_side", None)
    example = torch.zeros(1, channels, side or EXAMPLE_SIDE, side or EXAMPLE_SIDE)
    any_size = None if side else (dict.fromkeys((2, 3), torch.export.Dim.DYNAMIC),)
    program = torch.export.export(module, (example,), dynamic_shapes=any_size)
    graph = openvino.convert_model(program, input=[1, channels, side or -1, side or -1])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, "graph")
        openvino.save_model(graph, partial / GRAPH, compress_to_fp16=False)
        if not folder.is_dir():  # another process may have been quicker
            partial.rename(folder)


def _remove_unused(graphs: Path) -> None:
    unused_since = time.time() - KEPT_UNUSED.total_seconds()
    for folder in graphs.iterdir():
        with suppress(OSError):  # another process has removed it
            if folder.stat().st_mtime < unused_since:
                shutil.rmtree(folder)
