import math

import numpy as np
import pytest

from dermalens.features.shape import compactness, fractal_dimension, longest_chord
from dermalens.segment.outline import trace
from dermalens.types import Outline
from tests.drawing import X, Y, disc, ellipse


def koch_snowflake(depth):
    points = 100 * np.exp(2j * np.pi * np.arange(3) / 3)
    for _ in range(depth):
        third = (np.roll(points, -1) - points) / 3
        peak = points + third + third * np.exp(-1j * np.pi / 3)
        points = np.column_stack([points, points + third, peak, points + 2 * third]).ravel()
    return Outline(disc(1), np.column_stack([points.real, points.imag]))


def test_a_disc_has_compactness_one():
    assert compactness(trace(disc(90))) == pytest.approx(1, rel=0.015)


def test_a_square_has_compactness_four_over_pi():
    square = np.maximum(abs(X), abs(Y)) < 100
    assert compactness(trace(square)) == pytest.approx(4 / math.pi, rel=0.02)


@pytest.mark.parametrize("degrees", [0, 25, 45, 110])
def test_the_diameter_of_an_ellipse_is_its_long_axis(degrees):
    assert math.dist(*longest_chord(trace(ellipse(110, 50, degrees)))) == pytest.approx(
        220, abs=1.5
    )


def test_fractal_dimension_is_one_for_a_disc_and_log_4_over_log_3_for_a_snowflake():
    assert fractal_dimension(trace(disc(90))) == pytest.approx(1, abs=0.02)
    assert fractal_dimension(koch_snowflake(5)) == pytest.approx(math.log(4, 3), abs=0.05)
