import csv
from functools import partial

import pytest

from core.studies.stored import find_study
from domain.errors import CoxaError
from tests.in_process import run, run_json
from tests.studies.support import SYSTEM, Rater
from tests.support import coxa

study, study_json = partial(run, "study"), partial(run_json, "study")


def test_a_study_from_creation_to_export(workspace, source, cases):
    at, texts = ("-w", workspace.folder), source / "texts.csv"
    refusal = coxa("study", "create", "--preset", "language-quality", "--name", "s", *at, succeeds=False)
    assert "template-written" in refusal.stderr
    (source / "p.toml").write_text('preset = "language-quality"\nname = "s"\nseed = 1')
    (created,) = study_json("create", source / "p.toml", "--texts", texts, "--replace", *at)
    assert (created["state"], created["obstacle"]) == ("draft", None)
    with pytest.raises(CoxaError, match="approved texts"):
        study("invite", "s", "--open-link", *at)
    assert find_study(workspace, "s").state == "draft"
    study("approve", "s", "--all", *at)

    made = study_json(
        "invite", "s", "first", "--count", 5, "--open-link", "--url", "https://example.org/", *at
    )
    assert [link["rater"] for link in made] == ["open", *(f"R00{number}" for number in range(1, 7))]
    for number, link in enumerate(made[1:6]):
        rater = Rater(workspace, token=link["link"].removeprefix("https://example.org/take/"))
        rater.work(lambda screen, number=number: {"language": str(1 + (number + 1) * screen.number % 7)})
    study("revoke", "s", "R006", *at)
    (status,) = study_json("status", *at)
    assert (status["state"], status["finished"], status["revoked"], status["ratings"]) == ("open", 5, 1, 30)
    assert "Mann-Whitney U" not in study("results", "s", *at)

    study("close", "s", *at)
    assert "95% CI" in study("results", "s", "--html", source / "report.html", *at)
    assert (source / "report.html").stat().st_size > 10**6
    study("export", "s", source / "answers.csv", "--layout", "long", *at)
    with (source / "answers.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), {row["arm"] for row in rows}) == (90, {"original", SYSTEM})
    assert SYSTEM in study("results", "--table", source / "answers.csv", "--primary", "language")


def test_a_table_of_readings_is_a_reader_study(shared):
    assert "0.0517" in study("results", "--table", shared / "statistics" / "VanDyke.csv")
