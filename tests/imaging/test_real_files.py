import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from core.imaging.reading import read_radiograph
from domain.errors import CoxaError
from tests.support import program


def test_the_known_faults_render_or_are_refused_as_expected(shared):
    folder = shared / "dicom-faults"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "refused" in expected:
            with pytest.raises(CoxaError, match=expected["refused"]):
                read_radiograph(folder / name)
            continue
        film = read_radiograph(folder / name).film
        if "grey" in expected:
            assert film.render()[64, 16::32] == pytest.approx(expected["grey"], abs=2), name
        for direction in ("across", "down"):
            if length := expected.get(f"100 px {direction}"):
                millimetres, _, mark = length.partition(", marked as ")
                assert f"{100 * getattr(film.spacing, direction):.0f} mm" == millimetres
                assert mark in film.spacing.scale


@pytest.mark.parametrize(
    ("name", "window"),
    [
        ("RG2_JPLL", "+Wi 1"),
        ("RG2_JPLY", "+Wi 1"),
        ("RG2_RLE", "+Wi 1"),
        ("RG3_JPLL", "+Wi 1"),
        ("vlut_04", "+Wl 1"),
        ("mlut_18", "+Wm"),
        ("CR-ModalitySequenceLUT", "+Wm"),
        ("chrH31", "-W"),
    ],
)
def test_dcmtk_agrees_on_real_films(shared, tmp_path, name, window):
    path = shared / "dicom" / f"{name}.dcm"
    subprocess.run([program("dcmj2pnm"), *window.split(), path, tmp_path / "dcmtk.pgm"], check=True)
    assert (
        np.abs(
            read_radiograph(path).film.render() - np.asarray(Image.open(tmp_path / "dcmtk.pgm"), int)
        ).max()
        <= 1
    )


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("RG2_J2KR", 0), ("RG2_JLSL", 0), ("RG2_JLSN", 1), ("RG2_J2KI", 1), ("RG3_J2KI", 1)],
)
def test_the_other_compressions_show_the_same_film(shared, name, tolerance):
    film, lossless = (
        read_radiograph(shared / "dicom" / f"{stem}.dcm").film for stem in (name, f"{name[:3]}_JPLL")
    )
    assert np.abs(film.render().astype(int) - lossless.render()).mean() <= tolerance


def test_only_the_file_without_pixels_is_refused(shared):
    refused = {}
    for path in (shared / "dicom").iterdir():
        try:
            read_radiograph(path)
        except CoxaError as error:
            refused[path.name] = str(error)
    assert refused == {"chrJapMulti.dcm": "it is DICOM, but holds no image"}
