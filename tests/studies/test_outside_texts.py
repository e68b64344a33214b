import pytest
from sqlalchemy import select

from core.case_list import list_cases
from core.intake import run_import
from core.intake.outside_texts import import_outside_texts
from db import Text
from domain.errors import CoxaError
from domain.records import TextKind
from tests.studies.support import draft
from tests.support import stored_bytes, table


@pytest.fixture
def read(workspace, source):
    rows = [["00101", "Testperson", "No fracture."], ["A2", "", "A fracture."]]
    run_import(workspace, table=table(source / "c.csv", ["accession", "patient_name", "report"], *rows))

    def reading(*rows):
        outcome = import_outside_texts(workspace, table(source / "gpt.csv", *rows))
        with workspace.read() as session:
            texts = session.scalars(
                select(Text).filter_by(kind=TextKind.OUTSIDE).order_by(Text.case_id, Text.id)
            )
            return [(text.case_id, text.writer, text.version, text.body) for text in texts], outcome

    return reading


@pytest.mark.parametrize(
    ("rows", "writer"),
    [
        ([["Accession number", "System", "Text"], ["101", "Llama 3", "It is whole."]], "Llama 3"),
        ([["accession", "model", "output", "report"], ["101", "t5", "It is whole.", "No fracture."]], "t5"),
        (
            [["accession", "llama", "score", "report"], ["101.0", "It is whole.", "0.5", "No fracture."]],
            "llama",
        ),
        ([["accession", "text"], ["101", "It is whole."]], "gpt"),
        ([["accession", "text", "checked"], ["101", "It is whole.", "by a colleague"]], "gpt"),
        (
            [
                ["accession", "prompt", "t5", "made", "original"],
                ["101", "Sum up:", "It is whole.", "14 Mar 2020", "No fracture."],
            ],
            "t5",
        ),
        ([["accession", "source", "summary"], ["101", "No fracture.", "It is whole."]], "summary"),
        ([["accession", "arm", "text"], ["101", "original", "It is whole."]], "original (table)"),
    ],
)
def test_long_and_wide_tables_give_the_same_text(read, rows, writer):
    assert read(*rows)[0] == [(1, writer, "1", "It is whole.")]


def test_a_system_is_one_however_it_is_spelt(read, workspace):
    _, outcome = read(
        ["accession", "system", "text"], ["101", "GPT-4o", "It is whole."], ["A2", "gpt 4O.", "It is not."]
    )
    assert outcome.systems == {"GPT-4o": 2}
    assert read(["accession", "GPT-4o"], ["101", "It is fine."])[1].systems == {"GPT-4o": 1}
    study = draft(workspace, "summary-check", arms=[{"name": "a", "source": "gpt4o"}])
    assert study.case_flow["Eligible cases"] == 2


def test_cases_go_by_their_codes_too_and_the_unmatched_are_counted(read, workspace):
    code = [case["id"] for case in list_cases(workspace)][1]
    texts, outcome = read(["id", "t5"], [code.lower(), "It is broken."], ["nobody", "It is lost."])
    assert texts == [(2, "t5", "1", "It is broken.")]
    assert str(outcome) == "Read 1 text from 't5'. No case was found for 1 row, from line 3."


def test_a_repeat_changes_nothing_a_change_is_a_version_and_no_name_is_kept(read, workspace):
    for text in ("Mr Testperson is well.", "Mr Testperson is well.", "He is well."):
        texts, _ = read(["accession", "t5"], ["101", text])
    assert texts == [(1, "t5", "1", "Mr [removed] is well."), (1, "t5", "2", "He is well.")]
    assert b"Testperson" not in stored_bytes(workspace)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["t5", "llama"], ["It is whole.", "It is not."]], "which case"),
        ([["accession", "score"], ["101", "1"]], "which column holds the texts"),
        ([["accession", "t5"], ["999", "It is whole."]], "import the cases first"),
        (
            [["accession", "t5"], ["101", "It is whole."], ["101", "It is not."]],
            "line 3: 't5' has another text",
        ),
        ([["accession", "system", "text"], ["101", "", "It is whole."]], "line 2: a system needs a name"),
    ],
)
def test_a_fault_is_named(read, rows, message):
    with pytest.raises(CoxaError, match=message):
        read(*rows)
