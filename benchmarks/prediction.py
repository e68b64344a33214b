"""The starter model on one film: Coxa's path against plain fp32 PyTorch with the same weights and input."""

from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.inputs import synthetic_films
from benchmarks.plain_predict import Plain
from benchmarks.timing import compare, seconds
from core.imaging.reading import read_radiograph
from core.model_folders import SHIPPED
from core.prediction.assessment import classifier_of
from core.prediction.catalogue import STARTER, load_model
from models.features import Picture
from models.runtime import cpu_has_bf16, has_accelerator

CASES = 5
PASSES = 7


def run(scratch: Path, film: Path) -> None:
    model = load_model(SHIPPED, STARTER)
    network = Plain(model)

    def plain(picture: Picture) -> float:
        return float(network(picture)[1])

    def ours(picture: Picture) -> float:
        return float(model.card.calibration.probabilities(classifier_of(model).look(picture).logits)[1])

    paths = [film, *synthetic_films(scratch, CASES)]
    pictures = [read_radiograph(path).film.fitted(model.card.backbone.input_side) for path in paths]
    difference = max(abs(plain(picture) - ours(picture)) for picture in pictures)  # also warms both up
    # Whole passes in turn: either library's threads keep spinning for a moment after it returns.
    passes = [
        [median(seconds(partial(way, picture)) for picture in pictures) for way in (plain, ours)]
        for _ in range(PASSES)
    ]
    device = "a GPU" if has_accelerator() else f"a CPU {'with' if cpu_has_bf16() else 'without'} bf16"
    compare(f"One film on {device}", "plain PyTorch on the CPU", *map(median, zip(*passes, strict=True)))
    print(f"Largest difference in probability over {len(pictures)} films: {difference:.6f}")
