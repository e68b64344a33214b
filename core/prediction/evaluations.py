"""Models' scores, kept in the workspace so that figures and comparisons need no model to be run again."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from core.database import has_database
from core.evaluation.errors import worst_errors
from core.evaluation.kept import kept_results
from core.evaluation.scores import ScoredCase, Scores
from core.files import write_whole
from core.prediction.catalogue import CARD, EVALUATION, Model, load_model
from core.workspace import Workspace, open_workspace
from db import Case, StoredFilm
from db.queries import hidden_cases
from domain.errors import CoxaError
from domain.people import Person

ERRORS_SHOWN = 24


@dataclass(frozen=True)
class Error:
    scored: ScoredCase
    film_id: int


def keep_scores(workspace: Workspace, scores: Scores, folder: Path | None = None) -> None:
    """The report, which names no case, goes beside the card: in `folder`, or in the workspace's own model."""
    from core.documents import to_html
    from core.evaluation.report import evaluate  # loads SciPy

    place = workspace.pseudonyms.code("test set", scores.outside) if scores.outside else "own"
    place = "folds" if scores.cross_validated else place
    write_whole(workspace.evaluations / scores.version / f"{place}.json", scores.model_dump_json().encode())
    own = workspace.models / scores.model
    if (
        folder is None
        and (own / CARD).exists()
        and load_model(workspace.models, str(own)).version == scores.version
    ):
        folder = own
    # The first report stays, since the card's figures are its figures.
    if (
        folder
        and not (report := folder / (EVALUATION if place == "own" else f"{place}-{EVALUATION}")).exists()
    ):
        write_whole(report, to_html(evaluate(scores)))


def kept_scores(workspace: Workspace, model: Model) -> dict[str, Scores]:
    return kept_results(workspace, Scores, model.version, model=model.name)


def outside_workspace(workspace: Workspace, folder: Path) -> Workspace:
    if not has_database(folder.expanduser()):
        raise CoxaError(
            f"{folder} is not a workspace; import the test set into one of its own with --workspace."
        )
    if folder.expanduser().samefile(workspace.folder):
        raise CoxaError("An outside test set is another workspace than this one.")
    return open_workspace(folder, is_ours=False)


def error_gallery(workspace: Workspace, person: Person, scores: Scores) -> Sequence[Error]:
    errors = [] if scores.outside else worst_errors(scores, ERRORS_SHOWN)
    first_films = (
        select(Case.code, func.min(StoredFilm.id))
        .join(Case.films)
        .where(Case.code.in_([error.case for error in errors]), Case.id.not_in(hidden_cases(person.id)))
        .group_by(Case.code)
    )
    with workspace.read() as session:
        film_of = dict(session.execute(first_films).all())
    return [Error(error, film_of[error.case]) for error in errors if error.case in film_of]
