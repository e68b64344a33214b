"""Breaks a femur along a jagged surface and moves the fragments."""

from dataclasses import dataclass

import numpy as np

from core.demo.synthetic.case import Pattern
from core.demo.synthetic.femur import LESSER_TROCHANTER, NECK_AXIS
from core.demo.synthetic.projection import X_AXIS, Y_AXIS, Z_AXIS, move, shift, turn
from core.demo.synthetic.solids import Array, Volume, length, ramp
from core.demo.synthetic.texture import mottle

_LOWEST_BREAK = 100  # mm below the centre of the head
_NECK_PATTERNS = (Pattern.GARDEN_1, Pattern.GARDEN_2, Pattern.GARDEN_3, Pattern.GARDEN_4)


@dataclass(frozen=True)
class Fragment:
    volume: Volume
    pose: Array


@dataclass(frozen=True)
class Break:
    fragments: tuple[Fragment, ...]
    surface: Array  # points on both broken faces, after they moved


def break_femur(
    rng: np.random.Generator, femur: Volume, pattern: Pattern, *, displaced: bool, beam: Array
) -> Break:
    """`beam` is the AP ray in the femur's frame: a crack shows only where it runs nearly along the rays."""
    upper = femur.holding(femur.density[:, : int((_LOWEST_BREAK - femur.origin[2]) / femur.spacing)])
    x, y, z = upper.coordinates()
    in_neck = pattern in _NECK_PATTERNS
    if in_neck:
        centre, slope = NECK_AXIS * rng.uniform(20, 30), rng.uniform(28, 52)
    else:
        centre, slope = np.array([44.0, 0, rng.uniform(35, 43)]), rng.uniform(28, 42)
    normal = np.array([np.cos(np.radians(slope)), 0, np.sin(np.radians(slope))])
    beyond = _beyond_surface(rng, upper, centre, normal, beam)
    if in_neck:
        # An endless plane would slice the trochanters too.
        beyond = np.maximum(beyond, np.maximum(x - 42, z - 48))

    # Undisplaced cracks run from plain to all but occult, as real ones do.
    half_gap = rng.uniform(0.55, 1.4) if displaced else rng.uniform(0.06, 0.55)
    if pattern is Pattern.GARDEN_1:
        half_gap = 0.0
    head = upper.density * ramp(beyond, 0.5 - half_gap, -0.5 - half_gap)
    shaft = femur.density.copy()
    shaft_top = shaft[:, : head.shape[1]]
    shaft_top *= ramp(beyond, half_gap - 0.5, half_gap + 0.5)

    head_pose, shaft_pose = _displace(rng, pattern, displaced, centre, normal)
    fragments = [Fragment(upper.holding(head), head_pose), Fragment(femur.holding(shaft), shaft_pose)]
    if pattern is Pattern.AO_A2:
        tip_x, tip_y, tip_z = LESSER_TROCHANTER
        reach = length(x - tip_x + 4, 0.6 * (y - tip_y), 0.6 * (z - tip_z)) + mottle(rng, head.shape[1:], 7)
        loose = ramp(reach, 14, 13)
        chip = loose * (head + shaft_top)
        head *= 1 - loose
        shaft_top *= 1 - loose
        # The iliopsoas pulls it up and inwards.
        pull = shift((-rng.uniform(6, 13), 0, -rng.uniform(2, 12)))
        tumble = turn(Y_AXIS, rng.uniform(-20, 20), LESSER_TROCHANTER)
        fragments.append(Fragment(upper.holding(chip), pull @ shaft_pose @ tumble))

    on_surface = (np.abs(beyond[::2, ::2, ::2]) < 1) & (upper.density[::2, ::2, ::2] > 0.1)
    points = np.argwhere(on_surface)[:, [2, 0, 1]] * 2 * femur.spacing + femur.origin
    return Break(tuple(fragments), np.vstack([move(head_pose, points), move(shaft_pose, points)]))


def _beyond_surface(
    rng: np.random.Generator, bone: Volume, centre: Array, normal: Array, beam: Array
) -> Array:
    """Millimetres from the fracture surface, positive towards the shaft."""
    x, y, z = bone.coordinates()
    lean = float(beam[0] / beam[1] + rng.normal(0, 0.12))
    x, z = x - float(centre[0]) - lean * y, z - float(centre[2])
    across, down = float(normal[0]), float(normal[2])
    samples = (1, 256)  # more voxels than any line across the bone
    teeth = 1.5 * mottle(rng, samples, 20) + 0.8 * mottle(rng, samples, 6)
    along = ((z * across - x * down) / bone.spacing + teeth.size / 2).astype(np.intp)
    ripple = 0.6 * mottle(rng, bone.density.shape[:2], 9)[:, :, None]
    return np.asarray(x * across + z * down + teeth.take(along, mode="clip") + ripple)


def _displace(
    rng: np.random.Generator, pattern: Pattern, displaced: bool, centre: Array, normal: Array
) -> tuple[Array, Array]:
    """The poses of the head and the shaft. A positive turn about y lifts the neck's stump: varus."""
    upwards = np.cross(Y_AXIS, normal)
    if pattern is Pattern.GARDEN_1:
        head = turn(Y_AXIS, -rng.uniform(3, 12))
        return head, shift(move(head, centre) - centre - normal * rng.uniform(1, 5) - upwards * 0.5)
    if not displaced:
        return np.eye(4), shift(upwards * rng.uniform(0, 1.2)) @ turn(Y_AXIS, rng.uniform(-0.5, 0.5), centre)

    if pattern is Pattern.GARDEN_3:
        varus, slip, opening = rng.uniform(14, 28), rng.uniform(6, 11), rng.uniform(-7, -2)
    elif pattern is Pattern.GARDEN_4:
        varus, slip, opening = rng.uniform(0, 10), rng.uniform(15, 23), rng.uniform(-10, -4)
    else:
        varus, slip, opening = rng.uniform(10, 24), rng.uniform(4, 11), rng.uniform(-2, 3)
    head = turn(Y_AXIS, varus)
    travel = move(head, centre) - centre + upwards * slip + normal * opening - Y_AXIS * rng.uniform(3, 11)
    outward_roll = turn(Z_AXIS, rng.uniform(8, 28), centre)
    return head, shift(travel) @ outward_roll @ turn(X_AXIS, rng.uniform(-10, 10), centre)
