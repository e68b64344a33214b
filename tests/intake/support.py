"""Builders for what hospitals and publishers hand over, and a server on this machine to stand in for them."""

import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydicom import Dataset, FileMetaDataset, uid
from sqlalchemy import select

from core.case_list import list_cases
from core.intake.layouts.fracatlas import FLAGS
from db import Case
from tests.support import png, save, table


def summary(workspace):
    return sorted((case["report"] or "", case["films"]) for case in list_cases(workspace))


def contents(workspace):
    """All that an import stores, without row numbers and times."""
    with workspace.read() as session:
        return {
            case.code: (
                case.patient and case.patient.code,
                case.shifted_date,
                case.covariates,
                sorted(identifier.digest for identifier in case.identifiers),
                [(film.digest, film.header, film.boxes) for film in case.films],
                [(text.version, text.body) for text in case.texts],
                [(label.source, label.findings) for label in case.labels],
            )
            for case in session.scalars(select(Case))
        }


def zipped(folder, archive, method=zipfile.ZIP_DEFLATED):
    archive.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive, "w", method) as packed:
        for path in sorted(folder.rglob("*")):
            packed.write(path, path.relative_to(folder))
    return archive


def made_of(**elements):
    built = Dataset()
    for keyword, value in elements.items():
        setattr(built, keyword, value)
    return built


def code(meaning, value="1"):
    return [made_of(CodeValue=value, CodingSchemeDesignator="DCM", CodeMeaning=meaning)]


def item(kind, name, relation="CONTAINS", **elements):
    named = code(*name) if isinstance(name, tuple) else code(name)
    return made_of(RelationshipType=relation, ValueType=kind, ConceptNameCodeSequence=named, **elements)


def section(title, text):
    return item("CONTAINER", title, ContentSequence=[item("TEXT", "Finding", TextValue=text)])


def other_object(path, kind, **elements):
    built = made_of(**{"SOPClassUID": kind, "SOPInstanceUID": uid.generate_uid(), **elements})
    built.file_meta = FileMetaDataset()
    built.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    return save(path, built)


def structured_report(path, *content, kind=uid.BasicTextSRStorage, **elements):
    usual = {
        "SpecificCharacterSet": "ISO_IR 192",
        "Modality": "SR",
        "StudyInstanceUID": "1.1",
        "ValueType": "CONTAINER",
        "ConceptNameCodeSequence": code("Radiology Report", "11528-7"),
        "VerificationFlag": "VERIFIED",
        "ContentSequence": [section("Findings", each) if isinstance(each, str) else each for each in content],
    }
    return other_object(path, kind, **usual | elements)


def fracatlas(root):
    films = {"IMG0000005.jpg": 0, "IMG0000021.jpg": 1, "IMG0000045.jpg": 0}
    for name, label in films.items():  # all with the same pixels, as the real set has copies too
        png(root / "images" / ("Fractured" if label else "Non_fractured") / name, 1)
    rows = ([name, label, *(int(flag == "hip") for flag in FLAGS)] for name, label in films.items())
    table(root / "dataset.csv", ["image_id", "fractured", *FLAGS], *rows)
    (root / "Annotations" / "YOLO").mkdir(parents=True)
    (root / "Annotations" / "YOLO" / "IMG0000021.txt").write_text("0 0.5 0.25 0.5 0.25\n")
    return root


@contextmanager
def answering(answer):
    """`answer(request)` gives a status, headers and a body. Yields the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
