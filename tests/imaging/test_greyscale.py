import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pydicom import Dataset

from core.imaging.reading import read_radiograph
from domain.films import Scale, Spacing
from tests.support import bands, dataset, dicom, lookup_table, program, save

WINDOW = {"WindowCenter": 2048, "WindowWidth": 4096}
SQUARE_ROOT = lookup_table(0, 16, np.rint(65535 * np.sqrt(np.arange(4096) / 4095)))
PLAIN = [0, 62, 187, 255]


def empty_table():
    item = Dataset()
    item.add_new("LUTDescriptor", "US", None)
    return [item]


def greys(path):
    return read_radiograph(path).film.render()[0, ::32].tolist()


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        (WINDOW, PLAIN),
        ({}, PLAIN),
        ({"WindowCenter": 0, "WindowWidth": 0}, PLAIN),
        ({"WindowCenter": None, "WindowWidth": None}, PLAIN),
        ({"WindowCenter": [2048, 10], "WindowWidth": [4096, 10]}, PLAIN),
        (WINDOW | {"RescaleSlope": None, "RescaleIntercept": None}, PLAIN),
        (WINDOW | {"RescaleSlope": 0}, PLAIN),
        (WINDOW | {"VOILUTSequence": empty_table()}, PLAIN),
        (WINDOW | {"ModalityLUTSequence": []}, PLAIN),
        (WINDOW | {"PhotometricInterpretation": "MONOCHROME1"}, [255, 193, 68, 0]),
        ({"PhotometricInterpretation": "MONOCHROME1", "PresentationLUTShape": "NONE"}, [255, 193, 68, 0]),
        (WINDOW | {"PresentationLUTShape": "INVERSE"}, [255, 193, 68, 0]),
        (
            WINDOW | {"PhotometricInterpretation": "MONOCHROME1", "PresentationLUTShape": "INVERSE"},
            [255, 193, 68, 0],
        ),
        (WINDOW | {"RescaleSlope": -1, "RescaleIntercept": 4095}, [255, 193, 68, 0]),
        (
            {"RescaleSlope": 0.001, "WindowCenter": 2, "WindowWidth": 4, "VOILUTFunction": "LINEAR_EXACT"},
            [0, 64, 191, 255],
        ),
        ({"WindowCenter": 2000, "WindowWidth": 4000, "VOILUTFunction": "SIGMOID"}, [30, 69, 186, 227]),
        ({"WindowCenter": 2000, "WindowWidth": 1}, [0, 0, 255, 255]),
        ({"VOILUTSequence": SQUARE_ROOT}, [0, 126, 218, 255]),
        ({"VOILUTSequence": SQUARE_ROOT, "PhotometricInterpretation": "MONOCHROME1"}, [255, 129, 37, 0]),
        ({"VOILUTSequence": lookup_table(0, 16, range(4096))}, PLAIN),
        ({"VOILUTSequence": lookup_table(0, 16, range(65536)), "RescaleSlope": 16}, PLAIN),
        ({"ModalityLUTSequence": SQUARE_ROOT}, [0, 126, 218, 255]),
        ({"PixelPaddingValue": 4095}, [0, 85, 255, 255]),
    ],
)
def test_the_pipeline_gives_the_standards_greys(tmp_path, elements, expected):
    assert greys(dicom(tmp_path / "film.dcm", **elements)) == expected


def test_signed_values_span_their_whole_range(tmp_path):
    pixels = bands((-32768, -16384, 16384, 32767), np.int16)
    assert greys(dicom(tmp_path / "film.dcm", pixels, BitsStored=16)) == [0, 64, 191, 255]


def test_bits_above_those_stored_are_ignored(tmp_path):
    built = dataset(**WINDOW)
    built.PixelData = (bands() | 0x8000).tobytes()
    assert greys(save(tmp_path / "film.dcm", built)) == PLAIN


@pytest.mark.parametrize(
    "narrow", [{"WindowCenter": 2000, "WindowWidth": 10}, {"VOILUTSequence": lookup_table(2000, 8, [0, 255])}]
)
def test_what_the_window_clips_is_kept(tmp_path, narrow):
    film = read_radiograph(dicom(tmp_path / "film.dcm", **narrow)).film
    assert film.values[0, ::32].tolist() == [0, 1000, 3000, 4095]


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        ({"ImagerPixelSpacing": [0.2, 0.2]}, Spacing(0.2, 0.2, Scale.DETECTOR)),
        ({"ImagerPixelSpacing": [0.2, 0.2], "PixelSpacing": [0.2, 0.2]}, Spacing(0.2, 0.2, Scale.DETECTOR)),
        (
            {"ImagerPixelSpacing": [0.2, 0.2], "EstimatedRadiographicMagnificationFactor": 1.25},
            Spacing(0.16, 0.16, Scale.ESTIMATED),
        ),
        (
            {"ImagerPixelSpacing": [0.2, 0.2], "PixelSpacing": [0.17, 0.17]},
            Spacing(0.17, 0.17, Scale.ESTIMATED),
        ),
        (
            {"PixelSpacing": [0.1, 0.1], "PixelSpacingCalibrationType": "FIDUCIAL"},
            Spacing(0.1, 0.1, Scale.CALIBRATED),
        ),
        ({"PixelSpacing": [0.2, 0.1]}, Spacing(0.2, 0.1, Scale.UNSTATED)),
        ({"PixelSpacing": [0, 0]}, Spacing(1, 1, Scale.PIXELS)),
        ({"PixelAspectRatio": [4, 2]}, Spacing(2, 1, Scale.PIXELS)),
    ],
)
def test_a_pixels_size_says_what_it_is_worth(tmp_path, elements, expected):
    assert read_radiograph(dicom(tmp_path / "film.dcm", **elements)).film.spacing == expected


def test_oblong_pixels_are_fitted_in_true_proportions(tmp_path):
    film = read_radiograph(dicom(tmp_path / "film.dcm", PixelSpacing=[0.2, 0.1])).film
    assert film.fitted(100).shape == (100, 50)


@settings(max_examples=60)
@given(
    bits=st.sampled_from([10, 12, 14, 16]),
    signed=st.booleans(),
    slope=st.sampled_from([1, -1, 2, 3]),
    intercept=st.integers(-2000, 2000),
    centre=st.floats(0.2, 0.8),
    width=st.floats(0.3, 1.5),
    function=st.sampled_from(["LINEAR", "SIGMOID"]),
    polarity=st.sampled_from(
        [
            ("MONOCHROME1", None),
            ("MONOCHROME1", "INVERSE"),
            ("MONOCHROME2", None),
            ("MONOCHROME2", "IDENTITY"),
        ]
    ),
)
def test_dcmtk_agrees(tmp_path, bits, signed, slope, intercept, centre, width, function, polarity):
    lowest = -(2 ** (bits - 1)) if signed else 0
    pixels = np.linspace(lowest, lowest + 2**bits - 1, 1024).reshape(32, 32).astype("i2" if signed else "u2")
    path = dicom(
        tmp_path / "film.dcm",
        pixels,
        BitsStored=bits,
        RescaleSlope=slope,
        RescaleIntercept=intercept,
        WindowCenter=round((lowest + centre * 2**bits) * slope + intercept),
        WindowWidth=round(width * 2**bits * abs(slope)),
        VOILUTFunction=function,
        PhotometricInterpretation=polarity[0],
        **({"PresentationLUTShape": polarity[1]} if polarity[1] else {}),
    )
    subprocess.run([program("dcmj2pnm"), "+Wi", "1", path, tmp_path / "dcmtk.pgm"], check=True)
    reference = np.asarray(Image.open(tmp_path / "dcmtk.pgm"), int)
    assert np.abs(read_radiograph(path).film.render() - reference).max() <= 2
