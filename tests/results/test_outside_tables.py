import json
import re
from dataclasses import replace

import pytest

from core.documents import to_html, to_records, to_text
from core.studies.exports import Export, export
from core.studies.protocol import Design
from core.studies.results import analyse, read_answers
from domain.errors import CoxaError
from tests.results.records import SIZES, headlines, row, rows, simulated

READINGS = "reader,treatment,case,truth,rating\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (path := tmp_path / "answers.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_answers(path, **options)

    return from_text


@pytest.fixture
def reference(shared):
    def report_and_values(name):
        values = json.loads((shared / "statistics" / "expected.json").read_text())[name]
        return analyse(read_answers(shared / "statistics" / f"{name}.csv")), values

    return report_and_values


def answers(record):
    return {(each.rater.code, each.item.case, each.item.arm): each.answers for each in record.ratings}


def test_van_dyke(reference):
    document, expected = reference("VanDyke")
    test, difference = row(document, "Obuchowski-Rockette-Hillis"), row(document, "Differences")
    estimate, covariances = difference["difference"], row(document, "Error covariances")
    pairs = [
        *zip(
            (each["estimate"]["value"] for each in rows(document, "Accuracy", measure="AUC")),
            expected["auc"],
            strict=True,
        ),
        *((test[name.lower()], expected[name]) for name in ("F", "df2", "p")),
        # The reference takes the first treatment minus the second.
        (estimate["value"], -expected["diff"]),
        (estimate["low"], -expected["ci"][1]),
        (estimate["high"], -expected["ci"][0]),
        (difference["se"], expected["se"]),
        *((covariances[name], expected[name]) for name in ("var_error", "cov1", "cov2", "cov3")),
    ]
    for found, wanted in pairs:
        assert found == pytest.approx(wanted, rel=1e-5)
        assert f"{wanted:.4f}" in to_text(document)


@pytest.mark.parametrize(
    ("name", "key", "statistic"),
    [
        ("diagnoses", "fleiss_kappa", "Fleiss's kappa"),
        *(
            ("krippendorff", level, f"Krippendorff's alpha ({level})")
            for level in ("nominal", "ordinal", "interval", "ratio")
        ),
    ],
)
def test_published_agreement(reference, name, key, statistic):
    document, expected = reference(name)
    found = row(document, "Agreement", statistic=statistic)["estimate"]["value"]
    assert found == pytest.approx(expected[key], abs=1e-6)
    assert f"{statistic} was {expected[key]:.4f}" in to_text(document)


def test_a_reader_study_with_three_treatments_real_ratings_and_an_extra_column(read):
    lines = [
        f"{reader};{treatment};{case};{case % 2};{(case * reader + treatment) % 7 - 3 + case % 2},25;x{case}"
        for reader in (1, 2, 3)
        for treatment in (10, 2, 1)
        for case in range(12)
    ]
    record = read("\n".join(["Reader ID;Modality;CaseID;Truth;Score;Site", *lines]), margin=0.1)
    assert (record.protocol.design, record.compared) == (Design.CROSSOVER, ("1", "2", "10"))
    assert record.ratings[0].answers == {"score": 0.25}
    document = analyse(record)
    assert [each["comparison"] for each in rows(document, "Equivalence")] == ["2 minus 1", "10 minus 1"]
    assert row(document, "Obuchowski-Rockette-Hillis")["df1"] == 2
    assert to_html(document)


def test_a_reader_study_with_one_treatment(read):
    document = analyse(read(READINGS + "".join(f"{r},a,{c},{c % 2},{c}\n" for r in "xy" for c in range(4))))
    assert row(document, "Accuracy", measure="AUC")["estimate"]["value"] == 0.75
    assert "there is only one treatment" in headlines(document)[1]


def test_long_and_wide_tables_give_the_same_answers(read):
    long = read(
        "Participant,Report,Source,Question,Response\n"
        "a,1,model,Detail,4\na,1,model,Safe,yes\nb,1,Original,Detail,2\nb,1,original,Safe,No\na,1,model,Detail,4\n"
    )
    wide = read("rater,case,arm,detail,safe\na,1.0,model,4,1\nb,1,Original,2,0\nc,1,model,,NA\n")
    expected = {
        ("a", "1", "model"): {"detail": 4, "safe": 1},
        ("b", "1", "Original"): {"detail": 2, "safe": 0},
    }
    assert answers(long) == answers(wide) == expected
    assert long.compared == wide.compared == ("Original", "model")
    assert read("rater,case,arm,q\na,1,x,4\na,1,y,2\n", reference="Y").compared == ("y", "x")


def test_without_a_margin_nothing_is_called_equivalent(read):
    table = export(simulated("patient-understanding"), Export.WIDE)
    document = analyse(read(table))
    assert not rows(document, "Equivalence")
    assert "No margin was given, so equivalence was not tested." in headlines(document)[1]
    assert row(analyse(read(table, margin=1.0)), "Differences")["verdict"] == "equivalent"


@pytest.mark.parametrize("header", ["unit,A,B", "film,A,B", ",A,B"])
def test_a_matrix_with_its_units_named(read, header):
    record = read(f"{header}\n" + "".join(f"{unit},{unit % 2 + 2},3\n" for unit in range(1, 9)))
    assert [rater.code for rater in record.raters] == ["a", "b"]
    statistics = [each["statistic"] for each in rows(analyse(record), "Agreement")]
    assert statistics[:2] == ["Cohen's kappa", "Fleiss's kappa"]
    assert len(statistics) == 6


def test_a_matrix_of_words(read):
    document = analyse(read("first,second,remarks\nneck,neck,hard\nNeck.,none,\nnone,none,\nnone,none,\n"))
    assert row(document, "Agreement", statistic="Cohen's kappa")["estimate"]["value"] == pytest.approx(0.5)
    assert row(document, "Choices", option="neck")["count"] == 3


@pytest.mark.parametrize("kind", [Export.LONG, Export.WIDE])
@pytest.mark.parametrize("preset", SIZES)
def test_coxas_own_exports_read_back(read, preset, kind):
    record = simulated(preset)
    back = read(export(record, kind))
    assert answers(back) == answers(record)
    assert (back.simulated, back.compared) == (True, record.compared)
    assert (back.protocol.design is Design.CROSSOVER) == (preset == "reader-study")


@pytest.mark.parametrize("preset", ["language-quality", "reader-study"])
def test_an_export_gives_the_studys_own_results(read, preset):
    record = simulated(preset)
    record = replace(
        record,
        ratings=[
            replace(each, rater=replace(each.rater, checks_failed=each.rater.code == "R01"))
            for each in record.ratings
        ],
    )
    analysis = record.protocol.analysis
    back = read(export(record, Export.LONG), primary=analysis.primary, margin=analysis.margin)
    here, there = (
        [
            each
            for each in to_records(analyse(source))
            if str(each["table"]).startswith(("Differences", "Equivalence"))
        ]
        for source in (record, back)
    )
    assert here == there != []


def test_comments_and_themes_come_back_as_written(read):
    record = simulated("medical-content")
    text, themes = "- no fracture, =1+1 Röntgen 30°", {"explanation": ["-a", 'b; "c"']}
    first = replace(record.ratings[0], answers={"explanation": text}, themes=themes)
    for kind in (Export.LONG, Export.WIDE):
        back = read(export(replace(record, ratings=[first]), kind)).ratings[0]
        assert (back.answers, back.themes) == ({"explanation": text}, themes)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (READINGS + "a,1,1,0,3\na,1,1,0,4\n", {}, "lines 2 and 3: one rater gives two different answers"),
        (
            READINGS + "a,1,1,0,3\nb,1,2,0,3\nb,1,1,1,4\n",
            {},
            "lines 2 and 4: the same case has a different truth",
        ),
        (READINGS + "a,1,1,2,3\n", {}, "line 2: '2' in column truth must be 1 or 0"),
        (READINGS + "a,1,1,,3\n", {}, "line 2: the case has no truth"),
        (READINGS + "a,1,1,0,high\n", {}, "line 2: 'high' in column rating is not a number"),
        (READINGS + "a,1,1,0,1e300\n", {}, "line 2: the number in column rating is too large"),
        (READINGS + ",1,1,0,3\n", {}, "line 2: column reader is empty"),
        (READINGS + "a,1,1,0,3\na,,2,0,3\n", {}, "line 3: column treatment is empty"),
        (READINGS + "a,1,1,0,3\na,2,1,0,3\n", {"margin": 0.5}, "in AUC and must be below 0.5"),
        (READINGS + "a,1,1,0,3\na,2,1,0,3\n", {"reference": "3"}, "its arms are 1, 2"),
        (READINGS, {}, "no answers"),
        ("rater,case,q\na,1,3\na,2,4\na,3,5x\n", {}, "line 4: '5x' in column q is not a number"),
        (
            "rater,case,patient,q\na,1,p,3\nb,1,q,4\n",
            {},
            "lines 2 and 3: the same case has a different patient",
        ),
        ("rater,case,q\na,1,3\n", {"primary": "other"}, "those are q"),
        ("rater,case,q\na,1,3\n", {"margin": 1}, "two or more arms"),
        ("rater,case,arm,q,r\na,1,x,3,3\na,1,y,3,3\n", {"margin": 1}, "name the primary question"),
        ("rater,case,arm,q\na,1,x,3\na,1,y,3\n", {"margin": float("nan")}, "above 0"),
        ("rater,case,question\na,1,q\n", {}, "has no column 'answer'"),
        ("rater,q\na,3\n", {}, "has no column 'case'"),
        ("who,case,clarity\na,1,3\na,2,4\n", {}, "has no column 'rater'"),
        ("rater,case,q,analysed\na,1,3,0\n", {}, "marked as not analysed"),
    ],
)
def test_a_faulty_table_gets_one_sentence(read, text, options, message):
    with pytest.raises(CoxaError, match=re.escape(message)) as refusal:
        read(text, **options)
    assert ". " not in str(refusal.value)
