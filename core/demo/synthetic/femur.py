"""A left proximal femur with its head on the origin and its neck in the AP plane."""

from functools import cache

import numpy as np

from core.demo.synthetic.solids import Solid, Volume, length, ramp

HEAD_RADIUS = 23.5
NECK_AXIS = np.array([0.77, 0.0, 0.638])
LESSER_TROCHANTER = (27.0, 9.0, 62.0)


@cache
def femur(*, arthrosis: bool) -> Volume:
    bone = Solid((-26, -27, -26), (78, 29, 235), spacing=0.75)
    bone.add_tube([(46, 0, 42, 19.5), (46, 0, 68, 17.5), (45, -1, 100, 15), (43, -3, 240, 13.5)], blend=1)
    bone.add_tube([(6, 0, 6, 16), (20, 0, 18, 14), (39, 0, 37, 18)], blend=9)
    bone.add_tube([(17, 0, 22, 8), (31, 0, 43, 8), (37, 0, 64, 8)], blend=5)  # calcar
    bone.add_ellipsoid((0, 0, 0), (HEAD_RADIUS,) * 3, blend=3)
    bone.add_ellipsoid((57, 2, 26), (16, 18, 20), blend=8)  # greater trochanter
    bone.add_tube([(61, 4, 18, 9), (53, 9, 5, 6)], blend=5)  # its tip
    bone.add_tube([(52, 13, 10, 5), (46, 16, 32, 5.5), (33, 12, 56, 4.5)], blend=4)  # posterior crest
    bone.add_tube([(36, 5, 64, 11), (*LESSER_TROCHANTER, 6)], blend=8)
    if arthrosis:
        bone.add_tube([(18, -7, -12, 3), (21, 0, -11, 3.5), (18, 8, -12, 3)], blend=3)
        bone.add_tube([(-3, -8, 22, 3), (-1, 0, 26, 3.5), (-3, 8, 22, 3)], blend=3)

    x, z = bone.x[0], bone.z[0]
    calcar = bone.nearness([(13, 29), (22, 39), (29, 52), (31, 70)], 8) * ramp(z, 20, 36)
    off_lesser_trochanter = ramp(length(x - 22, bone.y - 11, 0.7 * (z - 62)), 6, 16)
    cortex = 0.45 + (2.2 * calcar + 5.6 * ramp(z, 42, 130)) * off_lesser_trochanter
    intertrochanteric_line = bone.nearness([(51, 10), (48, 26), (41, 44), (32, 57)], 2.5)
    cortex += 0.35 * intertrochanteric_line + 0.13 * bone.unevenness(6)

    compressive_group = bone.nearness([(-1, -18), (4, 0), (12, 18), (22, 36)], 9)
    tensile_group = bone.nearness([(-10, 6), (10, 2), (30, 12), (50, 32), (60, 55)], 7)
    wards_triangle = bone.nearness([(24, 22), (32, 30)], 8)
    head = ramp(length(x, z), 27, 17)
    marrow = 0.235 - 0.01 * head + 0.08 * compressive_group + 0.03 * tensile_group - 0.04 * wards_triangle
    marrow *= 1 - 0.45 * ramp(z, 50, 110)
    if arthrosis:
        marrow += 0.15 * bone.nearness([(-10, -20), (2, -22), (13, -18)], 6)
    return bone.as_bone(cortex, marrow)
