from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_json, progress_display, remark, show
from domain.errors import CoxaError
from domain.findings import Language
from domain.wording import counted
from models.team import together

if TYPE_CHECKING:
    from core.prediction.assessment import Assessment
    from core.prediction.catalogue import Model
    from core.prediction.reporting import Report

app = Typer()


@app.command()
@together
def predict(
    images: Annotated[list[Path] | None, Argument(help="Files or folders; they need no import.")] = None,
    model: Annotated[str | None, Option(help="A model's name or folder.")] = None,
    generator: Annotated[
        str | None, Option(help="A report generator's name or folder, or 'structured'.")
    ] = None,
    language: Annotated[
        Language | None, Option(help="Default: that of the original report, else English.")
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Predict and report on the given films or, without any, on the workspace's new cases."""
    if images:
        _predict_files(images, model, generator, language or Language.ENGLISH, workspace, as_json=as_json)
        return
    from core.prediction.stored_cases import predict_cases
    from core.workspace import open_workspace

    count = 0
    with progress_display() as progress:
        for case in predict_cases(
            open_workspace(workspace), model=model, generator=generator, language=language, progress=progress
        ):
            count += 1
            if as_json:
                print_json({"id": case.code, **_as_record(case.assessment, case.report, workspace)})
    remark(f"Predicted {counted(count, 'case')}." if count else "No case is waiting for a prediction.")


def _predict_files(
    images: list[Path],
    model: str | None,
    generator: str | None,
    language: Language,
    workspace: Path | None,
    *,
    as_json: bool,
) -> None:
    from core.discovery import files_under
    from core.prediction.choice import ModelChoice
    from core.prediction.loose_files import predict_files
    from core.site import workspace_folder

    images = [file for path in images for file in (files_under(path) if path.is_dir() else [path])]
    any_read = False
    with progress_display() as progress:
        for case in predict_files(
            images, ModelChoice(workspace_folder(workspace), model, generator), language, progress
        ):
            record = {
                "files": list(map(str, case.files)),
                **_as_record(case.assessment, case.report, workspace),
            }
            any_read |= not case.unreadable
            if case.unreadable:
                remark(f"{case.files[0]}: {record['refusal']}.")
            if as_json:
                print_json(record)
            elif not case.unreadable:
                detail = (
                    record["refusal"]
                    or f"probability {record['p_fracture']:.3f}, model {record['model']}, audit: "
                    f"{record['audit']}"
                )
                show(", ".join(record["files"]))
                show(f"Verdict: {record['verdict']} ({detail})\n{record['report']}\n")
    if not any_read:
        raise CoxaError("No film could be read.")


@cache  # or every case would read the audit's file
def _audit_verdict(workspace: Path | None, model: Model) -> str:
    from core.audit.verdicts import verdict_of
    from core.site import workspace_folder

    return verdict_of(workspace_folder(workspace), model)


def _as_record(assessment: Assessment, report: Report, workspace: Path | None) -> dict[str, Any]:
    conclusion = assessment.conclusion
    return {
        "p_fracture": conclusion.p_fracture,
        "verdict": conclusion.verdict,
        "refusal": conclusion.refusal,
        **asdict(conclusion.findings),
        "grade": conclusion.grade,
        "probabilities": assessment.probabilities,
        "views": [
            {"position": position, "p_fracture": view.p_fracture, "probabilities": view.probabilities}
            for position, view in assessment.views.items()
        ],
        "report": report.body,
        "language": report.language,
        "writer": report.writer,
        "model": assessment.model.name,
        "model_version": assessment.model.version,
        "audit": _audit_verdict(workspace, assessment.model),
    }
