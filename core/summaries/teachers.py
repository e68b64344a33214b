"""Where weak targets come from: the composer, a local chat model, a server or a table."""

import http.client
import ipaddress
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from core.summaries.composer import as_text
from core.summaries.corpus import Report
from core.summaries.outside import summaries_in
from core.summaries.summary import composed
from domain.errors import CoxaError
from domain.findings import Language
from domain.summaries import COMPOSER, Level, Teaching

KEY_VARIABLE = "COXA_TEACHER_KEY"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".json", ".jsonl")
PATIENCE_SECONDS = 300
MAX_ANSWER_BYTES = 1_000_000
_LANGUAGES = {Language.ENGLISH: "English", Language.DUTCH: "Dutch"}


class Teacher(NamedTuple):
    name: str
    write: Callable[[Sequence[Report]], Iterator[str]]  # one for each, in order; empty where it has none
    is_costly: bool = True  # so that what it wrote before is not asked again


def choose_teacher(teaching: Teaching, encoding: str | None = None) -> Teacher:
    """Nothing is loaded or sent yet."""
    named = teaching.teacher.strip()
    if named == COMPOSER:
        return Teacher(COMPOSER, lambda reports: map(_in_brief, reports), is_costly=False)
    if "://" in named:
        address = _allowed(named, allow_remote=teaching.allow_remote)
        if not teaching.server_model:
            raise CoxaError("Name the model that the teacher's server is to use.")
        ask = partial(_ask_server, address, teaching.server_model)
        return Teacher(teaching.server_model, lambda reports: map(ask, map(question, reports)))
    if Path(named).suffix.lower() in TABLE_SUFFIXES:
        summaries = summaries_in(Path(named), encoding)
        return Teacher(
            Path(named).name,
            lambda reports: (summaries.get(each.id, "") for each in reports),
            is_costly=False,
        )
    return Teacher(Path(named).name, partial(_ask_chat_model, named))


def question(report: Report) -> str:
    return (
        f"Rewrite these radiology findings for the patient, in a few short sentences of plain "
        f"{_LANGUAGES[report.language]}. Keep every abnormal finding, with its side, its size and any doubt. "
        f"Add no cause, outlook or advice. Answer with the summary alone.\n\n{report.findings}"
    )


def _in_brief(report: Report) -> str:
    """The composed summary of the findings; where there is something abnormal, without what is normal."""
    source = report.findings_source
    telling = {
        each.span
        for each in source.told
        if any(f.certainty.asserts and not f.term.is_a("normal") for f in each.facts)
    }
    lines = composed(source, Level.LAY).lines
    return as_text(
        [line for line in lines if telling.intersection(line.sources)]
        or [each for each in lines if not each.quoted]
    )


def _ask_chat_model(name: str, reports: Sequence[Report]) -> Iterator[str]:
    from models.summaries.chat import answers  # imports PyTorch

    return answers(name, list(map(question, reports)))


def _allowed(url: str, *, allow_remote: bool) -> SplitResult:
    try:
        address = urlsplit(url)
        is_valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or address.username or address.query:
        raise CoxaError(
            f"A teacher's address looks like http://localhost:8000/v1; put any key in {KEY_VARIABLE}."
        )
    if not allow_remote and not is_loopback(address.hostname or ""):
        raise CoxaError(
            f"The teacher at {address.hostname} is not on this machine, and would receive patients' reports; "
            "if that is permitted, pass --allow-remote to coxa train summaries."
        )
    return address


def is_loopback(host: str) -> bool:
    """No name is looked up, since it may mean another machine by the time of the request."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _ask_server(address: SplitResult, model: str, asked: str) -> str:
    """With http.client, which follows no redirect and uses no proxy."""
    connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    path = f"{address.path.rstrip('/').removesuffix('/chat/completions') or '/v1'}/chat/completions"
    body = {"model": model, "temperature": 0, "messages": [{"role": "user", "content": asked}]}
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get(KEY_VARIABLE):
        headers["Authorization"] = f"Bearer {key}"
    try:
        with closing(connect(address.netloc, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            if response.status != http.HTTPStatus.OK:
                raise CoxaError(f"The teacher at {address.netloc} answered with status {response.status}.")
            return str(json.loads(response.read(MAX_ANSWER_BYTES))["choices"][0]["message"]["content"] or "")
    except (OSError, http.client.HTTPException) as error:
        raise CoxaError(
            f"The teacher at {address.netloc} cannot be reached; what it wrote so far is kept."
        ) from error
    except (ValueError, LookupError, TypeError) as error:
        raise CoxaError(
            f"The teacher at {address.netloc} does not answer as an OpenAI-compatible server."
        ) from error
