import numpy as np
import pytest
from playwright.sync_api import expect

from core.intake import run_import
from core.screening.masking import apply_masks
from domain.findings import Box
from tests.browser.studies import begin, by_mouse
from tests.privacy.support import (
    MARKER,
    NAME,
    codes,
    has_ink,
    lettered,
    screen_for_real,
    stored_films,
    stored_values,
)
from tests.serving import drag, log_in
from tests.studies.support import Rater, fill, opened
from tests.support import dicom

GREYS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 60, 60);
    return new Set(new Uint32Array(data.buffer)).size;
}"""


def test_screen_add_a_mask_and_delete_a_case(workspace, source, server, page):
    log_in(page, server, "researcher", "/masks")
    screen_for_real(workspace)
    run_import(
        workspace,
        [dicom(source / f"{seed}", lettered(seed=seed), PatientID=f"P{seed}") for seed in (0, 1, 2)],
    )
    first, second, third = codes(workspace)
    page.get_by_role("link", name="Worklist").click()
    expect(page.get_by_text("Not yet screened")).to_have_count(3)
    page.get_by_role("button", name="Screen 3 new cases").click()
    expect(page.get_by_text("Screened 3 films, and masked text on 3.")).to_be_visible()
    expect(page.get_by_text("Film 1 of 3, 1 mask")).to_be_visible()
    assert (has_ink(stored_values(workspace)[NAME]), has_ink(stored_values(workspace)[MARKER])) == (
        False,
        True,
    )

    film = page.locator(".film")
    size = film.bounding_box()
    drag(page, film, (0, 0), (40, 40))
    page.get_by_role("button", name="Undo").click()
    drag(page, film, (size["width"] / 2 - 2, size["height"] / 2 - 2), (size["width"] / 4, size["height"] / 4))
    page.get_by_role("button", name="Mask 1 for good").click()
    expect(page.get_by_text("Film 1 of 3, 2 masks")).to_be_visible()
    assert np.ptp(stored_values(workspace)[MARKER]) == 0 < np.ptp(stored_values(workspace)[165:175, 205:215])
    with page.expect_response(lambda response: "faint" in response.url and response.ok):
        page.get_by_role("button", name="Bring out faint text").click()
    page.get_by_role("button", name="Nothing to add").click()
    expect(page.get_by_text("Film 1 of 2, 1 mask")).to_be_visible()

    page.get_by_role("button", name="Delete this case").click()
    page.get_by_role("button", name="Delete it now").click()
    expect(page.get_by_text(f"Deleted case {second}, with 1 film.")).to_be_visible()
    page.get_by_role("link", name="Worklist").click()
    page.get_by_label("Search").fill("P2")
    page.get_by_label("Search").press("Enter")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("button", name="Delete this case").click()
    page.get_by_role("button", name="Delete it now").click()
    expect(page.get_by_text(f"Deleted case {third}, with 1 film.")).to_be_visible()
    assert codes(workspace) == [first]


@pytest.mark.parametrize("is_masked", [False, True])
@pytest.mark.parametrize("where", ["review", "study"])
def test_a_film_that_was_loaded_ahead_is_shown_unless_it_has_been_masked_since(
    workspace, source, server, page, where, is_masked
):
    fill(workspace, source, 2)
    fetched = []
    page.on(
        "requestfinished", lambda request: request.url.endswith("/pixels") and fetched.append(request.url)
    )
    with page.expect_request_finished(lambda _: len(fetched) == 2):
        if where == "review":
            log_in(page, server, "clinician", "/review")
        else:
            begin(
                page, f"{server.url}/take/{Rater(workspace, opened(workspace, 'labelling'), 'reader').token}"
            )
    for film in stored_films(workspace) if is_masked else ():
        apply_masks(workspace, film, [Box(0.2, 0.2, 0.8, 0.8)], searched=False)
    first = page.locator(".pane").element_handle()
    if where == "review":
        page.keyboard.type("444\n")
    else:
        by_mouse(page)
    first.wait_for_element_state("hidden")
    assert (page.locator(".pane[data-ready] canvas").evaluate(GREYS) == 1) == is_masked
    assert fetched.count(fetched[1]) == 1 + is_masked
