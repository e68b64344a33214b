"""Smoothly joined solids on a voxel grid, as signed distances in millimetres (negative inside).

Points are (x, y, z): towards the patient's left, back and feet. Arrays are indexed [y, z, x], so that
one slice faces an AP beam.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline, RBFInterpolator

type Array = NDArray[Any]
type Point = Sequence[float]
type Region = tuple[slice, slice, slice]

_FAR = 30.0


@dataclass(frozen=True)
class Volume:
    """Density per voxel, with 1 for cortical bone."""

    density: Array
    origin: Array
    spacing: float

    def coordinates(self) -> tuple[Array, Array, Array]:
        """The voxels' x, y and z, shaped to broadcast against each other."""
        y, z, x = np.ogrid[tuple(slice(size) for size in self.density.shape)]
        x, y, z = (
            (start + self.spacing * steps).astype(np.float32)
            for start, steps in zip(self.origin, (x, y, z), strict=True)
        )
        return x, y, z

    def holding(self, density: Array) -> Volume:
        return Volume(density.astype(np.float32, copy=False), self.origin, self.spacing)


def ramp(values: Array, start: float, end: float) -> Array:
    """0 at `start`, 1 at `end`, and level beyond them."""
    return np.clip((values - start) / (end - start), 0, 1)


def length(*components: Array) -> Array:
    return np.asarray(np.sqrt(sum(component * component for component in components)))


def smooth_union(first: Array, second: Array, blend: float) -> Array:
    overlap = np.maximum(blend - np.abs(first - second), 0)
    return np.asarray(np.minimum(first, second) - overlap * overlap / (4 * blend))


def smooth_curve(points: Sequence[Point], *, closed: bool = False) -> Array:
    knots = np.array([*points, points[0]] if closed else points, float)
    spline = CubicSpline(np.arange(len(knots)), knots, bc_type="periodic" if closed else "natural")
    return np.asarray(spline(np.linspace(0, len(knots) - 1, 8 * len(knots))))


class Solid:
    """A bone under construction."""

    def __init__(self, low: Point, high: Point, spacing: float) -> None:
        columns, slices, rows = np.ceil((np.array(high) - low) / spacing).astype(int)
        self.distance: Array = np.full((slices, rows, columns), _FAR, np.float32)
        self.grid = Volume(np.broadcast_to(np.float32(0), self.distance.shape), np.array(low), spacing)
        self.x, self.y, self.z = self.grid.coordinates()

    def add_ellipsoid(self, centre: Point, radii: Point, blend: float) -> None:
        region, x, y, z = self._around(centre, centre, max(radii) + 1.5 * blend + 3)
        reach = length((x - centre[0]) / radii[0], (y - centre[1]) / radii[1], (z - centre[2]) / radii[2])
        self._join(region, (reach - 1) * min(radii), blend)

    def add_tube(self, path: Sequence[Point], blend: float) -> None:
        """Each point of the path is (x, y, z, radius)."""
        points = np.array(path)
        margin = points[:, 3].max() + 1.5 * blend + 3
        region, x, y, z = self._around(points[:, :3].min(0), points[:, :3].max(0), margin)
        nearest = np.full_like(self.distance[region], _FAR)
        for start, end in pairwise(path):
            dx, dy, dz, growth = (b - a for a, b in zip(start, end, strict=True))
            px, py, pz = x - start[0], y - start[1], z - start[2]
            along = ramp(px * dx + py * dy + pz * dz, 0, dx * dx + dy * dy + dz * dz)
            gap = length(px - along * dx, py - along * dy, pz - along * dz) - start[3] - along * growth
            np.minimum(nearest, gap, out=nearest)
        self._join(region, nearest, blend)

    def add_plate(self, outlines: Sequence[Sequence[Point]], relief: Sequence[Point]) -> None:
        """A curved plate with round edges, from its AP outline and holes, each a loop of (x, z).

        Each point of the relief is (x, z, y of the mid-surface, half thickness along y).
        """
        edge = self.distance_to_outline(outlines)
        marks = np.array(relief, float)
        plane = np.stack(np.broadcast_arrays(self.x[0], self.z[0]), axis=-1)
        fitted = RBFInterpolator(marks[:, :2], marks[:, 2:])(plane.reshape(-1, 2)).astype(np.float32)
        middle, half = fitted.T.reshape(2, *edge.shape)
        slope = length(*np.gradient(middle, self.grid.spacing))
        foreshortening = 1 / np.sqrt(1 + slope * slope)
        half = np.maximum(half * foreshortening, 1.5)
        rounding = np.minimum(half, 7)
        sideways = edge + rounding
        through = np.abs(self.y - middle) * foreshortening - half + rounding
        outside = length(np.maximum(sideways, 0), np.maximum(through, 0))
        self._join(np.s_[:, :, :], outside + np.minimum(np.maximum(sideways, through), 0) - rounding, 2)

    def carve(self, cavity: Array, blend: float) -> None:
        self.distance = -smooth_union(-self.distance, cavity, blend)

    def distance_to_outline(self, outlines: Sequence[Sequence[Point]]) -> Array:
        """Signed distance in the AP plane, drawn finer than the grid to keep the edge free of steps."""
        fine = 4
        rows, columns = self.distance.shape[1:]
        inside = np.zeros((rows * fine, columns * fine), np.uint8)
        loops = [
            ((smooth_curve(loop, closed=True) - self.grid.origin[::2]) / self.grid.spacing + 0.5) * fine
            for loop in outlines
        ]
        cv2.fillPoly(inside, [loop.astype(np.int32) for loop in loops], (1,))
        signed = np.subtract(
            cv2.distanceTransform(1 - inside, cv2.DIST_L2, 5), cv2.distanceTransform(inside, cv2.DIST_L2, 5)
        )
        return cv2.resize(signed * (self.grid.spacing / fine), (columns, rows), interpolation=cv2.INTER_AREA)

    def nearness(self, path: Sequence[Point], width: float) -> Array:
        """1 on a curve of (x, z) in the AP plane, fading over `width`."""
        curve = smooth_curve(path).astype(np.float32)
        squared = (self.x[0, ..., None] - curve[:, 0]) ** 2 + (self.z[0, ..., None] - curve[:, 1]) ** 2
        return np.asarray(np.exp(-np.minimum(squared.min(axis=-1) / width**2, 20)))

    def unevenness(self, grain: float) -> Array:
        """A fixed field of lumps about `grain` millimetres across, with a standard deviation near 1."""
        rng = np.random.default_rng(round(grain))
        slices, rows, columns = self.distance.shape
        cells = [int(size * self.grid.spacing / grain) + 2 for size in self.distance.shape]
        coarse = rng.standard_normal((cells[0], cells[1] * cells[2]), np.float32)
        layers = cv2.resize(coarse, (coarse.shape[1], slices), interpolation=cv2.INTER_CUBIC)
        return np.stack(
            [
                cv2.resize(layer.reshape(cells[1:]), (columns, rows), interpolation=cv2.INTER_CUBIC)
                for layer in layers
            ]
        )

    def deeper_than(self, depth: Array | float) -> Array:
        """The share of each voxel that lies more than `depth` under the surface."""
        return ramp(self.distance + depth, 0.6 * self.grid.spacing, -0.6 * self.grid.spacing)

    def as_bone(self, cortex: Array | float, marrow: Array | float) -> Volume:
        """Dense to a depth of `cortex`, and of density `marrow` within."""
        core = self.deeper_than(cortex)
        return self.grid.holding(self.deeper_than(0) - core * (1 - marrow))

    def _around(self, low: ArrayLike, high: ArrayLike, margin: float) -> tuple[Region, Array, Array, Array]:
        first = (np.array(low) - margin - self.grid.origin) / self.grid.spacing
        last = (np.array(high) + margin - self.grid.origin) / self.grid.spacing
        xs, ys, zs = (slice(max(int(a), 0), max(int(b) + 1, 0)) for a, b in zip(first, last, strict=True))
        return (ys, zs, xs), self.x[:, :, xs], self.y[ys], self.z[:, zs]

    def _join(self, region: Region, distance: Array, blend: float) -> None:
        self.distance[region] = smooth_union(self.distance[region], distance, blend)
