"""The left hip bone and the lower spine, with the origin midway between the femoral heads."""

from functools import cache

import numpy as np

from core.demo.synthetic.femur import HEAD_RADIUS
from core.demo.synthetic.solids import Solid, Volume, length, ramp, smooth_union

HIP_CENTRE = (88.0, 0.0, 0.0)
JOINT_SPACE = 4.2

# fmt: off
_HIP_BONE_OUTLINE = (
    (6, 16), (2.5, 23), (2.5, 35), (6, 46), (15, 53), (27, 63), (41, 71), (55, 71), (66, 62), (71, 49),
    (73, 37), (80, 25), (93, 12), (104, -6), (112, -22), (111, -35), (116, -49), (118, -63), (128, -77),
    (140, -90), (143, -106), (135, -126), (116, -143), (92, -150), (68, -144), (50, -130), (38, -114),
    (33, -97), (36, -79), (43, -66), (53, -57), (61, -45), (64, -30), (61, -15), (53, -3), (39, 7), (20, 13),
)
_OBTURATOR_FORAMEN = ((19, 35), (28, 27), (43, 22), (53, 25), (53, 40), (48, 54), (37, 56), (25, 47))
_HIP_BONE_RELIEF = (
    (6, 20, -46, 9), (6, 44, -36, 8), (20, 22, -42, 8), (40, 14, -30, 8), (26, 58, -12, 6), (40, 68, 10, 8),
    (56, 66, 27, 14), (64, 42, 22, 14), (60, 8, -6, 19), (85, 5, 10, 22), (70, -22, 8, 25), (88, -38, 4, 22),
    (110, -28, -4, 13), (112, -52, -16, 10), (85, -62, 16, 14), (56, -62, 38, 16), (139, -94, -34, 8),
    (118, -84, -6, 6), (96, -104, 24, 3.5), (134, -122, -8, 9), (114, -122, 14, 4.5), (92, -146, 34, 8),
    (72, -120, 44, 5), (64, -88, 42, 12), (50, -126, 62, 9), (36, -96, 68, 11),
)
_PELVIC_BRIM = ((46, -64), (55, -55), (62, -43), (64, -29), (61, -15), (53, -3), (39, 7), (20, 13))
_HALF_SACRUM = (
    (20, -115), (32, -120), (45, -116), (52, -101), (50, -82), (46, -66), (36, -54), (28, -38), (18, -24),
    (9, -17), (5, -8),
)
_SACRAL_FORAMINA = ((21, -94, 6), (19, -74, 5.5), (16, -56, 4.5), (13, -40, 3.5))  # x, z, radius
_SACRAL_RELIEF = (
    (0, -112, 26, 21), (42, -108, 34, 15), (0, -85, 50, 16), (44, -80, 52, 11), (0, -55, 72, 9),
    (30, -50, 70, 6), (0, -25, 76, 5), (0, 0, 66, 3),
)
# fmt: on
_LUMBAR_LEVELS = ((14, -130, 0.3), (6, -164, 0.12), (4, -199, 0), (6, -234, 0))  # y, z and tilt, from L5 up


@cache
def hip_bone(*, arthrosis: bool) -> Volume:
    bone = Solid((0, -60, -154), (147, 84, 82), spacing=1.0)
    bone.add_plate([_HIP_BONE_OUTLINE, _OBTURATOR_FORAMEN], _HIP_BONE_RELIEF)
    bone.add_ellipsoid((59, 22, 55), (9, 16, 15), blend=6)  # ischial tuberosity
    bone.add_ellipsoid((86, 1, -2), (31, 32, 32), blend=7)
    bone.add_tube([(67, 26, -6, 9), (56, 36, -4, 3)], blend=8)  # ischial spine
    if arthrosis:
        bone.add_tube([(112, -12, -22, 3.5), (119, 0, -20, 3), (114, 12, -20, 3.5)], blend=4)

    bone.distance += 0.4 * bone.unevenness(9)

    x, y, z = bone.x - HIP_CENTRE[0], bone.y, bone.z
    socket = length(x, y, z) - HEAD_RADIUS - JOINT_SPACE
    # The socket opens sideways, downwards and forwards, which sets its two walls apart on an AP film.
    beyond_rim = 0.7 * x - 0.27 * y + 0.66 * z - 1 + 2.5 * np.sin((x - z) / 13)
    bone.carve(np.minimum(socket, np.maximum(-beyond_rim, socket - 12)), blend=2)

    brim = bone.nearness(_PELVIC_BRIM, 5)
    sciatic_buttress = bone.nearness([(50, -72), (66, -56), (80, -40)], 13)
    teardrop = bone.nearness([(60, -2), (58, 10), (60, 19), (64, 18), (64, 8)], 1.6)
    ilioischial_line = bone.nearness([(64, -30), (61, -12), (57, 5), (55, 20), (55, 34)], 1.7)
    roof = ramp(z, -12, -23) * ramp(x, -20, -8) * ramp(socket, 8 if arthrosis else 3.6, 1)
    marrow = 0.15 + 0.06 * sciatic_buttress + 0.1 * teardrop + 0.1 * ilioischial_line + 0.36 * roof
    crest = bone.nearness([(136, -92), (130, -120), (112, -136), (90, -142), (66, -135)], 7)
    iliac_pillar = bone.nearness([(108, -35), (113, -62), (128, -88)], 7)
    sacroiliac_joint = bone.nearness([(46, -118), (53, -102), (52, -84), (47, -66)], 1.6)
    marrow += 0.07 * crest + 0.08 * iliac_pillar + 0.04 * ramp(z, 10, 40) - 0.14 * sacroiliac_joint
    # The back of the ilium tapers behind the sacrum, so that its edge barely shows.
    taper = 1 - 0.6 * ramp(bone.x, 56, 34) * ramp(z, -58, -72)
    cortex = 0.6 + 0.65 * brim + 0.35 * iliac_pillar + 0.16 * bone.unevenness(7)
    return bone.grid.holding(bone.as_bone(cortex, marrow).density * taper)


@cache
def lower_spine() -> Volume:
    bone = Solid((-57, -20, -250), (57, 90, 6), spacing=1.25)
    outline = [(0, -113), *_HALF_SACRUM, (0, -4), *((-x, z) for x, z in reversed(_HALF_SACRUM))]
    bone.add_plate([outline], [*_SACRAL_RELIEF, *((-x, *rest) for x, *rest in _SACRAL_RELIEF if x)])
    for y, z, tilt in _LUMBAR_LEVELS:
        _add_vertebra(bone, y, z, tilt)
    bone.distance += 0.55 * bone.unevenness(8)

    # The sacral canals run obliquely: a film shows a soft lucency under a dense arch, not a hole.
    marrow = 0.16 + 0.07 * bone.nearness([(0, -100), (1, -75), (0, -50)], 3.5)
    for x, z, r in _SACRAL_FORAMINA:
        marrow += 0.04 * bone.nearness([(-x + r, z - 4), (0, z - 3), (x - r, z - 4)], 1.5)
        for side in (-1, 1):
            arch = [(side * (x - r), z - 1), (side * x, z - 0.8 * r), (side * (x + 2.2 * r), z + 1)]
            marrow += 0.11 * bone.nearness(arch, 1.4)
            marrow -= 0.12 * bone.nearness([(side * (x - 2), z), (side * (x + 4), z + 2)], 0.8 * r)
    cortex = 0.25 + 0.25 * ramp(bone.z, -105, -120) * ramp(np.abs(bone.x), 32, 22) + 0.1 * bone.unevenness(6)
    return bone.as_bone(cortex, marrow)


def _add_vertebra(bone: Solid, y: float, z: float, tilt: float) -> None:
    height = np.abs(bone.z - z + tilt * (bone.y - y))
    radius = 20.5 + 4 * np.minimum(height / 13, 1) ** 2
    wall = length(bone.x, 1.4 * (bone.y - y)) - radius
    end_plates = height - 12.5 - 1.5 * ramp(wall, -14, 0)
    bone.distance = np.minimum(bone.distance, -smooth_union(-wall, -end_plates, 3))
    for side in (-1, 1):
        bone.add_tube([(side * 15, y + 12, z - 5, 5.5), (side * 16, y + 30, z - 5, 5.5)], blend=2)  # pedicle
        bone.add_tube([(side * 20, y + 28, z - 4, 4), (side * 39, y + 33, z - 8, 4.5)], blend=2)
        bone.add_tube([(side * 17, y + 34, z - 16, 5), (side * 9, y + 38, z + 4, 5)], blend=3)  # lamina
        bone.add_tube([(side * 9, y + 38, z + 4, 4.5), (side * 15, y + 40, z + 19, 5)], blend=3)
    bone.add_ellipsoid((0, y + 50, z + 9), (3.5, 13, 10), blend=3)  # spinous process
