from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_records, remark
from cli.studies.shared import StudyArgument, named_study
from core import site
from domain.errors import CoxaError
from domain.records import StudyState
from domain.wording import counted

app = Typer()
LINK_COLUMNS = {"rater": 6, "name": 24, "link": 200}


@app.command()
def invite(
    name: StudyArgument,
    people: Annotated[
        list[str] | None, Argument(help="Names. A user's name ties the link to their account.")
    ] = None,
    count: Annotated[int, Option(min=0, help="So many links without a name.")] = 0,
    open_link: Annotated[bool, Option("--open-link", help="One link for anyone, to approved texts.")] = False,
    adjudicator: Annotated[bool, Option("--adjudicator", help="They settle where readers differ.")] = False,
    renew: Annotated[bool, Option("--renew", help="Replace these people's links.")] = False,
    url: Annotated[str | None, Option(envvar=site.PUBLIC_URL, help="Where raters reach the server.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make links, which opens a draft. Without options, print the links that work."""
    from core.studies.design.approval import count_approved
    from core.studies.lifecycle import open_study
    from core.studies.running import links
    from core.studies.running.progress import link_list

    opened, study = named_study(workspace, name)
    address, people = (url or site.base_url()).rstrip("/"), people or []
    if open_link:
        links.check_open_link_is_possible(study, count_approved(opened, study))
    if study.state is StudyState.DRAFT and not renew:
        if not (people or count or open_link):
            raise CoxaError("Name the people to invite, or give --count or --open-link.")
        with opened.read() as session:
            links.check_invitation(session, study, people, count=count, adjudicator=adjudicator)
        study = open_study(opened, study)
        remark(
            "\n".join(
                [*(f"Warning: {each}" for each in study.warnings), "The study is open, and now frozen."]
            )
        )
    made = []
    if renew:
        made = [links.renew(opened, study, person) for person in people]
    elif people or count:
        made = links.invite(opened, study, people, count=count, adjudicator=adjudicator)
    if open_link:
        study = links.set_open_link(opened, study, working=True)
    wanted = {participant.code for participant in made} | ({links.OPEN_LINK} if open_link else set())
    records = (link for link in link_list(opened, study, address) if not wanted or link["rater"] in wanted)
    print_records(records, LINK_COLUMNS, as_json=as_json)


@app.command()
def revoke(
    name: StudyArgument,
    people: Annotated[list[str] | None, Argument(help="Names, or codes such as R007.")] = None,
    open_link: Annotated[bool, Option("--open-link", help="Let no newcomer in by the open link.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Stop links from working. The answers that were given stay."""
    from core.studies.running import links

    if not (people or open_link):
        raise CoxaError("Name the people whose links to revoke, or give --open-link.")
    opened, study = named_study(workspace, name)
    for person in people or ():
        remark(f"Revoked the link of {links.revoke(opened, study, person).code}.")
    if open_link:
        links.set_open_link(opened, study, working=False)
        remark("Revoked the open link.")


@app.command()
def status(
    name: Annotated[str | None, Argument(metavar="[STUDY]", help="Without one, every study.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how far studies have come."""
    from core.studies.running.progress import study_progress
    from core.studies.stored import find_study, list_studies
    from core.workspace import open_workspace

    opened, records = open_workspace(workspace), []
    for study in [find_study(opened, name)] if name else list_studies(opened):
        progress = study_progress(opened, study)
        records.append(
            {"name": study.name, "state": study.state, "simulated": study.simulated, "items": progress.items}
            | {"rated_items": progress.rated_items, "ratings": progress.ratings}
            | {standing.name.lower(): count for standing, count in progress.standings.items()}
            | {"labels": progress.labels, "warnings": study.warnings}
        )
    counts = ("items", "rated_items", "ratings", "invited", "under_way", "finished", "simulated")
    print_records(records, {"name": 24, "state": 6} | {each: len(each) for each in counts}, as_json=as_json)
    if name and progress.labels and not as_json:
        remark(", ".join(f"{state}: {count}" for state, count in progress.labels.items()))


@app.command()
def close(name: StudyArgument, workspace: WorkspaceOption = None) -> None:
    """Take no more answers, for good. Only then are arms compared, and labels stored."""
    from core.studies.lifecycle import close_study
    from core.studies.running.progress import study_progress

    opened, study = named_study(workspace, name)
    progress = study_progress(opened, close_study(opened, study))
    remark(f"Closed, with {counted(progress.ratings, 'rating')}.")
    for state, count in progress.labels.items():
        remark(f"{state}: {count}")
