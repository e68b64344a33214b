from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from cli.options import EncodingOption, JsonOption, WorkspaceOption
from cli.output import print_json, progress_display, remark, show
from domain.dates import DateOrder
from domain.errors import CoxaError
from domain.intake import PacsQuery
from domain.wording import tallied

if TYPE_CHECKING:
    from core.jobs import ImportRequest
    from core.workspace import Workspace

PACS, FRACATLAS = "pacs", "fracatlas"
DAY = ["%Y-%m-%d", "%Y%m%d"]


def _repeatable(help_text: str) -> Any:
    return Option(help=f"{help_text} Repeatable.")


def import_cases(
    sources: Annotated[
        list[str] | None,
        Argument(help="Files, folders, ZIP files or discs; or pacs; or fracatlas, to download that set."),
    ] = None,
    table: Annotated[
        Path | None, Option(help="Reports, labels and covariates: CSV, TSV, XLSX or JSON Lines.")
    ] = None,
    encoding: EncodingOption = None,
    date_order: Annotated[DateOrder | None, Option(help="For dates that can be read both ways.")] = None,
    keep: Annotated[list[str] | None, _repeatable("A column to keep that would be left out.")] = None,
    column: Annotated[
        list[str] | None, _repeatable("COLUMN=FIELD, for a name that is not recognised.")
    ] = None,
    mapping: Annotated[str | None, Option(help="Use the mapping of columns saved under this name.")] = None,
    save_mapping: Annotated[str | None, Option(help="Save the mapping of columns under this name.")] = None,
    first_day: Annotated[datetime | None, Option("--from", formats=DAY, help="PACS: the first day.")] = None,
    last_day: Annotated[datetime | None, Option("--to", formats=DAY, help="PACS: the last day.")] = None,
    modality: Annotated[list[str] | None, _repeatable("PACS: in place of CR and DX.")] = None,
    description: Annotated[str, Option(help="PACS: a part of the study's description.")] = "",
    accession: Annotated[list[str] | None, _repeatable("PACS: an accession number.")] = None,
    accessions: Annotated[Path | None, Option(help="PACS: a text file of accession numbers.")] = None,
    preview: Annotated[
        bool, Option("--preview", help="Say what would be imported, and store nothing.")
    ] = False,
    problems: Annotated[
        Path | None, Option(help="Write problems and unmatched cases to this CSV file.")
    ] = None,
    screen_later: Annotated[
        bool, Option("--screen-later", help="Leave the search for burned-in text to coxa screen.")
    ] = False,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import films, a table, or both."""
    if not sources and not table:
        raise CoxaError("Name the files or folders to import, or a --table.")
    from core.intake import mapping as mappings
    from core.intake.accession_lists import read_accession_numbers
    from core.jobs import ImportRequest
    from core.workspace import open_workspace

    query = PacsQuery(
        first_day.date() if first_day else None,
        last_day.date() if last_day else None,
        tuple(modality or ()),
        description,
        (*(accession or ()), *(read_accession_numbers(accessions) if accessions else ())),
    )
    # A folder of that name is meant first, so that nothing is asked of a server by accident.
    remote = {name for name in sources or () if name in (PACS, FRACATLAS) and not Path(name).exists()}
    if query != PacsQuery():
        if PACS not in (sources or ()):
            raise CoxaError("Days, modalities, descriptions and accession numbers go with coxa import pacs.")
        remote.add(PACS)
    if (
        problems
        and problems.exists()
        and any(each and problems.samefile(each) for each in (table, accessions))
    ):
        raise CoxaError("The list of problems would overwrite its own source; give it another name.")

    opened = open_workspace(workspace)
    options = mappings.TableOptions(encoding, date_order, keep or (), dict(map(_mapped, column or ())))
    if mapping:
        options = mappings.with_saved_mapping(opened, mapping, options)
    if save_mapping:
        if table:
            mappings.map_columns(mappings.read_case_table(table, options), options)  # a slip is not saved
        mappings.save_mapping(opened, save_mapping, options)
    request = ImportRequest(
        paths=[Path(name) for name in sources or () if name not in remote],
        pacs=query if PACS in remote else None,
        fracatlas=FRACATLAS in remote,
        table=table,
        encoding=encoding,
        date_order=options.date_order,
        keep=keep or [],
        columns=dict(options.columns),
    )
    if preview:
        _preview(opened, request, as_json=as_json)
        return
    _import(opened, request, problems, as_json=as_json)
    if not screen_later:
        _screen(opened)


def _mapped(option: str) -> tuple[str, str]:
    column, _, meaning = option.rpartition("=")
    if not column:
        raise CoxaError('Write --column as COLUMN=FIELD, such as --column "Order no=accession_number".')
    return column, meaning.strip().lower()


def _preview(workspace: Workspace, request: ImportRequest, *, as_json: bool) -> None:
    from core.intake.preview import preview_import

    found = preview_import(workspace, request)
    if as_json:
        print_json(
            {"summary": " ".join(found.sentences), "columns": found.columns, "problems": found.problems}
        )
    else:
        mapped = [
            f"{column} is read as {field}." for field, column in found.columns.items() if column != field
        ]
        show("\n".join([*mapped, *found.sentences, *found.problems]))


def _import(workspace: Workspace, request: ImportRequest, listing: Path | None, *, as_json: bool) -> None:
    from core.export import to_csv
    from core.files import write_whole
    from core.intake.outcome import ImportOutcome, problem_sheet
    from core.intake.requests import carry_out

    outcome = ImportOutcome()
    with progress_display() as progress:
        carry_out(workspace, request, outcome, progress)
    for problem in outcome.problems:
        remark(problem)
    if listing:
        write_whole(listing, to_csv(problem_sheet(outcome.listed(with_names=True))))
    if as_json:
        print_json(outcome.as_record())
    if outcome.took_nothing:
        nothing = "Nothing was imported" if outcome.problems else "There was no film or row to import"
        raise CoxaError(
            f"{nothing} (skipped: {tallied(outcome.skipped)})." if outcome.skipped else f"{nothing}."
        )
    if not as_json:
        show(outcome.summary())
    if outcome.unmatched and not listing:
        remark("--problems FILE or coxa cases --unmatched lists what is unmatched.")


def _screen(workspace: Workspace) -> None:
    from core.screening import count_waiting, screen_waiting

    if not count_waiting(workspace):
        return
    with progress_display() as progress:
        screened = screen_waiting(workspace, progress)
    for line in (*screened.problems, screened.summary()):
        remark(line)
