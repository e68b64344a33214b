from dataclasses import replace

import pytest

from core.documents import Heading, to_html, to_records, to_text
from core.stats import Estimate
from core.studies.exports import Export, export
from core.studies.protocol import from_preset
from core.studies.record import ItemRecord, Rater, Rating, StudyRecord
from core.studies.results import analyse
from core.studies.results.contrasts import Contrast, secondary_headline
from tests.results.records import charts, headlines, row, rows, simulated

THREE_ARMS = [{"name": name, "source": name} for name in ("original", "b", "c")]


def understanding(**settings):
    return simulated("patient-understanding", **settings)


def answering(record, answers_for):
    return replace(record, ratings=[replace(each, answers=answers_for(each)) for each in record.ratings])


@pytest.fixture(scope="module")
def language_record():
    return simulated("language-quality", ethics="Reference 1", consent_version="2b")


@pytest.fixture(scope="module")
def language(language_record):
    return analyse(language_record)


@pytest.mark.parametrize(
    ("effect", "margin", "verdict", "sentence"),
    [
        (1.0, 0.2, "different", "The two were different."),
        (0.0, 1.0, "equivalent", "The two were equivalent within that margin."),
        (1.0, 2.0, "both", "they differed by less than the margin."),
        (0.0, 0.01, "inconclusive", "it shows neither a difference nor equivalence."),
    ],
)
def test_each_verdict(effect, margin, verdict, sentence):
    document = analyse(understanding(effect=effect, analysis={"margin": margin}))
    assert row(document, "Differences")["verdict"] == verdict
    assert headlines(document)[1].endswith(sentence)


def test_the_difference_is_the_arm_minus_the_reference():
    base = {f"R0{number}": 1 + number % 3 for number in range(1, 7)}
    record = answering(
        understanding(),
        lambda each: {
            "understanding": base[each.rater.code] + (each.item.arm == "summary") * (each.rater.code < "R04")
        },
    )
    document = analyse(record)
    assert row(document, "Differences")["difference"]["value"] == pytest.approx(0.5)
    assert row(document, "Effect sizes")["relative_improvement_per_cent"]["value"] == pytest.approx(25)
    assert "2.50 out of 5" in headlines(document)[1]


def test_the_report_runs_from_the_headline_to_the_comments(language):
    headings = [block.text for block in language.blocks if isinstance(block, Heading)]
    assert headings == ["Results", "Methods", "Cases and participants", "Tables", "Figures", "Comments"]
    facts = {each["fact"]: each["value"] for each in rows(language, "Study")}
    assert (facts["Ethics reference"], facts["Consent version"]) == ("Reference 1", "2b")
    assert row(language, "Flow of participants", step="Withdrew")["count"] == 1
    assert row(language, "Background: numbers", question="age")["n"] == 63
    text = " ".join(to_text(language).split())
    assert "ratio 1:2" in text
    assert "Raters were not told the source" in text
    assert "a margin of 0.5 points, fixed before the study opened" in text


def test_the_papers_statistics_are_all_there(language):
    test = row(language, "Mann-Whitney U", question="language")
    assert (test["reference_n"], test["arm_n"]) == (126, 252)
    assert len(rows(language, "Shapiro-Wilk")) == len(rows(language, "Coefficient of variation")) == 6
    assert len(rows(language, "Correlations")) == 6
    assert len(rows(language, "Correlations", **{"with": "text length"})) == 3


def test_raters_who_all_agree_do_not_make_a_correlation_with_length_sure():
    record = answering(understanding(), lambda each: {"understanding": 1 + int(each.item.case[1:]) % 5})
    found = row(analyse(record), "Correlations")["correlation"]
    assert found["high"] - found["low"] > 0.3


def test_holm_corrects_the_secondary_questions_but_not_the_primary(language):
    (primary,) = rows(language, "Differences", role="primary")
    smallest = min(rows(language, "Differences", role="secondary"), key=lambda each: each["p"])
    assert primary["holm_p"] == primary["p"]
    assert smallest["holm_p"] == pytest.approx(2 * smallest["p"])
    assert [each["measure"] for each in rows(language, "Equivalence")] == ["language"]


def test_holm_corrects_the_primary_over_several_arms():
    document = analyse(understanding(effect=0.5, arms=THREE_ARMS))
    for table in ("Differences", "Equivalence"):
        found = rows(document, table)
        assert [each["comparison"] for each in found] == ["b minus original", "c minus original"]
        smallest = min(found, key=lambda each: each["p"])
        assert smallest["holm_p"] == pytest.approx(min(1, 2 * smallest["p"]))


def test_copies_are_counted_and_left_out_once(language):
    copies = row(language, "Flagged copies", arm="generated")
    assert (copies["rated_texts"], copies["ratings"]) == (10, 13)
    assert row(language, "Differences without copies", role="primary")["difference"]["n"] == 378 - 13


def test_cases_of_one_patient_are_one_cluster():
    record = understanding()
    ratings = [replace(each, item=replace(each.item, patient=each.item.case[-1])) for each in record.ratings]
    assert row(analyse(replace(record, ratings=ratings)), "Effect sizes")["patients"] == 10


def test_simulated_answers_and_synthetic_cases_are_named(language):
    assert "simulated" in language.title
    assert "simulated" in language.blocks[0].text
    assert "synthetic" in language.blocks[1].text
    for text in (*headlines(language), *(chart.title for chart in charts(language))):
        assert text.startswith("Simulated data: ")
    assert all(chart.figure.layout.annotations[-1].text == "Simulated data" for chart in charts(language))
    assert "Simulated data" not in to_text(analyse(replace(understanding(), simulated=False)))


@pytest.mark.parametrize("preset", ["language-quality", "medical-content", "reader-study"])
def test_an_open_study_compares_nothing_even_if_its_record_could(preset):
    document = analyse(replace(simulated(preset), closed=False))
    assert {each["table"] for each in to_records(document) if each["table"]} <= {
        *("Study", "Flow of cases", "Flow of participants", "So far"),
        *("Themes", "Quotes", "Comments", "Closing feedback"),
    }
    assert not any(each.get("arm") or each.get("stratum") for each in to_records(document))
    assert not charts(document)
    assert "once it closes" in headlines(document)[-1]
    assert "positive" not in to_text(document)


def test_inattentive_raters_and_adjudicators_are_left_out():
    record = understanding(size=(7, 10, None))
    raters = {each.code: each for each in record.raters}
    raters |= {"R01": Rater("R01", checks=1, checks_failed=1), "R02": Rater("R02", adjudicator=True)}
    ratings = [replace(each, rater=raters[each.rater.code]) for each in record.ratings]
    document = analyse(replace(record, raters=list(raters.values()), ratings=ratings))
    assert row(document, "Differences")["difference"]["n"] == 100
    assert "failing an attention check: 1." in headlines(document)[0]


def test_attention_checks_are_named_when_they_leave_nobody():
    record = understanding()
    ratings = [replace(each, rater=replace(each.rater, checks_failed=1)) for each in record.ratings]
    assert (
        "left out for failing an attention check" in headlines(analyse(replace(record, ratings=ratings)))[0]
    )


def test_a_difference_that_holms_correction_undoes_is_explained():
    found = Contrast("q", "b", "a", False, Estimate(9, 0.3, 0.01, 0.59), 0.04, 0.1, 0.5, holm_p=0.08)
    (text,) = secondary_headline([found], 2)
    assert text.startswith("After Holm's correction, no difference was shown")
    assert "can exclude zero" in text


def test_the_random_stratum_is_not_passed_off_as_the_cohort():
    record = simulated("medical-content")
    for text in (to_text(analyse(record)), export(record, Export.CODEBOOK).decode()):
        assert "reports agree in type and side" in " ".join(text.split())


def test_the_majority_by_finding_keeps_ties_apart():
    votes = {("A", "neck"): (1, 1, 0), ("B", "neck"): (1, 0), ("C", "none"): (0, 0, 1), ("D", "none"): (0,)}
    raters = [Rater(f"R{number}") for number in range(3)]
    items = [ItemRecord(case, case, case, finding=finding) for case, finding in votes]
    ratings = [
        Rating(rater, item, {"missing": vote})
        for item, given in zip(items, votes.values(), strict=True)
        for rater, vote in zip(raters, given, strict=False)
    ]
    document = analyse(StudyRecord(from_preset("summary-check"), items, raters, ratings))
    assert {
        each["finding"]: (each["items"], each["yes"], each["no"], each["ties"])
        for each in rows(document, "Majority", question="missing")
    } == {"all": (4, 1, 2, 1), "neck": (2, 1, 0, 1), "none": (2, 0, 2, 0)}
    found = row(document, "Yes answers by rater", finding="neck", rater="R1")
    assert (found["yes"], found["out_of"]) == (1, 2)
    assert row(document, "Means", question="language")["mean"]["reason"] == "there are no ratings"


def test_a_purposive_sample_is_never_pooled():
    record = simulated("medical-content")
    document = analyse(record)
    for table in ("Means", "Shapiro-Wilk", "Correlations", "Themes", "Quotes", "Comments"):
        assert {each["stratum"] for each in rows(document, table)} == {"long", "differing", "random"}
    flagged = {each.item.case for each in record.ratings if each.answers["original_wrong"]}
    assert {each["case"] for each in rows(document, "Originals flagged as wrong")} == flagged
    coded = [each for each in record.ratings if each.item.stratum == "random" and each.themes["explanation"]]
    theme = row(document, "Themes", stratum="random", theme="displacement")
    assert (theme["comments"], theme["out_of"]) == (len(coded), 16)
    assert len(rows(document, "Quotes", stratum="random", theme="displacement")) == 3


def test_labelling_gives_agreement_counts_and_the_flow_of_labels():
    pairs = (
        [("neck", "neck")] * 20 + [("neck", "none")] * 5 + [("none", "neck")] * 10 + [("none", "none")] * 15
    )
    record = answering(
        simulated("labelling", size=(2, 50, None)),
        lambda each: {"fracture": pairs[int(each.item.case[1:])][each.rater.code == "R02"]},
    )
    document = analyse(record)
    assert row(document, "Agreement", statistic="Cohen's kappa")["estimate"]["value"] == pytest.approx(0.4)
    assert row(document, "Labels given", option="Femoral neck")["count"] == 55
    assert headlines(document)[-1].endswith("41 agreed, 8 adjudicated and 1 unsettled.")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda record: replace(record, ratings=record.ratings[:46]), "fewer than five raters"),
        (lambda record: answering(record, lambda _: {"understanding": 3}), "every rating is the same"),
        (lambda record: replace(record, ratings=record.ratings[::2]), "an arm has no ratings"),
        (lambda record: answering(record, lambda _: {}), "there are no ratings"),
        (lambda record: replace(record, ratings=[]), "there are no answers"),
    ],
)
def test_what_cannot_be_estimated_says_why(change, reason):
    document = analyse(change(understanding()))
    assert reason in " ".join(headlines(document))
    assert all(each["verdict"] == "not estimable" for each in rows(document, "Differences"))
    assert to_html(document)


def test_what_is_quoted_and_drawn_is_capped():
    questions = [
        {"key": "q", "kind": "confidence", "prompt": "?"},
        {"key": "why", "kind": "text", "prompt": "?"},
    ]
    record = simulated("summary-check", size=(1, 1500, None), questions=questions, analysis={"primary": "q"})
    document = analyse(record)
    assert len(rows(document, "Comments")) == 300
    assert "Only the first 300 of 1,500 rows" in to_text(document)
    assert len(charts(document)[0].figure.data[0].y) == 1000
