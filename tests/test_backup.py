import os
import threading
from zipfile import ZipFile

import pytest
from sqlalchemy import func, select

from core import backup
from core.backup import back_up, restore
from core.film_store import load_film
from core.studies.exports import Export, export
from core.studies.loading import load_record
from core.studies.stored import find_study
from core.workspace import Workspace
from db import Answer, StoredFilm, Submission, Task
from domain.errors import CoxaError
from tests.studies.support import Rater, fill, opened
from tests.support import coxa


@pytest.fixture
def study(workspace, source):
    fill(workspace, source, 12)
    made = opened(workspace)
    Rater(workspace, made).work()
    return made


def exported(workspace, study):
    record = load_record(workspace, find_study(workspace, study.name))
    return [export(record, kind) for kind in Export if kind.endswith(".csv") and "imrmc" not in kind]


def test_a_restored_workspace_gives_the_same_exports_and_goes_on(workspace, study, tmp_path):
    halfway = Rater(workspace, study)
    screen = halfway.answer(halfway.begin())
    (workspace.folder / "headers.toml").write_text('history = ["our own"]')
    (tmp_path / "elsewhere" / "ours").mkdir(parents=True)
    (tmp_path / "elsewhere" / "ours" / "README.md").touch()
    workspace.models.symlink_to(tmp_path / "elsewhere")
    coxa("backup", tmp_path / "b.zip", "-w", workspace.folder)
    coxa("restore", tmp_path / "b.zip", "-w", tmp_path / "new")
    restored = Workspace(tmp_path / "new")
    assert exported(restored, study) == exported(workspace, study) != []
    assert Rater(restored, token=halfway.token).look().ticket == screen.ticket
    assert (tmp_path / "new" / "headers.toml").exists()
    assert (restored.models / "ours" / "README.md").exists()
    with restored.read() as session:
        assert {load_film(restored, film).values.shape for film in session.scalars(select(StoredFilm))} == {
            (96, 80)
        }
    assert not (tmp_path / "b.zip").stat().st_mode & 0o077


def test_a_workspace_moves_to_postgresql_and_back(workspace, study, postgres, tmp_path):
    back_up(workspace, tmp_path / "first.zip")
    url = postgres.new_database()
    coxa(
        "restore",
        tmp_path / "first.zip",
        "-w",
        tmp_path / "moved",
        env=os.environ | {"COXA_DATABASE_URL": url},
    )
    moved = Workspace(tmp_path / "moved")
    assert moved.engine.dialect.name == "postgresql"
    assert exported(moved, study) == exported(workspace, study)
    Rater(moved, find_study(moved, study.name)).work()
    back_up(moved, tmp_path / "second.zip")
    restore(tmp_path / "second.zip", tmp_path / "back")
    assert (
        exported(Workspace(tmp_path / "back"), study) == exported(moved, study) != exported(workspace, study)
    )
    with pytest.raises(CoxaError, match="belongs to another workspace"):
        Workspace(tmp_path / "stranger", url)
    with pytest.raises(CoxaError, match="is empty"):
        Workspace(tmp_path / "moved", postgres.new_database())
    with pytest.raises(CoxaError, match="back it up and restore it"):
        Workspace(tmp_path / "back", url)


def test_a_backup_among_writers_holds_no_half_answer(workspace, study, tmp_path):
    raters = [threading.Thread(target=Rater(workspace, study).work) for _ in range(6)]
    for number, rater in enumerate(raters):
        rater.start()
        back_up(workspace, tmp_path / f"{number}.zip")
    for number, rater in enumerate(raters):
        rater.join()
        restore(tmp_path / f"{number}.zip", tmp_path / str(number))
        with Workspace(tmp_path / str(number)).read() as session:
            answered = session.scalar(select(func.count()).where(Task.revision > 0))
            assert answered == session.scalar(select(func.count(Submission.id))) > 0
            assert answered == session.scalar(select(func.count(Answer.submission_id.distinct())))


def test_a_film_that_goes_meanwhile_is_not_missed(workspace, source, tmp_path, monkeypatch):
    fill(workspace, source, 3)
    snapshot, taken = backup._snapshot, []

    def then_delete(*arguments):
        taken.append(snapshot(*arguments))
        if len(taken) == 1:
            with workspace.write() as session:
                session.delete(film := session.scalars(select(StoredFilm)).first())
            workspace.pixels_file(film.digest).unlink()
        return taken[-1]

    monkeypatch.setattr(backup, "_snapshot", then_delete)
    assert back_up(workspace, tmp_path / "b.zip") == 0
    assert list(map(len, taken)) == [3, 2]
    workspace.pixels_file(taken[-1][0]).unlink()
    assert back_up(workspace, tmp_path / "damaged.zip") == 1


def test_nothing_is_overwritten_and_a_bad_backup_leaves_nothing(workspace, tmp_path):
    back_up(workspace, good := tmp_path / "b.zip")
    with pytest.raises(CoxaError, match="exists already"):
        back_up(workspace, good)
    with pytest.raises(CoxaError, match="is not empty"):
        restore(good, workspace.folder)
    content = good.read_bytes()
    (tmp_path / "cut.zip").write_bytes(content[:-30])
    (tmp_path / "flipped.zip").write_bytes(content[:500] + bytes(8) + content[508:])
    with ZipFile(tmp_path / "newer.zip", "w") as newer:
        newer.writestr(backup.MANIFEST, '{"format": "9999"}')
    for name, message in (("cut", "damaged"), ("flipped", "damaged"), ("newer", "newer Coxa")):
        with pytest.raises(CoxaError, match=message):
            restore(tmp_path / f"{name}.zip", tmp_path / "new")
        assert not any((tmp_path / "new").iterdir())
