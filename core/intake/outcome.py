from dataclasses import dataclass, field

from domain.wording import counted, tallied


@dataclass(frozen=True)
class Problem:
    source: str  # a file, or a line of a table
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}."


@dataclass
class ImportOutcome:
    new_cases: int = 0
    new_films: int = 0
    known_films: int = 0
    rows: int = 0
    rows_without_films: int = 0
    replaced_reports: int = 0
    replaced_labels: int = 0
    readings: dict[str, int] = field(default_factory=dict)  # how many reports stated what
    left_out_columns: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def took_nothing(self) -> bool:
        return not (self.new_films or self.known_films or self.rows)

    def summary(self) -> str:
        sentences = (
            (True, f"Added {counted(self.new_cases, 'case')} and {counted(self.new_films, 'film')}."),
            (self.known_films, f"Already there: {counted(self.known_films, 'film')}."),
            (self.rows, f"Read {counted(self.rows, 'row')}, {self.rows_without_films:,} without films."),
            (self.readings, f"The reports state: {tallied(self.readings)}."),
            (self.replaced_reports, f"{counted(self.replaced_reports, 'report')} got a new version."),
            (self.replaced_labels, f"{counted(self.replaced_labels, 'label')} changed."),
            (
                self.left_out_columns,
                f"Columns left out (keep them by name): {', '.join(self.left_out_columns)}.",
            ),
            (self.problems, f"{counted(len(self.problems), 'problem')}."),
        )
        return " ".join(sentence for applies, sentence in sentences if applies)
