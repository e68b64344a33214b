from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cli.options import EncodingOption, HtmlOption, JsonOption, WorkspaceOption
from cli.output import print_document, remark
from cli.studies.shared import named_study
from domain.errors import CoxaError
from domain.wording import counted

if TYPE_CHECKING:
    from core.studies.exports import Export

app = Typer()


@app.command()
def results(
    name: Annotated[str | None, Argument(metavar="[STUDY]", help="The study's name.")] = None,
    table: Annotated[Path | None, Option(help="Analyse answers that were collected elsewhere.")] = None,
    primary: Annotated[str | None, Option(help="For a table: the primary question.")] = None,
    margin: Annotated[float | None, Option(help="For a table: the margin of equivalence.")] = None,
    reference: Annotated[str | None, Option(help="For a table: the arm to compare the others with.")] = None,
    encoding: EncodingOption = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a study's results."""
    from core.studies.results import analyse, read_answers

    if table and not name:
        record = read_answers(table, primary=primary, margin=margin, reference=reference, encoding=encoding)
    elif name and not table:
        from core.studies.loading import load_record

        if primary or margin or reference:
            raise CoxaError("A study's primary question, margin and reference were fixed by its protocol.")
        record = load_record(*named_study(workspace, name))
    else:
        raise CoxaError("Name either a study or a --table.")
    print_document(analyse(record), as_json=as_json, html=html)


@app.command()
def export(
    arguments: Annotated[list[str], Argument(metavar="[STUDY] OUT", help="OUT's ending chooses the format.")],
    layout: Annotated[
        str | None,
        Option(help="Which table a .csv holds: wide (the default), long, raters, items or codebook."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a study as .zip (everything), .csv, .xlsx, .sav, .imrmc, .toml or .html.

    Without a study, write the review's ratings as .csv or .xlsx.
    """
    from core.files import write_whole

    if len(arguments) > 2:
        raise CoxaError("Name one study and one file.")
    out = Path(arguments[-1])
    if len(arguments) == 1:
        _export_review(out, workspace)
        return
    from core.studies.exports import export
    from core.studies.loading import load_record

    kind, record = _kind(out, layout), load_record(*named_study(workspace, arguments[0]))
    write_whole(out, export(record, kind))
    remark(
        f"Wrote {out}: {kind.label}{'' if record.closed else '; arms are left out until the study closes'}"
    )


def _kind(out: Path, layout: str | None) -> Export:
    from core.studies.exports import Export

    fitting = {Path(kind).stem: kind for kind in Export if Path(kind).suffix == out.suffix.lower()}
    if not fitting:
        endings = dict.fromkeys(Path(kind).suffix for kind in Export)
        raise CoxaError(f"The file's name must end in one of {', '.join(endings)}.")
    if layout and layout not in fitting:
        raise CoxaError(f"A {out.suffix} file has no layout '{layout}'; it has {', '.join(fitting)}.")
    return fitting.get(layout or out.stem) or fitting.get("wide") or next(iter(fitting.values()))


def _export_review(out: Path, workspace: Path | None) -> None:
    from core.files import write_whole
    from core.studies.review.ratings import Format, count_ratings, export_ratings
    from core.workspace import open_workspace

    extension = out.suffix.lower().removeprefix(".")
    if extension not in tuple(Format):
        raise CoxaError("Without a study, the file's name must end in .csv or .xlsx.")
    opened = open_workspace(workspace)
    write_whole(out, export_ratings(opened, Format(extension)))
    remark(f"Wrote {counted(count_ratings(opened), 'rating')} to {out}")
