"""Affine poses, and parallel projection of a posed volume onto the film."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from core.demo.synthetic.solids import Array, Point, Volume

X_AXIS, Y_AXIS, Z_AXIS = np.eye(3)


def shift(offset: Point | Array) -> Array:
    pose = np.eye(4)
    pose[:3, 3] = offset
    return pose


def stretch(x: float, y: float, z: float) -> Array:
    return np.diag([x, y, z, 1.0])


def turn(axis: Array, degrees: float, about: Point | Array = (0, 0, 0)) -> Array:
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_rotvec(axis * degrees, degrees=True).as_matrix()
    return np.asarray(shift(about) @ pose @ shift(-np.array(about)))


def move(pose: Array, points: Point | Array) -> Array:
    return np.asarray(np.asarray(points) @ pose[:3, :3].T + pose[:3, 3])


@dataclass(frozen=True)
class View:
    """`pose` turns the patient so that x runs across the film, y along the beam and z down the film."""

    pose: Array
    width: int
    height: int
    mm_per_pixel: float

    def pixels(self, points: Point | Array) -> Array:
        """Column and row of points in the patient."""
        centre = np.array([self.width, self.height]) / 2
        return np.asarray(move(self.pose, points)[..., ::2] / self.mm_per_pixel + centre)

    def blank(self) -> Array:
        return np.zeros((self.height, self.width), np.float32)


def project(volume: Volume, pose: Array, view: View) -> Array:
    """Millimetres of cortical bone along each ray.

    Shear-warp (Lacroute and Levoy, 1994): slide the slices until the rays line up, add them, and warp the
    sum once. That is many times cheaper than turning the volume.
    """
    from_voxels = pose @ shift(volume.origin) @ stretch(*(volume.spacing,) * 3)
    corner = view.pixels(move(from_voxels, (0, 0, 0)))
    steps = (view.pixels(move(from_voxels, np.eye(3))) - corner).T
    ray = np.linalg.inv(view.pose @ from_voxels)[:3, 1]  # voxels crossed per millimetre

    if abs(ray[1]) >= abs(ray[2]):
        slices, across, within = volume.density, 1, [0, 2]
    else:
        slices, across, within = volume.density.swapaxes(0, 1), 2, [0, 1]
    offsets = np.outer(np.arange(len(slices)), -ray[within] / ray[across])
    lowest = offsets.min(axis=0)
    total = _add_shifted(slices, offsets - lowest) / float(abs(ray[across]))

    warp = np.column_stack([steps[:, within], corner + steps[:, within] @ lowest])
    return cv2.warpAffine(total, warp, (view.width, view.height), flags=cv2.INTER_LINEAR)


def _add_shifted(slices: Array, offsets: Array) -> Array:
    rows, columns = slices.shape[1:]
    spare_columns, spare_rows = offsets.max(axis=0).astype(int) + 1
    total = np.zeros((rows + spare_rows, columns + spare_columns), np.float32)
    for layer, (right, down) in zip(slices, offsets, strict=True):
        between_pixels = np.array([[1, 0, right % 1], [0, 1, down % 1]])
        target = total[int(down) : int(down) + rows + 1, int(right) : int(right) + columns + 1]
        target += cv2.warpAffine(layer, between_pixels, (columns + 1, rows + 1))
    return total
