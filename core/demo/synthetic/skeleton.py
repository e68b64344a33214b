"""One patient's bones: the shared shapes, sized, posed and perhaps broken."""

from dataclasses import dataclass

import numpy as np

from core.demo.synthetic.case import Stream, SyntheticCase, random_stream
from core.demo.synthetic.femur import femur
from core.demo.synthetic.fracture import Fragment, break_femur
from core.demo.synthetic.pelvis import HIP_CENTRE, hip_bone, lower_spine
from core.demo.synthetic.projection import X_AXIS, Y_AXIS, Z_AXIS, move, shift, stretch, turn
from core.demo.synthetic.solids import Array
from domain.findings import Side


@dataclass(frozen=True)
class Hip:
    hip_bone: Fragment
    femur: tuple[Fragment, ...]
    femur_pose: Array  # where the femur would lie unbroken
    fracture_surface: Array | None

    @property
    def centre(self) -> Array:
        return self.femur_pose[:3, 3]


@dataclass(frozen=True)
class Skeleton:
    spine: Fragment
    hips: dict[Side, Hip]


def mirror(side: Side) -> Array:
    """Shapes are modelled on the left."""
    return stretch(1 if side is Side.LEFT else -1, 1, 1)


def build_skeleton(case: SyntheticCase) -> Skeleton:
    rng = random_stream(case.seed, case.index, Stream.BODY)
    arthrosis = bool(case.findings.arthrosis)
    size = rng.normal(0.96 if case.patient.is_female else 1.02, 0.03)
    breadth = rng.normal(1.04 if case.patient.is_female else 0.98, 0.02)
    pelvis_pose = turn(X_AXIS, rng.normal(0, 4.5)) @ stretch(size * breadth, size, size / breadth)

    # A shear that leaves the head in place varies the neck's angle and the shaft's offset.
    femur_shape = stretch(size * rng.uniform(0.97, 1.04), size, size)
    femur_shape[2, 0] = rng.uniform(-0.1, 0.1)
    anteversion, adduction = rng.normal(10, 7), rng.normal(3, 3)

    hips = {}
    for side in (Side.LEFT, Side.RIGHT):
        narrowing = rng.uniform(2.4, 3.6) if arthrosis else rng.uniform(-0.3, 0.6)
        centre = move(pelvis_pose, HIP_CENTRE) + narrowing * np.array([0.2, 0, -1])
        leg = turn(Y_AXIS, -adduction + rng.normal(0, 3)) @ turn(Z_AXIS, anteversion + rng.normal(0, 6))
        pose = mirror(side) @ shift(centre) @ leg @ femur_shape
        pieces, surface = _femur_pieces(case, side, pose)
        socket = Fragment(hip_bone(arthrosis=arthrosis), mirror(side) @ pelvis_pose)
        hips[side] = Hip(socket, pieces, pose, surface)
    return Skeleton(Fragment(lower_spine(), pelvis_pose), hips)


def _femur_pieces(case: SyntheticCase, side: Side, pose: Array) -> tuple[tuple[Fragment, ...], Array | None]:
    whole = femur(arthrosis=bool(case.findings.arthrosis))
    if case.pattern is None or side is not case.findings.side:
        return (Fragment(whole, pose),), None
    broken = break_femur(
        random_stream(case.seed, case.index, Stream.FRACTURE),
        whole,
        case.pattern,
        displaced=bool(case.findings.displaced),
        beam=np.linalg.inv(pose)[:3, 1],
    )
    pieces = tuple(Fragment(piece.volume, pose @ piece.pose) for piece in broken.fragments)
    return pieces, move(pose, broken.surface)
