"""Reading a table into statements about cases. All of it is checked before anything is stored."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from core.intake import columns as vocabulary
from core.intake.covariates import read_covariates
from core.intake.mapping import TableOptions, map_columns
from core.intake.timeline import Timeline
from core.reports.language import guess_language
from core.tables import Row, Table, is_missing, without_repeats
from core.tables.table import excerpt, line_error
from domain.errors import CoxaError
from domain.findings import Box, Findings, FractureType, Language, Side
from domain.records import IdentifierKind, Split

EXAMINATION_KEYS = {
    "study_uid": IdentifierKind.STUDY_UID,
    "accession_number": IdentifierKind.ACCESSION,
    "case_id": IdentifierKind.CASE_ID,
}
SECTIONS = {"indication": "Indicatie", "findings": "Bevindingen", "conclusion": "Conclusie"}
ROUNDED_BY_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """What one row says about one case."""

    source: str
    keys: dict[IdentifierKind, str] = field(default_factory=dict)
    files: tuple[str, ...] = ()
    patient_id: str = ""
    patient_name: str = ""
    examined_on: date | None = None
    report: str = ""
    language: Language | None = None
    findings: Findings | None = None
    outcome: Findings | None = None  # what surgery, CT or MRI showed
    grade: str | None = None
    covariates: dict[str, Any] = field(default_factory=dict)
    staff: dict[str, str] = field(default_factory=dict)
    boxes: tuple[tuple[Box, ...], ...] = ()  # for each of the case's films, in order
    split: Split | None = None
    dataset: str | None = None
    mentions: tuple[str, ...] = ()  # other names and ids that the report must not hold
    is_draft: bool = False  # its report is not signed, and replaces none
    line: int | None = None  # in its table
    once: str = ""  # if given, a case takes this statement only once, so that a table keeps the last word

    def contradiction(self, other: Entry) -> str | None:
        """The first field that both state, and differently."""
        for name in ("report", "findings", "outcome", "examined_on"):
            own, others = getattr(self, name), getattr(other, name)
            if own and others and own != others:
                return "study_date" if name == "examined_on" else name
        return None


def read_entries(table: Table, options: TableOptions) -> tuple[list[Entry], list[str]]:
    """The table's entries, and the names of the columns that were left out."""
    columns = map_columns(table, options)
    key = [columns[name] for name in vocabulary.KEY_FIELDS if name in columns]
    if not key:
        raise CoxaError(
            f"{table.name} has no column that says which case a row is about; "
            "name or map one as accession_number, study_uid, file or case_id."
        )
    table = without_repeats(table, key)
    timeline = Timeline(table, columns, options.date_order)
    stated = dict(read_covariates(table, columns, options.chosen))
    # A column of its own beats what the times come to.
    covariates = [*timeline.covariates().items(), *stated.items()]
    naming = _other_naming_columns(table, columns)
    entries = [
        _entry(
            Cells(table.name, row, columns),
            timeline.examination_days[index],
            {name: values[index] for name, values in covariates if values[index] is not None},
            tuple(row.cells[column] for column in naming if not is_missing(row.cells[column])),
        )
        for index, row in enumerate(table.rows)
    ]
    _check_rows_of_one_case_agree(entries)
    used = {*columns.values(), *stated} - set(timeline.unused_columns())
    return entries, [column for column in table.columns if column not in used]


@dataclass(frozen=True)
class Cells:
    table: str
    row: Row
    columns: Mapping[str, str]

    def text(self, name: str) -> str:
        cell = self.row.cells[self.columns[name]] if name in self.columns else ""
        return "" if is_missing(cell) else cell

    def identifier(self, name: str) -> str:
        if ROUNDED_BY_SPREADSHEET.fullmatch(value := self.text(name)):
            raise self.error(f"a spreadsheet has rounded {self.columns[name]} to {value}; export it as text")
        return re.sub(r"^(\d+)\.0$", r"\1", value)

    def meaning[Meaning](
        self, name: str, meanings: Mapping[str, Meaning], advice: str, tidy: Callable[[str], str] = str
    ) -> Meaning | None:
        if not (cell := self.text(name)):
            return None
        if (word := tidy(cell.casefold())) not in meanings:
            raise self.error(
                f"'{excerpt(cell)}' in column {self.columns[name]} is not understood; use {advice}"
            )
        return meanings[word]

    def error(self, cause: str) -> CoxaError:
        return line_error(self.table, self.row.line, cause)


def _other_naming_columns(table: Table, columns: Mapping[str, str]) -> list[str]:
    """Also a second column of names, and one that is left out: its names must still leave the report."""
    fields = {column: name for name, column in columns.items()}
    return [
        column
        for column in table.columns
        if fields.get(column) in ("birth_name", "referrer")
        or (column not in fields and vocabulary.NAMES_A_PERSON.fullmatch(vocabulary.plain(column)))
    ]


def _entry(
    cells: Cells, examined_on: date | None, covariates: dict[str, Any], mentions: tuple[str, ...]
) -> Entry:
    report, language = _report(cells), cells.text("language").casefold()
    return Entry(
        source=f"{cells.table}, line {cells.row.line}",
        keys={kind: value for name, kind in EXAMINATION_KEYS.items() if (value := cells.identifier(name))},
        files=tuple(filter(None, map(str.strip, re.split(r"[;|\n]", cells.text("file"))))),
        patient_id=cells.identifier("patient_id"),
        patient_name=f"{cells.text('first_name')} {cells.text('patient_name')}".strip(),
        examined_on=examined_on,
        report=report,
        language=vocabulary.LANGUAGES.get(language) if language else guess_language(report),
        findings=_findings(cells, "fracture_type", "fracture"),
        outcome=_findings(cells, "outcome_fracture"),
        covariates=covariates,
        staff={name: value for name in vocabulary.STAFF_FIELDS if (value := cells.text(name))},
        mentions=mentions,
        line=cells.row.line,
    )


def _report(cells: Cells) -> str:
    """Sections that have columns of their own get headings, so that a question is not read as a finding."""
    whole = cells.text("report")
    parts = {name: part for name in SECTIONS if (part := cells.text(name)) and part not in whole}
    if not parts or (not whole and parts.keys() == {"indication"}):
        return whole
    if whole:
        parts["findings"] = "\n".join(filter(None, (whole, parts.get("findings"))))
    is_dutch = guess_language(" ".join(parts.values())) is Language.DUTCH
    return "\n".join(
        f"{dutch if is_dutch else name.capitalize()}: {parts[name]}"
        for name, dutch in SECTIONS.items()
        if name in parts
    )


def _findings(cells: Cells, *names: str) -> Findings | None:
    advice = "none, neck, trochanteric, other, fracture or unknown"
    stated = [
        fracture
        for name in names
        if (fracture := cells.meaning(name, vocabulary.FRACTURES, advice, vocabulary.fracture_word))
    ]
    if not stated:
        return None
    known = [fracture for fracture in stated if fracture is not FractureType.UNKNOWN] or stated
    if len({fracture.is_fracture for fracture in known}) > 1:
        raise cells.error("the fracture and its type contradict each other")
    yes_no = vocabulary.YES_NO | dict.fromkeys(vocabulary.UNKNOWN)
    side = cells.meaning("side", vocabulary.SIDES, "left, right, both or unknown")
    displaced = cells.meaning("displaced", yes_no, "yes or no")
    arthrosis = cells.meaning("arthrosis", yes_no, "yes or no")
    if not known[0].is_fracture:
        return Findings(known[0], arthrosis=arthrosis)
    return Findings(known[0], side or Side.UNKNOWN, displaced, arthrosis)


def _check_rows_of_one_case_agree(entries: list[Entry]) -> None:
    """A table may give a case one row for each film."""
    first: dict[tuple[tuple[IdentifierKind, str], ...], Entry] = {}
    for entry in (entry for entry in entries if entry.keys):
        earlier = first.setdefault(tuple(entry.keys.items()), entry)
        if name := entry.contradiction(earlier):
            raise CoxaError(
                f"{entry.source} is about the same case as {earlier.source} but differs in {name}."
            )
