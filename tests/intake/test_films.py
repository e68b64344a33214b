import shutil

import numpy as np
import pytest
from pydicom import Dataset
from sqlalchemy import select

from core.case_list import list_cases
from core.film_store import load_film
from core.intake import film_import, run_import
from core.screening.masking import apply_masks
from db import Case, StoredFilm
from domain.errors import CoxaError
from domain.findings import Box
from tests.support import dicom, noise, png, stored_bytes, table


def films_per_case(workspace):
    return [case["films"] for case in list_cases(workspace)]


def test_films_are_grouped_into_examinations_and_patients(workspace, source):
    dicom(source / "a" / "IM1", noise(1), StudyInstanceUID="1.1", PatientID="7")
    dicom(source / "b" / "IM1", noise(2), StudyInstanceUID="1.1", PatientID="7")
    dicom(source / "c" / "IM1", noise(3), StudyInstanceUID="1.2", PatientID="7")
    png(source / "d.png", 4)
    run_import(workspace, [source])
    first, second, third = list_cases(workspace)
    assert films_per_case(workspace) == [2, 1, 1]
    assert first["patient"] == second["patient"] is not None
    assert third["patient"] is None


def test_a_shared_accession_number_does_not_join_two_studies(workspace, source):
    for number in (1, 2):
        dicom(source / f"{number}.dcm", noise(number), AccessionNumber="ANON", PatientID="ANON")
    run_import(workspace, [source])
    assert films_per_case(workspace) == [1, 1]


def test_a_placeholder_for_an_accession_number_changes_no_case(workspace, source, monkeypatch):
    monkeypatch.setattr(film_import, "FILMS_A_BATCH", 3)
    monkeypatch.setattr(film_import, "MAX_CASES_AN_ACCESSION", 1)
    for number in range(8):
        dicom(source / str(number), noise(number), StudyInstanceUID=f"1.{number % 4}", AccessionNumber="0")
    run_import(workspace, [source])
    assert films_per_case(workspace) == [2] * 4


def test_mending_a_lost_film_does_not_bring_back_what_was_masked(workspace, source):
    run_import(workspace, [png(source / "film.png", 1)])
    with workspace.read() as session:
        film = session.scalars(select(StoredFilm)).one()
    apply_masks(workspace, film, [Box(0, 0, 0.5, 0.5)], searched=True)
    masked = load_film(workspace, film).values
    shutil.rmtree(workspace.folder / "pixels")
    run_import(workspace, [source])
    assert np.array_equal(load_film(workspace, film).values, masked)


def test_a_study_never_mixes_two_patients(workspace, source):
    for number in (1, 2):
        dicom(source / f"{number}.dcm", noise(number), StudyInstanceUID="1.1", PatientID=str(number))
    (problem,) = run_import(workspace, [source]).problems
    assert "another patient's" in problem.cause
    assert len(list(workspace.folder.rglob("*.gz"))) == 1
    assert films_per_case(workspace) == [1]


def test_pixels_are_stored_at_full_depth(workspace, source):
    pixels = noise(1, levels=65536)
    run_import(workspace, [dicom(source / "film.dcm", pixels, BitsStored=16)])
    shutil.rmtree(source)
    with workspace.read() as session:
        film = load_film(workspace, session.scalars(select(StoredFilm)).one())
    assert np.array_equal(film.values, pixels - pixels.min())


def test_a_bad_file_is_named_and_the_rest_goes_on(workspace, source):
    (source / "1.dcm").write_text("not a film")
    (source / ".DS_Store").write_text("clutter")
    png(source / "2.png", 1)
    outcome = run_import(workspace, [source])
    assert list(map(str, outcome.problems)) == [
        f"{source / '1.dcm'}: it is not an image (DICOM, PNG, JPEG or TIFF)."
    ]
    assert films_per_case(workspace) == [1]


def test_a_missing_path_stops_the_import(workspace, source):
    with pytest.raises(CoxaError, match="no file or folder"):
        run_import(workspace, [png(source / "1.png", 1), source / "typo"])
    assert films_per_case(workspace) == []


def test_importing_again_adds_nothing_even_under_other_names(workspace, source):
    files = [dicom(source / "a.dcm", AccessionNumber="A1"), png(source / "b.png", 1)]
    rows = table(source / "cases.csv", ["accession_number", "report", "fracture"], ["A1", "Intact.", "none"])
    run_import(workspace, [source], rows)
    before = list(list_cases(workspace))
    for file in files:
        shutil.copy(file, source / f"copy of {file.name}")
    outcome = run_import(workspace, [source], rows)
    assert (outcome.new_cases, outcome.new_films, outcome.known_films, outcome.problems) == (0, 0, 4, [])
    assert list(list_cases(workspace)) == before
    with workspace.read() as session:
        assert [(len(case.texts), len(case.labels)) for case in session.scalars(select(Case))] == [
            (1, 1),
            (0, 0),
        ]


def test_the_workspace_and_looping_links_are_not_walked(workspace, source):
    run_import(workspace, [png(source / "a.png", 1)])
    (source / "loop").symlink_to(source)
    outcome = run_import(workspace, [source.parent])
    assert (outcome.new_films, outcome.known_films, outcome.problems) == (0, 1, [])


def test_no_identifier_reaches_the_workspace(workspace, source):
    nested = Dataset()
    nested.PersonName = "CANARY"
    film = dicom(
        source / "CANARY_Anna.dcm",
        PatientName="CANARY^Anna",
        PatientID="CANARY1",
        AccessionNumber="CANARY2",
        PatientBirthDate="19210417",
        StudyDate="20200102",
        StudyTime="2315",
        StudyInstanceUID="1.2.826.777777",
        OperatorsName="CANARY^Staff",
        InstitutionName="CANARY",
        InstitutionalDepartmentName="for Canary",
        ImageComments="seen by CANARY",
        RequestAttributesSequence=[nested],
        ManufacturerModelName="Scanner A",
        KVP=75,
    )
    rows = table(
        source / "CANARY.csv",
        ["accession_number", "report", "address", "phone", "radiologist"],
        ["CANARY2", "Anna CANARY (CANARY1): Garden III, 12 mm.", "Canary Road", "0612345678", "Dr Canary"],
    )
    assert run_import(workspace, [film], rows).left_out_columns == ["address", "phone"]
    stored = stored_bytes(workspace).lower()
    for secret in (b"canary", b"anna", b"19210417", b"1.2.826.777777", b"2020-01-02", b"612345678"):
        assert secret not in stored
    with workspace.read() as session:
        case = session.scalars(select(Case)).one()
        assert case.original.body == "[removed] [removed] ([removed]): Garden III, 12 mm."
        assert case.shifted_date.strftime("%A") == "Thursday"
        assert (case.covariates["age"], case.covariates["year"]) == (90, 2020)
        header = case.films[0].header
        assert (header["scanner"], header["kvp"], header["hour"], len(header["technician"])) == (
            "Scanner A",
            75,
            23,
            8,
        )


@pytest.mark.parametrize(
    ("stated", "born", "age"),
    [("", "19000101", None), ("000Y", "", None), ("000Y", "19400601", 79), ("003M", "", 0)],
)
def test_an_anonymisers_placeholder_gives_no_age(workspace, source, stated, born, age):
    film = dicom(source / "IM1", PatientAge=stated, PatientBirthDate=born, StudyDate="20200102")
    run_import(workspace, [film])
    assert next(list_cases(workspace))["covariates"].get("age") == age
