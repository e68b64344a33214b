"""What the benchmarks run on. No model or setting was tuned on any of it."""

from pathlib import Path

import cv2
import numpy as np
import pydicom

from core.demo.synthetic import draw_case, write_films
from core.imaging.reading import read_radiograph
from tests.support import dicom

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


def shifted_copies(path: Path, folder: Path, count: int, first: int = 0) -> list[Path]:
    """Uncompressed, each a study of its own with other pixels, so that none is skipped as known."""
    folder.mkdir()
    film = read_radiograph(path).film
    elements = {
        "BitsStored": max(12, int(film.values.max()).bit_length()),
        "WindowCenter": (film.window.low + film.window.high) / 2,
        "WindowWidth": film.window.high - film.window.low,
    }
    return [
        dicom(folder / f"{index}.dcm", np.roll(film.values, divmod(index, 20), (0, 1)), **elements)
        for index in range(first, first + count)
    ]
