from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cli.options import HtmlOption, JsonOption, WorkspaceOption
from cli.output import print_document, progress_display
from models.team import together

if TYPE_CHECKING:
    from core.documents import Document
    from core.workspace import Workspace

app = Typer()


@app.command()
@together
def evaluate(
    model: Annotated[
        str | None, Argument(help="A model's name or folder. Default: the one that the cases get.")
    ] = None,
    against: Annotated[str | None, Option(help="Compare it with this model, on the same cases.")] = None,
    test_set: Annotated[Path | None, Option(help="Another workspace, to test on its labelled cases.")] = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test a classifier or a report generator on labelled cases that it has never seen."""
    from core.evaluation import report
    from core.prediction.catalogue import load_model
    from core.prediction.choice import usual_model
    from core.prediction.evaluations import keep_scores, outside_workspace
    from core.prediction.scoring import score_model
    from core.workspace import open_workspace
    from core.writing.generator import is_generator

    opened, scored = open_workspace(workspace), []
    outside = outside_workspace(opened, test_set) if test_set else None
    if model and is_generator(opened.models, model):
        print_document(
            _of_generators(opened, [*filter(None, [against]), model], outside), as_json=as_json, html=html
        )
        return
    models = [
        load_model(opened.models, name) for name in filter(None, (against, model or usual_model(opened)))
    ]
    with progress_display() as progress:
        for each in models:
            scored.append(score_model(opened, each, outside=outside, progress=progress))
            keep_scores(opened, scored[-1])
    print_document(
        report.compare_models(*scored) if against else report.evaluate(*scored), as_json=as_json, html=html
    )


def _of_generators(workspace: Workspace, names: list[str], outside: Workspace | None) -> Document:
    from core.evaluation.written_report import compare_written, evaluate_written
    from core.report_training.testing import try_generator
    from core.writing.generator import load_generator

    generators = [load_generator(workspace.models, name) for name in names]
    with progress_display() as progress:
        written = [try_generator(workspace, each, outside=outside, progress=progress) for each in generators]
    return compare_written(*written) if len(written) > 1 else evaluate_written(*written)
