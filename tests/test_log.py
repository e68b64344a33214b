from core.access import log
from core.access.accounts import add_user, change_user
from core.access.changes import acting
from core.case_list import list_cases
from core.reading.checks import draw_sample
from core.studies.review.reviews import open_review, save_draft, submit_review
from domain.people import Deed, Role
from tests.studies.support import Rater, fill, opened
from tests.support import PASSWORD, coxa, coxa_json


def logged(workspace, **search):
    return [(each.who, each.what) for each in log.entries(workspace, log.Search(**search))]


def test_changes_are_logged_with_their_subject_and_without_their_content(workspace, source):
    fill(workspace, source, 6)
    researcher, code = (
        add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER),
        next(list_cases(workspace))["id"],
    )
    add_user(workspace, "100% sure", PASSWORD, Role.RATER)
    review = open_review(workspace, researcher, code)
    fields = {each.key: "4" for each in review.questions} | {"comment": "a private thought"}
    token = acting.set(researcher)
    try:
        save_draft(workspace, researcher, review.shown, fields)
        submit_review(workspace, researcher, review.shown, fields)
        change_user(workspace, "100% sure", active=False)
        study = opened(workspace, name="pilot")
        draw_sample(workspace, researcher, 3)
    finally:
        acting.reset(token)
    Rater(workspace, study).work()
    assert logged(workspace, words=code)[-1] == ("researcher", f"case {code}: added ratings")
    assert "(rater, disabled)" in logged(workspace, words="100%")[0][1]
    assert logged(workspace, words="study pilot edited studies")
    assert (
        not logged(workspace, words="private")
        + logged(workspace, words="fracture")
        + logged(workspace, words="participants")
    )
    assert not logged(workspace, deed=Deed.VIEWED)


def test_a_command_is_logged_by_its_name_alone(workspace, tmp_path):
    (tmp_path / "demo").symlink_to(workspace.folder)
    coxa("--workspace", "demo", "user", "log", "Okafor", cwd=tmp_path)
    assert [each["what"] for each in coxa_json("user", "log", "-w", workspace.folder)] == ["coxa user log"]
