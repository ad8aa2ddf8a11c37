import numpy as np
from scipy import ndimage

from dermalens.findings.dermoscopy import examine
from tests.drawing import ANGLE, RADIUS, X, Y, disc, lesion_of, painted

MASK = disc(100)
PLACES = [(-50, -30), (-20, 40), (10, -55), (35, 10), (55, 50)]


def examine_pattern(pattern):
    pixels = painted((MASK, "light_brown"), (MASK & pattern, "dark_brown"))
    return examine(lesion_of(ndimage.gaussian_filter(pixels, (0.7, 0.7, 0)), MASK))


def structures(pattern):
    return examine_pattern(pattern).structures


def spots(radius):
    return np.any([disc(radius, x + 0.5, y + 0.5) for x, y in PLACES], axis=0)


def test_an_even_lesion_is_structureless():
    assert [name for name, found in structures(disc(0)).items() if found.present] == [
        "structureless"
    ]


def test_a_mesh_is_a_network_and_its_knots_are_not_dots():
    found = structures((X % 7 < 2) | (Y % 7 < 2))
    assert found["network"].amount > 0.9
    assert not any(found[name].present for name in ("dots", "globules", "structureless"))


def test_a_mesh_is_drawn_as_network_and_ridges_and_packed_globules_are_not():
    globules = np.hypot(X % 9 - 4, Y % 9 - 4) < 2.6
    patterns = ((X % 7 < 2) | (Y % 7 < 2), Y % 7 < 2, globules)
    shares = [examine_pattern(each).candidates["network"].sum() / MASK.sum() for each in patterns]
    assert np.round(shares).tolist() == [1, 0, 0]


def test_small_spots_are_dots_and_larger_ones_globules():
    small, large = structures(spots(0.8)), structures(spots(2.4))
    assert (small["dots"].amount, small["globules"].amount) == (5, 0)
    assert (large["dots"].amount, large["globules"].amount) == (0, 5)


def draw_spokes(count):
    return (np.abs(np.sin(count / 2 * ANGLE)) * RADIUS * 2 / count < 1.2) & (RADIUS < 97)


def test_lines_are_streaks_only_if_several_run_outwards_from_heavy_pigment():
    assert structures(draw_spokes(36) | disc(82))["streaks"].amount == 36
    assert structures(draw_spokes(8) | disc(82))["streaks"].amount == 0
    assert structures(draw_spokes(36) & ~disc(70))["streaks"].amount == 0
    assert structures(np.abs(RADIUS - 85) < 1.2)["streaks"].amount == 0


def test_parallel_lines_are_not_streaks():
    assert structures(Y % 9 < 2)["streaks"].amount == 0


def test_a_red_line_is_a_vessel_and_the_pink_between_white_lines_is_not():
    pink, is_line = (214, 150, 152), (np.abs(Y - X / 3) < 1.2) & disc(70)

    def find_vessels(patch):
        pixels = ndimage.gaussian_filter(painted((MASK, pink), patch), (0.7, 0.7, 0))
        return examine(lesion_of(pixels, MASK)).candidates["vessels"]

    assert 0.5 < find_vessels((is_line, "red")).sum() / is_line.sum() < 2
    assert not find_vessels((is_line, "white"))[40:-40, 40:-40].any()
