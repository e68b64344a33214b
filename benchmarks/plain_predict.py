"""The baseline: pydicom and fp32 PyTorch, one film at a time, with the same weights and report writer.

`python -m benchmarks.plain_predict MODEL DATABASE FILE...`
"""

import sqlite3
import sys
from pathlib import Path

import cv2
import numpy as np
import pydicom
import torch
from pydicom.pixels import apply_modality_lut, apply_voi_lut

from core.model_folders import SHIPPED
from core.prediction.catalogue import Model, load_model
from core.reports.writer import write_report
from domain.findings import Findings, Language
from domain.verdicts import Conclusion, Verdict
from models import ENCODER, HEAD
from models.features import Picture, to_input
from models.networks import Encoder, Head
from models.tuning import add_difference


class Plain:
    def __init__(self, model: Model) -> None:
        self.card, self.head = model.card, Head.from_weights(model.weights[HEAD])
        self.encoder = Encoder(model.card.backbone.folder())
        if ENCODER in model.weights:
            add_difference(self.encoder, model.weights[ENCODER])

    @torch.inference_mode()
    def __call__(self, picture: Picture) -> np.ndarray:
        logits = self.head(self.encoder(torch.from_numpy(to_input(picture))))[0][0]
        return self.card.calibration.probabilities(np.insert(logits.numpy(), 0, 0))


def read_picture(path: Path, side: int) -> Picture:
    dataset = pydicom.dcmread(path)
    values = apply_voi_lut(apply_modality_lut(dataset.pixel_array, dataset), dataset)
    greys = cv2.normalize(values, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
    greys = 255 - greys if dataset.PhotometricInterpretation == "MONOCHROME1" else greys
    factor = side / max(greys.shape)
    return cv2.resize(greys, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    plain, database = Plain(load_model(SHIPPED, sys.argv[1])), sqlite3.connect(sys.argv[2])
    database.execute("create table if not exists reports (file, report)")
    for file in sys.argv[3:]:
        best = plain(read_picture(Path(file), plain.card.backbone.input_side)).argmax()
        verdict = Verdict.FRACTURE if best else Verdict.NO_FRACTURE
        report = write_report(Conclusion(verdict, Findings(plain.card.classes[best]), 1), Language.ENGLISH)
        with database:
            database.execute("insert into reports values (?, ?)", (file, report))
