"""What travels with a model's weights: how to run it, what it has seen, and how well it did."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from core.stats import Estimate
from domain.datasets import CREDITS
from domain.findings import FractureType
from domain.records import Split
from domain.wording import counted
from models.backbone import Backbone

# Neck fractures are the ones that get missed. A model that has met fewer cannot clear a hip.
NECK_PATIENTS_TO_CLEAR = 50


class Part(BaseModel, frozen=True):
    """One part of the split."""

    patients: int
    cases: dict[FractureType, int]


class Card(BaseModel, frozen=True):
    format: Literal[1] = 1
    backbone: Backbone
    classes: tuple[FractureType, ...]  # no fracture first
    threshold: float
    synthetic: bool
    neck_patients: int
    datasets: tuple[str, ...]
    parts: dict[Split, Part]
    films_with_boxes: int
    epochs: int
    seed: int
    trained_on: date
    figures: dict[str, Estimate]

    @property
    def clears_hips(self) -> bool:
        return self.neck_patients >= NECK_PATIENTS_TO_CLEAR

    def limits(self) -> list[str]:
        limits = ["Research software, not a medical device. It states no side, displacement or arthrosis."]
        if self.synthetic:
            limits.append(
                "It was trained and tested on **synthetic** films. Its figures show that the code works and "
                "say nothing about patients. Coxa never applies it to a real film."
            )
        if not self.clears_hips:
            limits.append(
                f"**It never clears a hip.** Its training labels name a femoral neck fracture in "
                f"{counted(self.neck_patients, 'patient')}, and Coxa asks for {NECK_PATIENTS_TO_CLEAR}. "
                'It may raise a suspicion; its negative verdict is "not cleared".'
            )
        limits.append(
            "Its probabilities assume the share of fractures in the data below. It does not check that a "
            "picture is a radiograph like those, and may lean on hardware, view or scanner."
        )
        return limits

    def as_markdown(self, name: str, version: str) -> str:
        lines = [
            f"# Model card: {name}",
            "",
            f"Version {version}, trained on {self.trained_on}. A small convolutional head on the frozen "
            f"`{self.backbone.name}` at {self.backbone.input_side} pixels, with the classes "
            f"{', '.join(self.classes)}. It suspects a fracture from a probability of {self.threshold:.2f}, "
            "the point of highest sensitivity plus specificity on the validation cases.",
            "\n## Limits\n",
            *(f"- {limit}" for limit in self.limits()),
            f"\n## Figures on the {'synthetic ' if self.synthetic else ''}test cases\n",
            "| Figure | Value |\n|---|---|",
            *(f"| {figure} | {estimate} |" for figure, estimate in self.figures.items()),
            "\nThe test cases played no part in training, calibration or the threshold. Intervals treat "
            "the patient as the unit.",
            "\n## Data\n",
            f"| Part | Patients | {' | '.join(f'Cases: {kind}' for kind in self.classes)} |",
            "|---" * (2 + len(self.classes)) + "|",
            *(
                f"| {split} | {part.patients} | {' | '.join(map(str, part.cases.values()))} |"
                for split, part in self.parts.items()
            ),
            f"\nTraining used the boxes on {counted(self.films_with_boxes, 'film')}, for "
            f"{counted(self.epochs, 'epoch')} with seed {self.seed}.",
            *(f"\n{CREDITS.get(dataset, dataset)}" for dataset in self.datasets),
        ]
        return "\n".join(lines) + "\n"
