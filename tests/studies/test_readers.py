"""The crossover, labelling, and what is hidden from whom."""

from collections import Counter
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from core.access.accounts import add_user
from core.labels import best_label
from core.studies.design.approval import list_items
from core.studies.lifecycle import close_study
from core.studies.loading import load_record
from core.studies.review.ratings import ratings_sheet
from core.studies.review.reviews import film_digest, open_review, submit_review
from core.studies.review.worklist import Filter, Worklist
from core.studies.running import links, taking
from core.studies.running.blinding import require_insight
from core.studies.running.progress import study_progress
from core.studies.running.screens import Step
from db import Case, Submission, Task, now
from domain.errors import CoxaError
from domain.findings import Findings, FractureType, Side
from domain.people import NotAllowedError, Role
from domain.records import LabelSource
from tests.studies.support import Rater, draft, opened
from tests.support import PASSWORD


def label_of(workspace, case_id):
    with workspace.read() as session:
        label = best_label(session.get(Case, case_id).labels, as_reference=True)
        return label.source, label.findings


def test_a_crossover_is_counterbalanced_and_waits_out_its_washout(workspace, cases):
    study = opened(workspace, "reader-study", sampling={"size": 8})
    never_starts, *readers = (Rater(workspace, study, f"reader {number}") for number in range(5))
    first = [reader.work() for reader in readers]
    assert [[s.exhibit.prediction is not None for s in screens][::4] for screens in first] == [
        [False, True],
        [True, False],
        [True, False],
        [False, True],
    ]
    assert {reader.look().step for reader in readers} == {Step.WASHOUT}
    with workspace.write() as session:
        ahead = session.scalar(select(Task.ticket).filter_by(participant_id=2, session=2))
        session.execute(update(Submission).values(created_at=now() - timedelta(days=27.9)))
    assert taking.film_digest(workspace, readers[0].token, ahead, 0) is None
    assert readers[0].look().step is Step.WASHOUT
    with workspace.write() as session:
        session.execute(update(Submission).values(created_at=now() - timedelta(days=28)))
    assert [len(reader.work()) for reader in readers] == [8] * 4
    assert never_starts.look().step is Step.CONSENT

    ratings = load_record(workspace, close_study(workspace, study)).ratings
    assert set(Counter((r.rater.code, r.item.case, r.session) for r in ratings).values()) == {1}
    assert set(Counter((r.item.case, r.item.arm, r.session) for r in ratings).values()) == {2}
    assert set(Counter((r.rater.code, r.item.arm, r.session, r.item.truth) for r in ratings).values()) == {2}


def test_a_reader_cannot_go_back_in_a_crossover(workspace, cases):
    reader = Rater(workspace, opened(workspace, "reader-study"), "reader")
    first = reader.begin()
    second = reader.answer(first)
    assert second.previous is None
    assert reader.look(back_to=first.ticket).ticket == second.ticket
    assert taking.film_digest(workspace, reader.token, first.ticket, 0) is None


def test_agreement_or_the_adjudicator_gives_the_reference_label(workspace, cases):
    study = opened(workspace, "labelling", sampling={"size": 3})
    case_of = {item.film_ids[0]: item.case_id for item in list_items(workspace, study)}
    agreed, disputed, vague = case_of.values()
    said = {
        agreed: [{"fracture": "other", "side": "left"}] * 2,
        disputed: [{"fracture": "neck"}, {"fracture": "none"}],
        vague: [{"fracture": "other", "side": "left"}, {"fracture": "other"}],
    }
    for turn in (0, 1):
        screens = Rater(workspace, study, f"reader {turn}").work(
            lambda s, turn=turn: said[case_of[s.exhibit.films[0].id]][turn]
        )
        assert {(len(s.exhibit.passages), s.exhibit.prediction, len(s.readings)) for s in screens} == {
            (0, None, 0)
        }
    assert Rater(workspace, study, "one too many").begin().step is Step.NOTHING
    assert label_of(workspace, agreed)[0] is LabelSource.IMPORTED
    close_study(workspace, study)
    assert label_of(workspace, agreed) == (LabelSource.ADJUDICATED, Findings(FractureType.OTHER, Side.LEFT))
    assert label_of(workspace, vague) == (LabelSource.ADJUDICATED, Findings(FractureType.OTHER))
    assert label_of(workspace, disputed)[0] is LabelSource.IMPORTED

    judge = Rater(workspace, study, "judge", adjudicator=True)
    (screen,) = judge.work(lambda _: {"fracture": "trochanteric", "displaced": "yes"})
    assert sorted(reading["fracture"] for reading in screen.readings) == ["neck", "none"]
    assert label_of(workspace, disputed)[1] == Findings(FractureType.TROCHANTERIC, displaced=True)
    assert judge.look().step is Step.DONE
    assert list(study_progress(workspace, study).labels.values()) == [2, 1, 0, 0]


def test_a_withdrawn_readers_labels_no_longer_count(workspace, cases):
    study = opened(workspace, "report-labelling", sampling={"size": 1})
    readers = [Rater(workspace, study, name) for name in "ab"]
    for reader in readers:
        reader.work()
    judge = Rater(workspace, study, "judge", adjudicator=True)
    close_study(workspace, study)
    taking.withdraw(workspace, readers[0].token)
    assert label_of(workspace, list_items(workspace, study)[0].case_id)[0] is LabelSource.IMPORTED
    assert len(judge.work()) == 1


def test_a_reader_stays_on_call_while_another_holds_a_case(workspace, cases):
    study = opened(workspace, "labelling", sampling={"size": 3})
    first, absent, last = (Rater(workspace, study, name) for name in "abc")
    first.work()
    absent.begin()  # with one case on screen, and one loaded ahead
    assert (len(last.work()), last.look().step) == (1, Step.NOTHING)
    links.revoke(workspace, study, "b")
    assert (len(last.work()), last.look().step) == (2, Step.DONE)


@pytest.mark.parametrize("preset", ["labelling", "reader-study"])
def test_only_the_films_of_the_next_item_come_ahead(workspace, cases, preset):
    reader = Rater(workspace, opened(workspace, preset, sampling={"size": 4}), "reader")
    screen, served = reader.begin(), []
    early = reader.form(screen).model_copy(update={"ticket": screen.ahead.ticket})
    assert taking.submit(workspace, reader.token, early).ticket == screen.ticket
    while screen.step is Step.ITEM:
        with workspace.read() as session:
            waiting = session.scalars(select(Task.ticket).filter_by(revision=0).order_by(Task.position)).all()
        served.append(sum(bool(taking.film_digest(workspace, reader.token, each, 0)) for each in waiting))
        ahead, screen = screen.ahead, reader.answer(screen)
        if ahead:
            assert (ahead.ticket, ahead.films[0].id) == (screen.ticket, screen.exhibit.films[0].id)
    assert served == [2, 2, 2, 1]


def test_the_truth_never_comes_from_a_crossovers_own_readers(workspace, cases, clinician):
    labelling = opened(workspace, "labelling", sampling={"size": 2})
    for name in ("Reader A", "by another name"):
        reader = Rater(workspace, labelling, name)
        reader.begin()
        reader.look(viewer=clinician)
        reader.work()
    close_study(workspace, labelling)
    study = opened(workspace, "reader-study", sampling={"fracture_share": 0})
    for name in ("reader a", "clinician"):
        with pytest.raises(CoxaError, match="helped to label these cases"):
            Rater(workspace, study, name)
    with pytest.raises(CoxaError, match="Invite readers by name"):
        Rater(workspace, study)
    disguised = Rater(workspace, study, "someone else")
    disguised.begin()
    with pytest.raises(CoxaError, match="You helped to label"):
        disguised.look(viewer=clinician)


def test_a_blinded_studys_cases_are_hidden_from_its_rater_everywhere_until_they_finish(
    workspace, cases, clinician
):
    researcher = add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)
    study, another = opened(workspace, "summary-check", sampling={"size": 4}), draft(workspace, "labelling")
    with workspace.read() as session:
        case = session.get(Case, list_items(workspace, study)[0].case_id)
        film_id = case.films[0].id
    shown = open_review(workspace, researcher, case.code).shown
    submit_review(
        workspace,
        researcher,
        shown,
        dict.fromkeys(("prediction_right", "report_content", "report_language"), "1"),
    )

    def visible(person):
        worklist = Worklist(workspace, person, Filter())
        found = Worklist(workspace, person, Filter(search=case.code)).count()
        film = film_digest(workspace, person, film_id) is not None
        return (
            len(worklist.page(0)),
            worklist.tally().cases,
            found,
            film,
            len(ratings_sheet(workspace, person).rows),
        )

    rater = Rater(workspace, study, "researcher")
    assert (visible(researcher), visible(clinician)) == ((20, 20, 0, False, 0), (24, 24, 1, True, 1))
    for attempt in (
        lambda: open_review(workspace, researcher, case.code),
        lambda: submit_review(workspace, researcher, shown, {"comment": "x"}),
        lambda: require_insight(workspace, researcher, study),
        lambda: require_insight(workspace, researcher, another),
    ):
        with pytest.raises(NotAllowedError, match="blinded study"):
            attempt()
    rater.work()
    assert visible(researcher) == (24, 24, 1, True, 1)

    unnamed = Rater(workspace, study)
    unnamed.look(viewer=clinician)
    assert visible(clinician)[0] == 24  # looking at a link is not taking part
    unnamed.begin()
    unnamed.look(viewer=clinician)
    assert visible(clinician)[0] == 20
    links.revoke(workspace, study, unnamed.code)
    Rater(workspace, opened(workspace, "medical-content"), "clinician").begin()
    assert visible(clinician)[0] == 24
