import numpy as np
import pytest
from playwright.sync_api import expect

from core.intake import run_import
from tests.serving import drag, log_in
from tests.support import bands, dicom, lookup_table

# The grey on screen at the middle of each of the film's four bands, along its longer or shorter axis.
GREYS = """(canvas, vertical) => [-3, -1, 1, 3].map(eighths => {
    const offset = eighths * Math.min(canvas.width, canvas.height) / 8;
    const [x, y] = [canvas.width / 2 + offset * !vertical, canvas.height / 2 + offset * vertical];
    return canvas.getContext("2d").getImageData(x, y, 1, 1).data[0];
})"""


@pytest.fixture
def show(page, server, workspace, source):
    def show_film(pixels=None, **elements):
        run_import(workspace, [dicom(source / "film.dcm", pixels, **elements)])
        log_in(page, server, "clinician", "/review")
        expect(page.locator(".pane[data-ready]")).to_be_visible()
        return page.locator("canvas")

    return show_film


def test_the_browser_shows_the_pipelines_greys_and_inverts_and_rotates(page, show):
    curve = lookup_table(0, 16, np.rint(65535 * np.sqrt(np.arange(4096) / 4095)))
    canvas = show(bands().repeat(17, 0).repeat(17, 1), VOILUTSequence=curve)
    assert canvas.evaluate(GREYS, False) == [0, 126, 218, 255]
    page.keyboard.press("i")
    assert canvas.evaluate(GREYS, False) == [255, 129, 37, 0]
    page.get_by_role("button", name="Rotate").click()
    assert canvas.evaluate(GREYS, True) == [255, 129, 37, 0]
    page.keyboard.press("x")
    assert canvas.evaluate(GREYS, False) == [0, 126, 218, 255]


def test_a_narrow_window_parts_values_that_8_bits_would_merge(page, show):
    canvas = show(bands((30000, 30001, 30002, 30003)), BitsStored=16, WindowCenter=30002, WindowWidth=4000)
    assert np.ptp(canvas.evaluate(GREYS, False)) <= 1
    for _ in range(4):
        drag(page, canvas, (350, 0), (-350, 0))
    assert min(np.diff(canvas.evaluate(GREYS, False))) > 50


def test_zoom_and_pan_move_the_film(page, show):
    canvas = show()
    side = canvas.bounding_box()["height"]
    drag(page, canvas, (0, 0), (-side / 4, 0), button="right")
    assert canvas.evaluate(GREYS, False)[:3] == [62, 187, 255]
    page.keyboard.type("xz")
    drag(page, canvas, (0, 0), (0, -200))
    assert canvas.evaluate(GREYS, False) == [62, 62, 187, 187]


@pytest.mark.parametrize(
    ("elements", "across", "down"),
    [
        ({"ImagerPixelSpacing": [0.2, 0.2]}, "20.0 mm (at the detector)", "20.0 mm (at the detector)"),
        (
            {"PixelSpacing": [0.2, 0.1]},
            "10.0 mm (calibration not stated)",
            "20.0 mm (calibration not stated)",
        ),
        ({}, "100 px", "100 px"),
    ],
)
def test_a_length_is_in_millimetres_and_says_what_it_is_worth(page, show, elements, across, down):
    canvas = show(**elements)
    half_down = 50 * canvas.bounding_box()["height"] / 128
    half_across = half_down / 2 if "PixelSpacing" in elements else half_down
    page.keyboard.press("l")
    drag(page, canvas, (-half_across, 0), (half_across, 0))
    expect(canvas).to_have_attribute("aria-description", across)
    page.keyboard.press("r")  # the film's height now runs across the screen
    turned = canvas.bounding_box()["width"] if "PixelSpacing" in elements else canvas.bounding_box()["height"]
    drag(page, canvas, (-50 * turned / 128, 0), (50 * turned / 128, 0))
    expect(canvas).to_have_attribute("aria-description", down)
