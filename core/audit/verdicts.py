"""A model's standing verdict: that of this workspace's audit, or else the one on its card."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from core.model_folders import find_folder
from core.prediction.card import AuditResult
from core.prediction.catalogue import CARD, Model
from core.workspace import AUDITS, Workspace
from domain.audit import AuditVerdict

RESULT = "result.json"


class _Audited(BaseModel):
    audit: AuditResult | None = None


def own_result(workspace_folder: Path, key: str) -> AuditResult | None:
    path = workspace_folder / AUDITS / key / RESULT
    return AuditResult.model_validate_json(path.read_bytes()) if path.exists() else None


def result_of(workspace_folder: Path, model: Model) -> AuditResult | None:
    return own_result(workspace_folder, model.version) or model.card.audit


def verdict_of(workspace_folder: Path, model: Model) -> AuditVerdict:
    return result.verdict if (result := result_of(workspace_folder, model)) else AuditVerdict.NOT_AUDITED


def result_by_version(workspace: Workspace, name: str, version: str) -> AuditResult | None:
    """For a stored prediction, whose model may since have been replaced or removed."""
    if result := own_result(workspace.folder, version):
        return result
    folder = find_folder(workspace.models, name, CARD)
    try:
        on_card = _Audited.model_validate_json((folder / CARD).read_bytes()).audit if folder else None
    except ValidationError:
        return None
    return on_card if on_card and on_card.version == version else None
