import subprocess

import imagecodecs
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from pydicom import encaps, uid

from core.imaging import Film
from core.imaging.packing import pack, preview, unpack
from core.imaging.reading import decode_radiograph, read_radiograph
from domain.errors import CoxaError
from domain.films import Window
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
        ({"NumberOfFrames": 3}, "cut short"),
        ({"NumberOfFrames": 51}, "51 frames, and the limit is 50"),
        ({"ConversionType": "SD"}, "scanned document"),
        ({"Rows": 60000, "Columns": 60000}, "the limit is 100 million"),
    ],
)
def test_what_is_no_radiograph_is_refused(tmp_path, elements, cause):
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


@pytest.mark.parametrize("conversion", [("dcmconv",), ("dcmcjpeg", "+e1"), ("dcmcjpls",), ("dcmcrle",)])
def test_each_frame_is_a_film(tmp_path, conversion):
    built = dataset()
    built.set_pixel_data(np.stack([noise(seed) for seed in range(3)]), "MONOCHROME2", 12)
    plain = save(tmp_path / "plain", built)
    subprocess.run([program(conversion[0]), *conversion[1:], plain, tmp_path / "other"], check=True)
    films = read_radiograph(tmp_path / "other").films
    assert [film.digest for film in films] == [
        read_radiograph(dicom(tmp_path / "single", noise(seed))).film.digest for seed in range(3)
    ]


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (bands(), {}),
        (bands(), {"compression": "lzw", "predictor": True}),
        (bands(), {"compression": "deflate", "tile": (32, 32)}),
        (bands(), {"byteorder": ">"}),
        (bands(), {"bigtiff": True}),
        (4095 - bands(), {"photometric": "miniswhite"}),
        (bands().astype(np.int16) - 2000, {}),
        (bands().astype(np.float32) / 4095, {}),
        (np.dstack([bands()] * 3), {"photometric": "rgb"}),
        (bands((0, 62, 187, 255), np.uint8), {}),
        (bands((255, 193, 68, 0), np.uint8), {"photometric": "miniswhite"}),
    ],
)
def test_every_kind_of_tiff_gives_the_same_greys(pixels, options):
    film = decode_radiograph(bytes(imagecodecs.tiff_encode(pixels, **options))).film
    assert film.render()[0, ::32].tolist() == [0, 62, 187, 255]


@pytest.mark.parametrize("levels", [256, 65536])
def test_a_tiffs_pages_are_films_at_full_depth_and_turned_as_it_says(tmp_path, levels):
    pages = [noise(seed, levels=levels).astype(np.min_scalar_type(levels - 1)) for seed in range(2)]
    first, second = map(Image.fromarray, pages)
    first.save(tmp_path / "film.tif", save_all=True, append_images=[second], tiffinfo={274: 6})
    films = read_radiograph(tmp_path / "film.tif").films
    assert [film.values.tolist() for film in films] == [np.rot90(page, -1).tolist() for page in pages]


@pytest.mark.parametrize("shape", [(2141, 1761), (1500, 900), (5000, 3), (60, 80)])
def test_the_preview_shows_the_film(shape):
    slope = np.add.outer(np.linspace(0, 2000, shape[0]), np.linspace(0, 20, shape[1])).astype(np.uint16)
    film = Film(slope, Window(0, 2020))
    shown, expected = imagecodecs.jpeg8_decode(preview(film)), film.fitted(min(1024, max(shape)))
    assert shown.shape == expected.shape
    assert np.abs(shown.astype(int) - expected).max() <= 4


@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2)))
@example(noise(1, (300, 7), 65536))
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
