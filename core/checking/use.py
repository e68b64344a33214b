"""Which trained checks make suggestions in a workspace: at most one for each score."""

from pathlib import Path

from core.checking.check import Check, check_names, load_check
from core.files import write_whole
from core.model_folders import usable
from domain.errors import CoxaError

IN_USE = ".in-use"  # an empty file beside a check's folder, so that a copy is not in use elsewhere


def is_in_use(check: Check) -> bool:
    return _mark(check.folder.parent, check.name).exists()


def checks_in_use(trained: Path) -> list[Check]:
    return [load_check(trained, name) for name in check_names(trained) if _mark(trained, name).exists()]


def reading_check(trained: Path, name: str) -> Check:
    if not (check := load_check(trained, name)).card.reads_reports:
        raise CoxaError(f"{name} learnt from tables of features, so it cannot read a report.")
    return check


def start_using(trained: Path, name: str) -> None:
    """In the place of any other for the same score."""
    check = reading_check(trained, name)
    if check.folder.parent != trained:
        raise CoxaError(f"Copy {name} into {trained} first.")
    for other in rivals(trained, check):
        stop_using(trained, other.name)
    write_whole(_mark(trained, check.name), b"")


def stop_using(trained: Path, name: str) -> None:
    """Also one that can no longer be loaded."""
    if name not in check_names(trained):
        raise CoxaError(f"There is no check '{name}' in this workspace.")
    _mark(trained, name).unlink(missing_ok=True)


def rivals(trained: Path, check: Check) -> list[Check]:
    """Those in use for the same score."""
    others, _ = usable(trained, check_names, load_check)
    return [
        each for each in others.values() if is_in_use(each) and each.card.score.key == check.card.score.key
    ]


def _mark(trained: Path, name: str) -> Path:
    return trained / f"{name}{IN_USE}"
