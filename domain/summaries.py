"""The words for summaries, and how to train a summariser."""

from dataclasses import dataclass
from enum import StrEnum

COMPOSER = "composer"  # as a teacher, and as the writer of a summary


class Level(StrEnum):
    """How much medicine the reader knows."""

    LAY = "lay"
    EXPERT = "expert"


# As the source of a study's texts. A table's column is often called "summary", so these say whose they are.
SUMMARY_SOURCES = {"coxa lay summary": Level.LAY, "coxa expert summary": Level.EXPERT}


class TargetState(StrEnum):
    WAITING = "unreviewed"  # it passed the check, and no person has seen it
    FAILED = "failed"  # the check
    KEPT = "kept"
    EDITED = "edited"
    DROPPED = "dropped"


@dataclass(frozen=True)
class Teaching:
    teacher: str = COMPOSER  # or a chat model's name or folder, a server's address, or a table
    server_model: str = ""
    allow_remote: bool = False


@dataclass(frozen=True)
class SummaryRecipe:
    base: str = "google/flan-t5-base"
    epochs: int = 3
    lay_epochs: int = 2
    sizes: int = 3  # step two is run on this many training sets, each a quarter of the next
    seed: int = 0
    reviewed_only: bool = False
    each_case_a_patient: bool = False
