"""The columns that every study has: each one's name, meaning and value, in one place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from core.export import Cell, Content, Level, Variable, in_utc
from core.studies.protocol import Design, Layout
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord
from domain.findings import FractureType

NO_YES: Mapping[Cell, str] = {0: "no", 1: "yes"}
_ROLES: Mapping[Cell, str] = {"rater": "rater", "adjudicator": "adjudicator"}
_STRATA: Mapping[Cell, str] = {
    "long": "generated report above the mean length; type and side agree",
    "differing": "type or side differs from the original",
    "random": "drawn at random from cases whose reports agree in type and side",
}
_FINDINGS: Mapping[Cell, str] = {
    FractureType.NONE: "no fracture",
    FractureType.NECK: "femoral neck fracture",
    FractureType.TROCHANTERIC: "trochanteric fracture",
    FractureType.OTHER: "other fracture",
    FractureType.UNSPECIFIED: "fracture of unstated type",
    FractureType.UNKNOWN: "not known",
}


@dataclass(frozen=True)
class Column[Row]:
    variable: Variable
    read: Callable[[Row], Cell]

    def of[Whole](self, part: Callable[[Whole], Row]) -> Column[Whole]:
        """The same column in a table of larger things, such as an item's in a table of ratings."""
        return Column(self.variable, lambda whole: self.read(part(whole)))


def _flag[Row](name: str, meaning: str, read: Callable[[Row], bool | None]) -> Column[Row]:
    variable = Variable(name, meaning, Content.INTEGER, labels=NO_YES)
    return Column(variable, lambda row: None if (value := read(row)) is None else int(value))


def _count[Row](name: str, meaning: str, read: Callable[[Row], int]) -> Column[Row]:
    return Column(Variable(name, meaning, Content.INTEGER, Level.SCALE), read)


def _category[Row](
    name: str, meaning: str, labels: Mapping[Cell, str], read: Callable[[Row], str]
) -> Column[Row]:
    return Column(Variable(name, meaning, Content.CATEGORY, labels=labels), read)


def _once_closed[Row](record: StudyRecord, column: Column[Row]) -> Column[Row]:
    """For whatever would let arms be compared, or give the truth away, while raters are at work."""
    if record.closed:
        return column
    meaning = f"{column.variable.meaning}; empty until the study closes"
    return Column(replace(column.variable, meaning=meaning), lambda _: None)


def simulated_column(record: StudyRecord) -> Column[Any]:
    meaning = "Whether the study's answers were made up by a program, not given by people"
    return _flag("simulated", meaning, lambda _: record.simulated)


def rater_columns(record: StudyRecord) -> dict[str, Column[Rater]]:
    analysed = "Whether the rater is in the analysis: no adjudicator, nor excluded by an attention check"
    if record.protocol.design is Design.CROSSOVER:
        analysed += ", nor short of a reading" + (
            "" if record.closed else "; 0 or empty until the study closes"
        )
    role = "A rater, or an adjudicator, who settles where raters differ"
    return _by_name(
        Column(Variable("rater", "The rater's pseudonym"), lambda rater: rater.code),
        _category("role", role, _ROLES, lambda rater: "adjudicator" if rater.adjudicator else "rater"),
        _flag("finished", "Whether the rater reached the end of the study", lambda rater: rater.finished),
        _count("checks", "Attention checks answered", lambda rater: rater.checks),
        _count("checks_failed", "Attention checks answered wrongly", lambda rater: rater.checks_failed),
        _flag("analysed", analysed, record.is_analysed),
    )


def item_columns(record: StudyRecord) -> dict[str, Column[ItemRecord]]:
    arms: dict[Cell, str] = {arm: arm for arm in record.protocol.compared}
    patient = "The patient's pseudonym, or the case's where no patient is known"
    finding = "The case's reference label when the sample was drawn"
    copied = "Whether the text repeats another patient's report, which a model may have learnt"
    telling: list[Column[ItemRecord]] = [
        _category("arm", "The item's condition, where conditions are compared", arms, lambda item: item.arm),
        _category("stratum", "Why a purposive sample holds the case", _STRATA, lambda item: item.stratum),
        _category("finding", finding, _FINDINGS, lambda item: item.finding),
        _flag("truth", "Whether the reference label is a fracture", lambda item: item.truth),
        _flag("copied", copied, lambda item: item.copied),
    ]
    return _by_name(
        Column(
            Variable("item", "The code of what was rated: a case as it was shown"), lambda item: item.code
        ),
        Column(Variable("case", "The case's pseudonym"), lambda item: item.case),
        Column(Variable("patient", patient), lambda item: item.patient),
        *(_once_closed(record, column) for column in telling),
        _flag("synthetic", "Whether the case was made by Coxa's generator", lambda item: item.synthetic),
    )


def rating_columns() -> dict[str, Column[Rating]]:
    seconds = Variable("seconds", "Active time on the item, in seconds", Content.DECIMAL, Level.SCALE)
    saved = Variable("saved_at_utc", "When the answers were last saved, in UTC", Content.MOMENT, Level.SCALE)
    return _by_name(
        _count("position", "The item's place in the rater's order", lambda rating: rating.position),
        _count("session", "1, or 2 after a crossover's washout", lambda rating: rating.session),
        Column(seconds, lambda rating: rating.seconds),
        _count("revision", "How often the rater saved this item", lambda rating: rating.revision),
        Column(saved, lambda rating: rating.saved_at and in_utc(rating.saved_at).replace(microsecond=0)),
    )


def text_columns(record: StudyRecord) -> list[Column[ItemRecord]]:
    """Side by side, so that an item stays one row and a join on it doubles nothing."""
    show, arms = record.protocol.show, record.protocol.arms
    planned = show.original + (len(arms) if show.texts is Layout.TOGETHER else bool(arms))
    most = max([planned, *(len(item.texts) for item in record.items)])
    return [_once_closed(record, column) for place in range(most) for column in _text_columns(place)]


def _text_columns(place: int) -> list[Column[ItemRecord]]:
    def column(suffix: str, meaning: str, read: Callable[[ShownText], str]) -> Column[ItemRecord]:
        variable = Variable(f"text_{place + 1}{suffix}", f"Text {place + 1} in the order shown: {meaning}")
        return Column(variable, lambda item: read(item.texts[place]) if place < len(item.texts) else None)

    return [
        column("", "its words, as shown", lambda text: text.body),
        column("_arm", "its arm, or original for the report beside the arms", lambda text: text.arm),
        column("_writer", "what wrote it", lambda text: text.writer),
        column("_version", "the writer's version", lambda text: text.version),
    ]


def _by_name[Row](*columns: Column[Row]) -> dict[str, Column[Row]]:
    return {column.variable.name: column for column in columns}
