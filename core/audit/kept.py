"""Audits in a workspace: a folder for each model's version, and for each table's name."""

import re
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import select

from core.access.changes import log_file_change
from core.audit.case_map import CaseMap
from core.audit.multimodal import Multimodal
from core.audit.outcome import Audit
from core.audit.verdicts import RESULT, own_result
from core.documents.stored import dump_document, load_document
from core.files import write_whole
from core.prediction.card import AuditResult
from core.workspace import Workspace
from db import Case
from db.queries import hidden_cases
from domain.errors import CoxaError
from domain.people import Person

REPORT, MAP, FITTED, SAVED = "report.json", "map.json", "fitted.json", "multimodal.json"
TABLE = "table-"


def keep_audit(workspace: Workspace, key: str, audit: Audit) -> None:
    """The result comes last, as it marks the audit as there. A saved multimodal model stays."""
    folder = workspace.audits / key
    (folder / RESULT).unlink(missing_ok=True)
    write_whole(folder / REPORT, dump_document(audit.report))
    for name, part in ((MAP, audit.case_map), (FITTED, audit.multimodal), (RESULT, audit.result)):
        if part:
            write_whole(folder / name, part.model_dump_json().encode())
        else:
            (folder / name).unlink(missing_ok=True)


def kept_audit(workspace: Workspace, key: str) -> Audit | None:
    if not re.fullmatch(r"[\w-]+", key) or not (result := own_result(workspace.folder, key)):
        return None
    folder = workspace.audits / key
    report = load_document((folder / REPORT).read_bytes())
    return Audit(result, report, _read(folder / MAP, CaseMap), _read(folder / FITTED, Multimodal))


def table_key(workspace: Workspace, name: str) -> str:
    return TABLE + workspace.pseudonyms.code("table", name)


def audited_tables(workspace: Workspace) -> dict[str, AuditResult]:
    keys = sorted(folder.name for folder in workspace.audits.glob(f"{TABLE}*"))
    return {key: result for key in keys if (result := own_result(workspace.folder, key))}


def save_multimodal(workspace: Workspace, version: str) -> None:
    if not (fitted := workspace.audits / version / FITTED).exists():
        raise CoxaError("The audit fitted no multimodal model, for want of covariates or of cases.")
    write_whole(fitted.with_name(SAVED), fitted.read_bytes())
    log_file_change(workspace, f"saved the multimodal model of {version}")


def remove_multimodal(workspace: Workspace, version: str) -> None:
    (workspace.audits / version / SAVED).unlink(missing_ok=True)
    log_file_change(workspace, f"removed the multimodal model of {version}")


def saved_multimodal(workspace: Workspace, version: str) -> Multimodal | None:
    return _read(workspace.audits / version / SAVED, Multimodal)


def hidden_codes(workspace: Workspace, person: Person) -> set[str]:
    with workspace.read() as session:
        return set(session.scalars(select(Case.code).where(Case.id.in_(hidden_cases(person.id)))))


def _read[Kept: BaseModel](path: Path, kind: type[Kept]) -> Kept | None:
    return kind.model_validate_json(path.read_bytes()) if path.exists() else None
