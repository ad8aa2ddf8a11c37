import math

import numpy as np
import pytest

from tests.drawing import ANGLE, RADIUS, X, Y, disc, ellipse, painted, reading_of


def of_shape(method, mask, **scale):
    return reading_of(method, painted((mask, "dark_brown")), mask, **scale)


def test_an_ellipse_has_its_diameters_and_area_in_the_originals_pixels_and_in_millimetres():
    size = of_shape("size", ellipse(100, 50, 30), pixel_size=2, mm_per_pixel=0.01)
    assert size["longest_diameter"] == pytest.approx(400, rel=0.01)
    assert size["shortest_diameter"] == pytest.approx(200, rel=0.01)
    assert size["area"] == pytest.approx(math.pi * 200 * 100, rel=0.01)
    assert size["relative_diameter"] == pytest.approx(200 / 384, rel=0.01)
    assert size["diameter_mm"] == pytest.approx(4, rel=0.01)
    assert of_shape("size", disc(50))["diameter_mm"] is None


def test_the_form_of_an_ellipse_and_of_a_cross():
    form = of_shape("form", ellipse(100, 50, 30))
    assert form["lengthening"] == pytest.approx(4, rel=0.01)
    assert form["eccentricity"] == pytest.approx(math.sqrt(3) / 2, rel=0.01)
    assert form["rectangularity"] == pytest.approx(math.pi / 4, rel=0.01)
    cross = (np.minimum(abs(X), abs(Y)) < 30) & (np.maximum(abs(X), abs(Y)) < 90)
    assert of_shape("form", cross)["solidity"] == pytest.approx(5 / 7, rel=0.02)


@pytest.mark.parametrize("lobes", [3, 5, 9])
def test_lobes_raise_their_own_harmonic(lobes):
    border = of_shape("fourier-border", 100 + 5 * np.cos(lobes * ANGLE) > RADIUS)
    amplitudes = [border[f"harmonic_{number}"] for number in range(1, 11)]
    assert amplitudes.pop(lobes - 1) == pytest.approx(0.05, rel=0.1)
    assert max(amplitudes) < 0.005


def test_finer_ripples_move_wavelet_energy_to_finer_levels():
    coarse, fine = (
        of_shape("wavelet-border", 100 + 4 * np.cos(n * ANGLE) > RADIUS) for n in (4, 32)
    )
    assert coarse["level_4"] > 3 * coarse["level_1"]
    assert fine["level_1"] > 3 * fine["level_4"]


def test_a_border_that_fades_on_one_side_has_steep_and_gentle_eighths():
    fade = np.clip((100 - RADIUS) / np.where(X > 0, 1, 60), 0, 1)[..., None]
    pixels = (painted() * (1 - 0.6 * fade)).astype(np.uint8)
    eighths = reading_of("border-gradient", pixels, disc(100))
    assert eighths["gradient_4"] > 3 * eighths["gradient_5"]
    assert eighths["inside_over_outside_1"] == pytest.approx(0.4, abs=0.03)


def test_the_periphery_compares_skin_rim_and_lesion():
    pixels = painted((disc(100), (150, 100, 80)), (disc(70), (50, 30, 20)))
    bands = reading_of("periphery", pixels, disc(100))
    assert bands["red_mean_outer_minus_inner"] == pytest.approx(212 - 150)
    assert bands["red_mean_inner_over_lesion"] == pytest.approx(150 / 101, rel=0.02)
