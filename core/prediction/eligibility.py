"""The labelled cases that training or testing may use, with a count of those that they may not."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from core.labels import best_label
from core.prediction.episodes import after_surgery, follow_ups
from db import Case, StoredReading
from db.queries import current_text_id
from domain.errors import CoxaError
from domain.records import TextKind
from domain.wording import tallied


@dataclass
class Eligible:
    cases: list[Case]
    left_out: Counter[str] = field(default_factory=Counter)

    def keep(self, reason: str, stays: Callable[[Case], object]) -> None:
        before, self.cases = len(self.cases), list(filter(stays, self.cases))
        self.left_out += Counter({reason: before - len(self.cases)})

    def require_any(self) -> None:
        if not self.cases:
            reasons = f" Left out: {tallied(self.left_out)}." if self.left_out else ""
            raise CoxaError(f"There is no labelled case that the model has not seen.{reasons}")


def labelled_cases(session: Session, *, all_examinations: bool, synthetic: bool = False) -> Eligible:
    """Real cases if any are labelled and synthetic ones are not asked for; never a mix."""
    related = map(selectinload, (Case.films, Case.labels, Case.patient))
    eligible = Eligible(
        list(session.scalars(select(Case).where(Case.films.any()).options(*related).order_by(Case.id)))
    )
    in_doubt = select(Case.id).join(
        StoredReading, StoredReading.text_id == current_text_id(TextKind.ORIGINAL)
    )
    doubtful = set(session.scalars(in_doubt.where(StoredReading.uncertain)))
    eligible.keep("the report is in doubt", lambda case: case.id not in doubtful or best_label(case.labels))
    eligible.keep("no known label", lambda case: best_label(case.labels))
    synthetic = synthetic or all(case.synthetic for case in eligible.cases)
    eligible.keep("real" if synthetic else "synthetic", lambda case: case.synthetic == synthetic)
    if not all_examinations:
        later = follow_ups(session)
        eligible.keep("not the first examination of its episode", lambda case: case.id not in later)
        operated = after_surgery(session, eligible.cases)
        eligible.keep("the report shows that it follows surgery", lambda case: case.id not in operated)
    return eligible
