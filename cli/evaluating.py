from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import HtmlOption, JsonOption, WorkspaceOption
from cli.output import print_document, progress_display
from models.team import together

app = Typer()


@app.command()
@together
def evaluate(
    model: Annotated[str | None, Argument(help="A model's name or folder. Default: the active one.")] = None,
    against: Annotated[str | None, Option(help="Compare it with this model, on the same cases.")] = None,
    test_set: Annotated[Path | None, Option(help="Another workspace, to test on its labelled cases.")] = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test a model on labelled cases that it has never seen."""
    from core.evaluation import report
    from core.prediction.catalogue import load_model
    from core.prediction.choice import active_model
    from core.prediction.evaluations import keep_scores, outside_workspace
    from core.prediction.scoring import score_model
    from core.workspace import open_workspace

    opened, scored = open_workspace(workspace), []
    models = [
        load_model(opened.models, name) for name in filter(None, (against, model or active_model(opened)))
    ]
    outside = outside_workspace(opened, test_set) if test_set else None
    with progress_display() as progress:
        for each in models:
            scored.append(score_model(opened, each, outside=outside, progress=progress))
            keep_scores(opened, scored[-1])
    print_document(
        report.compare_models(*scored) if against else report.evaluate(*scored), as_json=as_json, html=html
    )
