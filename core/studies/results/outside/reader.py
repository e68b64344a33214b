"""From a table of answers to a study's record, with a stand-in for the protocol."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.studies.protocol import Ask, Design, Method, Protocol
from core.studies.protocol.model import Analysis, Sampling
from core.studies.record import StudyRecord
from core.studies.results.outside.answers import gather, read_questions
from core.studies.results.outside.columns import EXPECTED, SCORES, Layout, lay_out
from core.studies.results.outside.items import read_items
from core.studies.results.outside.values import flags, names
from core.tables import column_name, read_table
from core.tables.table import excerpt
from domain.errors import CoxaError
from domain.records import QuestionKind

MAX_ARMS = 50
CROSSOVER_ARMS = {"unaided", "aided"}
USUAL_REFERENCES = {
    "original",
    "origineel",
    "unaided",
    "reference",
    "control",
    "baseline",
    "human",
    "without",
}


def read_answers(
    path: Path,
    *,
    primary: str | None = None,
    margin: float | None = None,
    reference: str | None = None,
    encoding: str | None = None,
) -> StudyRecord:
    whole = lay_out(read_table(path, encoding=encoding, expected=EXPECTED))
    layout = _analysed_rows(whole)
    table, roles = layout.table, layout.roles
    primary = (column_name(primary) or primary) if primary else None
    has_arms = "arm" in roles and any(row.cells[roles["arm"]] for row in table.rows)
    arms = names(table, roles.get("arm"), required=has_arms)
    conditions = _conditions(table.name, set(arms), reference)
    is_aided = "truth" in roles and {arm.casefold() for arm in conditions} == CROSSOVER_ARMS
    score = _score_column(layout, primary, is_aided=is_aided)
    is_crossover = is_aided or score is not None

    items = read_items(layout, arms if conditions else [""] * len(arms), needs_truth=is_crossover)
    questions = read_questions(layout, score)
    ratings = gather(layout, items, questions)
    asks = tuple(question.ask for question in questions)
    primary = _primary(table.name, asks, primary, is_crossover=is_crossover)
    _check_margin(margin, primary, conditions, is_crossover=is_crossover)
    purposive = not (conditions or is_crossover) and any(item.stratum for item in items)
    protocol = Protocol.model_construct(
        name=table.name,
        title=table.name,
        consent="",
        design=Design.CROSSOVER if is_crossover else Design.RATING,
        sampling=Sampling.model_construct(method=Method.PURPOSIVE if purposive else Method.RANDOM),
        analysis=Analysis(primary=primary, margin=margin),
        questions=asks,
    )
    left_out = len(whole.table.rows) - len(table.rows)
    return StudyRecord(
        protocol,
        list({id(item): item for item in items}.values()),
        [rater for _, rater in sorted({rating.rater.code: rating.rater for rating in ratings}.items())],
        ratings,
        simulated=any(flags(whole.table, roles.get("simulated"))),
        collected_elsewhere=True,
        participant_flow={"Rows marked as not analysed, or an adjudicator's": left_out} if left_out else {},
        warnings=[_how_it_was_read(layout, asks)],
        conditions=conditions,
    )


def _analysed_rows(layout: Layout) -> Layout:
    table = layout.table
    marks = zip(
        table.rows,
        flags(table, layout.roles.get("analysed")),
        names(table, layout.roles.get("role")),
        strict=True,
    )
    rows = tuple(
        row for row, analysed, role in marks if analysed is not False and role.casefold() != "adjudicator"
    )
    if not rows:
        raise CoxaError(f"Every row of {table.name} is marked as not analysed.")
    return replace(layout, table=replace(table, rows=rows))


def _conditions(name: str, arms: set[str], reference: str | None) -> tuple[str, ...]:
    """Whatever the order of the rows: the reference, then the rest with 2 before 10."""
    if len(arms) > MAX_ARMS:
        raise CoxaError(f"{name} has {len(arms):,} arms, and Coxa compares {MAX_ARMS} at most.")
    firsts = USUAL_REFERENCES if reference is None else {reference.strip().casefold()}
    padded = {arm: re.sub(r"\d+", lambda digits: digits[0].zfill(20), arm.casefold()) for arm in arms}
    ordered = tuple(sorted(arms, key=lambda arm: (arm.casefold() not in firsts, padded[arm], arm)))
    if reference is not None and ordered[0].casefold() not in firsts:
        known = f"its arms are {excerpt(', '.join(ordered), limit=300)}" if any(ordered) else "it has no arms"
        raise CoxaError(f"{name} has no arm '{excerpt(reference)}' to be the reference; {known}.")
    return ordered if len(ordered) > 1 else ()


def _score_column(layout: Layout, primary: str | None, *, is_aided: bool) -> str | None:
    """The rating beside a truth, which makes the table a reader study and its other columns extras."""
    if "truth" not in layout.roles or "question" in layout.roles or layout.is_own_export:
        return None
    score = layout.first_of(SCORES[:1] if is_aided else SCORES)
    return primary if score and primary in layout.others else score


def _primary(name: str, asks: Sequence[Ask], wanted: str | None, *, is_crossover: bool) -> str | None:
    numeric = [ask.key for ask in asks if ask.bounds]
    if (wanted and wanted not in numeric) or (is_crossover and not numeric):
        known = f"those are {excerpt(', '.join(numeric), limit=300)}" if numeric else "it has none"
        raise CoxaError(
            f"The primary question must be one that {name} answers with numbers or yes/no; {known}."
        )
    if is_crossover and not wanted:
        scores = [ask.key for ask in asks if ask.kind is QuestionKind.NUMBER]
        return next((key for key in SCORES if key in scores), [*scores, *numeric][0])
    return wanted or (numeric[0] if len(numeric) == 1 else None)


def _check_margin(
    margin: float | None, primary: str | None, arms: Sequence[str], *, is_crossover: bool
) -> None:
    if margin is None:
        return
    if not 0 < margin < (1 if is_crossover else math.inf):
        raise CoxaError(
            f"The margin must be a number above 0{' and, in AUC, below 1' if is_crossover else ''}."
        )
    if not arms:
        raise CoxaError("A margin needs two or more arms to compare, in a column 'arm' or 'treatment'.")
    if not primary:
        raise CoxaError("A margin belongs to one question, so name the primary question too.")


def _how_it_was_read(layout: Layout, asks: Sequence[Ask]) -> str:
    roles = [f"{role} from column {column}" for role, column in layout.roles.items() if role != column]
    if layout.matrix_raters:
        roles.append(
            f"one rater from each of the columns {excerpt(', '.join(layout.matrix_raters), limit=300)}"
        )
    questions = ", ".join(f"{ask.key} ({ask.kind.replace('_', '/')})" for ask in asks)
    return f"Coxa took {'; '.join([*roles, f'the questions to be {questions}'])}."
