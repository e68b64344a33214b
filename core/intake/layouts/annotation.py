"""What the layouts share."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from core.intake.columns import FRACTURES, UNKNOWN, fracture_word
from core.intake.entries import Entry
from core.intake.sources import Source
from domain.findings import Box, Findings, FractureType
from domain.records import Split

SAYS_FRACTURE = re.compile("fra[ck]tu", re.IGNORECASE)
VAGUE = re.compile(r".?|\d.*|un|other|overig|andere|sonstige")
BODY_PART = re.compile(r"[\d _.-]*(femoral|femur)?[ _-]?(neck|collum|schenkelhals|trochanter)", re.IGNORECASE)
SPLITS = {
    **dict.fromkeys(("train", "training"), Split.TRAIN),
    **dict.fromkeys(("val", "valid", "validation"), Split.VALIDATION),
    **dict.fromkeys(("test", "testing"), Split.TEST),
}
SPLIT_FOLDER_DEPTH = 2  # train/normal/1.png and images/train/1.png; a "test" further up is only a folder


@dataclass(frozen=True, slots=True)
class Annotation:
    entry: Entry
    boxes: tuple[Box, ...] = ()


def labelled(source: Source, fracture: FractureType, boxes: tuple[Box, ...] = ()) -> Annotation:
    path, folders = str(source.path), source.path.parent.parts[-SPLIT_FOLDER_DEPTH:]
    split = next(filter(None, (SPLITS.get(folder.casefold()) for folder in folders)), None)
    entry = Entry(path, files=(path,), findings=Findings(fracture), split=split, once=f"{path}/{fracture}")
    return Annotation(entry, boxes)


def classes_among(names: Collection[str]) -> dict[str, FractureType]:
    """Alone, "neck" is a body part and "1" a patient. So the names must speak of fractures, or of none."""
    classes = {name: fracture for name in names if (fracture := _class(name))}
    if FractureType.UNSPECIFIED in classes.values():  # beside "fracture", a "femoral neck" is anatomy
        classes = {name: kind for name, kind in classes.items() if not BODY_PART.fullmatch(name)}
    found = set(classes.values())
    is_telling = any(map(SAYS_FRACTURE.search, classes)) or (FractureType.NONE in found and len(found) > 1)
    return classes if is_telling else {}


def _class(name: str) -> FractureType | None:
    word = fracture_word(re.sub(r"^\d+[ _.-]+(?=\D)", "", name.casefold()))  # 0_normal
    is_vague = VAGUE.fullmatch(word) and not SAYS_FRACTURE.search(name)
    return None if is_vague or word in UNKNOWN else FRACTURES.get(word)
