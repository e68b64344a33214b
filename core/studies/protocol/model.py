"""The settings of a protocol. `rules.py` says which of them go together."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from core.studies.protocol.questions import Ask, Line, Part
from domain.findings import Language
from domain.records import MODEL, QuestionKind

MAX_SAMPLE = 20_000
LONG, DIFFERING, RANDOM = "long", "differing", "random"
PURPOSIVE_SET = (LONG, DIFFERING, RANDOM, RANDOM)  # the strata of one expert's cases
type Name = Annotated[str, Field(min_length=1, max_length=60)]
type Prose = Annotated[str, Field(max_length=20_000)]


class Design(StrEnum):
    RATING = "rating"
    CROSSOVER = "crossover"  # every reader reads every case twice, without and with the model
    LABELLING = "labelling"  # the readers' agreed or adjudicated answer becomes the case's label


class Layout(StrEnum):
    APART = "apart"  # an item is one arm's text, and arms are compared
    TOGETHER = "together"  # an item is all of a case's texts


class Formatting(StrEnum):
    AS_WRITTEN = "as_written"
    UNIFORM = "uniform"  # findings and conclusion as one paragraph
    PLAIN = "plain"  # the same, without capitals and punctuation


class Method(StrEnum):
    RANDOM = "random"
    MATCHED = "matched"
    PURPOSIVE = "purposive"


class Arm(Part):
    name: Name
    source: Name
    share: int = Field(default=1, ge=1, le=10)


class Show(Part):
    films: bool = False
    prediction: bool = False  # in a crossover, in the aided reading only
    original: bool = False  # beside the arms' texts, to judge them by
    texts: Layout = Layout.APART
    blinded: bool = True
    formatting: Formatting = Formatting.UNIFORM


class Sampling(Part):
    method: Method = Method.RANDOM
    size: int = Field(default=50, ge=1, le=MAX_SAMPLE)  # texts in a matched sample, cases in any other
    fractures_only: bool = False
    fracture_share: float | None = Field(default=None, gt=0, lt=1)  # by default, the cohort's
    templates: bool = True  # whether template-written reports may be drawn


class Assignment(Part):
    per_rater: int | None = Field(default=None, ge=1, le=MAX_SAMPLE)
    per_item: int | None = Field(default=None, ge=1, le=1000)
    repeat_cases: bool = False  # whether a rater may meet a case again in another arm
    changes: bool = True  # whether a rater may go back to an earlier answer
    attention_checks: int = Field(default=0, ge=0, le=20)
    hold_hours: float = Field(default=0.5, gt=0, le=10_000)  # how long an absent rater's slots are kept
    washout_days: float = Field(default=0, ge=0, le=365)


class Analysis(Part):
    primary: str | None = None
    margin: float | None = Field(
        default=None, gt=0
    )  # in the primary question's units; in a crossover, in AUC
    exclude_inattentive: bool = True


class Protocol(Part):
    name: Name  # for researchers; raters see the title
    title: Line
    preset: str | None = None
    design: Design = Design.RATING
    language: Language = Language.ENGLISH
    seed: int = Field(default=0, ge=0, lt=2**31)
    ethics: str = Field(default="", max_length=500)
    consent: Prose = Field(min_length=1)
    consent_version: Name = "1"
    instructions: Prose = ""
    show: Show = Show()
    sampling: Sampling = Sampling()
    assignment: Assignment = Assignment()
    analysis: Analysis = Analysis()
    arms: tuple[Arm, ...] = Field(default=(), max_length=50)  # the first is the reference
    questions: tuple[Ask, ...] = Field(min_length=1, max_length=50)
    background: tuple[Ask, ...] = Field(default=(), max_length=50)
    feedback: tuple[Ask, ...] = Field(default=(), max_length=50)

    @property
    def compared(self) -> tuple[str, ...]:
        """The conditions that items are in, the reference first. Empty when all items are alike."""
        if self.design is Design.CROSSOVER:
            return ("unaided", "aided")
        apart = self.show.texts is Layout.APART and len(self.arms) > 1
        return tuple(arm.name for arm in self.arms) if apart else ()

    @property
    def shows_model_output(self) -> bool:
        return self.show.prediction or any(arm.source == MODEL for arm in self.arms)

    @property
    def allows_open_link(self) -> bool:
        """Films may carry a name that no reading of the texts would find."""
        return self.design is Design.RATING and not self.show.films

    def first_of(self, kind: QuestionKind) -> Ask | None:
        return next((question for question in self.questions if question.kind is kind), None)

    def question(self, key: str | None) -> Ask | None:
        return next((question for question in self.questions if question.key == key), None)
