import subprocess

import imagecodecs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from pydicom import encaps, uid

from core.imaging import decode_radiograph, read_radiograph
from core.imaging.packing import pack, unpack
from domain.errors import CoxaError
from tests.support import bands, dataset, dicom, noise, png, program, save


def refusal(path):
    with pytest.raises(CoxaError) as error:
        read_radiograph(path)
    return str(error.value)


@pytest.mark.parametrize(
    "conversion",
    [
        ("dcmcjpeg", "+e1"),
        ("dcmcjpeg", "+el"),
        ("dcmcjpls", "+el"),
        ("dcmcrle",),
        ("dcmconv", "+tb"),
        ("dcmconv", "+ti"),
        ("dcmconv", "+td"),
        ("dcmconv", "+ti", "-F"),
        ("dcmconv", "+te", "-F"),
        ("dcmcjpeg", "+e1", "+fs", "1"),
    ],
)
@pytest.mark.parametrize(
    "pixels",
    [noise(1), noise(2).astype(np.int16) - 2048, noise(3, levels=256).astype(np.uint8)],
    ids=["12", "signed", "8"],
)
def test_every_lossless_encoding_gives_the_same_film(tmp_path, conversion, pixels):
    plain = dicom(tmp_path / "plain.dcm", pixels)
    subprocess.run([program(conversion[0]), *conversion[1:], plain, tmp_path / "other"], check=True)
    assert read_radiograph(tmp_path / "other").film.digest == read_radiograph(plain).film.digest


@pytest.mark.parametrize(
    "conversion",
    [
        ("dcmconv",),
        ("dcmcrle",),
        ("dcmcjpeg", "+eb"),
        ("dcmcjpeg", "+e1"),
        ("dcmcjpeg", "+eb", "+cr"),
        ("dcmcjpls",),
    ],
)
def test_a_colour_capture_becomes_grey(tmp_path, conversion):
    plain = dicom(tmp_path / "plain.dcm", np.dstack([bands((0, 60, 190, 255), np.uint8)] * 3), Modality="OT")
    subprocess.run([program(conversion[0]), *conversion[1:], plain, tmp_path / "other"], check=True)
    assert read_radiograph(tmp_path / "other").film.render()[8, 16::32] == pytest.approx(
        [0, 60, 190, 255], abs=2
    )


def compressed(syntax, frame):
    built = dataset(noise(1))
    built.file_meta.TransferSyntaxUID, built.PixelData = syntax, encaps.encapsulate([bytes(frame)])
    return built


def test_jpeg_2000_is_read(tmp_path):
    frame = imagecodecs.jpeg2k_encode(noise(1), reversible=True, bitspersample=12, codecformat="J2K")
    film = read_radiograph(save(tmp_path / "film", compressed(uid.JPEG2000Lossless, frame))).film
    assert np.array_equal(film.values, noise(1) - noise(1).min())


def test_pixel_data_that_is_cut_short_is_refused_in_any_encoding(tmp_path):
    frame = imagecodecs.jpeg8_encode(noise(1), lossless=True, bitspersample=12)
    for built in (dataset(), compressed(uid.JPEGLosslessSV1, frame)):
        path = save(tmp_path / "film", built)
        path.write_bytes(path.read_bytes()[:-1000])
        assert refusal(path) == "the pixel data is cut short"
    assert (
        refusal(save(path, compressed(uid.JPEGLosslessSV1, frame[:-1000]))) == "the pixel data is cut short"
    )
    for name in ("film.png", "film.jpg"):
        path = png(tmp_path / name, 1)
        path.write_bytes(path.read_bytes()[:-1000])
        assert "cut short" in refusal(path)


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        ({"PixelData": None}, "holds no image"),
        ({"Modality": "CT"}, "modality is CT"),
        ({"NumberOfFrames": 3}, "3 frames"),
        ({"Rows": 60000, "Columns": 60000}, "the limit is 100 million"),
    ],
)
def test_what_is_no_single_radiograph_is_refused(tmp_path, elements, cause):
    assert cause in refusal(dicom(tmp_path / "film.dcm", **elements))


@pytest.mark.parametrize(("content", "cause"), [(b"a note", "not an image"), (b"", "empty")])
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "film.dcm").write_bytes(content)
    assert cause in refusal(tmp_path / "film.dcm")


@pytest.mark.parametrize("channels", [1, 3])
def test_a_16_bit_png_keeps_its_depth(channels):
    film = decode_radiograph(imagecodecs.png_encode(np.dstack([bands()] * channels))).film
    assert film.values[0, ::32].tolist() == [0, 1000, 3000, 4095]
    assert film.render()[0, ::32].tolist() == [0, 62, 187, 255]


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "LA"])
def test_every_8_bit_png_gives_the_same_greys(tmp_path, mode):
    Image.fromarray(bands((10, 60, 190, 250), np.uint8)).convert(mode).save(tmp_path / "film.png")
    assert read_radiograph(tmp_path / "film.png").film.render()[0, ::32].tolist() == [10, 60, 190, 250]


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[274] = 6  # a quarter turn clockwise
    Image.fromarray(bands((0, 60, 190, 255), np.uint8)).save(tmp_path / "film.jpg", exif=exif)
    assert read_radiograph(tmp_path / "film.jpg").film.render()[16::32, 0] == pytest.approx(
        [0, 60, 190, 255], abs=1
    )


@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2)))
def test_packing_loses_nothing(values):
    assert np.array_equal(unpack(pack(values), *values.shape), values)


@settings(max_examples=300)
@given(st.dictionaries(st.integers(132, 700), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_header_ends_in_a_film_or_a_refusal(tmp_path, damage):
    built = dataset(
        noise(1),
        StudyInstanceUID="1.2.3",
        WindowCenter=9,
        WindowWidth=99,
        RescaleSlope=2,
        PixelSpacing=[1, 1],
    )
    data = bytearray(save(tmp_path / "film", built).read_bytes())
    for position, byte in damage.items():
        data[position] = byte
    try:
        film = decode_radiograph(bytes(data)).film
    except CoxaError:
        return
    assert film.window.low < film.window.high
    assert max(film.fitted(64).shape) == 64
