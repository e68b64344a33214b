"""Models' folders and the workspace's cache."""

import os
import time

import pytest

from core.intake import run_import
from core.model_folders import new_folder, save_folder
from core.prediction.cache import KEPT_UNUSED, run_folder
from core.prediction.film_cache import cached_picture
from core.worker import work_through_queue
from domain.errors import CoxaError
from tests.privacy.support import stored_films
from tests.support import png


def test_of_two_trainings_that_chose_one_name_the_later_replaces_nothing(tmp_path):
    first, second = (new_folder(tmp_path, "", "classifier") for _ in range(2))
    save_folder(first, {"card": "first"}, {})
    with pytest.raises(CoxaError, match="classifier-1 exists already"):
        save_folder(second, {"card": "second"}, {})
    assert [path.read_text() for path in tmp_path.glob("*/*")] == ["first\n"]


def test_the_cache_loses_what_has_not_been_used_for_a_month(workspace, source):
    run_import(workspace, [png(source / f"{number}.png", number) for number in range(2)])
    films = stored_films(workspace)
    used, _ = (cached_picture(workspace, film, 64) for film in films)
    (abandoned := run_folder(workspace, "abandoned")).mkdir(parents=True)
    (abandoned / "run.safetensors").touch()
    long_ago = time.time() - KEPT_UNUSED.total_seconds() - 60
    for path in workspace.cache.rglob("*"):
        os.utime(path, (long_ago, long_ago))
    cached_picture(workspace, films[0], 64)
    work_through_queue(workspace, "cases")
    assert [path for path in workspace.cache.resolve().rglob("*") if path.is_file()] == [used]
