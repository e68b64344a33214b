from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from cli.options import EncodingOption, HtmlOption, JsonOption, SeedOption, WorkspaceOption
from cli.output import print_document, print_json, progress_display, remark, show
from cli.reports import ReportColumnOption, ReportTableOption, TextArgument, given_reports, report
from cli.training import train
from domain.checking import CheckSettings, Learner, Suggestion

app = Typer()


@report.command()
def check(
    text: TextArgument = None,
    table: ReportTableOption = None,
    column: ReportColumnOption = None,
    model: Annotated[list[str] | None, Option(help="A trained check. Default: those in use.")] = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Suggest what reports should also state, such as a Garden class or the side."""
    from core.checking.suggesting import site_checker
    from core.site import workspace_folder

    reports = given_reports(text, table, column, encoding)
    checker = site_checker(workspace_folder(workspace), model or ())
    for id_, body in reports:
        suggestions = checker.suggestions(body)
        if as_json:
            print_json({"id": id_, "suggestions": list(map(asdict, suggestions))})
            continue
        for line in list(map(_in_words, suggestions)) or ["No suggestions."]:
            show(f"{id_}: {line}" if table else line)


def _in_words(each: Suggestion) -> str:
    basis = "rule" if each.probability is None else f"{each.model}, probability {each.probability:.2f}"
    words = f" From: {'; '.join(each.words)}" if each.words else ""
    return f"{each.message} [{basis}{', trained on synthetic reports' * each.synthetic}]{words}"


@train.command("check")
def train_a_check(
    score: Annotated[str, Option(help="What a report should give, such as ASPECTS or Garden.")],
    table: Annotated[Path | None, Option(help="The labels, with the reports if you have their text.")] = None,
    study: Annotated[str | None, Option(help="Or a closed study in which reports were labelled.")] = None,
    label: Annotated[str | None, Option(help="The column or question that says if it is called for.")] = None,
    positive: Annotated[str | None, Option(help="What the label then holds, if not yes.")] = None,
    reader: Annotated[list[str] | None, Option(help="A column with one reader's labels. Repeat it.")] = None,
    features: Annotated[list[Path] | None, Option(help="A ready matrix or coded table. Repeat it.")] = None,
    folds: Annotated[Path | None, Option(help="Your own: outer, and inner_of_outer1 and so on.")] = None,
    learner: Annotated[list[Learner] | None, Option(help="Only these. Repeat it.")] = None,
    term: Annotated[list[str] | None, Option(help="Other words that show that the score is given.")] = None,
    keep_mention: Annotated[
        bool, Option("--keep-mention", help="Use the score's mention as a feature.")
    ] = False,
    one_language: Annotated[bool, Option("--one-language", help="Let n-grams be the saved model.")] = False,
    synthetic: Annotated[bool, Option("--synthetic", help="Mark the reports as synthetic.")] = False,
    seed: SeedOption = 0,
    name: Annotated[str, Option(help="Default: check-1, check-2 and so on.", show_default=False)] = "",
    encoding: EncodingOption = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn when a report calls for a score, comparing the learners in nested folds."""
    from core.checking.training import outcome, train_check
    from core.jobs import TrainCheckRequest
    from core.workspace import open_workspace

    settings = CheckSettings(
        score=score,
        terms=tuple(term or ()),
        label=label,
        positive=positive,
        readers=tuple(reader or ()),
        learners=tuple(learner or Learner),
        keep_mention=keep_mention,
        one_language=one_language,
        synthetic=synthetic,
        seed=seed,
    )
    request = TrainCheckRequest(
        settings=settings,
        name=name,
        table=table,
        study=study,
        features=tuple(features or ()),
        folds=folds,
        encoding=encoding,
    )
    with progress_display() as progress:
        trained = train_check(open_workspace(workspace), request, progress)
    print_document(trained.results(), as_json=as_json, html=html)
    remark(outcome(trained))
