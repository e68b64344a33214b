"""What an import did, and what it could not do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from core.export import Sheet
from domain.wording import counted, tallied


@dataclass(frozen=True)
class Problem:
    source: str  # a file, or a line of a table
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}."


@dataclass(frozen=True, slots=True)
class Unmatched:
    """A case that is in the workspace, and waits for its other half."""

    case: str
    lacks: Literal["films", "row"]
    line: int | None = None
    # It may name the patient, so it is never stored or printed.
    source: str = field(default="", compare=False)

    @property
    def cause(self) -> str:
        return (
            "no film has matched this row or report"
            if self.lacks == "films"
            else "no row has matched this film"
        )


@dataclass
class ImportOutcome:
    new_cases: int = 0
    new_films: int = 0
    known_films: int = 0
    rows: int = 0
    dicom_reports: int = 0
    rows_without_films: int = 0
    replaced_reports: int = 0
    replaced_labels: int = 0
    readings: dict[str, int] = field(default_factory=dict)  # how many reports stated what
    left_out_columns: list[str] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)  # other objects, by kind
    remarks: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    # The UIDs of skipped CT studies and the like.
    other_studies: set[str] = field(default_factory=set, repr=False)

    def skip(self, kind: str, imaged_study: str = "") -> None:
        self.skipped[kind] = self.skipped.get(kind, 0) + 1
        self.other_studies.add(imaged_study)

    @property
    def took_films(self) -> bool:
        return bool(self.new_films or self.known_films)

    @property
    def took_nothing(self) -> bool:
        return not (self.took_films or self.rows or self.dicom_reports)

    def as_record(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name != "other_studies"}
        return record | {
            "problems": list(map(vars, self.problems)),
            "unmatched": [
                {"case": each.case, "lacks": each.lacks, "line": each.line} for each in self.unmatched
            ],
        }

    def listed(self, *, with_names: bool) -> list[tuple[str, str, str]]:
        """The rows of the list of problems. A file that became a case is named only on request."""
        return [(problem.source, "", problem.cause) for problem in self.problems] + [
            (each.source if with_names else f"line {each.line}" if each.line else "", each.case, each.cause)
            for each in self.unmatched
        ]

    def summary(self) -> str:
        without_row = sum(each.lacks == "row" for each in self.unmatched)
        sentences = (
            (True, f"Added {counted(self.new_cases, 'case')} and {counted(self.new_films, 'film')}."),
            (self.known_films, f"Already there: {counted(self.known_films, 'film')}."),
            (self.rows, f"Read {counted(self.rows, 'row')}, {self.rows_without_films:,} without films."),
            (self.dicom_reports, f"Read {counted(self.dicom_reports, 'DICOM report')}."),
            (without_row, f"No row matches {counted(without_row, 'case')} with films."),
            (self.skipped, f"Skipped: {tallied(self.skipped)}."),
            (self.readings, f"The reports state: {tallied(self.readings)}."),
            (self.replaced_reports, f"{counted(self.replaced_reports, 'report')} got a new version."),
            (self.replaced_labels, f"{counted(self.replaced_labels, 'label')} changed."),
            (
                self.left_out_columns,
                f"Columns left out (keep them by name): {', '.join(self.left_out_columns)}.",
            ),
            (self.remarks, " ".join(self.remarks)),
            (self.problems, f"{counted(len(self.problems), 'problem')}."),
        )
        return " ".join(sentence for applies, sentence in sentences if applies)


def problem_sheet(listed: Sequence[Sequence[str]]) -> Sheet:
    return Sheet("Problems", ("source", "case", "problem"), listed)
