import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from core import jobs
from core.checking.material import gather
from core.checking.study_labels import labels_of
from core.checking.suggesting import site_checker
from core.checking.table_labels import labels_in
from core.checking.use import checks_in_use, start_using, stop_using
from core.documents import to_html, to_text
from core.jobs import TrainCheckRequest
from core.reading.site import install_radlex
from core.reports.reader import Reader
from core.studies.lifecycle import close_study
from core.worker import work_through_queue
from domain.checking import Basis, CheckSettings, Learner
from domain.errors import CoxaError
from domain.findings import FractureType, Language
from domain.records import JobState
from models.checking.forests import grow
from tests.checking.support import hip_cases, hip_table, stroke_rows, stroke_table, trained
from tests.in_process import run_json
from tests.studies.support import Rater, fill, opened
from tests.support import ROOT, table

INFARCT = "Acute infarct in the left middle cerebral artery territory."
ASPECTS = CheckSettings("ASPECTS")
LABELS = [["yes" if row % 2 else "no"] for row in range(40)]


@pytest.fixture(autouse=True)
def _small_grids(monkeypatch):
    monkeypatch.setattr("models.checking.linear.SVM_COSTS", (0.1,))
    monkeypatch.setattr("models.checking.linear.NGRAM_COSTS", (3.0,))
    monkeypatch.setattr("models.checking.boosting.DEPTHS", (3,))
    monkeypatch.setattr("models.checking.boosting.ROUNDS", (10,))
    monkeypatch.setattr("core.checking.comparing.grow", partial(grow, trees=50))
    monkeypatch.setattr("models.checking.combining.grow", partial(grow, trees=50))


def learnt(workspace, report):
    return [each for each in site_checker(workspace.folder).suggestions(report) if each.basis is Basis.MODEL]


def material(labels, settings=ASPECTS, **files):
    return gather(labels_in(labels, settings), settings, Reader(), **files)


def test_a_suggestion_has_its_probability_and_words_and_goes_when_the_score_is_given(workspace, source):
    check = trained(workspace, stroke_table(source / "t.csv"), learners=(Learner.SVM, Learner.NGRAMS))
    (suggestion,) = learnt(workspace, f"{INFARCT} No hemorrhage.")
    assert (suggestion.subject, suggestion.model) == ("ASPECTS", "check-1")
    assert suggestion.probability > 0.8
    assert "infarct" in suggestion.words
    assert learnt(workspace, "Frischer Infarkt im Mediastromgebiet rechts.")
    for silent in (
        f"{INFARCT} ASPECTS 8.",
        "Left subdural hematoma.",
        "No fracture of the left hip.",
        "Hello",
        "",
    ):
        assert learnt(workspace, silent) == []
    assert {path.suffix for path in check.folder.iterdir()} == {".json", ".md", ".safetensors"}
    results = to_text(check.results())
    for part in ("n-grams", "stacked by a forest", "Ranking: all", "ischemia, affirmed", "0 give it"):
        assert part in results
    assert b"Calibration: svm" in to_html(check.results())

    # As the web process does it.
    script = (
        "import sys, pathlib; from core.checking.suggesting import site_checker;"
        f"assert site_checker(pathlib.Path(sys.argv[1])).suggestions('{INFARCT}');"
        "assert not {'sklearn', 'scipy', 'xgboost', 'pandas', 'sqlalchemy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, workspace.folder], cwd=ROOT, check=True)


def test_a_model_trained_on_dutch_reports_works_on_english_ones(workspace, source):
    dutch = hip_table(source / "t.csv", hip_cases(120, Language.DUTCH))
    check = trained(workspace, dutch, "Garden", learners=(Learner.SVM,), synthetic=True)
    assert checks_in_use(workspace.models) == []
    start_using(workspace.models, check.name)
    english = hip_cases(150, Language.ENGLISH, seed=2)
    lacking = [case for case in english if "Garden" not in case.report]
    found = [site_checker(workspace.folder).suggestions(case.report) for case in lacking]
    called = [any(each.basis is Basis.MODEL and each.synthetic for each in made) for made in found]
    truth = [case.findings.fracture is FractureType.NECK for case in lacking]
    assert sum(truth) > 10
    assert np.mean(np.equal(called, truth)) > 0.95
    assert max(sum(each.subject == "Garden" for each in made) for made in found) == 1
    assert "synthetic" in to_text(check.results())


def test_n_grams_keep_no_text_and_speak_only_their_language(workspace, source):
    check = trained(workspace, stroke_table(source / "t.csv"), learners=(Learner.NGRAMS,))
    assert learnt(workspace, INFARCT)[0].words
    assert learnt(workspace, "Frischer Infarkt im Mediastromgebiet rechts.") == []
    assert all(b"territory" not in path.read_bytes() for path in check.folder.iterdir())


def test_the_scores_own_mention_is_no_feature_unless_asked(source):
    rows = [[id_, "Infarct." + " ASPECTS 8." * (label == "yes"), label] for id_, _, label in stroke_rows()]
    labels = stroke_table(source / "t.csv", rows)
    coded = table(source / "f.csv", ["ASPECT given", "age"], *([int(row[2] == "yes"), 70] for row in rows))
    assert all(np.ptp(each.values, axis=0).max() == 0 for each in material(labels, features=[coded]).sets)
    kept = material(labels, replace(ASPECTS, keep_mention=True), features=[coded])
    assert [np.ptp(each.values, axis=0).max() for each in kept.sets] == [1, 1, 1]
    assert "'aspect given' equals the label" in kept.warnings[0]


def test_a_positive_value_is_a_whole_item(source):
    cells = ["Due", "not due", "Other/mild;due/now", "", "overdue"]
    labels = table(source / "t.csv", ["id", "state"], *enumerate(cells))
    settings = replace(ASPECTS, label="State", positive="due")
    assert labels_in(labels, settings).labels == [True, False, True, None, False]


def test_shuffled_labels_give_chance_and_the_check_is_not_used(workspace, source):
    rows = stroke_rows(200)
    labels = np.random.default_rng(0).permutation([row[2] for row in rows])
    check = trained(
        workspace,
        stroke_table(source / "t.csv", [[*row[:2], each] for row, each in zip(rows, labels, strict=True)]),
    )
    assert check.card.figures["AUC"].value == pytest.approx(0.5, abs=0.1)
    assert checks_in_use(workspace.models) == []


def test_one_check_for_a_score_is_in_use(workspace, source):
    labels = stroke_table(source / "t.csv")
    first, second = trained(workspace, labels), trained(workspace, labels, "aspects score")
    assert first.version == second.version
    assert [each.name for each in checks_in_use(workspace.models)] == ["check-1"]
    start_using(workspace.models, "check-2")
    assert [each.model for each in learnt(workspace, INFARCT)] == ["check-2"]
    (second.folder / "check.json").write_text("{}")
    with pytest.raises(CoxaError, match="is incomplete"):
        learnt(workspace, INFARCT)
    stop_using(workspace.models, "check-2")
    assert learnt(workspace, INFARCT) == []


def test_radlex_adds_its_ancestors_and_is_then_needed(workspace, source):
    install_radlex(
        workspace.folder,
        table(
            source / "r.csv", ["rid", "name", "parent"], ["RID1", "woe", ""], ["RID3376", "ischemia", "RID1"]
        ),
    )
    check = trained(workspace, stroke_table(source / "t.csv"))
    assert "RID1 affirmed" in check.card.members[0].columns
    assert learnt(workspace, INFARCT)
    shutil.rmtree(workspace.folder / "radlex")
    with pytest.raises(CoxaError, match="trained with all of RadLex"):
        learnt(workspace, INFARCT)


def test_tables_of_features_are_joined_by_id_and_coded(source):
    labels = table(
        source / "l.csv", ["id", "needed"], *([row, *each] for row, each in enumerate(LABELS)), [40, ""]
    )
    rows = (
        [place, row, "FM"[row % 3 > 0], f"{row},5", "ja" if row < 9 else "nee", *LABELS[row]]
        for place, row in enumerate(reversed(range(40)))
    )
    found = material(
        labels, features=[table(source / "f.csv", ["n", "id", "sex", "age", "bleed", "needed"], *rows)]
    )
    (coded,) = found.sets
    assert coded.columns == ["sex = f", "sex = m", "age", "bleed"]
    assert coded.values[[0, 10]].tolist() == [[1, 0, 0.5, 1], [0, 1, 10.5, 0]]
    assert found.remarks == ["Left out: 1 report without a settled label or a text."]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"features": [["a"], *[[1]] * 41]}, "features.csv has 41 rows, but labels.csv has 40 labels"),
        ({"features": [["a", "b"], *[[1, 0]] * 39, [1, ""]]}, "line 41: column b has no usable value"),
        ({"features": [["a"], *[[2]] * 39, ["x"]]}, "line 41: 'x' in column a is not a number"),
        ({"features": [["a"], *([f"text {row}"] for row in range(40))]}, "over 20 different texts"),
        ({"features": [["label"], *LABELS]}, "no column that could be a feature"),
        ({"labels": [["label"], *LABELS[1:], ["maybe"]]}, "line 41: 'maybe' in column label is neither"),
        ({"labels": [["label"], *[["yes"]] * 35, *[["no"]] * 5]}, "has 35 and 5"),
        ({"labels": [["a", "b"], *[["yes", "no"]] * 40]}, "holds the label: a, b"),
        ({"folds": [["outer"], *[[1]] * 39]}, "39 rows, but labels.csv has 40"),
        ({"folds": [["outer"], *[[1], [2]] * 20]}, "has 2 outer folds"),
        ({"folds": [["outer"], *[[1.5]] * 40]}, "line 2: outer must be a whole number"),
        (
            {"folds": [["outer"], *([row % 4] for row in range(40))]},
            "Each class must occur in 3 or more folds",
        ),
        (
            {"folds": [["outer", "inner_of_outer0"], *([row % 5, 1] for row in range(40))]},
            "no column 'inner_of_outer1'",
        ),
        (
            {
                "labels": [["label", "patient"], *([*each, row % 21] for row, each in enumerate(LABELS))],
                "folds": [["outer"], *([row % 5] for row in range(40))],
            },
            "one patient's reports in different folds",
        ),
    ],
)
def test_faulty_material_is_explained(source, files, message):
    files = {"labels": [["label"], *LABELS], "features": [["a"], *[[1]] * 40]} | files
    paths = {name: table(source / f"{name}.csv", *rows) for name, rows in files.items()}
    with pytest.raises(CoxaError, match=message):
        material(paths["labels"], features=[paths["features"]], folds=paths.get("folds"))


def test_an_id_is_not_matched_to_a_row_number(source):
    labels = table(source / "l.csv", ["id", "label"], *([39 - row, *each] for row, each in enumerate(LABELS)))
    features = table(source / "f.csv", ["row", "a"], *([row, row < 5] for row in range(40)))
    assert material(labels, features=[features]).sets[0].values[:5].all()


@pytest.mark.parametrize("key", ["StudyID", "Patient number", "Nr", "record_id"])
def test_tables_in_another_order_are_joined_by_any_key(source, key):
    ids = np.random.default_rng(0).permutation(40) + 100
    labels = table(
        source / "l.csv", [key, "label"], *([id_, *each] for id_, each in zip(ids, LABELS, strict=True))
    )
    features = table(
        source / "f.csv", [key, "a"], *([id_, int(id_ in ids[:5])] for id_ in range(140, 99, -1))
    )
    (coded,) = material(labels, features=[features]).sets
    assert (coded.columns, np.flatnonzero(coded.values).tolist()) == (["a"], [0, 1, 2, 3, 4])


@pytest.mark.parametrize(("key", "ids"), [("id", ["", *range(1, 40)]), ("patient_id", [*range(20)] * 2)])
def test_rows_that_cannot_be_joined_must_be_in_the_same_order(source, key, ids):
    labels = table(
        source / "l.csv", [key, "label"], *([id_, *each] for id_, each in zip(ids, LABELS, strict=True))
    )
    rows = [[id_, row % 3] for row, id_ in enumerate(ids)]
    assert material(labels, features=[table(source / "f.csv", [key, "a"], *rows)]).sets
    with pytest.raises(CoxaError, match=f"its {key} differs"):
        material(labels, features=[table(source / "f.csv", [key, "a"], *reversed(rows))])


def test_row_numbers_with_gaps_and_rare_texts_are_no_features(source):
    rows = ([row * 3 // 2, "Mrs Jansen fell" if row == 7 else "seen", 70] for row in range(40))
    features = table(source / "f.csv", ["", "remark", "age"], *rows)
    (coded,) = material(table(source / "l.csv", ["label"], *LABELS), features=[features]).sets
    assert coded.columns == ["remark = seen", "age"]


def test_one_patients_words_are_no_n_grams(source):
    def n_grams(name):
        rows = [[*row[1:], max(place, 3)] for place, row in enumerate(stroke_rows())]
        rows = [[f"{text} {name * (patient == 3)}", label, patient] for text, label, patient in rows]
        labels = table(source / "t.csv", ["report", "label", "Patient nr"], *rows)
        return [each.columns for each in material(labels, replace(ASPECTS, learners=(Learner.NGRAMS,))).sets]

    assert n_grams("Jansen") == n_grams("")


def test_a_check_is_silent_when_its_section_tells_it_nothing(workspace, source):
    rows = [
        [id_, f"Conclusion: {'Infarct' if label == 'yes' else 'Hematoma'}.", label]
        for id_, _, label in stroke_rows()
    ]
    trained(workspace, stroke_table(source / "t.csv", rows), learners=(Learner.SVM,))
    assert learnt(workspace, "Findings: hematoma. Conclusion: infarct.")
    assert learnt(workspace, "Findings: hematoma. Conclusion: see above.") == []


def test_a_check_that_says_yes_to_every_report_is_not_used(workspace, source):
    texts = ["Infarct."] * 120 + ["Hematoma."] * 80
    rows = [[row, text, "no" if row >= 175 else "yes"] for row, text in enumerate(texts)]
    check = trained(workspace, stroke_table(source / "t.csv", rows))
    assert check.card.figures["AUC"].low > 0.5
    assert checks_in_use(workspace.models) == []


def test_a_copied_check_is_not_in_use(workspace, source):
    check = trained(workspace, stroke_table(source / "t.csv"))
    shutil.copytree(check.folder, workspace.models / "theirs")
    assert [each.name for each in checks_in_use(workspace.models)] == [check.name]


def test_the_authors_matrices_and_folds(workspace, shared):
    folder = shared / "maros-2021"
    labels, folds = folder / "labels.csv", folder / "folds.csv"
    with pytest.raises(CoxaError, match=r"has 207 rows, but labels\.csv has 206 labels"):
        trained(workspace, labels, features=[folder / "radlex-dtm-impressions.csv"])
    check = trained(
        workspace,
        labels,
        features=[folder / "radlex-dtm-impressions-206.csv"],
        folds=folds,
        learners=(Learner.SVM,),
    )
    assert check.card.figures["Accuracy"].value == pytest.approx(0.854, abs=0.04)
    with pytest.raises(CoxaError, match="cannot read a report"):
        start_using(workspace.models, check.name)


def test_real_chest_reports_with_a_mesh_term_as_the_target(workspace, source, shared):
    lines = (shared / "reports" / "openi_chest.csv").read_text(encoding="utf-8").splitlines()
    (source / "t.csv").write_text("\n".join(lines[:301]), encoding="utf-8")
    trained(
        workspace,
        source / "t.csv",
        "cardiothoracic ratio",
        label="MeSH",
        positive="cardiomegaly",
        learners=(Learner.SVM,),
    )
    assert learnt(workspace, "Cardiomegaly. The lungs are clear.")[0].words[0] == "cardiomegaly"
    assert learnt(workspace, "No cardiomegaly. The lungs are clear.") == []
    assert learnt(workspace, "Cardiomegaly, with a cardiothoracic ratio of 0.6. The lungs are clear.") == []


def test_labels_from_a_study(workspace, source):
    cases = fill(workspace, source, 6, films=False)
    question = {"key": "needed", "kind": "yes_no", "prompt": "Is Garden called for?"}
    study = opened(workspace, "report-labelling", sampling={"size": 4}, questions=[question])
    order = {}

    def answering(answers):
        return lambda screen: {"needed": answers[order.setdefault(str(screen.exhibit.passages), len(order))]}

    Rater(workspace, study, "a").work(answering("1010"))
    Rater(workspace, study, "b").work(answering("1001"))
    with pytest.raises(CoxaError, match="Close the study"):
        labels_of(workspace, study.name, ASPECTS)
    close_study(workspace, study)
    assert sorted(labels_of(workspace, study.name, ASPECTS).labels, key=str) == [False, None, None, True]
    Rater(workspace, study, "judge", adjudicator=True).work(lambda _: {"needed": "1"})
    labelled = labels_of(workspace, study.name, ASPECTS)
    assert (sorted(labelled.labels), len(labelled.readers)) == ([False, True, True, True], 2)
    assert set(labelled.reports) < {case.report for case in cases}


def test_the_commands_with_three_readers(workspace, source):
    rows = [[*row, row[2], "no" if place < 8 else row[2]] for place, row in enumerate(stroke_rows())]
    labels, at = table(source / "t.csv", ["id", "report", "R1", "R2", "R3"], *rows), ("-w", workspace.folder)
    readers = [part for name in ("R1", "R2", "R3") for part in ("--reader", name)]
    lines = run_json(
        "train", "check", "--score", "ASPECTS", "--table", labels, "--learner", "tree", *readers, *at
    )
    kappas = {line["readers"]: line["kappa"]["value"] for line in lines if "kappa" in line}
    assert (kappas["Cohen: r1 and r2"], kappas["Cohen: r1 and r3"]) == pytest.approx((1, 13 / 17))
    assert run_json("report", "check", INFARCT, *at)[0]["suggestions"][0]["probability"] > 0.5
    assert [each["active"] for each in run_json("model", "list", *at) if each["kind"] == "check"] == [True]


def test_a_job_removes_its_uploads_and_names_the_fault(workspace):
    labels, matrix, folds = jobs.stage_uploads(
        workspace, [(name, b"label\nyes\n") for name in ("a.csv", "b.csv", "c.csv")]
    )
    jobs.enqueue(workspace, TrainCheckRequest(settings=ASPECTS, table=labels, features=[matrix], folds=folds))
    work_through_queue(workspace, "models")
    (job,) = jobs.recent_jobs(workspace)
    assert (job.state, job.arguments, list(workspace.uploads.iterdir())) == (JobState.FAILED, {}, [])
    assert "a.csv has 1 and 0" in job.result["summary"]
