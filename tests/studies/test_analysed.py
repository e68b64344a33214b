"""Results are kept between visits, and never outlive what they rest on."""

from core.documents import to_text
from core.studies.analysed import STUDIES_KEPT, analysed
from core.studies.coding import code_comment, list_comments
from core.studies.lifecycle import close_study
from core.studies.loading import load_record
from core.studies.results import analyse
from core.studies.running import links, taking
from tests.studies.support import Rater, opened


def test_results_follow_every_change_and_are_otherwise_reused(workspace, cases):
    study = opened(workspace, sampling={"size": 6})
    first, second = Rater(workspace, study), Rater(workspace, study)
    seen = set()
    for change in (
        first.work,
        second.work,
        lambda: links.revoke(workspace, study, first.code),
        lambda: close_study(workspace, study),
        lambda: taking.withdraw(workspace, second.token),
    ):
        change()
        document = analysed(workspace, study).document
        assert analysed(workspace, study).document is document
        assert to_text(document) == to_text(analyse(load_record(workspace, study)))
        seen.add(to_text(document))
    assert len(seen) == 5


def test_results_follow_a_changed_answer_a_theme_and_the_time_spent(workspace, cases):
    study = opened(workspace, "medical-content", sampling={"size": 4})
    rater = Rater(workspace, study)
    back = rater.answer(rater.begin()).previous
    analysed(workspace, study)

    rater.answer(rater.look(back_to=back), explanation="On second thoughts")
    assert "On second thoughts" in to_text(analysed(workspace, study).document)
    code_comment(workspace, study, *list_comments(workspace, study), ["Wrong side"])
    assert "Wrong side" in to_text((before := analysed(workspace, study)).document)
    taking.save_draft(workspace, rater.token, rater.form(rater.look(back_to=back), seconds=0.5))
    assert analysed(workspace, study) is not before


def test_a_busy_study_does_not_push_out_the_results_of_another(workspace, cases):
    quiet, busy = (opened(workspace, name=name, sampling={"size": 6}) for name in ("quiet", "busy"))
    document = analysed(workspace, quiet).document
    for _ in range(STUDIES_KEPT):
        Rater(workspace, busy)
        analysed(workspace, busy)
    assert analysed(workspace, quiet).document is document
