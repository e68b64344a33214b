from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update

from core.intake import run_import
from core.intake.outside_texts import import_outside_texts
from core.studies.design.approval import approve, count_approved, list_items
from core.studies.design.formatting import frozen, shown
from core.studies.design.giveaways import giveaways
from core.studies.design.pool import Candidate, Source
from core.studies.design.sampling import draw_sample
from core.studies.lifecycle import create_study, delete_draft, open_study, revise_study
from core.studies.protocol import Formatting, from_preset
from core.studies.stored import find_study, list_studies, protocol_of
from db import Case, Patient, Text
from domain.errors import CoxaError
from domain.findings import FractureType
from domain.records import Split, TextKind
from tests.studies.support import SYSTEM, Rater, draft, fill, opened
from tests.support import table

AWKWARD = "#NOF ~5mm~ *left* $1 $2"
REPORT, SUMMARY = (
    {"name": "original", "source": "original"},
    {"name": "summary", "source": "coxa lay summary"},
)


def pool(seed, count, neck_share=0.6):
    """Originals run longer than generated texts, as in the paper."""
    random = Random(seed)

    def text(mean):
        return Source(
            "", "", None, "word " * max(3, round(random.gauss(mean, mean / 3))), Formatting.AS_WRITTEN
        )

    kinds = [FractureType.NECK if i < neck_share * count else FractureType.TROCHANTERIC for i in range(count)]
    return [
        Candidate(i, True, kind, [], None, None, False, {"original": text(24), "model": text(15)})
        for i, kind in enumerate(kinds)
    ]


def test_the_papers_sample_has_its_arms_its_mix_and_matching_lengths():
    picks = draw_sample(pool(1, 900), from_preset("language-quality", seed=1))
    assert Counter((pick.condition, pick.case.finding) for pick in picks) == {
        ("original", "neck"): 60,
        ("original", "trochanteric"): 40,
        ("generated", "neck"): 120,
        ("generated", "trochanteric"): 80,
    }
    texts = {
        arm: [p.case.texts[p.arms[0].source].body for p in picks if p.condition == arm]
        for arm in ("original", "generated")
    }
    assert list(giveaways(texts)) == []


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 120), st.floats(0, 1))
def test_any_matched_sample_keeps_the_shares_repeats_no_text_and_follows_its_seed(seed, count, neck_share):
    cases, protocol = pool(seed, count, neck_share), from_preset("language-quality", seed=seed)
    picks = draw_sample(cases, protocol)
    arms = Counter(pick.condition for pick in picks)
    assert arms["generated"] == 2 * arms["original"]
    assert len({(pick.case, pick.condition) for pick in picks}) == len(picks)
    necks = sum(pick.case.finding == "neck" for pick in picks) / 3
    share = sum(case.finding == "neck" for case in cases) / count
    assert abs(necks - share * len(picks) / 3) <= max(1, 0.05 * len(picks) / 3) + 1e-9
    assert picks == draw_sample(cases, protocol)


def test_length_and_surface_form_that_give_the_source_away_are_named():
    found = " ".join(
        giveaways({"a": ["Fracture of 5 mm, see above."] * 20, "b": ["there is a fracture"] * 20})
    )
    for expected in (
        "number of words",
        "number of digits",
        "number of sentences",
        "These words tell 'a' from 'b'",
    ):
        assert expected in found


def test_a_summary_may_differ_from_its_report_but_not_from_another_summary(workspace, cases):
    (caution,) = draft(workspace, "patient-understanding", arms=[REPORT, SUMMARY]).warnings
    assert caution.startswith("Expect raters to tell a summary from a report")
    rival = {"name": "rival", "source": SYSTEM}
    found = draft(workspace, "patient-understanding", name="three", arms=[REPORT, SUMMARY, rival]).warnings
    assert any("tell 'summary' from 'rival'" in warning for warning in found)
    assert not any("'original'" in warning for warning in found)


@pytest.mark.parametrize(
    ("body", "uniform"),
    [
        (
            "History: fall.\nFindings:\n- neck fracture\n- no arthrosis\nConclusion: Garden IV.",
            "Neck fracture. No arthrosis. Garden IV.",
        ),
        ("FRACTURE OF THE NECK. NO ARTHROSIS", "Fracture of the neck. No arthrosis."),
        ("<p>Fracture  of the\nneck, 2.5 cm.</p>", "Fracture of the neck, 2.5 cm."),
        (AWKWARD, f"{AWKWARD}."),
    ],
)
def test_all_arms_get_one_look(body, uniform):
    assert frozen(body, Formatting.UNIFORM) == uniform


def test_plain_formatting_keeps_decimals():
    assert shown("Neck, 2.5 cm. No.", Formatting.PLAIN) == "neck 2.5 cm no"


def test_template_written_reports_are_left_out_and_counted(workspace, cases):
    study = create_study(workspace, from_preset("language-quality"))
    fractures = sum(case.findings.fracture.is_fracture for case in cases)
    assert study.case_flow["Left out: the generated report is template-written"] == fractures
    with pytest.raises(CoxaError, match="another system's texts"):
        open_study(workspace, study)


def test_a_models_output_is_never_shown_for_patients_it_may_have_learnt_from(workspace, cases):
    with workspace.write() as session:
        for patient, split in zip(
            session.scalars(select(Patient).order_by(Patient.id)), [*Split] * 8, strict=True
        ):
            patient.split = split
    study = draft(workspace, "reader-study")
    assert study.case_flow["Left out: the patient may have served in training or tuning"] == 16
    with workspace.read() as session:
        assert {session.get(Case, item.case_id).patient.split for item in list_items(workspace, study)} == {
            Split.TEST
        }
    assert "The pool is too small" in study.warnings[0]
    assert draft(workspace, "labelling").case_flow["Eligible cases"] == 24


def test_a_sample_that_has_gone_stale_is_drawn_again_before_it_can_open(workspace, cases):
    study = draft(workspace, "reader-study")
    with workspace.write() as session:
        session.execute(update(Patient).where(Patient.id < 9).values(split=Split.TRAIN))
    with pytest.raises(CoxaError, match="drawn again"):
        open_study(workspace, study)
    assert open_study(workspace, find_study(workspace, study.id)).case_flow["Eligible cases"] == 16


def test_a_copy_of_another_patients_report_is_flagged(workspace, source, cases):
    rows = [
        ["A0", cases[1].report.upper()],
        ["A2", cases[2].report],
        ["A3", "Words that nobody has written."],
    ]
    import_outside_texts(workspace, table(source / "t.csv", ["accession", "parrot"], *rows))
    study = draft(workspace, "summary-check", arms=[{"name": "parrot", "source": "parrot"}])
    assert [item.case_id for item in list_items(workspace, study) if item.copied] == [1]


def test_each_expert_gets_a_long_a_marked_differing_and_two_random_cases_and_shares_none(workspace, source):
    fill(workspace, source, 60)
    study = opened(workspace, "medical-content", sampling={"size": 12})
    strata = {item.texts[0].text.body: item.stratum for item in list_items(workspace, study)}
    seen = [Rater(workspace, study).work() for _ in range(4)]
    for screens in seen[:3]:
        marks = Counter((strata[s.exhibit.passages[0].body], *s.exhibit.marks) for s in screens)
        assert marks == {("long",): 1, ("differing", "These reports differ in the side."): 1, ("random",): 2}
    assert len({screen.exhibit.passages[0].body for screens in seen for screen in screens}) == 12
    assert seen[3] == []


def test_an_open_study_is_frozen_but_a_late_name_still_leaves_it(workspace, source, cases):
    import_outside_texts(
        workspace, table(source / "t.csv", ["accession", "other"], ["A1", "Mrs Testperson is well."])
    )
    study = opened(workspace, "summary-check", arms=[{"name": "other", "source": "other"}])
    import_outside_texts(
        workspace, table(source / "t.csv", ["accession", "other"], ["A1", "A later version."])
    )
    run_import(
        workspace,
        table=table(source / "n.csv", ["accession", "patient_name", "report"], ["A1", "Testperson", "New."]),
    )
    passages = Rater(workspace, study).begin().exhibit.passages
    assert [passage.body for passage in passages] == [cases[1].report, "Mrs [removed] is well."]
    with pytest.raises(CoxaError, match="the study is open"):
        revise_study(workspace, study, protocol_of(study))


def test_approval_stays_with_unchanged_texts_only(workspace, source, cases):
    study = draft(workspace, "patient-understanding", sampling={"size": 24})
    as_read = list_items(workspace, study)
    approve(workspace, study, as_read)
    import_outside_texts(
        workspace, table(source / "t.csv", ["accession", SYSTEM], ["A1", "Something quite new."])
    )
    revise_study(workspace, study, protocol_of(study), redraw=True)
    assert count_approved(workspace, study) == 47
    with pytest.raises(CoxaError, match="read them again"):
        approve(workspace, study, as_read)


def test_a_deleted_draft_leaves_nothing_and_names_are_unique(workspace, cases):
    study = draft(workspace, "summary-check")
    for name in ("summary-check", "review"):
        with pytest.raises(CoxaError, match="already a study"):
            draft(workspace, "labelling", name=name)
    delete_draft(workspace, study)
    with workspace.read() as session:
        assert session.scalar(select(Text).filter_by(kind=TextKind.SHOWN)) is None
    assert list_studies(workspace) == []


def test_random_cases_fill_in_for_a_stratum_that_has_run_out(workspace, source):
    copies = [[f"A{case.index}", case.report] for case in fill(workspace, source, 60)]
    import_outside_texts(workspace, table(source / "t.csv", ["accession", SYSTEM], *copies))
    study = opened(workspace, "medical-content", sampling={"size": 24})
    strata = {item.texts[0].text.body: item.stratum for item in list_items(workspace, study)}
    for _ in range(6):
        screens = Rater(workspace, study).work()
        assert Counter(strata[screen.exhibit.passages[0].body] for screen in screens) == {
            "long": 1,
            "random": 3,
        }


def test_a_summary_is_checked_whole(workspace, source, cases):
    summary = "Your hip is broken.\nAdvice: do not walk on it.\nConclusion: you need surgery."
    import_outside_texts(workspace, table(source / "t.csv", ["accession", "lay"], ["A1", summary]))
    arms = [{"name": "lay", "source": "lay"}]
    assert (
        list_items(workspace, draft(workspace, "summary-check", arms=arms))[0].texts[1].text.body == summary
    )
    shortened = draft(workspace, "summary-check", name="uniform", arms=arms, show={"formatting": "uniform"})
    assert "drops sections" in shortened.warnings[-1]
