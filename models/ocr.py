"""Finding and reading lines of text: RapidOCR's own networks, from its wheel, run by OpenVINO."""

from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Picture = NDArray[np.uint8]  # in greys
type Corners = NDArray[np.float32]  # four points as x and y, clockwise from the top left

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
    "Det.thresh": 0.15,  # both well under the usual: reading a line settles whether it is text
    "Det.box_thresh": 0.2,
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

    def find(self, picture: Picture) -> list[Corners]:
        """What may be lines of text. No side of the picture may be under 32 pixels."""
        found = self._engine(picture, use_det=True, use_rec=False)
        return list(found.boxes.astype(np.float32)) if len(found) else []

    def read(self, line: Picture) -> tuple[str, float]:
        """The text, and the reader's confidence in it."""
        read = self._engine.recognize_txt([np.dstack([line] * 3)])
        return read.txts[0], read.scores[0]
