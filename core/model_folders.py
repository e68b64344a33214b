"""Where trained networks live: each is one folder of safetensors and JSON, shipped or in a workspace."""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load

import models
from core.files import write_whole
from domain.errors import CoxaError

SHIPPED = Path(models.__file__).with_name("shipped")
README = "README.md"
RESERVED_NAMES = {"structured", "original", "model"}  # they name other sources of a text


def folder_names(trained: Path, card: str) -> list[str]:
    """`trained` is a workspace's folder of models."""
    return [path.parent.name for home in (SHIPPED, trained) for path in sorted(home.glob(f"[!.]*/{card}"))]


def find_folder(trained: Path, name: str, card: str) -> Path | None:
    """By name, or by its path."""
    return next((home / name for home in (SHIPPED, trained, Path()) if (home / name / card).is_file()), None)


@contextmanager
def reading_model(trained: Path, name: str, card: str, noun: str) -> Iterator[Path]:
    if (folder := find_folder(trained, name, card)) is None:
        raise CoxaError(
            f"There is no {noun} '{name}'; the {noun}s are {', '.join(folder_names(trained, card))}."
        )
    try:
        yield folder
    except (ValidationError, SafetensorError, OSError) as error:
        raise CoxaError(f"The {noun} in {folder} is incomplete, or was made by a newer Coxa.") from error


def usable[Loaded](
    trained: Path, names: Callable[[Path], list[str]], load_one: Callable[[Path, str], Loaded]
) -> tuple[dict[str, Loaded], list[CoxaError]]:
    """By name; and what is wrong with the others."""
    found, faults = {}, []
    for name in names(trained):
        try:
            found[name] = load_one(trained, name)
        except CoxaError as error:
            faults.append(error)
    return found, faults


def read_weights(folder: Path, name: str) -> bytes:
    load(weights := (folder / f"{name}.safetensors").read_bytes())
    return weights


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        write_whole(folder / name, f"{text.rstrip()}\n".encode())


def require_new(folder: Path) -> None:
    if folder.exists():
        raise CoxaError(f"{folder} exists already; name a new folder.")


@contextmanager
def saving(folder: Path) -> Iterator[Path]:
    """Gives a path in a scratch folder to fill, which then becomes the folder: whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        yield (whole := Path(scratch, "model"))
        require_new(folder)  # another training may have taken the name meanwhile
        whole.rename(folder)


def save_folder(folder: Path, texts: Mapping[str, str], weights: Mapping[str, bytes]) -> None:
    with saving(folder) as whole:
        write_texts(whole, texts)
        for name, data in weights.items():
            write_whole(whole / f"{name}.safetensors", data)


def new_folder(trained: Path, wanted: str | None, stem: str) -> Path:
    return trained / new_name(trained, wanted, stem)


def new_name(trained: Path, wanted: str | None, stem: str = "classifier") -> str:
    """Without a wish, the stem and its first free number."""
    taken = {path.name.casefold() for home in (SHIPPED, trained) for path in home.glob("*")} | RESERVED_NAMES
    if not wanted:
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", wanted):
        raise CoxaError("A model's name may hold only letters, digits, - and _.")
    if wanted.casefold() in taken:
        raise CoxaError(f"There is already a model '{wanted}'; choose another name.")
    return wanted
