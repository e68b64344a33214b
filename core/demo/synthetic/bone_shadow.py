"""The skeleton as a film sees it, with the detail that is too fine for voxels."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.demo.synthetic.fracture import Fragment
from core.demo.synthetic.projection import View, move, project
from core.demo.synthetic.skeleton import Hip
from core.demo.synthetic.solids import Array, length, ramp
from core.demo.synthetic.texture import arcs, mottle


def bone_shadow(rng: np.random.Generator, view: View, hips: Sequence[Hip], spine: Fragment) -> Array:
    """Millimetres of cortical bone along each ray."""
    pelvis = _project_all([hip.hip_bone for hip in hips] + [spine], view)
    pelvis = _individualise(rng, pelvis, view, hips)
    femurs = _project_all([piece for hip in hips for piece in hip.femur], view)
    for hip in hips:
        _add_trabecular_arcs(rng, femurs, view, hip)

    bone = pelvis + femurs
    millimetre = 1 / view.mm_per_pixel
    trabeculae = (
        0.36 * mottle(rng, bone.shape, 0.8 * millimetre)
        + 0.24 * mottle(rng, bone.shape, 2.2 * millimetre)
        + 0.26 * mottle(rng, bone.shape, 8 * millimetre)
    )
    return np.asarray(bone + trabeculae * ramp(bone, 0, 8))


def _project_all(fragments: Sequence[Fragment], view: View) -> Array:
    total = view.blank()
    for fragment in fragments:
        total += project(fragment.volume, fragment.pose, view)
    return total


def _individualise(rng: np.random.Generator, pelvis: Array, view: View, hips: Sequence[Hip]) -> Array:
    """A gentle warp makes every pelvis its own. It spares the sockets, which must still fit the heads."""
    coarse = 16
    shape = view.height // coarse, view.width // coarse
    rows, columns = (np.indices(shape, np.float32) + 0.5) * coarse
    freedom = np.full(shape, 2.1 / view.mm_per_pixel, np.float32)
    for hip in hips:
        column, row = view.pixels(hip.centre)
        freedom *= ramp(length(columns - column, rows - row) * view.mm_per_pixel, 28, 90)
    size, grain = (view.width, view.height), 65 / view.mm_per_pixel / coarse
    right, down = (cv2.resize(freedom * mottle(rng, shape, grain), size) for _ in range(2))
    right = right + np.arange(view.width, dtype=np.float32)
    down = down + np.arange(view.height, dtype=np.float32)[:, None]
    return cv2.remap(pelvis, right, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _add_trabecular_arcs(rng: np.random.Generator, femurs: Array, view: View, hip: Hip) -> None:
    """The compressive and tensile groups, as arcs round two points medial to the femur."""
    column, row = view.pixels(move(hip.femur_pose, (28, 0, 28)))
    reach = 62 / view.mm_per_pixel
    top, left = max(int(row - reach), 0), max(int(column - reach), 0)
    patch = femurs[top : int(row + reach), left : int(column + reach)]
    rows, columns = np.indices(patch.shape, np.float32)
    rows, columns = rows + top, columns + left
    strength = 0.55 * ramp(length(columns - column, rows - row), reach, 0.6 * reach) * ramp(patch, 2, 9)
    for pivot in ((-95, 0, 48), (0, 0, 72)):
        pivot_column, pivot_row = view.pixels(move(hip.femur_pose, pivot)).tolist()
        patch += strength * arcs(rng, columns - pivot_column, rows - pivot_row, 0.7 / view.mm_per_pixel)
