"""One patient, named everywhere that a hospital names her."""

import http.client
import io
import zipfile

import imagecodecs
import pytest
from pydicom import Dataset

from core.access.logins import cookie_name, log_in
from core.imaging.packing import unpack
from core.imaging.reading import peek_header
from core.intake import run_import
from core.screening import screen_waiting
from core.studies.lifecycle import close_study
from core.studies.review.ratings import Format, export_ratings
from core.studies.review.reviews import open_review, submit_review
from tests.privacy.support import MARKER, NAME, codes, has_ink, lettered, screen_for_real, stored_films
from tests.serving import serving
from tests.studies.support import Rater, opened
from tests.support import PASSWORD, coxa, coxa_json, dicom, stored_bytes, table

REPORT = (
    "Anna Canary (canary, anna), born 17-04-1921, tel. 020-5550123, anna.canary@example.org. "
    "Seen with Wagtail; earlier number Z7741. Left femoral neck fracture, Garden III, shortened by 12 mm.\n"
    "Signed by Dr Linnet."
)
SECRETS = (b"canary", b"anna", b"wagtail", b"linnet", b"z7741", b"5550123", b"17-04-1921", b"19210417")


def her_film(source):
    other_id, request = Dataset(), Dataset()
    other_id.PatientID = "Z7741"
    request.RequestingPhysician, request.OtherPatientIDsSequence = "Wagtail^B", [other_id]
    header = {
        "PatientName": "CANARY^Anna",
        "PatientID": "P1",
        "AccessionNumber": "A1",
        "PatientBirthDate": "19210417",
        "InstitutionalDepartmentName": "Anna_room",
        "ManufacturerModelName": "Z7741",
        "RequestAttributesSequence": [request],
    }
    return dicom(source / "CANARY_Anna.dcm", lettered(), **header)


def unzipped(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(unzipped(archive.read(name)) for name in archive.namelist())


@pytest.mark.parametrize("order", [1, -1], ids=["film first", "report first"])
def test_no_byte_of_the_workspace_or_an_export_names_her(workspace, source, researcher, order):
    rows = table(source / "CANARY.csv", ["accession", "report"], ["A1", REPORT])
    for arguments in [{"paths": [her_film(source)]}, {"table": rows}][::order]:
        assert not run_import(workspace, **arguments).problems
    screen_waiting(workspace)
    review = open_review(workspace, researcher, codes(workspace)[0])
    assert "Left femoral neck fracture, Garden III, shortened by 12 mm." in review.case.original.body
    submit_review(workspace, researcher, review.shown, {"comment": "Seen."})
    study = opened(workspace, "report-labelling")
    assert len(Rater(workspace, study, "Reader").work()) == 1
    close_study(workspace, study)
    coxa("study", "export", study.name, source / "study.zip", "-w", workspace.folder)
    with zipfile.ZipFile(source / "study.zip") as archive:
        page = archive.read("report.html")
    exports = [export_ratings(workspace, kind, researcher) for kind in Format]
    exported = b"".join(map(unzipped, [*exports, (source / "study.zip").read_bytes()]))
    assert b"Garden III" in exported
    assert b"canary" not in page.lower()
    # The report page's chart library holds many a short word by chance, and so may compressed pixels.
    everything = (stored_bytes(workspace) + exported.replace(page, b"")).lower()
    assert [secret for secret in SECRETS if secret in everything] == []


def test_a_rater_gets_her_film_only_screened_and_the_logs_stay_clean(workspace, source, researcher):
    with serving(workspace.folder) as server:

        def get(path):
            connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
            connection.request("GET", path, headers={"Cookie": cookie})
            with connection.getresponse() as response:
                return response.read() if response.status == 200 else None

        cookie = f"{cookie_name(workspace)}={log_in(workspace, researcher.name, PASSWORD, '')}"
        get("/login")  # the server has started, and will queue no screening of its own
        run_import(workspace, [her_film(source)])
        said = coxa("screen", "-w", workspace.folder)
        rater = Rater(workspace, opened(workspace, "labelling"), "Reader")
        (film,) = stored_films(workspace)
        ways = (f"/films/{film.id}", f"/take/{rater.token}/films/{rater.begin().ticket}/0")
        for way in ways:
            values = unpack(get(f"{way}/pixels"), film.rows, film.columns)
            assert (has_ink(values[NAME]), has_ink(values[MARKER])) == (False, True)
            assert imagecodecs.jpeg8_decode(get(f"{way}/preview"))[NAME].max() < 200
        paths = [f"{way}/{part}" for way in ways for part in ("pixels", "preview")]
        paths.append(f"/screened/{film.digest}/picture")
        assert all(map(get, paths))
        screen_for_real(workspace)
        assert not any(map(get, paths))
    assert "canary" not in (server.log.read_text() + said.stdout + said.stderr).lower()


def test_a_header_gives_up_its_names_at_any_depth_and_keeps_none(source):
    header = peek_header(her_film(source))
    assert set(header.identity.mentions) == {"Wagtail^B", "Z7741"}
    assert header.fields == {"modality": "CR"}


def test_an_original_id_finds_its_case(workspace, source):
    run_import(workspace, [her_film(source), dicom(source / "other.dcm")])
    assert [case["id"] for case in coxa_json("find", "p1", "-w", workspace.folder)] == codes(workspace)[:1]
    assert "No case goes by" in coxa("find", "Anna", "-w", workspace.folder, succeeds=False).stderr
