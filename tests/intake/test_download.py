"""Against a server on this machine that answers as figshare's API is documented to."""

import hashlib
import json
import re
from dataclasses import dataclass, field

import pytest

from core.case_list import list_cases
from core.intake import ImportOutcome
from core.intake.requests import carry_out
from core.intake.sources import SourceLostError, figshare
from core.jobs import ImportRequest
from domain.errors import CoxaError
from domain.progress import silent
from tests.intake.support import answering, fracatlas, zipped
from tests.support import coxa


@dataclass
class Publisher:
    archive: bytes
    checksum: str
    bytes_at_a_time: int = 10**9
    takes_ranges: bool = True
    starts: list[int] = field(default_factory=list)

    def __call__(self, request):
        if request.path == "/articles/22363012":
            file = {"name": "FracAtlas.zip", "size": len(self.archive), "computed_md5": self.checksum}
            link = {"download_url": f"http://{request.headers['Host']}/files/1"}
            return 200, {}, json.dumps({"files": [file | link]}).encode()
        if request.path == "/files/1":
            return 302, {"Location": "/storage"}, b""
        start = int(re.fullmatch(r"bytes=(\d+)-", request.headers["Range"])[1]) * self.takes_ranges
        self.starts.append(start)
        rest = self.archive[start:]
        return 206 if self.takes_ranges else 200, {"Content-Length": len(rest)}, rest[: self.bytes_at_a_time]


@pytest.fixture
def publisher(source, tmp_path, monkeypatch, without_pauses):
    archive = zipped(fracatlas(source / "set" / "FracAtlas").parent, source / "a.zip").read_bytes()
    served = Publisher(archive, hashlib.md5(archive).hexdigest())
    with answering(served) as url:
        monkeypatch.setenv(figshare.API, url)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setattr(figshare, "CHUNK_BYTES", 500)
        yield served


def fetch(workspace):
    carry_out(workspace, ImportRequest(fracatlas=True), ImportOutcome(), silent)
    return [case["label"]["fracture"] for case in list_cases(workspace)]


def test_the_command_downloads_imports_and_keeps_no_archive(workspace, publisher, tmp_path):
    said = coxa("import", "fracatlas", "--screen-later", "-w", workspace.folder, cwd=tmp_path).stdout
    assert said.startswith("Added 3 cases and 3 films.")
    assert [path.name for path in tmp_path.rglob("*.zip")] == ["a.zip"]


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_broken_download_goes_on_where_it_was(workspace, publisher, takes_ranges):
    publisher.bytes_at_a_time = 1000
    with pytest.raises(SourceLostError, match="try again to resume"):
        fetch(workspace)
    publisher.bytes_at_a_time, publisher.takes_ranges = 10**9, takes_ranges
    assert fetch(workspace) == ["fracture", "none", "none"]
    assert publisher.starts == [0, 1000, 2000, 3000, 4000 * takes_ranges]


def test_a_download_that_fails_its_checksum_is_never_imported(workspace, publisher):
    sound = publisher.archive
    publisher.archive = sound[:-1] + b"!"
    with pytest.raises(CoxaError, match="does not match its published checksum"):
        fetch(workspace)
    assert list(list_cases(workspace)) == []
    publisher.archive = sound
    assert len(fetch(workspace)) == 3
