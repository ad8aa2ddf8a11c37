import math

import numpy as np
import pytest

from dermalens.hosts.native import runtime
from dermalens.literature.findings import dots, spectral_lines, veil_methods
from dermalens.literature.opinion import About
from dermalens.models.request import scores_of
from tests.drawing import ANGLE, RADIUS, X, Y, disc, ellipse, painted, reading_of

LESION = disc(100)


def draw_on_lesion(marks, paint="dark_brown"):
    return painted((LESION, "light_brown"), (marks & LESION, paint))


@pytest.mark.parametrize(("wavelength", "gain"), [(16, 1 / 2), (8, 15 / 16), (32, 1 - 2**-0.25)])
def test_the_high_pass_filter_has_a_gaussians_gain(wavelength, gain):
    wave = np.cos(2 * np.pi * X / wavelength).astype(np.float32)
    assert spectral_lines.filter_high_pass(100 + wave) == pytest.approx(gain * wave, abs=0.02)


def test_a_grid_of_nine_by_nine_cells_is_a_network_of_81_meshes():
    square = (X > -41) & (X < 42) & (Y > -41) & (Y < 42)
    grid = square & (((X + 41) % 9 < 2) | ((Y + 41) % 9 < 2))
    reading = reading_of("fft-structures", draw_on_lesion(grid), LESION)
    assert (reading["meshes"], reading["streaks"]) == (81, 0)
    assert reading["mesh_area_mean"] == pytest.approx(7 * 7)
    assert reading["network_share"] == pytest.approx(square.sum() / LESION.sum(), rel=0.02)


def test_radial_lines_at_the_border_are_streaks_and_tangential_ones_are_not():
    beside_spoke = np.abs((ANGLE + np.pi / 12) % (np.pi / 6) - np.pi / 12) * RADIUS
    radial = (beside_spoke < 1.5) & (RADIUS > 75)
    tangential = (beside_spoke < 10) & (np.abs(RADIUS - 85) < 1.5)
    readings = [
        reading_of("fft-structures", draw_on_lesion(m), LESION) for m in (radial, tangential)
    ]
    assert [(each["streaks"], each["meshes"]) for each in readings] == [(12, 0), (0, 0)]


def test_inverse_diffusion_amplifies_a_faint_wave_as_the_backward_heat_equation_does():
    wave = np.cos(2 * np.pi * X / 8).astype(np.float32)
    growth = (1 + dots.TIME_STEP * (2 - 2 * math.cos(2 * math.pi / 8))) ** dots.STEP_COUNT
    assert dots.invert_diffusion(0.1 * wave) == pytest.approx(0.1 * growth * wave, abs=1e-4)


def test_dots_are_counted_and_located_and_a_line_is_not_one():
    centres = [(50, 0), (0, 50), (30, 40), (-30, 40), (40, -30)]
    marks = np.any([disc(2.2, x + 0.5, y + 0.5) for x, y in centres], 0) | (np.abs(Y + 60) < 1.5)
    reading = reading_of("diffusion-dots", draw_on_lesion(marks), LESION)
    assert reading["dots"] == 5
    assert reading["density"] == pytest.approx(5000 / (np.pi * 100**2), rel=0.01)
    assert reading["radius_mean"] == pytest.approx(0.5, abs=0.01)
    assert reading["dots_offset"] == pytest.approx(np.hypot(*np.mean(centres, 0)) / 100, abs=0.01)


def test_ellipticity_is_one_for_an_ellipse_and_nine_over_pi_squared_for_a_rectangle():
    assert veil_methods.compute_ellipticity(ellipse(90, 30, 25)) == pytest.approx(1, abs=0.002)
    rectangle = (np.abs(X) < 80) & (np.abs(Y) < 20)
    assert veil_methods.compute_ellipticity(rectangle) == pytest.approx(9 / np.pi**2)


def test_circularity_of_a_square_follows_from_the_integral_along_its_side():
    mean = (math.sqrt(2) + math.asinh(1)) / 2
    square = (np.abs(X) < 100) & (np.abs(Y) < 100)
    expected = mean / math.sqrt(4 / 3 - mean**2)
    assert veil_methods.compute_circularity(square) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("method", "quantity", "paint"),
    [
        ("veil-shape", "veil_share", "blue_grey"),
        ("region-regression", "regression_share", (150, 140, 138)),
        ("region-pigmentation", "pigmentation_share", "black"),
    ],
)
def test_a_patch_of_half_the_radius_is_a_quarter_of_the_lesion(method, quantity, paint):
    with_patch, plain = (draw_on_lesion(disc(radius, 20), paint) for radius in (50, 0))
    assert reading_of(method, with_patch, LESION)[quantity] == pytest.approx(0.25, abs=0.03)
    assert reading_of(method, plain, LESION)[quantity] < 0.01


def test_celebis_second_tree_calls_a_veil_melanoma_and_a_plain_disc_not():
    host = runtime.get_host(None)
    about = About.from_json(runtime.run_synchronously(host.describe("celebi-veil-tree")))
    readings = [
        reading_of("veil-shape", draw_on_lesion(disc(radius, 20), "blue_grey"), LESION)
        for radius in (50, 0)
    ]
    rows = [[each[name.partition(".")[2]] for name in about.inputs] for each in readings]
    scoring = scores_of(host.infer, "celebi-veil-tree", np.array(rows, float))
    veiled, plain = runtime.run_synchronously(scoring)[:, 1]
    assert plain < 0.5 < veiled
