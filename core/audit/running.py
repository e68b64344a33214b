"""Auditing a model or a table, and keeping what comes of it."""

from dataclasses import replace
from pathlib import Path

from core.audit.cases import sample_from_workspace
from core.audit.kept import keep_audit, table_key
from core.audit.outcome import Audit
from core.audit.report import audit
from core.audit.table import sample_from_table
from core.documents import to_html
from core.files import write_whole
from core.model_folders import SHIPPED, find_folder, write_texts
from core.prediction.cache import prune_cache
from core.prediction.catalogue import CARD, load_model
from core.workspace import Workspace
from domain.audit import AuditSettings, ScoreColumns
from domain.progress import Progress, silent

REPORT_FILE = "audit.html"


def audit_model(
    workspace: Workspace, name: str, settings: AuditSettings, progress: Progress = silent
) -> Audit:
    """The verdict also goes on the model's card, and the report beside it, unless the model is shipped."""
    model = load_model(workspace.models, name)
    sample = sample_from_workspace(workspace, model, settings, progress)
    done = audit(sample, settings, progress)
    done = replace(
        done, result=done.result.model_copy(update={"version": model.version, "data": sample.dataset})
    )
    keep_audit(workspace, model.version, done)
    prune_cache(workspace)
    folder = find_folder(workspace.models, name, CARD)
    if folder and not folder.resolve().is_relative_to(SHIPPED.resolve()):
        write_texts(folder, replace(model, card=model.card.model_copy(update={"audit": done.result})).texts)
        # Without the map: that is a row for each case, so it stays in the workspace.
        write_whole(folder / REPORT_FILE, to_html(done.report))
    return done


def audit_upload(
    workspace: Workspace, table: Path, columns: ScoreColumns, settings: AuditSettings, progress: Progress
) -> Audit:
    done = audit(sample_from_table(table, columns, settings), settings, progress)
    keep_audit(workspace, table_key(workspace, table.name), replace(done, multimodal=None))
    return done
