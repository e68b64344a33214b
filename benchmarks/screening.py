"""What de-identification catches and what it costs: `python -m benchmarks.screening [NAME...]`.

All but `speed` need ../shared/data. `recall` also needs the fonts that `planting` names.
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.inputs import full_size_film, shifted_copies
from benchmarks.planting import made_up_name, plant
from benchmarks.reading import DATA, rows
from benchmarks.timing import compare, seconds
from core.imaging import Film
from core.imaging.masks import masked, region
from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.intake.scrubbing import scrub
from core.prediction.assessment import assess_each
from core.prediction.catalogue import load_model
from core.prediction.pictures import Examination, model_picture
from core.pseudonyms import Pseudonyms
from core.screening import screen_waiting
from core.screening.finding import text_boxes
from core.stats import proportion
from core.workspace import Workspace
from db import Case
from domain.findings import Box, Side
from models.ocr import NETWORKS, Ocr

NAMES = 200
# By the last digit of a block of 20 film numbers. Reading implants was tuned on those of the odd blocks.
TEST_BLOCKS, DEVELOPMENT_BLOCKS, FALSE_MASK_BLOCKS = (0, 1, 5), (2, 3, 4, 6, 7, 8, 9), (2, 4, 6, 8)
MARKER_HEIGHTS = (0.02, 0.04)


def recall(*, for_test: bool = True) -> None:
    """Each film gets a name and a side marker. A name counts as caught only if all of its ink is masked."""
    random, ocr, found = np.random.default_rng(2 * for_test), Ocr(), []
    films = _films(TEST_BLOCKS if for_test else DEVELOPMENT_BLOCKS)
    films = [path for path in films if not (_is("hardware", path) and _block(path) % 2)]
    large = {path for path in films if max(Image.open(path).size) >= 1024}
    kinds = (sorted(large), sorted({*films} - large))
    drawn = [path for kind in kinds for path in random.permutation(kind)[: NAMES // 2]]
    for path in drawn:
        name = plant(read_radiograph(path).film, text := made_up_name(random, for_test=for_test), random)
        while (
            (marker := plant(name.film, random.choice(["L", "R"]), random, MARKER_HEIGHTS)).ink & name.ink
        ).any():
            pass
        ours, theirs = (
            _covered(marker.film, find(marker.film)) for find in (partial(text_boxes, ocr=ocr), _as_it_comes)
        )
        found.append([ours[name.ink].all(), not ours[marker.ink].any(), theirs[name.ink].all()])
        if not all(found[-1][:2]):
            print(
                f"{path.name}: '{text}', {name.height:.1%} high, contrast {name.contrast:.0%}, "
                f"{ours[name.ink].mean():.0%} masked; the marker {ours[marker.ink].mean():.0%}"
            )
    for what, hits in zip(
        ("Names caught", "Markers untouched", "Names caught by RapidOCR as it comes"),
        np.transpose(found),
        strict=True,
    ):
        _print_share(what, hits, drawn)


def false_masks() -> None:
    """On the hips, implants and every twentieth other film, as they are published."""
    ocr, model = Ocr(), load_model(Path(), "starter")
    chosen = [
        path
        for number, path in enumerate(_films(FALSE_MASK_BLOCKS))
        if _is("hip", path) or _is("hardware", path) or number % 20 == 0
    ]
    on_fracture, changes, new_verdicts = [], [], 0
    for path in chosen:
        boxes = text_boxes(film := read_radiograph(path).film, ocr)
        covered = _covered(film, boxes)
        on_fracture.append((covered & _covered(film, list(_fractures(path)))).any())
        if boxes:
            pictures = (
                model_picture(each, model.card.backbone.input_side) for each in (film, masked(film, boxes))
            )
            examinations = [(None, Examination(model, [each], [Side.UNKNOWN], False)) for each in pictures]
            before, after = (assessed.conclusion for _, assessed in assess_each(examinations, [model]))
            changes.append(abs((after.p_fracture or 0) - (before.p_fracture or 0)))
            new_verdicts += before.verdict is not after.verdict
            print(
                f"{path.name}: {len(boxes)} masks on {covered.mean():.1%}; {before.p_fracture} to "
                f"{after.p_fracture}"
            )
    for kind in ("hip", "hardware", "fractured"):
        print(f"{kind}: {sum(_is(kind, path) for path in chosen)} of {len(chosen)} films")
    _print_share("Films with a mask on a marked fracture", on_fracture, chosen)
    print(
        f"On {len(changes)} masked films the starter's probability moved by "
        f"{np.median(changes):.3f} (median), "
        f"{max(changes):.3f} at most, and {new_verdicts} verdicts changed."
    )


def reports() -> None:
    """Their publisher has put XXXX for every identity, so anything else is taken out needlessly."""

    def own_words(text: str) -> list[str]:
        return [word for word in re.findall(r"\w+", text) if word not in ("XXXX", "removed")]

    texts = [f"{row['findings']} {row['impression']}" for row in rows("reports/openi_chest.csv")]
    changed = [own_words(scrub(text, Case(), Pseudonyms(b""))) != own_words(text) for text in texts]
    print(
        f"Open-i reports that lost a word: {sum(changed)}, "
        f"{proportion(np.array(changed), np.arange(len(texts)))}"
    )


def speed(count: int = 20) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paths = shifted_copies(full_size_film(Path(scratch)), Path(scratch, "copies"), count)
        run_import(workspace := Workspace(Path(scratch, "workspace")), paths)
        theirs = seconds(lambda: [_as_it_comes(read_radiograph(path).film) for path in paths])
        ours = seconds(lambda: screen_waiting(workspace))
        compare("Screening a full-size film", "RapidOCR as it comes", theirs / count, ours / count)


def _films(blocks: Sequence[int]) -> list[Path]:
    by_name = {path.name: path for path in sorted((DATA / "fracatlas").glob("images/*/*.jpg"))}
    return [path for _, path in sorted(by_name.items()) if _block(path) % 10 in blocks]


def _is(kind: str, path: Path) -> bool:
    return _index()[path.name][kind] == "1"


@cache
def _index() -> dict[str, dict[str, str]]:
    return {row["image_id"]: row for row in rows("fracatlas/dataset.csv")}


def _block(path: Path) -> int:
    return int(path.stem.removeprefix("IMG")) // 20


def _fractures(path: Path) -> Iterator[Box]:
    drawn = DATA / "fracatlas" / "Annotations" / "YOLO" / f"{path.stem}.txt"
    for line in drawn.read_text().splitlines() if drawn.exists() else ():
        _, x, y, width, height = map(float, line.split())
        yield Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _covered(film: Film, boxes: Sequence[Box]) -> np.ndarray:
    covered = np.zeros(film.values.shape, bool)
    for box in boxes:
        covered[region(box, covered.shape)] = True
    return covered


def _print_share(what: str, hits: Sequence[bool], paths: Sequence[Path]) -> None:
    print(f"{what}: {sum(hits)}, {proportion(np.array(hits), np.array(list(map(_block, paths))))}")


def _as_it_comes(film: Film) -> list[Box]:
    """With its default settings, on the film as the viewer first shows it."""
    found, size = _default_engine()(film.render()), film.values.shape[::-1]
    return [
        Box(*box.min(axis=0) / size, *box.max(axis=0) / size) for box in (found.boxes if len(found) else ())
    ]


@cache
def _default_engine() -> Callable:
    from rapidocr import EngineType, RapidOCR

    settings = {"Global.log_level": "critical"}
    for part, name in (NETWORKS | {"Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx"}).items():
        settings[f"{part}.engine_type"] = EngineType.OPENVINO
        settings[f"{part}.model_path"] = str(files("rapidocr") / "models" / name)
    return RapidOCR(params=settings)


BENCHMARKS = {
    "speed": speed,
    "recall": recall,
    "development": partial(recall, for_test=False),
    "false_masks": false_masks,
    "reports": reports,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS), default=["speed"])
    for chosen_name in parser.parse_args().names:
        BENCHMARKS[chosen_name]()
