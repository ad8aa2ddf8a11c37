import math

import numpy as np
import pytest
from skimage import color

from tests.drawing import PAINTS, SKIN, X, disc, painted, reading_of

LESION = disc(100)
PLAIN = painted((LESION, "light_brown"))
HALVES = painted((LESION, "light_brown"), (LESION & (X > 0), "black"))
GAP = math.dist(PAINTS["light_brown"], PAINTS["black"])


def test_moments_of_two_equal_halves():
    moments = reading_of("colour-moments", HALVES, LESION)
    assert moments["rgb_red_mean"] == pytest.approx((178 + 28) / 2, abs=1)
    assert moments["rgb_red_spread"] == pytest.approx((178 - 28) / 2, abs=0.1)
    assert moments["lab_l_skewness"] == pytest.approx(0, abs=0.03)
    assert moments["luv_u_kurtosis"] == pytest.approx(1, abs=0.01)
    assert reading_of("colour-moments", PLAIN, LESION)["rgb_red_skewness"] is None


def test_histograms_of_two_equal_halves():
    assert reading_of("channel-histograms", HALVES, LESION)["red_6"] == pytest.approx(0.5, abs=0.01)
    joint = reading_of("joint-histogram", HALVES, LESION)
    assert (joint["bin_111"], joint["bin_322"]) == pytest.approx((0.5, 0.5), abs=0.01)
    assert (joint["colours_used"], joint["entropy"]) == pytest.approx((2, 1), abs=0.01)
    assert reading_of("joint-histogram", painted(), LESION)["distance_from_skin"] == 0


def test_relative_colour_is_the_distance_from_the_skin():
    lesion, skin = color.rgb2lab(np.array([PAINTS["light_brown"], SKIN], np.uint8))
    relative = reading_of("relative-colour", PLAIN, LESION)
    assert relative["distance_mean"] == pytest.approx(math.dist(lesion, skin), rel=1e-3)
    assert relative["red_difference"] == pytest.approx(178 - 212)


def test_variegation_and_clusters_of_two_equal_halves():
    assert reading_of("block-variegation", HALVES, LESION)["mean"] == pytest.approx(
        GAP / 2, rel=0.15
    )
    clusters = reading_of("kmeans-colours", HALVES, LESION)
    assert (clusters["share_1"], clusters["distance_most"]) == pytest.approx((0.5, GAP), rel=0.01)
    assert [reading_of("palette-colours", p, LESION)["colours"] for p in (PLAIN, HALVES)] == [1, 2]


def test_islands_are_counted_and_placed():
    spots = disc(25, 50, 0) | disc(12, -40, 30) | disc(12, -30, -50)
    islands = reading_of(
        "colour-islands", painted((LESION, "light_brown"), (spots, "black")), LESION
    )
    assert islands["islands_1"] == 3
    assert (islands["largest_1"], islands["offset_1"]) == pytest.approx((1 / 16, 0.5), rel=0.02)
