"""From a table of answers to a study's record, with a stand-in for the protocol."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.studies.protocol import Design, Method, Protocol
from core.studies.protocol.model import Analysis, Sampling
from core.studies.protocol.rules import MAX_AUC_MARGIN
from core.studies.record import StudyRecord
from core.studies.results.outside.account import account
from core.studies.results.outside.answers import Answers, gather, read_questions
from core.studies.results.outside.columns import EXPECTED, SCORES, Layout, lay_out
from core.studies.results.outside.items import read_items
from core.studies.results.outside.reader_study import score_key, with_the_call_first
from core.studies.results.outside.values import flags, names
from core.tables import column_name, read_table
from core.tables.table import excerpt
from domain.errors import CoxaError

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
    "unassisted",
}
NEGATED = re.compile(r"(?i:no|non|not|without|zonder|geen|ohne)([\W_]|(?i:ai)$|(?<=[a-z])[A-Z]|$)")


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
    questions = read_questions(layout, score, is_crossover=is_crossover)
    primary = _primary(layout, questions, primary or score, is_crossover=is_crossover)
    if is_crossover:
        questions = with_the_call_first(layout, questions, primary)
    ratings = gather(layout, items, questions)
    _check_margin(layout, margin, primary, conditions, is_crossover=is_crossover)
    purposive = not (conditions or is_crossover) and any(item.stratum for item in items)
    protocol = Protocol.model_construct(
        name=table.name,
        title=table.name,
        consent="",
        design=Design.CROSSOVER if is_crossover else Design.RATING,
        sampling=Sampling.model_construct(method=Method.PURPOSIVE if purposive else Method.RANDOM),
        analysis=Analysis(primary=primary, margin=margin),
        questions=tuple(question.ask for question in questions),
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
        columns_read=account(layout, protocol, questions, conditions),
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
    ranks = {arm: (arm.casefold() not in firsts, not NEGATED.match(arm), padded[arm], arm) for arm in arms}
    ordered = tuple(sorted(arms, key=ranks.__getitem__))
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


def _primary(
    layout: Layout, questions: Sequence[Answers], wanted: str | None, *, is_crossover: bool
) -> str | None:
    name, numeric = layout.table.name, [each.ask.key for each in questions if each.ask.bounds]
    if (wanted and wanted not in numeric) or (is_crossover and not numeric):
        known = f"those are {excerpt(', '.join(numeric), limit=300)}" if numeric else "it has none"
        raise CoxaError(
            f"The primary question must be one that {name} answers with numbers or yes/no; {known}."
        )
    if is_crossover and not wanted:
        return score_key(layout, questions)
    return wanted or (numeric[0] if len(numeric) == 1 else None)


def _check_margin(
    layout: Layout, margin: float | None, primary: str | None, arms: Sequence[str], *, is_crossover: bool
) -> None:
    if margin is None:
        return
    if not 0 < margin < math.inf:
        raise CoxaError("The margin must be a number above 0.")
    if is_crossover and margin >= MAX_AUC_MARGIN:
        raise CoxaError(
            f"Column {layout.roles['truth']} makes {layout.table.name} an ROC study, whose margin is in AUC "
            f"and must be below {MAX_AUC_MARGIN}; to compare the ratings themselves, remove that column."
        )
    if not arms:
        raise CoxaError("A margin needs two or more arms to compare, in a column 'arm' or 'treatment'.")
    if not primary:
        raise CoxaError("A margin belongs to one question, so name the primary question too.")
