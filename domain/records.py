"""The closed sets that stored records are sorted into."""

from enum import StrEnum

ORIGINAL, MODEL = "original", "model"  # as the source of a study's texts; any other names an outside system
RAW = " (raw)"  # ends the source's name for the unchecked texts of one of Coxa's generators


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


LEARNT_FROM = (Split.TRAIN, Split.VALIDATION)


class LabelSource(StrEnum):
    """From the least trusted to the most."""

    REPORT = "report"
    IMPORTED = "imported"
    CORRECTED = "corrected"
    ADJUDICATED = "adjudicated"
    OUTCOME = "outcome"


class TextKind(StrEnum):
    ORIGINAL = "original"
    GENERATED = "generated"
    CORRECTED = "corrected"  # a generated report, as a reviewer rewrote it
    OUTSIDE = "outside"  # another system's output from a table, or a generator's raw output
    SUMMARY = "summary"
    WEAK_TARGET = "weak target"  # a teacher's lay summary, for a summariser to learn from
    SHOWN = "shown"  # any of these, formatted and frozen for a study


class IdentifierKind(StrEnum):
    STUDY_UID = "study UID"
    ACCESSION = "accession number"
    CASE_ID = "case id"
    FILE = "file name"
    AWAITED_FILE = "awaited file"  # a table named it, and it has not arrived
    CONTENT = "content"  # of a file, or of the pixels of one that has no header
    NAME_WORD = "name word"


class QuestionKind(StrEnum):
    LIKERT = "likert"
    YES_NO = "yes_no"
    CHOICE = "choice"
    CONFIDENCE = "confidence"
    NUMBER = "number"
    TEXT = "text"


class StudyState(StrEnum):
    DRAFT = "draft"
    OPEN = "open"
    CLOSED = "closed"


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
