"""Flesh, bowel gas, skin folds and calcifications. None of it depends on the fracture."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.demo.synthetic.case import Incidental, Patient
from core.demo.synthetic.projection import View, move, shift, stretch
from core.demo.synthetic.skeleton import Hip
from core.demo.synthetic.solids import Array, length, ramp, smooth_curve
from core.demo.synthetic.texture import mottle, soften

_COARSE = 3  # flesh has no fine detail, so it is drawn this many times smaller
_BLEND = 4  # overlapping parts add as a p-norm, which rounds their seams


def soft_tissue(rng: np.random.Generator, view: View, patient: Patient, hips: Sequence[Hip]) -> Array:
    """Millimetres of water along each ray."""
    small = View(view.pose, view.width // _COARSE, view.height // _COARSE, view.mm_per_pixel * _COARSE)
    flesh = _flesh(small, patient, hips)
    detail = 1.6 * mottle(rng, flesh.shape, 22 / small.mm_per_pixel) - _bowel_gas(rng, small)
    # Fat between the muscles leaves faint streaks along the limb.
    detail += 0.9 * cv2.resize(mottle(rng, (small.height // 9, small.width), 5), (small.width, small.height))
    for hip in hips:
        detail += _folds(rng, small, hip)
    flesh += detail * ramp(flesh, 20, 90)
    water = cv2.resize(flesh, (view.width, view.height), interpolation=cv2.INTER_CUBIC)
    return np.asarray(water + _calcifications(rng, view, patient, hips))


def _chord(view: View, pose: Array) -> Array:
    """The length of each ray inside a unit sphere that `pose` turns into an ellipsoid."""
    to_sphere = np.linalg.inv(view.pose @ pose).astype(np.float32)
    x = (np.arange(view.width, dtype=np.float32) - view.width / 2) * view.mm_per_pixel
    z = (np.arange(view.height, dtype=np.float32)[:, None] - view.height / 2) * view.mm_per_pixel
    start = [row[0] * x + row[2] * z + row[3] for row in to_sphere[:3]]
    ray = to_sphere[:3, 1]
    speed = ray @ ray
    along = sum(part * step for part, step in zip(start, ray, strict=True))
    return np.asarray(2 * np.sqrt(np.maximum(along**2 - speed * (length(*start) ** 2 - 1), 0)) / speed)


def _flesh(view: View, patient: Patient, hips: Sequence[Hip]) -> Array:
    girth = 1 + 0.016 * (patient.bmi - 25)
    parts = [shift((0, 5, -150)) @ stretch(172 * girth, 98 * girth, 230)]
    for hip in hips:
        parts.append(hip.femur_pose @ shift((12, 5, 120)) @ stretch(95 * girth, 80 * girth, 280))
        parts.append(hip.femur_pose @ shift((-4, 25, -15)) @ stretch(92 * girth, 84 * girth, 118))
    if not patient.is_female:
        parts.append(shift((0, -45, 88)) @ stretch(27, 22, 36))
    total = np.sum([_chord(view, part) ** _BLEND for part in parts], axis=0)
    return np.asarray(cv2.GaussianBlur(total ** (1 / _BLEND), (0, 0), 1.2))


def _bowel_gas(rng: np.random.Generator, view: View) -> Array:
    """Strings of pockets in the rectum and both flanks, speckled by faeces."""
    pockets = view.blank()
    for start in ((0, 30, -30), (-80, -20, -130), (80, -20, -125), (0, -30, -85), (0, -30, -160)):
        place = rng.normal(start, (14, 10, 14))
        heading = rng.normal(0, 8, 3)
        for _ in range(rng.integers(0, 7)):
            place = place + heading + rng.normal(0, 4, 3)
            axes = rng.uniform((5, 10), (12, 22)) * 2 / view.mm_per_pixel
            ellipse = (view.pixels(place).tolist(), axes.tolist(), rng.uniform(0, 180))
            cv2.ellipse(pockets, ellipse, (rng.uniform(4, 16),), -1)
    speckle = 1 + rng.uniform(0.05, 0.2) * mottle(rng, pockets.shape, 3 / view.mm_per_pixel)
    return np.asarray(cv2.GaussianBlur(pockets, (0, 0), 1.6 / view.mm_per_pixel) * speckle)


def _folds(rng: np.random.Generator, view: View, hip: Hip) -> Array:
    """Skin folds and fat lines over the neck. Unlike a fracture, they run on past the bone."""
    rows, columns = np.indices((view.height, view.width), np.float32)
    total = view.blank()
    waver = mottle(rng, total.shape, 25 / view.mm_per_pixel)
    for _ in range(rng.integers(0, 4)):
        column, row = view.pixels(move(hip.femur_pose, rng.normal((25, 0, 32), 15))).tolist()
        step = np.diff(view.pixels(move(hip.femur_pose, np.array([[0, 0, 0], [0.64, 0, 0.77]]))), axis=0)[0]
        angle = float(np.arctan2(step[1], step[0]) + rng.normal(0, 0.4))
        x, z = (columns - column) * view.mm_per_pixel, (rows - row) * view.mm_per_pixel
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        along = z * cos - x * sin
        across = x * cos + z * sin + rng.uniform(0.001, 0.005) * along**2 + waver
        fade = ramp(np.abs(along), rng.uniform(55, 100), 15)
        if rng.random() < 0.6:
            total += rng.uniform(4, 12) * fade * ramp(across, 1, -1) * ramp(across, -35, 0)
        else:
            total -= rng.uniform(4, 10) * fade * ramp(np.abs(across), rng.uniform(2, 4), 0)
    return total


def _calcifications(rng: np.random.Generator, view: View, patient: Patient, hips: Sequence[Hip]) -> Array:
    specks = view.blank()
    if Incidental.PHLEBOLITHS in patient.incidentals:
        for _ in range(rng.integers(2, 6)):
            place = rng.normal((int(rng.choice((-36, 36))), 20, -14), 7)
            radius = round(rng.uniform(1, 2.3) / view.mm_per_pixel)
            cv2.circle(specks, view.pixels(place).astype(int).tolist(), radius, (rng.uniform(18, 32),), -1)
    if Incidental.CALCIFIED_ARTERIES in patient.incidentals:
        walls = view.blank()
        for hip in hips:
            course = rng.normal([(-14, -36, 5), (-6, -32, 60), (0, -24, 120), (10, -10, 220)], 3)
            line = view.pixels(move(hip.femur_pose, smooth_curve(course.tolist()))).astype(np.int32)
            for diameter, density in ((7, 11), (5, 3)):
                cv2.polylines(walls, [line], False, (density,), round(diameter / view.mm_per_pixel))
        specks += walls * ramp(mottle(rng, walls.shape, 4 / view.mm_per_pixel), -1, 1)
    return soften(specks, 1.2)
