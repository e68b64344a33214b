"""Talking to the PACS that the environment names: QIDO-RS to search and WADO-RS to retrieve (PS3.18)."""

import io
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any

import requests
from dicomweb_client import DICOMwebClient
from pydicom import Dataset
from requests.auth import HTTPBasicAuth

from core.imaging.elements import text
from core.imaging.limits import check_bytes
from core.intake.sources.network import TIMEOUT_SECONDS, in_words, may_pass, status_of, with_retries
from core.intake.sources.source import SourceLostError
from domain.errors import CoxaError
from domain.intake import PACS_URL

USER, PASSWORD, TOKEN, CERTIFICATES = (f"COXA_PACS_{name}" for name in ("USER", "PASSWORD", "TOKEN", "CA"))
PAGE = 200
AS_STORED = (("application/dicom", "*"),)  # transfer-syntax=*, as a PACS may fail to convert

logging.getLogger("dicomweb_client").setLevel(logging.CRITICAL)  # it logs addresses, which hold identifiers


class Pacs:
    """The address is the server's own setting, so that no page can send the credentials elsewhere."""

    def __init__(self) -> None:
        if not (url := os.environ.get(PACS_URL, "").rstrip("/")):
            raise CoxaError(f"Set {PACS_URL} to the DICOMweb address of the PACS.")
        try:
            self._client = DICOMwebClient(
                url, _session(), callback=_check_length, permissive_uid=True, timeout=TIMEOUT_SECONDS
            )
        except ValueError as error:
            raise CoxaError(
                f"{PACS_URL} is not an address such as https://pacs.example/dicom-web."
            ) from error
        self._client.set_http_retry_params(retry=False)

    def studies(self, filters: dict[str, str], fields: list[str]) -> Iterator[Dataset]:
        search = partial(self._client.search_for_studies, search_filters=filters, fields=fields)
        return _paged(search, "StudyInstanceUID")

    def instances(self, study_uid: str, fields: list[str]) -> Iterator[Dataset]:
        return _paged(partial(self._client.search_for_instances, study_uid, fields=fields), "SOPInstanceUID")

    def holds(self, path: Path) -> bool:
        """An instance has no files beside it."""
        return False

    @contextmanager
    def open(self, path: Path) -> Iterator[tuple[IO[bytes], int]]:
        """The path ends in the UIDs of study, series and instance."""
        study, series, instance = path.parts[-3:]
        file = io.BytesIO()
        try:
            retrieve = partial(self._client.retrieve_instance, study, series, instance, AS_STORED)
            with_retries(retrieve).save_as(file)
        except requests.RequestException as error:
            if may_pass(error) or status_of(error) in (None, HTTPStatus.UNAUTHORIZED):
                raise _lost(error) from error
            raise CoxaError(f"the PACS {in_words(error)}") from error
        except CoxaError:
            raise
        except Exception as error:  # pydicom raises errors of every type on a damaged file
            raise CoxaError("what the PACS sent is not a whole DICOM file") from error
        yield io.BytesIO(data := file.getvalue()), len(data)


class _Session(requests.Session):
    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        """A slash is common in accession numbers, and Debian's Orthanc 1.10 finds it only unescaped."""
        request.url = str(request.url).replace("%2F", "/")
        return super().prepare_request(request)


def _session() -> requests.Session:
    session = _Session()
    session.trust_env = False  # patients' data goes through no proxy that was set up for the internet
    session.verify = os.environ.get(CERTIFICATES) or True
    if token := os.environ.get(TOKEN, "").strip():
        session.headers["Authorization"] = f"Bearer {token}"
    elif user := os.environ.get(USER):
        session.auth = HTTPBasicAuth(user.encode(), os.environ.get(PASSWORD, "").encode())
    return session


def _check_length(response: requests.Response, **_: object) -> None:
    """Called before the body is read."""
    if (length := response.headers.get("Content-Length", "")).isdecimal():
        check_bytes(int(length))


def _paged(search: Callable[..., list[dict[str, Any]]], key: str) -> Iterator[Dataset]:
    """Until a page is empty, as a PACS may send fewer at a time than it was asked for."""
    seen: set[str] = set()
    offset = 0
    while page := _page(partial(search, limit=PAGE, offset=offset)):
        new = {uid: found for found in page if (uid := text(found, key)) not in seen}
        if not new and len(page) >= PAGE:
            raise CoxaError("The PACS sends its first page again and again; ask for fewer days at a time.")
        if not new:
            return
        yield from new.values()
        seen.update(new)
        offset += len(page)


def _page(search: Callable[[], list[dict[str, Any]]]) -> list[Dataset]:
    try:
        return [
            Dataset.from_json(found, bulk_data_uri_handler=lambda _: None) for found in with_retries(search)
        ]
    except (requests.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise CoxaError(f"What answers at {PACS_URL} does not speak DICOMweb.") from error
    except requests.RequestException as error:
        raise _lost(error) from error
    except (OSError, ValueError) as error:
        raise CoxaError("The PACS cannot be searched; check the COXA_PACS settings.") from error


def _lost(error: requests.RequestException) -> SourceLostError:
    if status_of(error) in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return SourceLostError(f"The PACS refused the login; check {USER} and {PASSWORD}, or {TOKEN}.")
    return SourceLostError(f"The PACS {in_words(error)}; what has been imported is kept.")
