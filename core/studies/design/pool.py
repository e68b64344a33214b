"""The cases that a protocol may draw from, and why the others may not."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.labels import best_label
from core.reading.site import read_stored
from core.reports import writer
from core.reports.reader import Reader, Reading
from core.reports.sections import Headers
from core.stats.similarity import plain_words
from core.studies.design.formatting import frozen
from core.studies.protocol import MODEL, ORIGINAL, Design, Formatting, Protocol
from core.summaries import composer
from core.summaries.stored import newest_summaries, summarisable_reports
from core.summaries.summary import composed_text
from db import Case, Label, Patient, Prediction, StoredFilm, Text
from db.queries import current_prediction_id
from db.rows import all_rows
from domain.findings import FractureType, Language
from domain.records import LEARNT_FROM, TextKind
from domain.summaries import COMPOSER, SUMMARY_SOURCES, Level
from domain.wording import bare


@dataclass(frozen=True)
class Source:
    writer: str
    version: str
    language: Language | None
    written: str | Callable[[], str]  # a summary is composed only if it is drawn
    formatting: Formatting
    headers: Headers | None = None  # the site's

    @cached_property
    def body(self) -> str:
        return self.written() if callable(self.written) else self.written

    @cached_property
    def formatted(self) -> str:
        return frozen(self.body, self.formatting, self.headers)

    @property
    def reading(self) -> Reading:
        return read_stored(Reader(headers=self.headers), self.body)

    @cached_property
    def length(self) -> int:
        return len(plain_words(self.formatted))


@dataclass(frozen=True, eq=False)
class Candidate:
    case_id: int
    synthetic: bool
    finding: FractureType
    film_ids: list[int]
    prediction_id: int | None  # only if it assessed these films
    model: str | None
    maybe_learnt: bool
    texts: dict[str, Source]  # by source


class _Predicted(NamedTuple):
    id: int
    films_assessed: int | None
    model: str
    report: Source | None


def gather_pool(
    session: Session, protocol: Protocol, headers: Headers
) -> tuple[list[Candidate], dict[str, int]]:
    """The eligible cases in the order of their codes, and the flow that leads to them."""
    pool = list(_candidates(session, protocol, headers))
    flow = {"Cases in the workspace": len(pool)}

    def keep(reason: str, stays: Callable[[Candidate], object]) -> None:
        before, pool[:] = len(pool), filter(stays, pool)
        if len(pool) < before:
            flow[f"Left out: {reason}"] = before - len(pool)

    if protocol.show.films:
        keep("no films", lambda case: case.film_ids)
    if (
        protocol.sampling.fractures_only
        or protocol.sampling.fracture_share
        or protocol.design is Design.CROSSOVER
    ):
        keep("no reference label", lambda case: case.finding is not FractureType.UNKNOWN)
    if protocol.sampling.fractures_only:
        keep("no fracture", lambda case: case.finding.is_fracture)
    if protocol.shows_model_output:
        keep("no prediction", lambda case: case.prediction_id)
        keep("the patient may have served in training or tuning", lambda case: not case.maybe_learnt)
    for source in _sources(protocol):
        name = {ORIGINAL: "original report", MODEL: "generated report"}.get(source, f"text from '{source}'")
        keep(f"no {name}", lambda case, source=source: source in case.texts)  # type: ignore[misc]
    for source in SUMMARY_SOURCES.keys() & _sources(protocol):
        keep(
            "the patient may have served in training the summariser",
            lambda case, source=source: not case.maybe_learnt or case.texts[source].writer == COMPOSER,  # type: ignore[misc]
        )
    if not protocol.sampling.templates and MODEL in _sources(protocol):
        keep(
            "the generated report is template-written", lambda case: case.texts[MODEL].writer != writer.WRITER
        )
    if not all(case.synthetic for case in pool):
        keep("synthetic, among real cases", lambda case: not case.synthetic)
    return pool, flow | {"Eligible cases": len(pool)}


def _sources(protocol: Protocol) -> list[str]:
    return list(dict.fromkeys([ORIGINAL] * protocol.show.original + [arm.source for arm in protocol.arms]))


def _candidates(session: Session, protocol: Protocol, headers: Headers) -> Iterator[Candidate]:
    findings, texts = _reference_findings(session), _texts(session, protocol, headers)
    films: dict[int, dict[int, str]] = defaultdict(dict)  # each case's digests, by film
    for case_id, film_id, digest in all_rows(
        session, select(StoredFilm.case_id, StoredFilm.id, StoredFilm.digest).order_by(StoredFilm.id)
    ):
        films[case_id][film_id] = digest
    cases = all_rows(
        session,
        select(Case.id, Case.synthetic, Case.dataset, Case.patient_id, Patient.split)
        .outerjoin(Patient)
        .order_by(Case.code),
    )
    current, out_of_fold = (
        _predictions(session, protocol, headers, out_of_fold=each) for each in (False, True)
    )
    learnt = [case for case in cases if case.split in LEARNT_FROM]
    # Archives hold one film under two patients, and a case without a patient id may be anyone's.
    learnt_films = {digest for case in learnt for digest in films[case.id].values()}
    trained_on_own_patients = any(case.dataset is None for case in learnt)
    for case_id, synthetic, _, patient_id, split in cases:
        maybe_learnt = (
            split in LEARNT_FROM
            or (patient_id is None and trained_on_own_patients)
            or not learnt_films.isdisjoint(films[case_id].values())
        )
        by_a_fold = case_id in out_of_fold and (maybe_learnt or case_id not in current)
        prediction = (out_of_fold if by_a_fold else current).get(case_id)
        yield Candidate(
            case_id=case_id,
            synthetic=synthetic,
            finding=findings.get(case_id, FractureType.UNKNOWN),
            film_ids=list(films[case_id]),
            prediction_id=prediction.id
            if prediction and prediction.films_assessed == len(films[case_id])
            else None,
            model=prediction.model if prediction else None,
            maybe_learnt=maybe_learnt and not by_a_fold,
            texts=texts[case_id] | ({MODEL: prediction.report} if prediction and prediction.report else {}),
        )


def _reference_findings(session: Session) -> dict[int, FractureType]:
    """By case."""
    deciding = (Label.source, Label.text_id, Label.user_id, Label.study_id, Label.saw_model, Label.fracture)
    query = select(Label.case_id, *deciding).order_by(Label.case_id, Label.id)
    labels: Sequence[Any] = all_rows(session, query)  # with all that `best_label` reads of a label
    return {
        case_id: best.fracture
        for case_id, own in groupby(labels, itemgetter(0))
        if (best := best_label(own, as_reference=True))
    }


def _predictions(
    session: Session, protocol: Protocol, headers: Headers, *, out_of_fold: bool
) -> dict[int, _Predicted]:
    """By case."""
    rows = (
        select(Prediction.id, Prediction.case_id, Prediction.p_fracture, Prediction.films_seen)
        .add_columns(Prediction.model if out_of_fold else Prediction.model_version)  # each fold has a version
        .add_columns(Text.writer, Text.version, Text.language, Text.body)
        .select_from(Case)
        .join(Prediction, Prediction.id == current_prediction_id(out_of_fold=out_of_fold))
        .outerjoin(Text, (Text.prediction_id == Prediction.id) & (Text.kind == TextKind.GENERATED))
        .order_by(Text.id)
    )
    formatting, is_shown = protocol.show.formatting, MODEL in _sources(protocol)
    return {
        case_id: _Predicted(
            id_,
            None if p_fracture is None else films_seen,
            model,
            Source(author, version, language, body, formatting, headers) if body and is_shown else None,
        )
        for id_, case_id, p_fracture, films_seen, model, author, version, language, body in all_rows(
            session, rows
        )
    }


def _texts(session: Session, protocol: Protocol, headers: Headers) -> dict[int, dict[str, Source]]:
    """Each case's newest text from each source but the model, whose text comes with its prediction."""
    texts: dict[int, dict[str, Source]] = defaultdict(dict)
    for source in _sources(protocol):
        query = select(Text.case_id, Text.writer, Text.version, Text.language, Text.body).order_by(Text.id)
        if source == ORIGINAL:
            query = query.where(Text.kind == TextKind.ORIGINAL)
        elif source == MODEL:
            continue
        elif source in SUMMARY_SOURCES:
            for case_id, summary in _summaries(session, SUMMARY_SOURCES[source], protocol, headers):
                texts[case_id][source] = summary
            continue
        else:
            writers = session.scalars(select(Text.writer).filter_by(kind=TextKind.OUTSIDE).distinct())
            spellings = [name for name in writers if bare(name) == bare(source)]
            query = query.where(Text.kind == TextKind.OUTSIDE, Text.writer.in_(spellings))
        for case_id, text_writer, version, language, body in all_rows(session, query):
            if body.strip():
                texts[case_id][source] = Source(
                    text_writer, version, language, body, protocol.show.formatting, headers
                )
    return texts


def _summaries(
    session: Session, level: Level, protocol: Protocol, headers: Headers
) -> Iterator[tuple[int, Source]]:
    """By case, as the review page shows them."""
    reader, shown = Reader(headers=headers), (protocol.show.formatting, headers)
    stored = newest_summaries(session, level, summarisable_reports().with_only_columns(Text.id))
    for report in session.scalars(summarisable_reports()):
        if text := stored[report.id].text if report.id in stored else None:
            yield report.case_id, Source(text.writer, text.version, text.language, text.body, *shown)
        elif report.body.strip():
            compose = partial(composed_text, report.body, level, reader)
            yield report.case_id, Source(COMPOSER, composer.VERSION, report.language, compose, *shown)
