from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from cli.options import EncodingOption, HtmlOption, JsonOption, SeedOption, WorkspaceOption
from cli.output import print_document, print_json, progress_display, remark, show
from cli.reports import ReportColumnOption, ReportTableOption, TextArgument, given_reports, report
from cli.training import EachCaseAPatient, train
from domain.errors import CoxaError
from domain.findings import Language
from domain.summaries import COMPOSER, Level, SummaryRecipe, Teaching
from domain.wording import counted
from models.team import together

app = Typer()


@report.command()
def summarise(
    text: TextArgument = None,
    table: ReportTableOption = None,
    level: Annotated[Level, Option(help="For a patient, or for a clinician.")] = Level.LAY,
    language: Annotated[Language | None, Option(help="Of a lay summary. Default: the report's.")] = None,
    model: Annotated[
        str | None, Option(help="A trained summariser. Default: compose from the glossary.")
    ] = None,
    cases: Annotated[
        bool, Option("--cases", help="Write both summaries of the workspace's cases, for the review page.")
    ] = False,
    column: ReportColumnOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Summarise reports. A model's summary that fails the check is replaced by the composed one."""
    from core.reading.site import site_reader
    from core.site import workspace_folder
    from core.summaries import summary
    from core.summaries.source import sources_of
    from core.summaries.summariser import load_summariser
    from core.workspace import MODELS

    folder = workspace_folder(workspace)
    summariser = load_summariser(folder / MODELS, model) if model else None
    if cases:
        from core.summaries.stored import summarise_cases
        from core.workspace import open_workspace

        if text is not None or table or language:
            raise CoxaError("With --cases, give no text, table or language.")
        with progress_display() as progress:
            outcome = summarise_cases(open_workspace(workspace), summariser, progress)
        print_json(vars(outcome)) if as_json else show(str(outcome))
        return
    reports = given_reports(text, table, column, encoding)
    sources = sources_of(reports, site_reader(folder))
    with progress_display() as progress:
        summaries = summary.summarise(sources, level, summariser, language, progress)
    for (id_, _), source, each in zip(reports, sources, summaries, strict=True):
        if as_json:
            print_json({"id": id_} | summary.as_record(each, source))
        else:
            show(f"{id_}: {each.text}" if table else "\n".join(line.text for line in each.lines))
    if not as_json:
        if replaced := sum(bool(each.faults) for each in summaries):
            remark(
                f"Replaced by the composed summary, after failing the check: {replaced:,} of "
                f"{len(summaries):,}."
            )
        remark("A summary is a draft until a clinician approves it.")


@report.command()
def check_summary(
    text: TextArgument = None,
    summary: Annotated[str | None, Option(help="Anyone's summary of that report.")] = None,
    table: Annotated[Path | None, Option(help="A table with the columns id, report and summary.")] = None,
    column: ReportColumnOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what summaries leave out, add or change."""
    from core.reading.site import site_reader
    from core.site import workspace_folder
    from core.summaries.check import check, unchecked
    from core.summaries.outside import summaries_in
    from core.summaries.source import sources_of

    reports = given_reports(text, table, column, encoding)
    if (summary is None) == (table is None):
        raise CoxaError("Give either a report with its --summary, or a --table of both.")
    summaries = summaries_in(table, encoding) if table else {reports[0][0]: summary or ""}
    for (id_, _), source in zip(
        reports, sources_of(reports, site_reader(workspace_folder(workspace))), strict=True
    ):
        faults, unread = check(source, summaries.get(id_, "")), unchecked(source, summaries.get(id_, ""))
        if as_json:
            print_json(
                {"id": id_, "passed": not faults, "faults": list(map(vars, faults)), "unchecked": unread}
            )
        else:
            verdict = counted(len(faults), "fault") if faults else "No fault found"
            notes = [
                *map(str, faults),
                *(f"Could not be checked in full: \u201c{each}\u201d" for each in unread),
            ]
            show("\n  ".join([f"{id_}: {verdict}." if table else f"{verdict}.", *notes]))


@train.command()
@together
def summaries(
    name: Annotated[str | None, Option(help="Default: summariser-1, summariser-2 and so on.")] = None,
    base: Annotated[str, Option(help="A T5 on Hugging Face, or its folder.")] = SummaryRecipe.base,
    table: Annotated[
        Path | None, Option(help="Learn from this table's reports, not the workspace's.")
    ] = None,
    teacher: Annotated[
        str,
        Option(
            help="Of the lay summaries: composer, a chat model's name or folder, a server's URL, or a table "
            "of id and summary."
        ),
    ] = COMPOSER,
    teacher_model: Annotated[str, Option(help="The model that a teacher's server is to use.")] = "",
    allow_remote: Annotated[
        bool, Option("--allow-remote", help="Send reports to a teacher on another machine.")
    ] = False,
    targets_only: Annotated[
        bool, Option("--targets-only", help="Stop when the teacher is done, for a person to review.")
    ] = False,
    reviewed_only: Annotated[
        bool, Option("--reviewed-only", help="Learn only from targets that a person kept or edited.")
    ] = False,
    epochs: Annotated[int, Option(min=1, help="Of step one.")] = SummaryRecipe.epochs,
    lay_epochs: Annotated[int, Option(min=1, help="Of step two.")] = SummaryRecipe.lay_epochs,
    sizes: Annotated[
        int, Option(min=1, max=8, help="Training sizes to plot, each a quarter of the next.")
    ] = SummaryRecipe.sizes,
    seed: SeedOption = SummaryRecipe.seed,
    each_case_a_patient: EachCaseAPatient = False,
    encoding: EncodingOption = None,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fine-tune a T5 on impressions, then on a teacher's lay summaries. Run again, it resumes."""
    from core.model_folders import new_folder
    from core.summaries.corpus import gather_corpus
    from core.summaries.teachers import choose_teacher
    from core.summaries.teaching import describe_targets, gather_targets, tally
    from core.workspace import open_workspace

    chosen = choose_teacher(Teaching(teacher, teacher_model, allow_remote), encoding)
    recipe = SummaryRecipe(base, epochs, lay_epochs, sizes, seed, reviewed_only, each_case_a_patient)
    opened = open_workspace(workspace)
    folder = new_folder(opened.models, name, "summariser")
    corpus = gather_corpus(opened, recipe, table, encoding, to_train=not targets_only)
    if targets_only:
        with progress_display() as progress:
            targets = gather_targets(opened, corpus, chosen, progress)
        print_json(tally(targets)) if as_json else show(describe_targets(targets))
        return
    from core.summaries.training import train_summariser  # imports PyTorch

    with progress_display() as progress:
        summariser = train_summariser(opened, folder, corpus, chosen, recipe, progress)
    remark(f"Saved the summariser in {folder}. To use it: coxa report summarise --model {folder.name}")
    print_document(summariser.results(), as_json=as_json, html=html)
