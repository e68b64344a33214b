"""Finding a pretrained backbone's weights: in a folder, or by name on Hugging Face."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from domain.errors import CoxaError

STRIDE = 16  # pixels of input to one cell of features
CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
FILES = (CONFIG, WEIGHTS)
LANGUAGE_FILES = (CONFIG, TOKENIZER, "*.safetensors")
FOLDER_VARIABLE = "COXA_BACKBONES"


class Backbone(BaseModel, frozen=True):
    name: str
    sha256: str  # a head gives nonsense on any other weights than those it was trained on
    input_side: int

    @classmethod
    def named(cls, name: str, input_side: int) -> Backbone:
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        return cls(name=name, sha256=_checksum(_locate(name)), input_side=input_side)

    def folder(self) -> Path:
        folder = _locate(self.name)
        if _checksum(folder) != self.sha256:
            raise CoxaError(f"The weights in {folder} are not the ones that this model was trained on.")
        return folder


def language_model_folder(name: str) -> Path:
    """Of a transformers model, whose weights may be in several files."""
    return _locate(name, LANGUAGE_FILES, ("*.json", "*.jinja", "model*.safetensors"))


def _locate(name: str, needed: Sequence[str] = FILES, wanted: Sequence[str] = FILES) -> Path:
    folder = Path(name)
    if not folder.is_dir() and (collection := os.environ.get(FOLDER_VARIABLE)):
        folder = Path(collection, folder.name)
    elif not folder.is_dir():
        folder = _download(name, needed, wanted)
    if not _holds(folder, needed):
        raise CoxaError(f"The backbone's folder {folder} must hold {' and '.join(needed)}.")
    return folder


def _holds(folder: Path, patterns: Sequence[str]) -> bool:
    return all(any(folder.glob(pattern)) for pattern in patterns)


def _download(name: str, needed: Sequence[str], wanted: Sequence[str]) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        # Even a cached file would be checked online, and nothing should leave the machine unasked.
        cached = try_to_load_from_cache(name, CONFIG)
        if isinstance(cached, str) and _holds(Path(cached).parent, needed):
            return Path(cached).parent
        return Path(snapshot_download(name, allow_patterns=list(wanted)))
    except Exception as error:  # the hub's and its HTTP client's errors share no base class
        raise CoxaError(
            f"The backbone {name} could not be downloaded from Hugging Face: check the name and the "
            f"connection, or put it in the folder that {FOLDER_VARIABLE} names."
        ) from error


def _checksum(folder: Path) -> str:
    with (folder / WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
