import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.audit.report import audit
from core.audit.table import sample_from_table
from core.documents import to_html, to_records
from core.documents.stored import dump_document, load_document
from domain.audit import AuditSettings, AuditVerdict, ScoreColumns
from domain.errors import CoxaError
from tests.audit.cohorts import cohort
from tests.support import coxa_json, table

COLUMNS = ScoreColumns("truth", ("score",))


def rows_of(records, title):
    return [each for each in records if (each["table"] or "").removeprefix("Synthetic cases: ") == title]


def test_asah_gives_procs_values(shared):
    expected = json.loads((shared / "statistics" / "expected.json").read_text())["aSAH"]
    scores = ("--score", "wfns", "--score", "ndka", "--score", "s100b")
    records = coxa_json(
        "audit",
        "--table",
        shared / "statistics" / "aSAH.csv",
        "--truth",
        "outcome",
        "--positive",
        "Poor",
        *scores,
    )

    def close(found, wanted):
        assert found == pytest.approx(wanted, abs=5e-7)

    for name, auc, interval in (
        ("ndka", expected["ndka_auc"], expected["ndka_auc_ci"]),
        ("s100b", expected["s100b"]["auc"], expected["s100b"]["ci"]),
    ):
        found = rows_of(records, f"AUC of {name}")[0]["auc"]
        close([found["value"], found["low"], found["high"]], [auc, *interval])
    youden = rows_of(records, "Youden's point and precision of s100b")[0]
    shares = {name: youden[name]["value"] for name in ("sensitivity", "specificity")}
    close({"threshold": youden["threshold"]} | shares, expected["s100b"]["youden"])
    pairs = {f"{row['first']}_vs_{row['second']}": row for row in rows_of(records, "Scores compared")[:3]}
    for name, row in pairs.items():
        close([row["z"], row["p"]], [expected[f"delong_{name}"][each] for each in "zp"])
    row, unpaired = pairs["wfns_vs_s100b"], expected["unpaired_delong_wfns_vs_s100b"]
    close([row["difference"]["low"], row["difference"]["high"]], expected["delong_wfns_vs_s100b"]["ci"])
    close(
        [row[f"unpaired_{each}"] for each in ("d", "df", "p")], [unpaired[each] for each in ("D", "df", "p")]
    )


def test_the_whole_report_finds_what_was_planted():
    done = audit(cohort(0, 0.3, 1_600, films_a_patient=2), AuditSettings(), with_map=False)
    records = list(to_records(done.report))
    assert list(to_records(load_document(dump_document(done.report)))) == records
    assert rows_of(records, "Principal components")[0]["best_explained_by"] == "scanner"
    from_image = {row["variable"]: row for row in rows_of(records, "Predicted from the image: AUC")}
    for source in ("ten_components", "all_features"):
        assert (
            next(row for name, row in from_image.items() if name.startswith("scanner"))[source]["value"]
            > 0.95
        )
        assert from_image["Fracture"][source]["low"] > 0.85
        assert next(row for name, row in from_image.items() if name.startswith("radiol"))[source]["low"] < 0.5
    assert len(rows_of(records, "Combinations with ten components")) == 7
    assert (
        rows_of(records, "Multimodal against naive Bayes, with ten components")[1][
            "multimodal_less_naive_bayes"
        ]["value"]
        > 0
    )
    priority = [
        row["odds_ratio"]
        for row in records
        if row.get("covariate", "").startswith("priority") and "odds_ratio" in row
    ]
    assert abs(np.log(priority[0]["value"])) > 2 * abs(
        np.mean(np.log([each["value"] for each in priority[1:]]))
    )


def test_a_table_with_features_and_users_text(tmp_path):
    sample, hostile = cohort(0, 0.3, 240), "<img src=x onerror=alert(1)>"
    scanners = np.char.add(sample.columns["scanner"], hostile)
    rows = zip(sample.fractured * 1, sample.scores["scanner"], scanners, sample.columns["age"], strict=True)
    path = table(tmp_path / "scores.csv", ["Truth", "Score", "Site", "Ward age"], ["", 0.5, "A", 1], *rows)
    np.save(tmp_path / "features.npy", np.vstack([np.zeros((1, 16)), sample.features]))
    chosen = AuditSettings(patient=("Ward age",))
    read = sample_from_table(path, COLUMNS, chosen, features=tmp_path / "features.npy")
    assert (read.features == sample.features).all()
    assert (list(read.columns), read.left_out) == (["ward_age", "institution"], {"no truth": 1})
    page = to_html(audit(read, chosen).whole_report).decode()
    assert all(f"Figure {number}." in page for number in "1234")
    assert hostile not in page


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([["truth", "score"], ["Poor", 1], ["Good", 0]], COLUMNS, "holds good, poor, not 0 and 1"),
        (
            [["truth", "score"], ["Poor", 1], ["Good", 0]],
            ScoreColumns("truth", ("score",), "Bad"),
            "never holds 'Bad'",
        ),
        (
            [["truth", "score"], [1, "high"], [0, 0]],
            COLUMNS,
            "line 2: 'high' in column score is not a number",
        ),
        ([["truth", "score"], [1, 1], [1, 0]], COLUMNS, "needs both classes"),
        (
            [["truth", "score"], [1, 1], [0, 0], [-1, 0]],
            ScoreColumns("truth", ("score",), "1"),
            "keep two values",
        ),
        (
            [["truth", "score", "age"], *([n % 2, n, 900 + n] for n in range(9))],
            COLUMNS,
            "Most values of age",
        ),
        ([["truth", "p"], [1, 1]], COLUMNS, "no column 'score'"),
        (
            [["truth", "score", "patient_id", "split"], [1, 1, 7, "train"], [0, 0, 7, "test"]],
            COLUMNS,
            "line 3: this test patient",
        ),
        ([["truth", "score", "split"], [1, 1, "train"], [0, 0, "train"]], COLUMNS, "needs both classes"),
    ],
)
def test_a_faulty_table_is_refused_by_its_cause(tmp_path, rows, columns, message):
    with pytest.raises(CoxaError, match=message):
        audit(sample_from_table(table(tmp_path / "t.csv", *rows), columns, AuditSettings()), AuditSettings())


def test_without_covariates_there_is_no_verdict(tmp_path):
    path = table(
        tmp_path / "t.csv", ["truth", "score"], *([each % 2, each % 2 + each / 70] for each in range(99))
    )
    assert (
        audit(sample_from_table(path, COLUMNS, AuditSettings()), AuditSettings()).result.verdict
        is AuditVerdict.NOT_AUDITED
    )


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from([2, 3, 8, 60]), st.booleans())
def test_any_small_table_gives_a_report_or_a_refusal(tmp_path_factory, seed, count, has_split):
    random, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("table")
    choices = {
        "truth": [0, 1, 1, 0, ""],
        "score": [0.5, 2, -1, ""],
        "age": [70, 900, 60, ""],
        "bmi": [20, "", 99, 30],
    }
    choices |= {
        "sex": ["F", "m", ""],
        "scanner": ["a", "", "b"],
        "split": ["test", "train", "val"][: 1 + 2 * has_split],
    }
    cells = [random.choice(each[: random.integers(2, 6)], count) for each in choices.values()]
    np.save(folder / "f.npy", random.normal(size=(count, random.integers(1, 4))))
    path = table(folder / "t.csv", list(choices), *zip(*cells, strict=True))
    try:
        done = audit(
            sample_from_table(path, COLUMNS, AuditSettings(), features=folder / "f.npy"),
            AuditSettings(),
            with_map=False,
        )
    except CoxaError:
        return
    assert done.result.verdict is not AuditVerdict.HOLDS
    json.dumps(list(to_records(load_document(dump_document(done.report)))), allow_nan=False)


def test_a_table_as_exported_from_dicom(tmp_path):
    header = ["truth", "score", "PID", "ManufacturerModelName", "StudyDate", "OperatorsName"]
    rows = (
        [n % 2, n, n // 2, "AB"[n % 3 > 0], f"202{n % 2}-03-{n + 1:02}", f"Okafor {n % 2}"] for n in range(20)
    )
    read = sample_from_table(table(tmp_path / "t.csv", header, *rows), COLUMNS, AuditSettings())
    assert (list(read.columns), read.patient.max()) == (["scanner", "year", "weekend", "technician"], 9)
    assert "Okafor" not in to_html(audit(read, AuditSettings()).report).decode()
