"""Having a generator write for cases that it has never seen: for its evaluation, and as a study's arm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import batched

from sqlalchemy import delete

from core.evaluation.written import Attempt, Way, Written, WrittenCase
from core.labels import best_label
from core.prediction.assessment import Assessment
from core.prediction.choice import classifier_for
from core.prediction.pictures import DAMAGED
from core.prediction.reporting import REPORTS_A_BATCH, brief_for, makes_a_call, structured_report
from core.prediction.scoring import assess_cases, unseen_cases
from core.prediction.stored_cases import fetch_cases
from core.reading.site import read_stored, site_reader
from core.report_training.corpus import written_in
from core.report_training.kept import keep_written
from core.report_training.training_reports import TrainingReports, training_reports
from core.reports.reader import Reading, read_report
from core.workspace import Workspace
from core.writing.check import Fault, faults
from core.writing.composing import BEAM, Brief, checked_reports, drafts
from core.writing.generator import Generator
from core.writing.targets import paper_words
from db import Case, Text
from domain.errors import CoxaError
from domain.findings import Language
from domain.progress import Progress, silent
from domain.records import TextKind
from domain.wording import tallied


def try_generator(
    workspace: Workspace,
    generator: Generator,
    *,
    outside: Workspace | None = None,
    progress: Progress = silent,
) -> Written:
    """Keeps the result. Within the workspace, each raw text is also stored for studies."""
    model, source = classifier_for(workspace.models, generator), outside or workspace
    unseen, reader = unseen_cases(workspace, model, outside), site_reader(source.folder)
    labelled, left_out = {case.id: case for case in unseen.cases}, unseen.left_out
    originals: dict[int, tuple[Reading, Language]] = {}
    for case in fetch_cases(source, list(labelled)):
        reading = read_stored(reader, case.original.body if case.original else "")
        if case.original and (language := written_in(case, reading)) and language in generator.card.languages:
            originals[case.id] = reading, language
    left_out += Counter({"no report in the generator's language": len(labelled) - len(originals)})
    readable = list(assess_cases(source, model, [labelled[id_] for id_ in originals], progress))
    assessed = [(case, assessment) for case, assessment in readable if assessment.likeliest]
    left_out += Counter({DAMAGED: len(originals) - len(readable)})
    left_out += Counter({"refused by the classifier": len(readable) - len(assessed)})
    if not assessed:
        raise CoxaError(
            f"There is no case with a report that the generator has not seen. Left out: {tallied(left_out)}."
        )
    training = training_reports(workspace, generator, model, progress)
    cases = [
        each
        for batch in batched(assessed, REPORTS_A_BATCH)
        for each in _written(generator, batch, originals, training)
    ]
    written = Written(
        generator=generator.name,
        version=generator.version,
        outside=outside.title if outside else None,
        synthetic=assessed[0][0].synthetic,
        scored_on=date.today(),
        left_out=left_out,
        cases=cases,
    )
    keep_written(workspace, written)
    if not outside:
        raw = {
            case.id: (each.attempts[Way.BEAM].text, originals[case.id][1])
            for (case, _), each in zip(assessed, cases, strict=True)
        }
        _store_raw_texts(workspace, generator, raw)
    return written


def _written(
    generator: Generator,
    batch: Sequence[tuple[Case, Assessment]],
    originals: dict[int, tuple[Reading, Language]],
    training: TrainingReports | None,
) -> Iterator[WrittenCase]:
    briefs = [brief_for(assessment, originals[case.id][1]) for case, assessment in batch]
    greedy, beam = (drafts(generator, briefs, width=width) for width in (1, BEAM))
    called = [at for at, (_, assessment) in enumerate(batch) if makes_a_call(assessment)]
    passed = checked_reports(generator, [briefs[at] for at in called], [beam[at] for at in called])
    checked = dict(zip(called, passed, strict=True))
    for at, ((case, assessment), brief) in enumerate(zip(batch, briefs, strict=True)):
        label, original = best_label(case.labels, as_reference=True), originals[case.id][0]
        assert label is not None
        is_structured = not checked.get(at)
        report = checked.get(at) or structured_report(assessment, brief.language).body
        texts = {
            Way.GREEDY: str(greedy[at][0]),
            Way.BEAM: str(beam[at][0]),
            Way.CHECKED: read_report(report).narrative,
        } | ({Way.NEAREST: training.nearest(brief)} if training else {})
        yield WrittenCase(
            case=case.code,
            patient=case.patient.code if case.patient else case.code,
            truth=label.findings,
            original=original.narrative,
            reference=" ".join(paper_words(original, brief.language)),
            called=makes_a_call(assessment),
            fell_back=is_structured,
            attempts={
                way: _attempt(text, brief, training, is_structured=is_structured and way is Way.CHECKED)
                for way, text in texts.items()
            },
        )


def _attempt(text: str, brief: Brief, training: TrainingReports | None, *, is_structured: bool) -> Attempt:
    """The structured writer states the prediction by construction, and words its doubt on purpose."""
    reading, found = read_report(text), set[Fault]() if is_structured else faults(text, "", brief.predicted)
    return Attempt(
        text=text,
        compared=" ".join(paper_words(reading, brief.language)),
        stated=reading.findings,
        contradicts=Fault.CONTRADICTS in found,
        unsupported=Fault.UNSUPPORTED in found,
        copied=training.hold(text, brief) if training else None,
    )


def _store_raw_texts(
    workspace: Workspace, generator: Generator, raw: dict[int, tuple[str, Language]]
) -> None:
    """Beside other systems' texts, since nothing has checked them. A study keeps copies of its own."""
    author = {"kind": TextKind.OUTSIDE, "writer": generator.raw_source}
    with workspace.write() as session:
        session.execute(delete(Text).filter_by(**author))
        session.add_all(
            Text(case_id=case_id, version=generator.version, body=body, language=language, **author)
            for case_id, (body, language) in raw.items()
        )
