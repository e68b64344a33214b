import pytest
from sqlalchemy import select

from core.intake import run_import
from db import Case
from domain.records import Split
from tests.intake.support import contents, fracatlas, zipped
from tests.support import dicom, noise, png, table


def labels(workspace):
    with workspace.read() as session:
        cases = session.scalars(select(Case).order_by(Case.id))
        return [(case.labels[-1].fracture if case.labels else None, case.films[0].boxes) for case in cases]


@pytest.mark.parametrize("as_archive", [False, True])
def test_the_fracatlas_layout_brings_labels_boxes_and_the_split(workspace, source, as_archive):
    root = fracatlas(source / "set" / "FracAtlas")
    outcome = run_import(workspace, [zipped(root.parent, source / "a.zip") if as_archive else root])
    assert (outcome.problems, outcome.skipped) == ([], {})
    assert labels(workspace) == [("fracture", [[0.25, 0.125, 0.75, 0.375]]), ("none", []), ("none", [])]
    with workspace.read() as session:
        cases = session.scalars(select(Case).order_by(Case.id))
        assert [(case.patient.split, case.covariates["hip"]) for case in cases] == [
            (Split.VALIDATION, 1),
            (Split.TEST, 1),
            (Split.TRAIN, 1),
        ]


@pytest.mark.parametrize(
    "folders",
    [
        {"fractured": "fracture", "not fractured": "none"},
        {"0_normal": "none", "1_femoral_neck": "neck", "2_trochanteric": "trochanteric", "implant": None},
        {"Schenkelhalsfraktur": "neck", "keine Fraktur": "none"},
        {"collumfractuur": "neck", "pertrochantere fractuur": "trochanteric"},
        {"fractured": "fracture", "other": None, "unfractured": "none"},
        {"0": None, "1": None},
        {"hand": None, "neck": None, "other": None},
        {"fractures": None, "scans": None},
    ],
)
def test_folders_give_labels_only_where_they_are_surely_classes(workspace, source, folders):
    for seed, folder in enumerate(folders):
        png(source / folder / "deeper" / "1.png", seed)
    assert run_import(workspace, [source]).problems == []
    assert [label for label, _ in labels(workspace)] == list(folders.values())


def test_a_split_by_folders_is_kept_by_patient(workspace, source):
    for seed, folder in enumerate(["test/fracture", "test/normal", "train/fracture", "train/normal"]):
        dicom(source / folder / "film", noise(seed), PatientID=str(seed))
    run_import(workspace, [source])
    with workspace.read() as session:
        assert [case.patient.split for case in session.scalars(select(Case))] == [
            "test",
            "test",
            "train",
            "train",
        ]


def test_a_copy_in_two_classes_is_a_problem(workspace, source):
    png(source / "fracture" / "1.png", 1)
    png(source / "normal" / "2.png", 1)
    (problem,) = run_import(workspace, [source]).problems
    assert "differs in findings" in problem.cause


def test_a_table_has_the_last_word_however_often_both_are_imported(workspace, source):
    png(source / "set" / "fracture" / "1.png", 1)
    png(source / "set" / "normal" / "2.png", 2)
    rows = table(source / "t.csv", ["file", "label"], ["2.png", "neck"])
    run_import(workspace, [source / "set"], rows)
    before = contents(workspace)
    for again in (rows, None):
        run_import(workspace, [source / "set"], again)
        assert contents(workspace) == before
    assert labels(workspace) == [("fracture", []), ("neck", [])]


@pytest.mark.parametrize(
    ("pictures", "boxes", "listing", "names"),
    [
        (
            "images/train",
            "labels/train",
            "data.yaml",
            "names:\n  0: femoral neck fracture\n  1: no\n  2: metal",
        ),
        ("train/images", "train/labels", "data.yaml", "nc: 3\nnames: [neck, no, metal]"),
        ("obj", "obj", "obj/classes.txt", "\ufeffneck\r\nnormal\r\nmetal\r\n"),
    ],
)
def test_yolo_boxes_give_labels(workspace, source, pictures, boxes, listing, names):
    lines = [
        "0 0.5 0.25 0.5 0.25\n2 0.1 0.1 0.1 0.1\n",
        "0 0.1 0.2 0.4 0.2 0.3 0.9",
        "",
        "1 0.5 0.5 0.2 0.2",
        "2 0.5 0.5 0.2 0.2",
        "0 120 80 30 30",
        "7 0.5 0.5 0.2 0.2",
        None,
    ]
    for number in range(len(lines)):
        png(source / pictures / f"{number}.png", number)
    run_import(workspace, [source])  # the boxes may come later
    (source / boxes).mkdir(parents=True, exist_ok=True)
    (source / listing).write_text(names, encoding="utf-8")
    for number, line in enumerate(lines[:-1]):
        (source / boxes / f"{number}.txt").write_text(line)
    outcome = run_import(workspace, [source])
    assert labels(workspace) == [
        ("neck", [[0.25, 0.125, 0.75, 0.375]]),
        ("neck", [[0.1, 0.2, 0.4, 0.9]]),
        *[("none", [])] * 2,
        *[(None, [])] * 4,
    ]
    assert [problem.source[-5:] for problem in outcome.problems] == ["5.txt", "6.txt"]
    assert "YOLO classes that give no label: metal." in outcome.summary()


def test_boxes_around_anatomy_are_no_fractures(workspace, source):
    png(source / "1.png", 1)
    (source / "1.txt").write_text("0 0.5 0.5 0.2 0.2")
    (source / "classes.txt").write_text("femoral neck\ntrochanter")
    run_import(workspace, [source])
    assert labels(workspace) == [(None, [])]


def test_a_box_round_the_femoral_neck_is_no_fracture(workspace, source):
    png(source / "1.png", 1)
    (source / "classes.txt").write_text("femoral_neck\nfracture\n")
    (source / "1.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    assert "femoral_neck" in run_import(workspace, [source]).summary()
    assert labels(workspace)[0][0] is None
