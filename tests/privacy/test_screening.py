import shutil
from itertools import count

import imagecodecs
import numpy as np
import pytest
from sqlalchemy import select

from core.demo.filling import Population, add_synthetic_cases
from core.files import write_whole
from core.intake import run_import
from core.jobs import JobKind, recent_jobs
from core.prediction.film_cache import cached_picture
from core.screening import count_waiting, masking, screen_waiting
from core.screening.gate import may_be_shown
from core.screening.jobs import queue_screening
from core.screening.reviewing import MaskReview, Shelf
from core.studies.lifecycle import open_study
from core.studies.review.reviews import open_review
from core.studies.review.worklist import Filter, Worklist
from core.studies.running.preview import preview
from core.studies.running.screens import Step
from core.worker import work_through_queue
from db import Task
from domain.errors import CoxaError
from domain.findings import Box
from domain.people import NotAllowedError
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
from tests.studies.support import Rater, draft, fill
from tests.support import dicom

OVER_MARKER = Box(0.75, 0.75, 1, 1)


@pytest.fixture
def film(workspace, source):
    run_import(workspace, [dicom(source / "a.dcm", lettered(), StudyInstanceUID="1.2.3")])
    return stored_films(workspace)[0]


def shows_name(workspace, film):
    picture = imagecodecs.jpeg8_decode(workspace.preview_file(film.digest).read_bytes())
    return has_ink(stored_values(workspace)[NAME]), bool(picture[NAME].max() > 200)


def test_a_mask_destroys_pixels_preview_and_cached_copies(workspace, film):
    copies = [cached_picture(workspace, film, 64), workspace.cache / "audit" / "inception" / "a.npz"]
    write_whole(copies[1], b"features")
    assert shows_name(workspace, film) == (True, True)
    below = stored_values(workspace)[100:]
    assert screen_waiting(workspace).summary() == "Screened 1 film, and masked text on 1."
    assert shows_name(workspace, film) == (False, False)
    assert np.array_equal(stored_values(workspace)[100:], below)
    assert not any(path.exists() for path in copies)
    assert screen_waiting(workspace).films == 0


def test_importing_again_brings_nothing_back(workspace, source, film):
    screen_waiting(workspace)
    renamed = shutil.copy(source / "a.dcm", source / "b.dcm")
    assert run_import(workspace, [source / "a.dcm", renamed]).new_films == 0
    run_import(workspace, [dicom(source / "c.dcm", lettered(), StudyInstanceUID="1.2.4")])
    assert [each.digest for each in stored_films(workspace)] == [film.digest] * 2  # so a leak is still seen
    assert (shows_name(workspace, film), count_waiting(workspace)) == ((False, False), 0)


def test_mending_a_lost_file_keeps_its_masks(workspace, source, film):
    screen_waiting(workspace)
    workspace.pixels_file(film.digest).unlink()
    run_import(workspace, [source / "a.dcm"])
    assert shows_name(workspace, film) == (False, False)


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "a bit flipped": lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
@pytest.mark.parametrize("checked_before", [False, True])
def test_importing_again_mends_damaged_pixels_and_keeps_their_masks(
    workspace, source, film, damage, checked_before
):
    screen_waiting(workspace)
    if checked_before:
        run_import(workspace, [source / "a.dcm"])
    whole = (path := workspace.pixels_file(film.digest)).read_bytes()
    path.write_bytes(damage(whole))
    assert run_import(workspace, [source / "a.dcm"]).known_films == 1
    assert (path.read_bytes(), shows_name(workspace, film)) == (whole, (False, False))
    assert may_be_shown(workspace, film.digest)


@pytest.mark.parametrize("has_cache", [False, True])
def test_importing_again_mends_a_damaged_preview(workspace, source, film, has_cache):
    whole = (path := workspace.preview_file(film.digest)).read_bytes()
    path.write_bytes(DAMAGE["cut short"](whole))
    if not has_cache:
        shutil.rmtree(workspace.cache)
    run_import(workspace, [source / "a.dcm"])
    assert path.read_bytes() == whole


def test_an_import_does_without_a_cache_that_cannot_be_written(workspace, source):
    workspace.cache.touch()  # which stops even root
    dicom(source / "a.dcm", lettered())
    first, again = (run_import(workspace, [source / "a.dcm"]) for _ in range(2))
    assert (first.problems, again.problems, again.known_films) == ([], [], 1)


def test_importing_a_whole_film_again_decodes_nothing(workspace, source, film, monkeypatch):
    monkeypatch.setattr("core.film_store.unpack", None)
    monkeypatch.setattr("core.intake.arrivals.decode_file", None)
    assert run_import(workspace, [source / "a.dcm"]).known_films == 1


@pytest.mark.parametrize("writes", [0, 1])
def test_a_crash_leaves_the_film_unseen_and_the_next_run_finishes_it(workspace, film, monkeypatch, writes):
    calls = count()

    def write_or_die(path, data):
        if next(calls) == writes:
            raise KeyboardInterrupt
        write_whole(path, data)

    monkeypatch.setattr(masking, "write_whole", write_or_die)
    with pytest.raises(KeyboardInterrupt):
        screen_waiting(workspace)
    assert not may_be_shown(workspace, film.digest)
    screen_waiting(workspace)
    assert may_be_shown(workspace, film.digest)
    assert shows_name(workspace, film) == (False, False)


def test_a_damaged_film_is_named_and_stays_unseen_while_the_job_goes_on(workspace, source, film, monkeypatch):
    run_import(workspace, [dicom(source / "b.dcm")])
    workspace.pixels_file(film.digest).write_bytes(b"damaged")
    monkeypatch.setattr("os.nice", lambda _: 0)
    queue_screening(workspace)
    queue_screening(workspace)
    work_through_queue(workspace, "screening")
    (job,) = recent_jobs(workspace, [JobKind.SCREEN])
    assert job.result["summary"] == "Screened 1 film, and masked text on 0. 1 film could not be read."
    assert codes(workspace)[0] in job.result["problems"][0]
    assert count_waiting(workspace) == 1


def test_only_the_demos_own_films_are_exempt(workspace, source):
    add_synthetic_cases(workspace, Population(1, 1))
    assert (len(stored_films(workspace)), count_waiting(workspace)) == (2, 0)
    claims = {"ImageType": ["DERIVED", "SECONDARY", "SYNTHETIC"], "BurnedInAnnotation": "NO"}
    run_import(workspace, [dicom(source / "a.dcm", lettered(), **claims)])
    assert count_waiting(workspace) == 1


def test_the_review_waits_for_screening(workspace, film, clinician):
    worklist, (code,) = Worklist(workspace, clinician, Filter()), codes(workspace)
    assert (worklist.next_to_rate(), worklist.tally().unscreened) == (None, 1)
    with pytest.raises(CoxaError, match="not been screened"):
        open_review(workspace, clinician, code)
    screen_waiting(workspace)
    assert worklist.next_to_rate() == open_review(workspace, clinician, code).case.code


def test_a_study_neither_opens_nor_goes_on_with_unscreened_films(workspace, source):
    fill(workspace, source, 4)
    study = draft(workspace, "labelling")
    assert preview(workspace, study, at="1").step is Step.SCREENING
    with pytest.raises(CoxaError, match="not been screened"):
        open_study(workspace, study)
    screen_waiting(workspace)
    rater = Rater(workspace, open_study(workspace, study), "Reader")
    first = rater.begin()
    screen_for_real(workspace)
    waiting = rater.answer(first)
    assert (waiting.step, waiting.exhibit) == (Step.SCREENING, None)
    with workspace.read() as session:
        assert session.scalars(select(Task.revision).where(Task.shown_at.is_not(None))).all() == [1]
    screen_waiting(workspace)
    assert rater.look().number == 2


def test_a_researcher_reviews_and_adds_masks(workspace, film, researcher, clinician):
    with pytest.raises(NotAllowedError):
        MaskReview(workspace, clinician)
    review = MaskReview(workspace, researcher)
    assert review.at(0, Shelf.ALL) is None
    with pytest.raises(CoxaError, match="no such film"):
        review.picture(film.digest, faint=False)
    screen_waiting(workspace)
    for wrong in (Box(0.5, 0, 0.4, 1), Box(0, 0, 1, 1.1), Box(0, 0, float("nan"), 1)):
        with pytest.raises(CoxaError, match="within the film"):
            review.submit(film.digest, [wrong])
    review.submit(film.digest, [OVER_MARKER])
    assert np.ptp(stored_values(workspace)[MARKER]) == 0
    assert review.at(5, Shelf.TO_REVIEW).screening.boxes[-1] == OVER_MARKER
    review.submit(film.digest, [])
    assert [bool(review.at(0, shelf)) for shelf in Shelf] == [False, True, True]
    assert review.at(0, Shelf.TO_REVIEW, "1.2.3").case == codes(workspace)[0]


def test_the_masks_page_hides_a_blinded_studys_films(workspace, source, researcher):
    fill(workspace, source, 2)
    screen_waiting(workspace)
    Rater(workspace, open_study(workspace, draft(workspace, "labelling")), researcher.name)
    review = MaskReview(workspace, researcher)
    assert review.at(0, Shelf.ALL) is None
    with pytest.raises(CoxaError, match="no such film"):
        review.picture(stored_films(workspace)[0].digest, faint=True)
