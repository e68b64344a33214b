"""Who uses Coxa, and what each role may do."""

from dataclasses import dataclass
from enum import StrEnum

from domain.errors import CoxaError


class Role(StrEnum):
    RESEARCHER = "researcher"
    CLINICIAN = "clinician"
    RATER = "rater"


class Right(StrEnum):
    REVIEW = "review cases"
    IMPORT = "import and predict"
    EXPORT = "export ratings"
    LABEL = "check labels"
    TRAIN = "train and test models"
    STUDY = "run studies"
    MANAGE = "manage users"


RIGHTS = {
    Role.RESEARCHER: frozenset(Right),
    Role.CLINICIAN: frozenset({Right.REVIEW}),
    # The worklist shows every patient with prediction and report, which would unblind a rater.
    Role.RATER: frozenset[Right](),
}


class Deed(StrEnum):
    LOGGED_IN = "logged in"
    VIEWED = "viewed"
    CHANGED = "changed"
    EXPORTED = "exported"
    RAN = "ran"  # a command


class NotAllowedError(CoxaError):
    pass


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    role: Role

    def may(self, right: Right) -> bool:
        return right in RIGHTS[self.role]

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise NotAllowedError(f"A {self.role} may not {right}.")
