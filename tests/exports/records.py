"""Study records for the export tests, and their files read back."""

import csv
import io
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import openpyxl
import pyreadstat

from core.studies.exports import Export, export
from core.studies.protocol import from_preset
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord

SAVED = datetime(2026, 3, 4, 10, 30, 15, 250, timezone(timedelta(hours=1)))
QUESTIONS = [
    {"key": "language", "kind": "likert", "points": 7, "prompt": "Fit?", "low": "poor", "high": "good"},
    {"key": "wrong", "kind": "yes_no", "prompt": "Wrong?"},
    {"key": "side", "kind": "choice", "prompt": "Side?", "options": {"left": "Links", "right": "Rechts"}},
    {"key": "shift", "kind": "number", "prompt": "Shift?", "signed": True},
    {"key": "why", "kind": "text", "prompt": "Why?"},
]


def rating_study(**changes):
    first = Rater("R1", finished=True, checks=2, background={"age": 24, "gender": "man"})
    careless = Rater("R2", checks=2, checks_failed=1, feedback={"remarks": "=1+1"})
    judge = Rater("R3", adjudicator=True)
    original = ItemRecord("I1", "C1", "P1", "original", finding="neck", truth=True)
    original = replace(original, texts=[ShownText("original", "import", "", "Röntgen 30°")])
    generated = ItemRecord("I2", "C2", "P2", "generated", "long", "none", False, True, True)
    generated = replace(generated, texts=[ShownText("generated", "writer", "1.2", "- no fracture")])
    answers = {"language": 7, "wrong": 0, "side": "right", "shift": -1, "why": "#NOF ~5mm~ *left* $1 $2"}
    ratings = [
        Rating(first, original, answers, 1, 1, 12.5, 2, SAVED, {"why": ["side", "style"]}),
        Rating(careless, generated, {"language": 1, "why": "=1+1"}, 2),
        Rating(judge, generated, {"wrong": 1}),
    ]
    protocol = from_preset("language-quality", questions=QUESTIONS)
    return replace(StudyRecord(protocol, [original, generated], [first, careless, judge], ratings), **changes)


def one_rating(questions, answers, themes=None, background=(), about=None):
    """Past the protocol's rules, as a study read from a table may be."""
    base = rating_study().protocol
    asked = {"questions": questions, "background": background}
    protocol = base.model_validate(base.model_dump() | asked)
    rater, item = Rater("R1", background=about or {}), ItemRecord("I1", "C1", "P1")
    return StudyRecord(protocol, [item], [rater], [Rating(rater, item, answers, themes=themes or {})])


def text_question(key, prompt="Why?"):
    return {"key": key, "kind": "text", "prompt": prompt}


def crossover(readers=("R1", "R2"), cases=("C1", "C2", "C3"), **settings):
    """The first case has a fracture. A score tells its reader, case and arm."""
    raters = [Rater(code, finished=True) for code in readers]
    items = {
        (number, aided): ItemRecord(f"I{number}{aided}", case, case, arm, truth=number == 1)
        for number, case in enumerate(cases, 1)
        for aided, arm in enumerate(("unaided", "aided"))
    }
    ratings = [
        Rating(rater, item, {"fracture": 1, "confidence": 20 * place + 2 * number + aided})
        for place, rater in enumerate(raters)
        for (number, aided), item in items.items()
    ]
    return StudyRecord(from_preset("reader-study", **settings), list(items.values()), raters, ratings)


def csv_lines(record, kind):
    return list(csv.reader(io.StringIO(export(record, kind).decode("utf-8-sig"), newline="")))


def csv_rows(record, kind):
    header, *rows = csv_lines(record, kind)
    assert len(set(header)) == len(header)
    return [dict(zip(header, row, strict=True)) for row in rows]


def sheets(record):
    workbook = openpyxl.load_workbook(io.BytesIO(export(record, Export.XLSX)))
    assert not any(cell.data_type == "f" for sheet in workbook for row in sheet for cell in row)
    tables = {sheet.title: list(sheet.values) for sheet in workbook}
    return {name: [dict(zip(top, row, strict=True)) for row in rows] for name, (top, *rows) in tables.items()}


def spss(record):
    return pyreadstat.read_sav(io.BytesIO(export(record, Export.SPSS)), output_format="dict")
