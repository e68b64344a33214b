"""What a learner learns from. Pixels and features stay on disk, so memory does not grow with the archive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from domain.findings import Box, Detail


@dataclass(frozen=True)
class View:
    picture: Path
    boxes: tuple[Box, ...] = ()
    features: Path | None = None
    mirrored_features: Path | None = None


@dataclass(frozen=True)
class Example:
    views: tuple[View, ...]
    label: int  # 0 is no fracture; the kinds of fracture follow
    details: Mapping[Detail, int] = field(default_factory=dict)  # those that are known

    def mirrored_details(self) -> Mapping[Detail, int]:
        side = self.details.get(Detail.SIDE)
        return self.details if side is None else {**self.details, Detail.SIDE: 1 - side}
