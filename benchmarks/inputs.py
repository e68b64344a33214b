"""What the benchmarks run on. No model or setting was tuned on any of it."""

from pathlib import Path

import cv2
import pydicom

from core.demo.synthetic import draw_case, write_films

SEED = 3
FULL_SIZE = (2140, 1760)  # a 35 x 43 cm plate at 0.2 mm


def synthetic_films(folder: Path, cases: int) -> list[Path]:
    return [film.path for index in range(cases) for film in write_films(draw_case(SEED, index), folder)]


def full_size_film(folder: Path) -> Path:
    path = synthetic_films(folder, 1)[0]
    dataset = pydicom.dcmread(path)
    enlarged = cv2.resize(dataset.pixel_array, FULL_SIZE)
    dataset.set_pixel_data(enlarged, dataset.PhotometricInterpretation, dataset.BitsStored)
    dataset.save_as(path := folder / "full-size.dcm")
    return path
