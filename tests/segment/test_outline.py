import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from dermalens.segment.outline import _pixel_corners, choose_lesion, trace
from tests.drawing import disc


def test_a_disc_has_its_area_perimeter_and_centre():
    outline = trace(disc(80, x=30, y=-10))
    assert outline.area == pytest.approx(math.pi * 80**2, rel=0.005)
    assert outline.perimeter == pytest.approx(2 * math.pi * 80, rel=0.01)
    assert outline.points.mean(0) == pytest.approx([222, 134], abs=0.1)


def test_the_central_lesion_wins_over_a_larger_one_in_a_corner():
    mask, rivals = choose_lesion(disc(30) | disc(45, 140, 95) | disc(5, -100, 0))
    assert (mask == disc(30)).all()
    assert rivals == 1


def test_holes_are_filled():
    assert (choose_lesion(disc(80) & ~disc(30))[0] == disc(80)).all()


@given(arrays(bool, (9, 11)).filter(np.any))
def test_the_walk_encloses_exactly_the_chosen_pixels_clockwise(mask):
    lesion, _ = choose_lesion(mask)
    x, y = _pixel_corners(lesion).T
    assert ndimage.label(lesion)[1] == 1
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == lesion.sum()
