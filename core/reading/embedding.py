"""The site's word vectors, and what they suggest that an unknown header opens (as in Tariq et al.)."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from core.files import write_whole
from core.reading.site import site_headers
from core.reports.headers import SectionKind, header_key
from core.reports.spelling import fold

EMBEDDING = "embedding.safetensors"
MIN_LIKENESS = 0.4


def save_embedding(folder: Path, vectors: Mapping[str, NDArray[np.float32]]) -> None:
    """It stays in the workspace: its words have not been cleared of names."""
    stored = save({"vectors": np.stack(list(vectors.values()))}, {"words": json.dumps(list(vectors))})
    write_whole(folder / EMBEDDING, stored)


def suggested_kinds(folder: Path, candidates: Iterable[str]) -> dict[str, SectionKind]:
    """Each by the known header that is used most like it. Nothing without an embedding."""
    if not (folder / EMBEDDING).exists():
        return {}
    with safe_open(folder / EMBEDDING, "numpy") as file:
        words, table = json.loads(file.metadata()["words"]), file.get_tensor("vectors")
    vectors = dict(zip(map(fold, reversed(words)), (table - table.mean(0))[::-1], strict=True))

    def direction(key: tuple[str, ...]) -> NDArray[np.float32] | None:
        if not key or not vectors.keys() >= set(key):
            return None
        total = np.sum([vectors[word] for word in key], axis=0)
        return np.asarray(total / np.linalg.norm(total))

    known = [
        (each, kind)
        for key, kind in site_headers(folder).kinds.items()
        if (each := direction(key)) is not None
    ]
    suggested = {}
    for header in candidates:
        if known and (own := direction(header_key(header))) is not None:
            likeness, kind = max((float(own @ other), kind) for other, kind in known)
            if likeness >= MIN_LIKENESS:
                suggested[header] = kind
    return suggested
