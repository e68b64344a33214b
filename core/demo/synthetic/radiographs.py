"""Positions the patient and takes the two films."""

from dataclasses import dataclass

import numpy as np

from core.demo.synthetic.bone_shadow import bone_shadow
from core.demo.synthetic.case import Stream, SyntheticCase, random_stream
from core.demo.synthetic.detector import collimate, detect, place_marker
from core.demo.synthetic.projection import X_AXIS, Y_AXIS, Z_AXIS, View, shift, turn
from core.demo.synthetic.skeleton import Skeleton, build_skeleton, mirror
from core.demo.synthetic.soft_tissue import soft_tissue
from core.demo.synthetic.solids import Array
from domain.findings import Box, Side

_MAGNIFICATION = 1.12


@dataclass(frozen=True)
class Radiograph:
    brightness: Array  # 0 to 1, bone white
    side: Side  # BOTH for the AP pelvis
    kvp: int
    milliampere_seconds: int
    detector_spacing: float  # mm
    box: Box | None


def take_radiographs(case: SyntheticCase) -> list[Radiograph]:
    skeleton = build_skeleton(case)
    ap_rng = random_stream(case.seed, case.index, Stream.AP)
    lateral_rng = random_stream(case.seed, case.index, Stream.LATERAL)
    return [
        _expose(ap_rng, case, skeleton, _ap_view(ap_rng, case), Side.BOTH),
        _expose(lateral_rng, case, skeleton, _lateral_view(lateral_rng, case, skeleton), case.imaged_side),
    ]


def _ap_view(rng: np.random.Generator, case: SyntheticCase) -> View:
    centre = rng.uniform((-8, 0, -24), (8, 0, 12))
    pose = shift(-centre) @ turn(Y_AXIS, rng.normal(0, 1.8)) @ turn(Z_AXIS, rng.normal(0, 2.5))
    scanner = case.scanner
    return View(pose, scanner.long_side, scanner.short_side, rng.uniform(380, 405) / scanner.long_side)


def _lateral_view(rng: np.random.Generator, case: SyntheticCase, skeleton: Skeleton) -> View:
    """Cross-table: the beam enters from the groin, square to the neck, with the other leg raised away."""
    side = case.imaged_side
    aim = turn(X_AXIS, rng.uniform(36, 50)) @ turn(Z_AXIS, 90 + rng.normal(0, 5))
    framing = shift(rng.uniform((-14, 0, -42), (14, 0, -22))) @ turn(Y_AXIS, rng.normal(0, 9))
    pose = mirror(side) @ framing @ aim @ mirror(side) @ shift(-skeleton.hips[side].centre)
    scanner = case.scanner
    return View(pose, scanner.short_side, scanner.long_side, rng.uniform(205, 230) / scanner.long_side)


def _expose(
    rng: np.random.Generator, case: SyntheticCase, skeleton: Skeleton, view: View, side: Side
) -> Radiograph:
    is_ap = side is Side.BOTH
    hips = list(skeleton.hips.values()) if is_ap else [skeleton.hips[side]]
    kvp = case.scanner.kvp + int(rng.integers(-3, 4)) + (0 if is_ap else 6)
    bone = case.patient.bone_density * bone_shadow(rng, view, hips, skeleton.spine)
    film = detect(rng, case.scanner, water=soft_tissue(rng, view, case.patient, hips), bone=bone, kvp=kvp)
    collimate(rng, case.scanner, film)
    marks_right = rng.random() < 0.6 if is_ap else side is Side.RIGHT
    place_marker(rng, film, "R" if marks_right else "L", on_image_left=marks_right)

    surface = skeleton.hips[case.imaged_side].fracture_surface
    return Radiograph(
        brightness=film,
        side=side,
        kvp=kvp,
        milliampere_seconds=round(
            (20 if is_ap else 40) * (case.patient.bmi / 25) ** 2 * rng.uniform(0.8, 1.2)
        ),
        detector_spacing=view.mm_per_pixel * _MAGNIFICATION,
        box=None if surface is None else _box_round(surface, view),
    )


def _box_round(points: Array, view: View) -> Box:
    fractions = np.clip(view.pixels(points) / (view.width, view.height), 0, 1)
    return Box(*fractions.min(axis=0).tolist(), *fractions.max(axis=0).tolist())
