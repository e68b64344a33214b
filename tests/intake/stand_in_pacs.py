"""A PACS with the bad habits that Orthanc lacks: it ignores every filter, cuts pages short and fails."""

import io
import json
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from tests.intake.support import made_of
from tests.support import dataset, noise


@dataclass
class StandIn:
    studies: int = 5
    page: int = 2
    takes_offsets: bool = True
    statuses: dict[str, list[int]] = field(default_factory=dict)  # by instance; 0 breaks off halfway
    fetched: list[str] = field(default_factory=list)
    logins: set[str] = field(default_factory=set)

    def __call__(self, request):
        self.logins.add(request.headers["Authorization"])
        address = urlsplit(request.path)
        match address.path.strip("/").split("/"):
            case ["studies"]:
                found = [_study(number) for number in range(1, self.studies + 1)]
            case ["studies", study, "instances"]:
                found = [
                    made_of(SeriesInstanceUID=f"{study}.1", SOPInstanceUID=f"{study}.1.1", Modality="CR")
                ]
            case ["studies", study, "series", _, "instances", instance]:
                return self._instance(request, study, instance)
            case _:
                return 200, {}, b"<html>Welcome</html>"
        offset = int(parse_qs(address.query)["offset"][0]) * self.takes_offsets
        page = [each.to_json_dict() for each in found[offset : offset + self.page]]
        return (200, {}, json.dumps(page).encode()) if page else (204, {}, b"")

    def _instance(self, request, study, instance):
        assert "transfer-syntax=*" in request.headers["Accept"]
        self.fetched.append(instance)
        number, file = int(study.rpartition(".")[2]), io.BytesIO()
        built = dataset(noise(number), StudyInstanceUID=study, AccessionNumber=f"A{number}")
        built.save_as(file, enforce_file_format=True)
        body = b"--b\r\nContent-Type: application/dicom\r\n\r\n" + file.getvalue() + b"\r\n--b--"
        headers = {"Content-Type": "multipart/related; boundary=b", "Content-Length": len(body)}
        status = (self.statuses.get(instance) or [200]).pop(0)
        return status or 200, headers, body if status else body[:500]


def _study(number):
    return made_of(
        StudyInstanceUID=f"1.{number}",
        AccessionNumber=f"A{number}",
        StudyDate=f"202001{number % 28:02}",
        StudyDescription="X Heup" if number % 2 else "Thorax",
        ModalitiesInStudy=["MG"] if number == 5 else ["CR", "SR"],
    )
