import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.imaging import Film
from core.imaging.masks import masked, region
from core.imaging.reading import read_radiograph
from core.screening.extent import covering_box
from core.screening.finding import Line, text_boxes
from core.screening.markers import is_marker
from domain.films import Window
from domain.findings import Box
from tests.privacy.support import INK, MARKER, NAME, lettered
from tests.support import ROOT, noise

WINDOW = Window(0, 4095)
WAYS = {
    "upright": lambda values: values,
    "turned": np.rot90,
    "upside down": lambda values: np.rot90(values, 2),
    "mirrored": np.fliplr,
}


def covered(boxes, shape):
    found = np.zeros(shape, bool)
    for box in boxes:
        found[region(box, shape)] = True
    return found


@pytest.mark.parametrize("way", WAYS)
def test_a_name_is_masked_and_the_marker_stays(ocr, way):
    values, name = lettered(), np.zeros((320, 400), bool)
    name[NAME] = values[NAME] == INK
    turn = WAYS[way]
    film = Film(np.ascontiguousarray(turn(values)), WINDOW)
    found = covered(text_boxes(film, ocr), film.values.shape)
    assert np.array_equal(found & turn(values == INK), turn(name))
    assert (values[MARKER] == INK).any()
    assert found.mean() < 0.15


def test_a_lone_small_faint_line_is_found(ocr):
    values = cv2.resize(lettered(""), (1024, 820))
    values[600:, 800:] = values[400:620, 800:]  # no marker either
    ink = cv2.putText(
        np.zeros(values.shape, np.uint8), "Jansen, Anna", (60, 400), 0, 0.35, 255, 1, cv2.LINE_AA
    )
    film = Film(values + 3 * ink.astype(np.uint16), WINDOW)
    assert covered(text_boxes(film, ocr), ink.shape)[ink > 64].all()


def test_text_that_the_window_hides_is_masked_too(ocr):
    film = Film(values := lettered() + 4000, Window(0, 4000))
    assert film.render().min() == 255
    assert not (masked(film, text_boxes(film, ocr)).values[NAME] == values.max()).any()


def test_a_mask_follows_its_line_onto_bone_as_grey_as_the_ink():
    values = np.full((400, 1000), 500, np.uint16)
    values[104:116, 100:200:6] = values[:, 204:260] = 2000
    corners = np.array([[98, 100], [200, 100], [200, 120], [98, 120]], np.float32)
    box = covering_box(Film(values, WINDOW), corners, [])
    assert (round(box.left * 1000), box.right * 1000 > 260, box.right * 1000 < 280) == (88, True, True)
    marker = np.array([[230, 100], [245, 100], [245, 120], [230, 120]], np.float32)
    assert covering_box(Film(values, WINDOW), corners, [marker]).right * 1000 == pytest.approx(230)


def test_a_plate_with_screws_is_no_text(ocr):
    values = np.full((400, 320), 900, np.uint16)
    cv2.rectangle(values, (150, 80), (158, 320), 3800, -1)
    for row in range(90, 320, 28):
        cv2.line(values, (150, row), (110, row), 3800, 4)
    assert text_boxes(Film(values, WINDOW), ocr) == []
    for text, confidence in (("TTT", 0.99), ("110101", 0.85), ("LEFF", 0.7), ("M", 1.0)):
        assert not Line(np.zeros((4, 2)), text, confidence).is_writing


def test_a_real_hip_gets_no_mask(ocr, shared):
    assert text_boxes(read_radiograph(shared / "dicom" / "RG2_J2KI.dcm").film, ocr) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (40, 3)])
def test_a_film_of_any_shape_can_be_screened(ocr, shape):
    assert text_boxes(Film(noise(1, shape), WINDOW), ocr) == []


def test_markers_are_told_from_names():
    markers = ("L", "(R)", "R1", "L JB", "R 12", "Left", "RECHTS", "R AP SUPINE", "LAP", "Weight-bearing")
    names = ("L. Bos", "R JANSEN", "LEE", "Li Wei", "PARL", "Left 12-03-21", "ANNA", "")
    assert [text for text in (*markers, *names) if is_marker(text)] == list(markers)


edges = st.lists(st.floats(0, 1), min_size=2, max_size=2, unique=True).map(sorted)


@given(st.lists(st.tuples(edges, edges), min_size=1, max_size=3))
def test_a_masked_film_owes_nothing_to_what_lay_under_its_masks(spans):
    boxes = [Box(left, top, right, bottom) for (left, right), (top, bottom) in spans]
    values = noise(1)
    under = covered(boxes, values.shape)
    first, second = (
        masked(Film(each, WINDOW), boxes) for each in (values, np.where(under, noise(2), values))
    )
    assert np.array_equal(first.values, second.values)
    assert np.array_equal(first.values[~under], values[~under])


def test_the_ocr_loads_only_when_needed_and_opens_no_connection():
    script = """
import sys
import core.screening
assert not {"openvino", "rapidocr", "torch"} & set(sys.modules)
events = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and events.append(event))
import numpy
from models.ocr import Ocr
ocr, blank = Ocr(), numpy.zeros((32, 64), "uint8")
ocr.find(blank), ocr.read(blank)
assert not events and sys.modules["openvino_telemetry"] is None and "onnxruntime" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
