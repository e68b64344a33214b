"""What travels with a model's weights: how to run it, what it has seen, and how well it did."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from core.stats import Estimate
from domain.audit import AuditVerdict
from domain.datasets import CREDITS
from domain.findings import Detail, FractureType
from domain.recipe import Epoch, Method
from domain.records import Split
from domain.wording import counted, tallied
from models.backbone import Backbone
from models.calibration import Calibration

# Neck fractures are the ones that get missed. A model that has met fewer cannot clear a hip.
NECK_PATIENTS_TO_CLEAR = 50
NETWORKS = {
    Method.FAST: "A small convolutional head on the frozen {}",
    Method.PARTIAL: "A small convolutional head on {}, whose last stage was tuned with it,",
    Method.FULL: "A small convolutional head on {}, which was tuned with it,",
    Method.PAALVAST: "Paalvast's recipe: two dense layers on {}, trained view by view",
}


class Part(BaseModel, frozen=True):
    """One part of the split."""

    patients: int
    cases: dict[FractureType, int]


class DetailOutput(BaseModel, frozen=True):
    values: tuple[str, ...]
    calibration: Calibration
    stated_from: float  # a lower probability leaves the detail unstated


class AuditResult(BaseModel, frozen=True):
    name: str  # of the model, or of the table of scores
    verdict: AuditVerdict
    reason: str
    synthetic: bool
    audited_on: date
    version: str = ""  # of the model
    data: str = ""  # the public set that the cases come from

    def __str__(self) -> str:
        cases = "synthetic cases" if self.synthetic else self.data or "its site's cases"
        return f"{self.verdict.capitalize()}, on {cases} ({self.audited_on}). {self.reason}"


class Card(BaseModel, frozen=True):
    format: Literal[1, 2]
    method: Method = Method.FAST
    backbone: Backbone
    classes: tuple[FractureType, ...]  # no fracture first
    details: dict[Detail, DetailOutput] = {}
    blend: float = 0  # of the views' mean into the most suspect view's logits
    calibration: Calibration = Calibration()
    threshold: float  # a fracture is suspected from here
    clear_below: float | None = None  # from here to the threshold, the verdict is uncertain
    sensitivity: float | None = None  # on the validation cases, for which that was chosen
    all_examinations: bool = False
    left_out: dict[str, int] = {}
    synthetic: bool
    neck_patients: int
    datasets: tuple[str, ...]
    parts: dict[Split, Part]
    films_with_boxes: int
    epochs: int
    history: list[Epoch] = []
    seed: int
    trained_on: date
    figures: dict[str, Estimate]
    audit: AuditResult | None = None

    @property
    def clears_hips(self) -> bool:
        return self.neck_patients >= NECK_PATIENTS_TO_CLEAR

    @property
    def prevalence(self) -> float:
        """The share of fractures among the validation cases, on which the probabilities were calibrated."""
        cases = self.parts[Split.VALIDATION].cases
        return 1 - cases[FractureType.NONE] / sum(cases.values())

    def description(self) -> str:
        text = (
            f"{NETWORKS[self.method].format(self.backbone.name)} at {self.backbone.input_side} "
            f"pixels, with the classes {', '.join(self.classes)}. It suspects a fracture from a probability "
            f"of {self.threshold:.2f}, the point of highest sensitivity plus specificity on the validation "
            "cases."
        )
        if self.clear_below is not None and self.sensitivity and self.clear_below < self.threshold:
            text += (
                f" It is uncertain from {self.clear_below:.2f} up to there, so that at least "
                f"{self.sensitivity:.0%} of the validation fractures got no negative verdict."
            )
        if self.details:
            text += (
                f" Where it is sure, it also states: {', '.join(detail.in_words for detail in self.details)}."
            )
        return text

    def limits(self) -> list[str]:
        limits = ["Research software, not a medical device."]
        if Detail.SIDE in self.details:
            limits.append("It names one side, even when both hips are broken.")
        else:
            limits.append(
                "It has not learnt sides, and takes that of the most suspect film's header, if any."
            )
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
        if not {FractureType.OTHER, FractureType.UNSPECIFIED} & set(self.classes):
            limits.append(
                "It has learnt no other kind of fracture, such as of the pelvis, and rules none out."
            )
        if self.format == 1:
            limits.append("It does not check that a picture is a radiograph like those it has seen.")
        limits.append(f"Its probabilities assume that {self.prevalence:.0%} of cases have a fracture.")
        return limits

    def as_markdown(self, name: str, version: str) -> str:
        lines = [
            f"# Model card: {name}",
            "",
            f"Version {version}, trained on {self.trained_on}. {self.description()}",
            "\n## Limits\n",
            *(f"- {limit}" for limit in self.limits()),
            f"\n## Figures on the {'synthetic ' if self.synthetic else ''}test cases\n",
            "| Figure | Value |\n|---|---|",
            *(f"| {figure} | {estimate} |" for figure, estimate in self.figures.items()),
            "\nThe test cases played no part in training, calibration or the threshold. Intervals treat "
            "the patient as the unit.",
            "\n## Confounder audit\n",
            str(self.audit or "Not audited."),
            "\n## Data\n",
            f"| Part | Patients | {' | '.join(f'Cases: {kind}' for kind in self.classes)} |",
            "|---" * (2 + len(self.classes)) + "|",
            *(
                f"| {split} | {part.patients} | {' | '.join(map(str, part.cases.values()))} |"
                for split, part in self.parts.items()
            ),
            *([f"\nCases left out: {tallied(self.left_out)}."] if self.left_out else []),
            f"\nTraining used the boxes on {counted(self.films_with_boxes, 'film')}, for "
            f"{counted(self.epochs, 'epoch')} with seed {self.seed}.",
            *(f"\n{CREDITS.get(dataset, dataset)}" for dataset in self.datasets),
        ]
        return "\n".join(lines) + "\n"
