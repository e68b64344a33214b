from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import EncodingOption, HtmlOption, JsonOption, SeedOption, WorkspaceOption
from cli.output import print_document, progress_display, remark
from domain.audit import AuditSettings, FeatureSource, Matching, ScoreColumns
from domain.errors import CoxaError
from models.team import together

app = Typer()


@app.command()
@together
def audit(
    model: Annotated[
        str | None, Argument(help="A model's name or folder. Default: the one that the cases get.")
    ] = None,
    table: Annotated[Path | None, Option(help="An outside model's scores, a case a row.")] = None,
    truth: Annotated[str | None, Option(help="The table's column with the truth.")] = None,
    score: Annotated[
        list[str] | None, Option(help="A column of scores, higher for positive. Repeatable.")
    ] = None,
    positive: Annotated[str | None, Option(help="The truth's positive value, if it is not 0 or 1.")] = None,
    patient_column: Annotated[str | None, Option(help="The table's, if it is not patient_id.")] = None,
    feature_file: Annotated[
        Path | None, Option(help="A .npy array with features for each of the table's rows.")
    ] = None,
    features: Annotated[FeatureSource, Option(help="Whose features of the films.")] = AuditSettings.features,
    matching: Annotated[Matching, Option(help="The paper's has no caliper.")] = AuditSettings.matching,
    patient_variable: Annotated[
        list[str] | None, Option(help="A covariate about the patient. Repeatable.")
    ] = None,
    process_variable: Annotated[list[str] | None, Option(help="One about the hospital's process.")] = None,
    later_variable: Annotated[
        list[str] | None, Option(help="One that is not known when a film is taken.")
    ] = None,
    save_multimodal: Annotated[
        bool,
        Option("--save-multimodal", help="Have the review page show what image and covariates contribute."),
    ] = False,
    seed: SeedOption = AuditSettings.seed,
    encoding: EncodingOption = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find out whether a model sees the fracture, or only what goes with one, such as the scanner."""
    patient, process, later = (
        tuple(each or ()) for each in (patient_variable, process_variable, later_variable)
    )
    settings = AuditSettings(features, matching, patient, process, later, seed)
    if table is None:
        if truth or score or positive or patient_column or feature_file:
            raise CoxaError("Those columns and features are of a table; name it with --table.")
        _audit_model(model, settings, workspace, html, save_multimodal=save_multimodal, as_json=as_json)
        return
    if model or save_multimodal or features is not FeatureSource.MODEL:
        raise CoxaError(
            "A table has no model or films; leave out the model, --features and --save-multimodal."
        )
    if not truth or not score:
        raise CoxaError("Name the table's columns with --truth and --score.")

    from core.audit import report
    from core.audit.table import sample_from_table

    columns = ScoreColumns(truth, tuple(score), positive, patient_column)
    sample = sample_from_table(table, columns, settings, features=feature_file, encoding=encoding)
    with progress_display() as progress:
        done = report.audit(sample, settings, progress, with_map=html is not None)
    print_document(done.whole_report, as_json=as_json, html=html)


def _audit_model(
    name: str | None,
    settings: AuditSettings,
    workspace: Path | None,
    html: Path | None,
    *,
    save_multimodal: bool,
    as_json: bool,
) -> None:
    from core.audit import kept
    from core.audit.running import audit_model
    from core.prediction.choice import usual_model
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    with progress_display() as progress:
        done = audit_model(opened, name or usual_model(opened), settings, progress)
    print_document(done.whole_report, as_json=as_json, html=html)
    if save_multimodal:
        kept.save_multimodal(opened, done.result.version)
        remark("Saved the multimodal model; the review page now shows it.")
