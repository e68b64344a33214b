"""Screening the films that wait for it. Each is finished on its own, so an interruption loses one at most."""

from dataclasses import dataclass, field

from filelock import FileLock
from sqlalchemy import func, select

from core.film_store import load_film
from core.screening.masking import apply_masks
from core.workspace import Workspace
from db import Case, Item, StoredFilm, Study
from db.queries import is_screened
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked
from domain.records import StudyState
from domain.wording import counted


@dataclass
class Screened:
    films: int = 0
    masked_films: int = 0
    problems: list[str] = field(default_factory=list)

    def summary(self) -> str:
        if not (self.films or self.problems):
            return "No film was waiting to be screened."
        unread = f" {counted(len(self.problems), 'film')} could not be read." if self.problems else ""
        return f"Screened {counted(self.films, 'film')}, and masked text on {self.masked_films:,}.{unread}"


def count_waiting(workspace: Workspace) -> int:
    with workspace.read() as session:
        return session.scalars(select(func.count(StoredFilm.digest.distinct())).where(~is_screened())).one()


def screen_waiting(workspace: Workspace, progress: Progress = silent) -> Screened:
    """A film that cannot be read stays unscreened, and so unseen."""
    outcome = Screened()
    with FileLock(workspace.folder / "screening.lock"):  # a second caller waits, and finds little left
        if not (waiting := _waiting(workspace)):
            return outcome
        from core.screening.finding import text_boxes
        from models.ocr import Ocr

        ocr = Ocr()
        for digest in tracked(waiting, len(waiting), "Screening films for text", progress):
            with workspace.read() as session:
                holders = select(StoredFilm, Case.code).join(Case).where(StoredFilm.digest == digest)
                if (holder := session.execute(holders.limit(1)).first()) is None:
                    continue  # deleted meanwhile
            film, code = holder
            try:
                boxes = text_boxes(load_film(workspace, film), ocr)
                apply_masks(workspace, film, boxes, searched=True)
            except (CoxaError, OSError) as error:
                outcome.problems.append(f"Case {code}: {error}")
            except Exception:  # one odd film must not keep all later ones from being shown
                outcome.problems.append(f"Case {code}: The OCR failed on one of its films.")
            else:
                outcome.films += 1
                outcome.masked_films += bool(boxes)
    return outcome


def _waiting(workspace: Workspace) -> list[str]:
    """First those of open studies, whose raters are waiting too."""
    in_open_study = StoredFilm.case_id.in_(
        select(Item.case_id).join(Study, Study.id == Item.study_id).where(Study.state == StudyState.OPEN)
    )
    digests = select(StoredFilm.digest).where(~is_screened()).order_by(in_open_study.desc(), StoredFilm.id)
    with workspace.read() as session:
        return list(dict.fromkeys(session.scalars(digests)))
