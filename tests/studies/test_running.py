from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import func, select, update
from sqlalchemy.exc import IntegrityError

from core.access.accounts import add_user
from core.studies.coding import code_comment, list_comments
from core.studies.design.approval import approve, list_items
from core.studies.exports import Export, export
from core.studies.lifecycle import close_study
from core.studies.loading import load_record
from core.studies.protocol import from_toml
from core.studies.running import entrance, links, taking
from core.studies.running.forms import Form, UnansweredError
from core.studies.running.progress import link_list, study_progress
from core.studies.running.screens import Step
from db import Participant, Study, Submission, Task, now
from domain.errors import CoxaError
from domain.people import Role
from tests.studies.support import SYSTEM, Rater, fill, opened
from tests.support import PASSWORD, stored_bytes

AWKWARD = "#NOF ~5mm~ *left* $1 $2"


@pytest.fixture
def study(workspace, cases):
    return opened(workspace)


@pytest.fixture
def one_slot(workspace, cases):
    return opened(workspace, "summary-check", sampling={"size": 1}, assignment={"per_item": 1})


def answers(workspace, study, key):
    return [rating.answers.get(key) for rating in load_record(workspace, study).ratings]


def go_absent(workspace, hours=1):
    with workspace.write() as session:
        session.execute(update(Participant).values(seen_at=now() - timedelta(hours=hours)))


def test_every_report_is_rated_before_any_is_rated_twice_and_no_case_twice_by_one_rater(workspace, source):
    fill(workspace, source, 120, films=False)
    study = opened(workspace, sampling={"size": 60})
    for number in range(1, 14):
        assert len(Rater(workspace, study).work()) == 6
        spread = study_progress(workspace, study).items_by_ratings
        assert number == 10 or max(spread) - min(spread) <= 1  # the tenth may have met the last report's case
    ratings = load_record(workspace, close_study(workspace, study)).ratings
    assert len({(rating.rater.code, rating.item.case) for rating in ratings}) == 78
    assert Counter(rating.item.arm for rating in ratings if rating.rater.code == "R001") == {
        "original": 2,
        SYSTEM: 4,
    }
    assert len({tuple(rating.item.arm for rating in ratings[i : i + 6]) for i in range(0, 78, 6)}) > 4


def test_the_order_follows_the_seed_and_is_stored(workspace, cases):
    orders = [
        [
            screen.exhibit.passages[0].body
            for screen in Rater(workspace, opened(workspace, name=name, seed=seed)).work()
        ]
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    ]
    assert orders[0] == orders[1] != orders[2]


def test_a_double_click_stores_one_answer_and_never_answers_the_next_item(workspace, study):
    rater = Rater(workspace, study)
    form = rater.form(rater.begin(), language="5")
    with ThreadPoolExecutor(4) as pool:
        screens = list(pool.map(lambda _: taking.submit(workspace, rater.token, form), range(4)))
    assert {(screen.number, screen.notice) for screen in screens} == {(2, "")}
    with workspace.read() as session:
        assert session.scalar(select(func.count(Submission.id))) == 1


def test_a_second_tab_neither_overwrites_the_answer_nor_answers_the_next_item(workspace, study):
    rater = Rater(workspace, study)
    first_tab, second_tab = rater.begin(), rater.look()
    rater.answer(first_tab, language="5")
    screen = rater.answer(second_tab, language="2")
    assert (screen.number, screen.fields) == (2, {})
    assert "another window" in screen.notice
    assert answers(workspace, study, "language") == [5]


def test_a_changed_answer_is_kept_but_only_the_last_is_exported(workspace, study):
    rater = Rater(workspace, study)
    earlier = rater.look(back_to=rater.answer(rater.begin(), language="5").previous)
    assert (earlier.number, earlier.fields["language"]) == (1, "5")
    assert rater.answer(earlier, language="3").number == 2
    assert answers(workspace, study, "language") == [3]
    assert export(load_record(workspace, study), Export.LONG).count(b",language,") == 1
    with workspace.read() as session:
        assert session.scalar(select(func.count(Submission.id))) == 2


def test_two_raters_cannot_both_take_the_last_slot(workspace, one_slot):
    raters = [Rater(workspace, one_slot) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert Counter(screen.step for screen in pool.map(Rater.begin, raters)) == {
            Step.ITEM: 1,
            Step.NOTHING: 3,
        }
    with pytest.raises(IntegrityError, match=r"item_id, (tasks\.)?slot"), workspace.write() as session:  # noqa: PT012
        held = session.scalar(select(Task))
        session.add(
            Task(
                ticket="t",
                participant_id=held.participant_id % 4 + 1,
                item_id=held.item_id,
                slot=held.slot,
                position=1,
            )
        )


def test_the_constraint_would_stop_a_slot_from_being_given_twice(workspace, cases, monkeypatch):
    study = opened(workspace, "summary-check", sampling={"size": 1})
    Rater(workspace, study).begin()
    monkeypatch.setattr("core.studies.running.slots._free_slot", lambda *_: 1)
    with pytest.raises(IntegrityError):
        Rater(workspace, study).begin()


def test_a_drop_outs_slot_goes_to_someone_else_and_they_are_told(workspace, one_slot):
    absent, waiting = Rater(workspace, one_slot), Rater(workspace, one_slot)
    left_open = absent.begin()
    assert waiting.begin().step is Step.NOTHING
    go_absent(workspace)
    assert len(waiting.work()) == 1
    assert "gone to someone else" in absent.answer(left_open).notice
    assert [rating.rater.code for rating in load_record(workspace, one_slot).ratings] == [waiting.code]


def test_someone_who_returns_keeps_their_item_and_draft_while_it_has_room(workspace, study):
    rater = Rater(workspace, study)
    screen = rater.begin()
    taking.save_draft(workspace, rater.token, rater.form(screen, language="6"))
    go_absent(workspace)
    Rater(workspace, study).work()
    assert (rater.look().ticket, rater.look().fields["language"]) == (screen.ticket, "6")
    assert rater.answer(screen).number == 2


@pytest.mark.parametrize("quota", [0, 3], ids=["claimed ahead", "reserved whole"])
def test_an_attention_check_outlives_the_item_that_went_to_someone_else(workspace, cases, quota):
    assignment = {"per_rater": quota, "per_item": 1, "attention_checks": 3}
    study = opened(
        workspace, "summary-check", sampling={"size": 3}, show={"films": True}, assignment=assignment
    )
    returning, other = Rater(workspace, study), Rater(workspace, study)
    returning.begin()
    go_absent(workspace)
    with workspace.write() as session:
        lost, taker = session.scalar(select(Task).filter_by(position=1)), session.get(Participant, 2)
        lost.slot = None
        session.flush()
        session.add(Task(ticket="t", participant_id=taker.id, item_id=lost.item_id, slot=1, position=1))
    returning.look()
    links.revoke(workspace, study, other.code)
    assert len(returning.work()) == 3
    assert load_record(workspace, study).raters[0].checks == 3


@pytest.mark.parametrize("preset", ["labelling", "summary-check"])
def test_whoever_leaves_or_returns_every_item_ends_with_its_number_of_ratings(workspace, cases, preset):
    assignment = {"per_item": 2, "per_rater": 0}
    study = opened(workspace, preset, sampling={"size": 12}, show={"films": True}, assignment=assignment)
    raters, random = [Rater(workspace, study, name) for name in "abcde"], Random(1)
    left_open = {rater: rater.begin() for rater in raters}
    for turn in range(24):
        rater = random.choice(raters)
        if turn % 3 == 0:
            go_absent(workspace)
        if turn == 12:
            taking.withdraw(workspace, rater.token)
        screen = left_open[rater]
        left_open[rater] = rater.answer(screen) if screen.step is Step.ITEM else rater.look()
    for rater in raters * 2:
        rater.work()
    assert study_progress(workspace, study).items_by_ratings == {2: 12}
    assert {rater.look().step for rater in raters} == {Step.DONE, Step.WITHDRAWN}


def test_a_quota_above_the_items_left_ends_early_and_strands_nobody(workspace, cases):
    study = opened(
        workspace, "summary-check", sampling={"size": 5}, assignment={"per_rater": 3, "per_item": 1}
    )
    raters = [Rater(workspace, study) for _ in range(2)]
    assert [[(s.number, s.total) for s in rater.work()] for rater in raters] == [
        [(1, 3), (2, 3), (3, 3)],
        [(1, 2), (2, 2)],
    ]
    assert {rater.look().step for rater in raters} == {Step.DONE}


def test_a_rater_never_sees_or_answers_for_another(workspace, cases):
    study = opened(workspace, "summary-check", sampling={"size": 1}, show={"films": True})
    first, second = Rater(workspace, study), Rater(workspace, study)
    theirs = first.begin()
    taking.save_draft(workspace, first.token, first.form(theirs, language="4"))
    first.answer(theirs, language="5")
    own = second.begin()
    assert (own.fields, own.readings) == ({}, [])
    assert second.look(back_to=theirs.ticket).ticket == own.ticket
    assert taking.film_digest(workspace, second.token, theirs.ticket, 0) is None
    assert taking.film_digest(workspace, second.token, own.ticket, 0)
    second.answer(theirs, language="1")
    assert answers(workspace, study, "language") == [5]


def test_a_user_with_two_roles_gets_one_link_and_one_row_an_answer(workspace, study):
    add_user(workspace, "Both", PASSWORD, Role.RESEARCHER)
    Rater(workspace, study, "both").work()
    with pytest.raises(CoxaError, match="two links to this study"):
        Rater(workspace, study, " BOTH ")
    record = load_record(workspace, study)
    assert (len(record.raters), len(record.ratings)) == (1, 6)
    assert b"both" not in export(record, Export.RATERS).lower()


def test_a_claimed_hour_is_no_more_than_has_passed_and_a_late_draft_is_dropped(workspace, study):
    rater = Rater(workspace, study)
    form = rater.form(rater.begin(), seconds=3600, language="5")
    back = taking.submit(workspace, rater.token, form).previous
    taking.save_draft(workspace, rater.token, form.model_copy(update={"fields": {"language": "1"}}))
    assert rater.look(back_to=back).fields["language"] == "5"
    assert 0 < load_record(workspace, study).ratings[0].seconds < 60


@pytest.mark.parametrize("field", ["", "0", "8", "5.5", "five", "٥"])  # noqa: RUF001
def test_a_wrong_answer_names_its_question_and_stores_nothing(workspace, study, field):
    rater = Rater(workspace, study)
    with pytest.raises(UnansweredError, match="The wording is fit") as refusal:
        rater.answer(rater.begin(), language=field)
    assert refusal.value.key == "language"
    assert answers(workspace, study, "language") == []


def test_a_garbled_ticket_is_one_that_nobody_holds(workspace, study):
    rater = Rater(workspace, study)
    first = rater.begin()
    assert taking.film_digest(workspace, rater.token, "\0", 0) is None
    assert taking.submit(workspace, rater.token, Form(ticket="\0")).ticket == first.ticket


def test_nobody_is_of_a_negative_age_but_a_running_study_takes_what_it_took(workspace, study):
    rater = Rater(workspace, study)
    about_you = rater.answer()
    with pytest.raises(UnansweredError, match="0 or more: How old"):
        rater.answer(about_you, age="-24")
    with workspace.write() as session:
        as_once_stored = deepcopy(study.protocol)
        for question in as_once_stored["background"]:
            del question["signed"]
        session.execute(update(Study).values(protocol=as_once_stored))
    rater.answer(about_you, age="-24")
    record = load_record(workspace, study)
    assert record.raters[0].background["age"] == -24
    assert from_toml(export(record, Export.PROTOCOL)) == record.protocol


def test_one_broken_character_blocks_no_export_and_others_are_not_lost(workspace, cases):
    study = opened(workspace, "medical-content", sampling={"size": 4})
    Rater(workspace, study).work(lambda _: {"explanation": f"{AWKWARD} \x00\x0b\x1b"})
    record = load_record(workspace, close_study(workspace, study))
    assert all(export(record, kind) for kind in (Export.XLSX, Export.SPSS))
    for kind in (Export.LONG, Export.REPORT):
        assert AWKWARD.encode() in export(record, kind)


def test_attention_checks_are_seeded_and_who_fails_is_left_out(workspace, cases):
    study = opened(workspace, assignment={"attention_checks": 2})

    def heeding(screen):
        return {q.key: next(filter(str.isdigit, q.prompt)) for q in screen.questions if q.key == "attention"}

    Rater(workspace, study).work(heeding)
    Rater(workspace, study).work(
        lambda screen: {key: str(int(value) % 5 + 1) for key, value in heeding(screen).items()}
    )
    record = load_record(workspace, study)
    assert [(r.checks, r.checks_failed, record.is_analysed(r)) for r in record.raters] == [
        (2, 0, True),
        (2, 2, False),
    ]


def test_withdrawal_erases_a_participant_down_to_the_bytes_even_after_closing(workspace, cases):
    study = opened(workspace, "medical-content", sampling={"size": 4})
    rater = Rater(workspace, study, "Reader Quux")
    rater.work(lambda _: {"explanation": "a xylophone remark"})
    code_comment(workspace, study, list_comments(workspace, study)[0], ["instruments"])
    close_study(workspace, study)
    assert taking.withdraw(workspace, rater.token).step is Step.WITHDRAWN
    record = load_record(workspace, study)
    assert (
        record.raters,
        record.ratings,
        record.participant_flow["Withdrew, with their answers erased"],
    ) == ([], [], 1)
    assert not any(word in stored_bytes(workspace) for word in (b"xylophone", b"Quux", b"instruments"))


def test_a_revoked_link_stops_at_once_frees_its_slots_and_can_be_renewed(workspace, one_slot):
    rater = Rater(workspace, one_slot, "first")
    screen = rater.begin()
    links.revoke(workspace, one_slot, "First")
    with pytest.raises(links.DeadLinkError):
        rater.answer(screen)
    assert Rater(workspace, one_slot).begin().step is Step.ITEM
    renewed = links.token_of(workspace, links.renew(workspace, one_slot, "r001").link_seed)
    assert Rater(workspace, token=renewed).look().step is Step.NOTHING
    assert renewed != rater.token
    assert renewed.encode() not in stored_bytes(workspace)


def test_a_closed_study_takes_no_answer_and_only_then_shows_its_arms(workspace, study):
    rater = Rater(workspace, study)
    screen = rater.answer(rater.begin())
    assert SYSTEM.encode() not in export(load_record(workspace, study), Export.WIDE)
    assert {item.arm for item in load_record(workspace, study).items} == {""}
    close_study(workspace, study)
    assert rater.answer(screen).step is Step.CLOSED
    assert len(answers(workspace, study, "language")) == 1
    assert {item.arm for item in load_record(workspace, study).items} == {"original", SYSTEM}


def test_an_open_link_shows_only_approved_texts(workspace, study):
    with pytest.raises(CoxaError, match="only approved texts"):
        links.set_open_link(workspace, study, working=True)
    items = list({item.case_id: item for item in list_items(workspace, study)}.values())[:3]
    approve(workspace, study, items)
    study = links.set_open_link(workspace, study, working=True)
    token = links.token_of(workspace, study.link_seed)
    welcome, _ = entrance.welcome(workspace, token, "")
    assert study_progress(workspace, study).lines == []
    (own,) = {entrance.consent(workspace, token, welcome.ticket) for _ in range(2)}
    rater = Rater(workspace, token=own)
    on_screen = rater.begin()
    taken_back = [item for item in items if item.texts[0].text.body == on_screen.exhibit.passages[0].body]
    approve(workspace, study, taken_back, approved=False)
    assert {s.exhibit.passages[0].body for s in rater.work()} == {
        i.texts[0].text.body for i in items if i not in taken_back
    }
    assert [link["rater"] for link in link_list(workspace, study, "")] == ["open"]
    links.set_open_link(workspace, study, working=False)
    with pytest.raises(links.DeadLinkError):
        entrance.welcome(workspace, token, "")


def test_films_never_go_out_by_an_open_link(workspace, cases):
    study = opened(workspace, "medical-content")
    approve(workspace, study, list_items(workspace, study))
    with pytest.raises(CoxaError, match="needs personal links"):
        links.set_open_link(workspace, study, working=True)


def test_themes_merge_spellings_and_a_changed_comment_is_uncoded(workspace, cases):
    study = opened(workspace, "medical-content", sampling={"size": 4})
    rater = Rater(workspace, study)
    screen = rater.answer(rater.answer(rater.begin()))
    first, second = list_comments(workspace, study)
    code_comment(workspace, study, first, ["Wrong side"])
    code_comment(workspace, study, second, ["wrong  SIDE", "Garden"])
    assert [r.themes["explanation"] for r in load_record(workspace, study).ratings] == [
        ["Wrong side"],
        ["Garden", "Wrong side"],
    ]
    rater.answer(rater.look(back_to=screen.previous), explanation="On second thoughts.")
    assert [comment.themes for comment in list_comments(workspace, study)] == [["Wrong side"], []]


def test_a_tab_that_is_only_left_open_does_not_erase_a_draft(workspace, study):
    rater = Rater(workspace, study)
    idle = Form(ticket=rater.begin().ticket, edited=False)
    taking.save_draft(workspace, rater.token, rater.form(language="6"))
    taking.save_draft(workspace, rater.token, idle)
    assert rater.look().fields["language"] == "6"


def test_a_change_that_was_left_unsaved_comes_up_again(workspace, study):
    rater = Rater(workspace, study)
    second = rater.look(back_to=rater.answer(rater.answer(rater.begin())).previous)
    taking.save_draft(workspace, rater.token, rater.form(second, language="7"))
    screen = rater.answer(rater.look(back_to=second.previous))
    assert (screen.number, screen.fields["language"]) == (2, "7")
    assert "not saved" in screen.notice
    assert rater.answer(screen, language="7").number == 3


def test_everyone_gets_their_attention_check_when_the_quota_exceeds_the_pool(workspace, cases):
    study = opened(
        workspace, "summary-check", sampling={"size": 3}, assignment={"per_rater": 100, "attention_checks": 1}
    )
    for _ in range(4):
        Rater(workspace, study).work()
    assert [rater.checks for rater in load_record(workspace, study).raters] == [1] * 4
