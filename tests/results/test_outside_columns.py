"""Tables whose columns could be mistaken."""

from itertools import product

import pytest

from core.documents import to_records
from core.studies.results import analyse, read_answers
from domain.errors import CoxaError
from tests.results.records import row, rows


@pytest.fixture
def read(tmp_path):
    """A line for each of 3 raters, 6 cases and 2 arms, with a `rating` from 1 to 5."""

    def from_pattern(header, line, arms=("a", "b"), last="", **options):
        lines = [
            line.format(r=r, c=c, arm=arm, truth=c % 2, odd=r % 2, rating=1 + (r + c + at) % 5)
            for r, c, (at, arm) in product(range(3), range(6), enumerate(arms))
        ]
        (path := tmp_path / "answers.csv").write_text("\n".join([header, *lines, last]))
        return read_answers(path, **options)

    return from_pattern


def keys(record):
    return [ask.key for ask in record.protocol.questions]


@pytest.mark.parametrize("name", ["student", "Radiologist ID", "expert", "evaluator"])
def test_a_rater_by_another_name(read, name):
    record = read(f"{name},case,arm,detail,language", "{r},{c},{arm},{rating},3")
    assert (len(record.raters), keys(record)) == (3, ["detail", "language"])


def test_professions_can_still_head_raters_columns(read):
    record = read("case,student,expert", "{r}-{c}{arm},{rating},{rating}")
    assert [rater.code for rater in record.raters] == ["expert", "student"]


@pytest.mark.parametrize(
    ("header", "line", "message"),
    [
        ("who,case,arm,detail,language", "{r},{r}-{c},{arm},{rating},3", "no column 'rater'"),
        ("case,expert,anna", "{r}-{c}{arm},{rating},{rating}", "could name the raters or hold"),
        ("rater,case,modality,source,q", "{r},{c},m{truth},{arm},3", "call the right one 'arm'"),
        ("rater,case,arm,truth,rating,call", "{r},{c},{arm},{truth},3,maybe", "column call must be 1 or 0"),
        ("rater,case,arm,q,seconds", "{r},{c},{arm},3,-99", "line 2: the time in column seconds"),
    ],
)
def test_what_could_be_misread_is_refused(read, header, line, message):
    with pytest.raises(CoxaError, match=message):
        read(header, line)


@pytest.mark.parametrize(("score", "call"), [("rating", "call"), ("confidence", "fracture")])
def test_the_call_is_taken_by_name_and_the_rest_is_listed(read, score, call):
    header = f"reader,treatment,case,truth,resident,{call},{score}"
    document = analyse(read(header, "{r},{arm},{c},{truth},{odd},{truth},{rating}", ("unaided", "aided")))
    assert row(document, "Accuracy", measure="sensitivity", treatment="aided")["estimate"]["value"] == 1
    assert row(document, "Columns", column=call)["read_as"].startswith("call")
    assert row(document, "Columns", read_as="not used")["column"] == "resident"


def test_items_that_name_questions_are_kept_apart(read):
    header = "rater,case,arm,item,score"
    assert keys(read(header, "{r},{c},{arm},detail,1\n{r},{c},{arm},attention,5")) == ["detail", "attention"]
    assert keys(read(header, "{r},{c},{arm},{c}x,1\n{r},{c},{arm},{c}y,5")) == ["score"]


def test_the_results_open_with_how_each_column_was_read(read):
    header = "rater,case,modality,source,attention,time,text,date"
    document = analyse(read(header, "{r},{c},XR,{arm},{rating},2,3,today"))
    assert next(to_records(document))["table"] == "Columns"
    assert [tuple(each.values())[1:] for each in rows(document, "Columns")] == [
        ("rater", "rater", "3 values"),
        ("case", "case", "6 values"),
        ("source", "arm", "a (reference), b"),
        ("attention", "question", "1 to 5; 36 answers"),
        ("time", "question", "2 to 2; 36 answers"),
        ("text", "question", "3 to 3; 36 answers"),
        ("modality, date", "not used", ""),
    ]


@pytest.mark.parametrize("code", [-99, -9, -1, 9, 99, 999])
def test_a_code_for_a_missing_answer_is_refused(read, code):
    with pytest.raises(CoxaError, match=f"line 38: {code} in column q looks like a code"):
        read("rater,case,arm,q", "{r},{c},{arm},{rating}", last=f"x,0,a,{code}")


@pytest.mark.parametrize(("answer", "last"), [("{rating}0", 99), ("{rating}0", 9), ("{truth}", -1)])
def test_an_answer_that_fits_the_scale_is_no_code(read, answer, last):
    record = read("rater,case,arm,q", "{r},{c},{arm}," + answer, last=f"x,0,a,{last}")
    assert record.ratings[-1].answers == {"q": last}


@pytest.mark.parametrize(
    "arms",
    [
        *((name, "AI") for name in ("no AI", "No_AI", "noAI", "without AI", "zonder AI", "ohne KI")),
        ("AI", "NOVEL"),
        ("original", "no context"),
    ],
)
def test_the_arm_without_is_the_reference(read, arms):
    assert read("rater,case,arm,q", "{r},{c},{arm},{rating}", arms[::-1]).compared == arms
