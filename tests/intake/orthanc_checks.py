"""Against a real Orthanc. test_pacs.py runs these in a network namespace of their own."""

import json
import subprocess
from datetime import date

import imagecodecs
import pytest
import requests
from pydicom import encaps, uid

from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.intake.sources import dicomweb
from domain.errors import CoxaError
from domain.intake import PACS_URL, PacsQuery
from tests.intake.support import contents, other_object, structured_report, summary
from tests.serving import free_port, running
from tests.support import coxa, dataset, dicom, noise, program, save, stored_bytes

PLUGIN = "/usr/share/orthanc/plugins/libOrthancDicomWeb.so"
LOGIN = ("researcher", "a test password")


def study(number, series=1):
    return {
        "PatientID": f"CANARY{number}",
        "PatientName": "CANARY^Anna",
        "StudyInstanceUID": f"1.{number}",
        "SeriesInstanceUID": f"1.{number}.{series}",
        "AccessionNumber": f"A/{number}",
        "StudyDate": f"2020010{number}",
        "StudyDescription": "X Bekken/Heup" if number < 4 else "X Thorax",
    }


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    for number in range(1, 6):
        dicom(
            folder / f"film{number}", noise(number), Modality="DX" if number == 3 else "CR", **study(number)
        )
    lateral = dataset(noise(9), **study(1, series=2))
    stream = imagecodecs.jpeg2k_encode(noise(9), reversible=True, bitspersample=12, codecformat="J2K")
    lateral.file_meta.TransferSyntaxUID, lateral.PixelData = (
        uid.JPEG2000Lossless,
        encaps.encapsulate([stream]),
    )
    save(folder / "lateral", lateral)
    structured_report(folder / "report", "No fracture.", **study(1, series=3))
    other_object(
        folder / "state", uid.GrayscaleSoftcopyPresentationStateStorage, Modality="PR", **study(1, 4)
    )
    dicom(folder / "slice", Modality="CT", SOPClassUID=uid.CTImageStorage, **study(6))
    return folder


@pytest.fixture(scope="module")
def orthanc(tmp_path_factory, archive):
    addresses = json.loads(subprocess.check_output([program("ip", "/usr/sbin/ip"), "-json", "address"]))
    assert [each["ifname"] for each in addresses if each["addr_info"]] == ["lo"], (
        "not in a network of its own"
    )
    folder, port = tmp_path_factory.mktemp("orthanc"), free_port()
    settings = {
        "HttpPort": port,
        "RemoteAccessAllowed": False,
        "DicomServerEnabled": False,
        "AuthenticationEnabled": True,
        "RegisteredUsers": dict([LOGIN]),
        "Plugins": [PLUGIN],
        "DicomWeb": {"Enable": True},
    }
    (folder / "settings.json").write_text(json.dumps(settings))
    with running([program("Orthanc", "/usr/sbin/Orthanc"), "settings.json"], port, folder / "log"):
        url = f"http://127.0.0.1:{port}"
        for path in archive.iterdir():
            requests.post(f"{url}/instances", path.read_bytes(), auth=LOGIN, timeout=60).raise_for_status()
        yield f"{url}/dicom-web"


@pytest.fixture(autouse=True)
def _credentials(orthanc, monkeypatch):
    for name, value in zip((PACS_URL, dicomweb.USER, dicomweb.PASSWORD), (orthanc, *LOGIN), strict=True):
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(dicomweb, "PAGE", 2)


@pytest.mark.parametrize(
    ("query", "cases"),
    [
        (PacsQuery(first_day=date(2020, 1, 1)), 5),
        (PacsQuery(last_day=date(2020, 1, 2)), 2),
        (PacsQuery(date(2020, 1, 2), date(2020, 1, 4), description="heup"), 2),
        (PacsQuery(modalities=("DX",)), 1),
        (PacsQuery(accession_numbers=("A/2", "A/5", "A/6", "A*")), 2),
    ],
)
def test_studies_are_found_page_by_page(workspace, query, cases):
    assert run_import(workspace, pacs=query).new_cases == cases


def test_the_command_fetches_a_study_as_it_is_stored(workspace, archive):
    said = coxa("import", "pacs", "--to", "2020-01-01", "--screen-later", "-w", workspace.folder).stdout
    assert "Skipped: Grayscale Softcopy Presentation State 1." in said
    assert summary(workspace) == [("Findings:\nNo fracture.", 2)]
    ((*_, films, _, _),) = contents(workspace).values()
    assert {film[0] for film in films} == {
        read_radiograph(archive / name).film.digest for name in ("film1", "lateral")
    }
    assert b"CANARY" not in stored_bytes(workspace)
    again = run_import(workspace, [archive / "lateral"], pacs=PacsQuery(last_day=date(2020, 1, 1)))
    assert (again.new_films, again.known_films, again.replaced_reports) == (0, 3, 0)


def test_a_wrong_password_is_named(workspace, monkeypatch):
    monkeypatch.setenv(dicomweb.PASSWORD, "wrong")
    with pytest.raises(CoxaError, match="refused the login"):
        run_import(workspace, pacs=PacsQuery(description="heup"))
