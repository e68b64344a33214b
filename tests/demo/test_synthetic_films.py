from dataclasses import replace
from itertools import count

import numpy as np
import pydicom
import pytest

from core.demo.synthetic import draw_case, write_films
from core.demo.synthetic.case import Pattern
from core.demo.synthetic.radiographs import take_radiographs
from core.demo.synthetic.scanners import SCANNERS
from domain.findings import FractureType, Side


def first_case(matches):
    """Without arthrosis, to build only one set of bones."""
    drawn = (draw_case(7, index) for index in count())
    return next(case for case in drawn if matches(case) and not case.findings.arthrosis)


def test_films_are_the_same_every_time(tmp_path):
    case = first_case(lambda case: case.pattern is Pattern.AO_A2)
    first, second = (write_films(case, tmp_path / name) for name in "ab")
    assert [film.path.read_bytes() for film in first] == [film.path.read_bytes() for film in second]


@pytest.mark.parametrize("scanner", SCANNERS, ids=lambda scanner: scanner.name)
def test_films_are_one_marked_dicom_study(scanner, tmp_path):
    case = first_case(lambda case: case.scanner == scanner and case.pattern is None)
    films = write_films(case, tmp_path)
    ap, lateral = (pydicom.dcmread(film.path) for film in films)

    assert [film.box for film in films] == [None, None]
    assert ap.StudyInstanceUID == lateral.StudyInstanceUID
    assert ap.SOPInstanceUID != lateral.SOPInstanceUID
    assert (ap.ViewPosition, ap.ImageLaterality) == ("AP", "B")
    expected = ("LL", "L") if case.imaged_side is Side.LEFT else ("RL", "R")
    assert (lateral.ViewPosition, lateral.ImageLaterality) == expected
    for dataset in (ap, lateral):
        assert dataset.ImageType == ["DERIVED", "SECONDARY", "SYNTHETIC"]
        assert (dataset.PatientName, dataset.AccessionNumber) == ("SYNTHETIC", case.accession_number)
        assert dataset.SOPInstanceUID.is_valid
        pixels = dataset.pixel_array / 2**dataset.BitsStored
        assert 900 <= max(pixels.shape) <= 1100
        shown = 1 - pixels if dataset.PhotometricInterpretation == "MONOCHROME1" else pixels
        assert shown[300:-300, 300:-300].mean() > shown[:, :10].mean()


@pytest.mark.parametrize(
    ("pattern", "side"), list(zip(Pattern, [Side.LEFT, Side.RIGHT] * 3, strict=True)), ids=str
)
def test_the_box_lies_on_the_stated_side_where_the_bone_changed(pattern, side):
    case = first_case(lambda case: case.pattern is pattern and case.findings.side is side)
    unbroken = replace(case, pattern=None, findings=replace(case.findings, fracture=FractureType.NONE))
    films = take_radiographs(case)

    assert films[0].box.left > 0.5 if side is Side.LEFT else films[0].box.right < 0.5
    for film, twin in zip(films, take_radiographs(unbroken), strict=True):
        box, change = film.box, np.abs(film.brightness - twin.brightness)
        assert 0 < box.left < box.right < min(box.left + 0.45, 1)
        assert 0 < box.top < box.bottom < 1
        rows, columns = change.shape
        inside = change[
            int(box.top * rows) : int(box.bottom * rows), int(box.left * columns) : int(box.right * columns)
        ]
        assert inside.mean() > 2 * change.mean()
