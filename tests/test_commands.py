import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

from core.access.logins import log_in, logged_in
from tests.support import PASSWORD, ROOT, coxa, coxa_json, dicom, table


@pytest.mark.skipif(not find_spec("triton"), reason="only PyTorch for CUDA comes with Triton")
def test_a_command_that_has_loaded_triton_ends_quietly():
    script = [sys.executable, "-c", "import launch, triton; launch.main()", "--help"]
    assert subprocess.run(script, cwd=ROOT, capture_output=True, check=True).stderr == b""


def test_import_cases_and_export(workspace, source):
    rows = table(
        source / "t.csv",
        ["accession", "patient", "report"],
        ["A1", "7", "Röntgen\x1b[2J 30°"],
        ["A2", "", ""],
    )
    dicom(source / "film", AccessionNumber="A1")
    (source / "note").write_text("text")
    imported = coxa("--workspace", workspace.folder, "import", source, "--table", rows)
    assert imported.stdout == (
        "Added 2 cases and 1 film. Read 2 rows, 1 without films. The reports state: unknown 1. 1 problem.\n"
    )
    assert f"{source / 'note'}: it is not an image" in imported.stderr
    first, second = coxa_json("cases", "-w", workspace.folder)
    assert (first["report"], len(first["patient"]), second["report"], second["patient"]) == (
        "Röntgen\x1b[2J 30°",
        8,
        None,
        None,
    )
    assert "\x1b" not in coxa("cases", "-w", workspace.folder).stdout
    coxa("study", "export", source / "ratings.csv", "-w", workspace.folder)
    assert (source / "ratings.csv").read_text(encoding="utf-8-sig").startswith("case,patient,")


def test_a_command_leaves_nothing_in_the_write_ahead_log(tmp_path):
    coxa("user", "add", "someone", "-w", tmp_path / "site", input=f"{PASSWORD}\n")
    assert [path.name for path in (tmp_path / "site").glob("coxa.sqlite*")] == ["coxa.sqlite"]


def test_predicting_on_stored_films_does_not_wait_for_pydicom():
    check = "import sys, core.prediction.stored_cases, core.screening; assert 'pydicom' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_render_writes_the_film_at_full_size(source):
    coxa("render", dicom(source / "film.dcm", PhotometricInterpretation="MONOCHROME1"), source / "out.png")
    picture = np.asarray(Image.open(source / "out.png"))
    assert (picture.shape, picture[0, ::32].tolist()) == ((128, 128), [255, 193, 68, 0])


def test_users_are_managed_from_the_command_line(workspace):
    coxa("user", "add", "someone", "--role", "rater", "-w", workspace.folder, input=f"{PASSWORD}\n")
    coxa("user", "change", "someone", "--role", "clinician", "-w", workspace.folder)
    assert logged_in(workspace, log_in(workspace, "someone", PASSWORD, "")).role == "clinician"
    assert coxa("user", "reset", "someone", "-w", workspace.folder).stdout.startswith(
        "http://localhost:8501/join/"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import"], "Name the files or folders to import, or a --table."),
        (["import", "absent"], "There is no file or folder absent."),
        (["render", "absent", "out.png"], "absent: there is no such file."),
        (["predict", "--model", "absent"], "There is no model 'absent'; the models are demo, starter."),
        (
            ["model", "use", "demo"],
            "The model 'demo' was trained on synthetic films, so it cannot serve real ones.",
        ),
        (["predict", "--model", "half"], "The model in half is incomplete, or was made by a newer Coxa."),
        (["study", "export", "ratings.txt"], "Without a study, the file's name must end in .csv or .xlsx."),
        (["study", "status", "absent"], "There is no study 'absent'."),
        (["study", "results"], "Name either a study or a --table."),
    ],
)
def test_a_failure_is_one_sentence(tmp_path, arguments, message):
    shutil.copytree(ROOT / "models" / "shipped" / "starter", tmp_path / "half")
    (tmp_path / "half" / "head.safetensors").write_bytes(b"cut short")
    assert coxa(*arguments, succeeds=False, cwd=tmp_path).stderr == f"{message}\n"


def test_the_wheel_holds_one_package_with_all_that_it_needs(tmp_path):
    shutil.copytree(
        ROOT,
        tmp_path / "copy",
        ignore=shutil.ignore_patterns(".git", ".venv", "*.egg-info", "build", ".*_cache"),
    )
    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path / "copy", check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    folders = ("cli", "core", "db", "domain", "models", "pages", "web", ".streamlit")
    sources = [*ROOT.glob("*.py"), *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
    needed = [path for path in sources if path.is_file() and path.suffix != ".pyc"]
    assert shipped == {f"coxa/{path.relative_to(ROOT).as_posix()}" for path in needed}
