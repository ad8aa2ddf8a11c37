import numpy as np

from dermalens.findings.dermoscopy import examine
from tests.drawing import PAINTS, RADIUS, SKIN, X, Y, disc, lesion_of, painted


def test_only_the_eighths_where_pigment_is_cut_off_are_abrupt():
    fading = np.clip((100 - RADIUS) / 70, 0, 1)
    pigment = np.where((X > 0) & (Y < 0), disc(100), fading)[..., None]
    pixels = (pigment * PAINTS["dark_brown"] + (1 - pigment) * SKIN).astype(np.uint8)
    assert examine(lesion_of(pixels, disc(100))).abrupt_eighths == [True] * 2 + [False] * 6


def test_a_border_out_of_the_picture_is_unknown_rather_than_gradual():
    mask = disc(110, x=-180)
    eighths = examine(lesion_of(painted((mask, "dark_brown")), mask)).abrupt_eighths
    assert eighths[5:7] == [None, None]
    assert eighths[:4] == [True] * 4
