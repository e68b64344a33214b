from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import EncodingOption, JsonOption, WorkspaceOption
from cli.output import print_document, print_json, remark, show
from cli.studies.shared import StudyArgument, named_study
from domain.errors import CoxaError
from domain.findings import Language
from domain.wording import counted

app = Typer()


@app.command()
def create(
    protocol_file: Annotated[Path | None, Argument(metavar="[PROTOCOL]", help="A TOML file.")] = None,
    preset: Annotated[str | None, Option(help="Start from a preset; a wrong name lists them.")] = None,
    name: Annotated[str | None, Option(help="The study's name, for you and for these commands.")] = None,
    language: Annotated[Language | None, Option(help="The language of the raters' pages.")] = None,
    texts: Annotated[Path | None, Option(help="A table of other systems' texts, to use as arms.")] = None,
    encoding: EncodingOption = None,
    replacing: Annotated[bool, Option("--replace", help="Replace the draft of this name.")] = False,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a draft and draw its sample. The first invitation opens it."""
    from core.intake.outside_texts import import_outside_texts
    from core.studies.lifecycle import create_study, revise_study, with_outside_arms
    from core.studies.protocol import PRESETS, from_toml
    from core.studies.protocol.files import MAX_BYTES
    from core.studies.stored import find_study
    from core.workspace import open_workspace

    if not (protocol_file or preset):
        raise CoxaError(f"Name a protocol file, or a --preset: {', '.join(PRESETS)}.")
    content = b""
    if protocol_file:
        with protocol_file.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    given = {"preset": preset, "name": name, "language": language}
    protocol = from_toml(content, **{setting: value for setting, value in given.items() if value})
    opened = open_workspace(workspace)
    if texts:
        remark(outside := import_outside_texts(opened, texts, encoding=encoding))
        protocol = with_outside_arms(protocol, list(outside.systems))
    if replacing:
        study = revise_study(opened, find_study(opened, protocol.name), protocol, redraw=True)
    else:
        study = create_study(opened, protocol)
    if as_json:
        print_json(
            {key: getattr(study, key) for key in ("name", "state", "case_flow", "warnings", "obstacle")}
        )
    else:
        show(f"Draft '{study.name}', with the arms: {', '.join(arm.name for arm in protocol.arms) or 'none'}")
        show("\n".join(f"{count:>7,}  {step}" for step, count in study.case_flow.items()))
    for warning in study.warnings:
        remark(f"Warning: {warning}")
    if study.obstacle:
        raise CoxaError(f"{study.obstacle} The draft is kept; try again with --replace.")


@app.command()
def plan(
    name: StudyArgument,
    difference: Annotated[
        float | None, Option(help="The smallest difference to detect. Default: the margin.")
    ] = None,
    mean: Annotated[float | None, Option(help="The reference arm's expected mean, or AUC.")] = None,
    spread: Annotated[float | None, Option(min=0.1, max=5, help="How much ratings vary; 1 is usual.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Simulate how many raters the study needs."""
    from core.studies.planning import plan_study, usual_expectations
    from core.studies.stored import protocol_of

    opened, study = named_study(workspace, name)
    given = {"difference": difference, "mean": mean, "spread": spread}
    expected = replace(
        usual_expectations(protocol_of(study)), **{k: v for k, v in given.items() if v is not None}
    )
    print_document(plan_study(opened, study, expected), as_json=as_json)


@app.command()
def approve(
    name: StudyArgument,
    codes: Annotated[list[str] | None, Argument(metavar="[ITEM]...", help="Such as I007.")] = None,
    everything: Annotated[bool, Option("--all", help="Every item.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take the approval back.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Approve texts for the open link. Without items, print them all for reading."""
    from core.studies.design import approval
    from core.studies.stored import item_code

    opened, study = named_study(workspace, name)
    items = {item_code(item.number): item for item in approval.list_items(opened, study)}
    if unknown := [code for code in codes or () if code.upper() not in items]:
        raise CoxaError(f"This study has no item {unknown[0]}.")
    if not (codes or everything):
        for code, item in items.items():
            bodies = "\n".join(each.text.body for each in item.texts)
            show(f"{code}{' (approved)' if item.approved else ''}\n{bodies}\n")
        return
    chosen = [items[code.upper()] for code in codes or items]
    approval.approve(opened, study, chosen, approved=not undo)
    remark(f"The open link may show {counted(approval.count_approved(opened, study), 'item')}.")
