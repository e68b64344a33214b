"""Finding and reading lines of text: RapidOCR's own networks, from its wheel, run by OpenVINO."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.uint8]  # in greys
Corners: TypeAlias = NDArray[np.float32]  # four points as x and y, clockwise from the top left

# Named outright, as RapidOCR would otherwise download a file that it misses.
NETWORKS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
SETTINGS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.use_preprocess_img": False,
    "Global.use_vertical_padding": False,
    "EngineConfig.openvino.enable_cpu_pinning": False,
    "Det.limit_type": "max",
    "Det.limit_side_len": 1 << 16,
    "Det.thresh": 0.2,
    "Det.box_thresh": 0.3,
    "Rec.rec_batch_num": 1,
}


class Ocr:
    """For one thread at a time."""

    def __init__(self) -> None:
        from rapidocr import EngineType, RapidOCR

        settings: dict[str, Any] = dict(SETTINGS)
        for part, name in NETWORKS.items():
            settings[f"{part}.engine_type"] = EngineType.OPENVINO
            settings[f"{part}.model_path"] = str(files("rapidocr") / "models" / name)
        self._engine: Any = RapidOCR(params=settings)

    def find(self, picture: Picture) -> list[tuple[Corners, float]]:
        """What may be lines of text, each with the detector's confidence. No side may be under 32."""
        found = self._engine(picture, use_det=True, use_rec=False)
        return list(zip(found.boxes.astype(np.float32), found.scores, strict=True)) if len(found) else []

    def read(self, lines: Sequence[Picture]) -> list[tuple[str, float]]:
        """Each line's text, with the reader's confidence."""
        read = self._engine.recognize_txt([np.dstack([line] * 3) for line in lines])
        return list(zip(read.txts, read.scores, strict=True))
