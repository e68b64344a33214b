import io
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from pydicom import uid

from core.intake import run_import
from core.jobs import stage_uploads
from tests.intake.support import other_object, summary, zipped
from tests.support import dataset, dicom, noise, png, program, save, stored_bytes, table


@pytest.fixture
def export(source):
    for number in (1, 2):
        dicom(source / "export" / "CANARY" / f"IM{number}", noise(number), StudyInstanceUID="1.1")
    png(source / "export" / "p2" / "ap.png", 3)
    (source / "export" / "read me.txt").write_text("from the radiology department")
    return source / "export"


@pytest.mark.parametrize("way", ["named", "in a folder", "in an archive", "uploaded"])
def test_an_archive_gives_the_cases_of_its_folder(workspace, source, export, way):
    archive = zipped(export, source / "sent" / "export.ZIP")
    paths = {
        "named": lambda: [archive],
        "in a folder": lambda: [archive.parent],
        "in an archive": lambda: [zipped(archive.parent, source / "all.zip")],
        "uploaded": lambda: stage_uploads(workspace, [("export.zip", archive.read_bytes())]),
    }[way]()
    rows = table(source / "t.csv", ["file", "report"], ["export/p2/ap.png", "P2"], ["p3/ap.png", "P3"])
    outcome = run_import(workspace, paths, rows)
    assert (outcome.problems, outcome.skipped) == ([], {"other files": 1})
    assert summary(workspace) == [("", 2), ("P2", 1), ("P3", 0)]
    assert run_import(workspace, [export]).known_films == 3
    shutil.rmtree(workspace.uploads, ignore_errors=True)
    assert b"CANARY" not in stored_bytes(workspace)


def test_no_name_in_an_archive_becomes_a_file(workspace, source, tmp_path):
    names = ["../../out.png", str(tmp_path / "absolute.png"), "..\\out.png", "twice.png", "twice.png"]
    with pytest.warns(UserWarning, match="Duplicate"), zipfile.ZipFile(source / "a.zip", "w") as archive:  # noqa: PT031
        for seed, name in enumerate(names):
            archive.writestr(name, png(source / "film.png", seed).read_bytes())
        archive.writestr("__MACOSX/._twice.png", b"clutter")
    (source / "film.png").unlink()
    outcome = run_import(workspace, [source])
    assert (outcome.new_films, outcome.problems) == (5, [])
    assert list(tmp_path.parent.glob("*.png")) == list(tmp_path.rglob("*.png")) == []


def test_many_small_archives_are_not_all_held_open(workspace, source):
    for number in range(12):
        zipped(png(source / str(number) / "1.png", number).parent, source / "sent" / f"{number}.zip")
    assert run_import(workspace, [zipped(source / "sent", source / "all.zip")]).new_films == 12


def test_a_faulty_archive_or_member_is_named_and_the_rest_goes_on(workspace, source, export):
    sent = source / "sent"
    whole = zipped(export, sent / "member.zip", zipfile.ZIP_STORED).read_bytes()
    (sent / "member.zip").write_bytes(whole[:5000] + b"\xff" * 8 + whole[5008:])
    (sent / "short.zip").write_bytes(whole[:-30])
    locked = bytearray(whole)
    locked[locked.rindex(b"PK\x01\x02") + 8] |= 1
    (sent / "locked.zip").write_bytes(locked)
    zipped(export, sent / "lzma.zip", zipfile.ZIP_LZMA)
    (sent / "other.7z").write_bytes(b"7z")
    zipped(export, source / "1" / "1.zip")
    zipped(source / "1", source / "2" / "2.zip")
    zipped(source / "2", sent / "3.zip")
    outcome = run_import(workspace, [sent])
    assert {problem.source.removeprefix(f"{sent}/"): problem.cause for problem in outcome.problems} == {
        "3.zip/2.zip/1.zip": "it lies inside 2 other archives, which is past the limit",
        "locked.zip": "it is protected by a password; unpack it first",
        "lzma.zip": "its compression is not plain ZIP (deflate); unpack it first",
        "member.zip/CANARY/IM1": "it is damaged in its archive",
        "other.7z": "of archives only ZIP is opened; unpack it first",
        "short.zip": "it is cut short, damaged or not a ZIP file",
    }
    assert summary(workspace) == [("", 1), ("", 1)]


def test_pictures_in_a_document_are_no_films(workspace, source, export):
    zipped(export, source / "sent" / "letter.docx")
    assert run_import(workspace, [source / "sent"]).skipped == {"other files": 1}


@pytest.fixture
def disc(source):
    """With an index that DCMTK wrote."""
    for number in (1, 2, 3):
        header = {
            "PatientID": "7",
            "StudyDate": "20200102",
            "StudyTime": "1200",
            "PatientName": "Doe^Jane",
            "AccessionNumber": "",
            "StudyDescription": "",
            "StudyInstanceUID": f"1.{number // 2}",
            "SeriesInstanceUID": f"2.{number}",
        }
        dicom(source / "disc" / "DICOM" / f"IM{number}", noise(number), **header)
    subprocess.run([program("dcmgpdir"), "-q", "+I", "+r", "DICOM"], cwd=source / "disc", check=True)
    png(source / "disc" / "IHE_PDI" / "small copy.jpg", 1)
    (source / "disc" / "AUTORUN").write_text("viewer.exe")
    return source / "disc"


@pytest.mark.parametrize("way", ["folder", "index", "archive", "lower case"])
def test_a_disc_gives_its_films_and_not_its_viewers_pictures(workspace, source, disc, way):
    if way == "lower case":
        for path in sorted(disc.rglob("*"), reverse=True):
            path.rename(path.with_name(path.name.lower()))
    path = {"index": disc / "DICOMDIR", "archive": zipped(disc, source / "disc.zip")}.get(way, disc)
    outcome = run_import(workspace, [path])
    assert (outcome.problems, outcome.skipped) == ([], {"pictures beside a DICOMDIR": 1, "other files": 1})
    assert summary(workspace) == [("", 1), ("", 2)]


def test_what_a_disc_has_lost_is_named(workspace, disc):
    (disc / "DICOM" / "IM1").unlink()
    (disc / "DICOM" / "IM2").write_bytes(bytes(1000))
    assert [
        (problem.source[-3:], problem.cause[:24]) for problem in run_import(workspace, [disc]).problems
    ] == [
        ("IM1", "the disc's DICOMDIR list"),
        ("IM2", "it is not an image (DICO"),
    ]


def test_other_objects_are_skipped_and_counted(workspace, source):
    dicom(source / "1.2.840.5")
    for number in (1, 2):
        dicom(source / f"CT{number}", Modality="CT", SOPClassUID=uid.CTImageStorage)
    other_object(source / "PR", uid.GrayscaleSoftcopyPresentationStateStorage, Modality="PR")
    other_object(source / "letter", uid.EncapsulatedPDFStorage, Modality="OT")
    other_object(source / "dose", uid.XRayRadiationDoseSRStorage, Modality="SR")
    outcome = run_import(workspace, [source])
    assert (outcome.new_films, outcome.problems) == (1, [])
    assert outcome.summary().endswith(
        "Skipped: CT 2, Grayscale Softcopy Presentation State 1, X-Ray Radiation Dose SR 1, "
        "Encapsulated PDF 1."
    )


def test_a_multi_frame_file_is_one_case(workspace, source):
    built = dataset()
    built.set_pixel_data(np.stack([noise(1), noise(2), noise(2)]), "MONOCHROME2", 12)
    save(source / "film", built)
    assert [run_import(workspace, [source]).new_films for _ in range(2)] == [2, 0]
    assert summary(workspace) == [("", 2)]


def test_a_name_that_macos_wrote_matches_its_row(workspace, source):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("huXXfte.png", png(source / "film.png", 1).read_bytes())
    (source / "a.zip").write_bytes(archive.getvalue().replace(b"XX", "\N{COMBINING DIAERESIS}".encode()))
    run_import(
        workspace, [source / "a.zip"], table(source / "t.csv", ["Datei", "Befund"], ["Hüfte.png", "A"])
    )
    assert summary(workspace) == [("A", 1)]
