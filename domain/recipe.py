from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """How to train a classifier."""

    backbone: str = "timm/convnext_tiny.fb_in22k_ft_in1k"
    epochs: int = 10
    seed: int = 0
    sensitivity: float = 0.95  # on the validation cases, of the verdicts that are not negative
    all_examinations: bool = False
    each_case_a_patient: bool = False
