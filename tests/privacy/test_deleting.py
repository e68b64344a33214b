import re
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select, update

from core.audit.case_map import CaseMap
from core.audit.kept import MAP
from core.evaluation.scores import Scores
from core.files import write_whole
from core.intake import run_import
from core.intake.deleting import delete_case
from core.prediction.film_cache import cached_picture
from core.report_training.kept import Taught, keep_taught
from core.screening.gate import exempt
from core.studies.lifecycle import close_study, delete_draft, open_study
from core.studies.review.reviews import open_review, save_draft, submit_review
from db import Base, Patient
from domain.errors import CoxaError
from domain.records import Split
from domain.verdicts import Verdict
from tests.evaluation.support import NONE, case, scores_of
from tests.privacy.support import codes, stored_films
from tests.studies.support import draft, fill
from tests.support import coxa, coxa_json, dicom, stored_bytes


def filled(workspace, source, count):
    cases = fill(workspace, source, count)
    exempt(workspace, [film.digest for film in stored_films(workspace)])
    return cases


def row_counts(workspace):
    with workspace.read() as session:
        tables = Base.metadata.tables
        counts = {name: session.scalar(select(func.count()).select_from(tables[name])) for name in tables}
    return {name: count for name, count in counts.items() if count}


def test_nothing_of_a_deleted_case_is_left(workspace, source, researcher, clinician):
    (drawn,), (film,), (code,) = filled(workspace, source, 1), stored_films(workspace), codes(workspace)
    cached_picture(workspace, film, 64)
    review = open_review(workspace, researcher, code)
    fields = {question.key: "4" for question in review.questions} | {"comment": "A telling comment."}
    submit_review(
        workspace,
        researcher,
        review.shown,
        fields | {"corrected_fracture": "neck", "corrected_report": "Rewritten."},
    )
    save_draft(workspace, clinician, open_review(workspace, clinician, code).shown, fields)
    before = row_counts(workspace)
    with pytest.raises(CoxaError, match="only together with its ratings"):
        delete_case(workspace, code)
    assert row_counts(workspace) == before
    deleted = delete_case(workspace, code.lower(), with_ratings=True)
    assert str(deleted) == f"Deleted case {code}, with 1 film and 1 rating."
    assert row_counts(workspace).keys() <= {"users", "studies", "questions", "settings"}
    left = stored_bytes(workspace)
    assert [part for part in (code, film.digest, drawn.report[:30], "telling") if part.encode() in left] == []
    assert run_import(workspace, [source / "0.png"]).new_films == 1


def test_other_cases_and_the_films_that_they_share_stay(workspace, source):
    run_import(workspace, [dicom(source / name, PatientID="1") for name in "ab"])
    first, second = codes(workspace)
    pixels = workspace.pixels_file(stored_films(workspace)[0].digest)
    delete_case(workspace, first)
    assert (codes(workspace), pixels.exists(), row_counts(workspace)["patients"]) == ([second], True, 1)
    with workspace.write() as session:
        session.execute(update(Patient).values(split=Split.TRAIN))
    assert "trained on it is unchanged" in str(delete_case(workspace, second))
    assert (pixels.exists(), row_counts(workspace)) == (False, {"patients": 1})


def test_kept_results_forget_the_case(workspace, source):
    run_import(workspace, [dicom(source / "a")])
    (code,) = codes(workspace)
    scored = [case(name, NONE, Verdict.NO_FRACTURE, 0.9, 0.1, 0) for name in (code, "OTHER")]
    kept = workspace.evaluations / "1" / "own.json"
    write_whole(kept, scores_of(scored).model_dump_json().encode())
    case_map = CaseMap(cases=[code], points=[(0, 0)], colourings={})
    write_whole(workspace.audits / "1" / MAP, case_map.model_dump_json().encode())
    generator = SimpleNamespace(version="2")
    keep_taught(workspace, generator, Taught(cases=[code], wordings={"her own words"}))
    write_whole(workspace.evaluations / "2" / "own.json", b"her own words, as the nearest report")
    delete_case(workspace, code)
    assert Scores.model_validate_json(kept.read_bytes()) == scores_of(
        scored[1:], left_out={"deleted since": 1}
    )
    assert not re.search(f"{code}|her own words".encode(), stored_bytes(workspace))


def test_a_study_holds_its_cases(workspace, source):
    filled(workspace, source, 2)
    first, second = codes(workspace)
    study = draft(workspace, "labelling")
    with pytest.raises(CoxaError, match="delete that draft first"):
        delete_case(workspace, first)
    delete_draft(workspace, study)
    delete_case(workspace, first)
    close_study(workspace, open_study(workspace, draft(workspace, "labelling")))
    with pytest.raises(CoxaError, match="the study 'labelling' holds it"):
        delete_case(workspace, second, with_ratings=True)
    assert workspace.pixels_file(stored_films(workspace)[0].digest).exists()


def test_the_command_asks_first(workspace, source):
    run_import(workspace, [dicom(source / "a")])
    (code,), at = codes(workspace), ("-w", workspace.folder)
    coxa("delete", code, *at, input="n\n", succeeds=False)
    assert coxa_json("delete", code, "--yes", *at) == [
        {"id": code, "films": 1, "ratings": 0, "trained_on": False}
    ]
    with pytest.raises(CoxaError, match="no case with that code"):
        delete_case(workspace, code)
