import multiprocessing
import os
import random
import signal
import sys
from itertools import count

from sqlalchemy import event

from core import files
from core.intake import film_import, row_import, run_import
from core.workspace import KEY, Workspace
from tests.intake.support import contents, structured_report, zipped
from tests.support import dicom, noise, png, table

KILLS = int(os.environ.get("COXA_TEST_KILLS", "6"))


def in_small_batches(set_attribute):
    set_attribute(film_import, "FILMS_A_BATCH", 3)
    set_attribute(row_import, "ROWS_A_BATCH", 2)
    set_attribute(files, "ABANDONED_SECONDS", -1)


def import_until_killed(folder, paths, rows, steps):
    """A step is a statement, a commit, or a file that is written and not yet in its place."""
    in_small_batches(setattr)
    workspace, taken = Workspace(folder), count(1)

    def step(*_):
        if next(taken) == steps:
            os.kill(os.getpid(), signal.SIGKILL)

    event.listen(workspace.engine, "after_cursor_execute", step)
    event.listen(workspace.engine, "commit", step)
    sys.addaudithook(lambda name, _: name == "os.rename" and step())
    run_import(workspace, paths, rows)


def test_an_import_that_is_killed_anywhere_ends_in_the_same_cases(workspace, source, tmp_path, monkeypatch):
    in_small_batches(monkeypatch.setattr)
    # A fork of this process could inherit a lock that another test's thread holds, and wait for ever.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    for number in range(8):
        study = number // 2
        header = {
            "StudyInstanceUID": f"1.{study}",
            "AccessionNumber": f"A{study}",
            "PatientID": str(study // 2),
        }
        dicom(source / "studies" / f"IM{number}", noise(number), StudyDate="20200102", **header)
    structured_report(source / "studies" / "SR1", "Femoral neck fracture.")
    structured_report(source / "studies" / "SR2", "Draft.", StudyInstanceUID="1.2")
    for number in range(4):
        png(source / "set" / ("fracture", "normal")[number // 2] / f"{number}.png", number)
    paths = [zipped(source / "studies", source / "studies.zip"), source / "set"]
    rows = table(
        source / "t.csv",
        ["accession", "file", "report", "label"],
        ["A0", "", "No fracture.", ""],
        ["A2", "", "Trochanteric fracture.", "trochanteric"],
        ["B1", "0.png", "Fractuur links.", "neck"],
        ["B2", "missing.png", "Geen fractuur.", "no"],
        ["A3", "", "", "no"],
    )
    assert run_import(workspace, paths, rows).problems == []
    expected, chance, kills = contents(workspace), random.Random(1), 0

    for attempt in count():
        folder = tmp_path / f"killed-{attempt}"
        files.write_whole(folder / KEY, b"test")
        (killed := Workspace(folder)).engine.dispose()
        for _ in range(2):  # the second run is killed too
            arguments = (folder, paths, rows, chance.randint(1, 230))
            process = processes.Process(target=import_until_killed, args=arguments)
            process.start()
            process.join()
            assert process.exitcode in (0, -signal.SIGKILL)
            kills += process.exitcode != 0
        assert run_import(killed, paths, rows).problems == []
        assert contents(killed) == expected
        assert sorted(path.name for path in folder.glob("pixels/*/*")) == sorted(
            path.name for path in workspace.folder.glob("pixels/*/*")
        )
        killed.engine.dispose()
        if kills >= KILLS:
            break
