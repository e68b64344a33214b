"""Carrying out what the page or the command asked for."""

from core.intake.importing import run_import
from core.intake.layouts import fracatlas
from core.intake.mapping import TableOptions
from core.intake.outcome import ImportOutcome
from core.jobs import ImportRequest
from core.workspace import Workspace
from domain.progress import Progress


def table_options(request: ImportRequest) -> TableOptions:
    return TableOptions(request.encoding, request.date_order, request.keep, request.columns)


def carry_out(
    workspace: Workspace, request: ImportRequest, outcome: ImportOutcome, progress: Progress
) -> None:
    """A download is deleted once it is imported."""
    downloads = []
    if request.fracatlas:
        from core.intake.sources.figshare import download  # slow to import

        downloads.append(download(fracatlas.ARTICLE, fracatlas.ARCHIVE, progress))
    run_import(
        workspace,
        [*request.paths, *downloads],
        request.table,
        options=table_options(request),
        pacs=request.pacs,
        progress=progress,
        outcome=outcome,
    )
    for archive in downloads:
        archive.unlink(missing_ok=True)
