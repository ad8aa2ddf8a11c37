import numpy as np
import pytest

from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_srgb
from dermalens.literature.preprocess import background, constancy, equalise
from dermalens.literature.preprocess.denoise import median
from dermalens.types import Refusal
from tests.drawing import RADIUS, SHAPE, X, Y, disc, painted

LESION = disc(70)
EVEN = painted((LESION, "dark_brown"))
LIGHT = (1 - (RADIUS / 420) ** 2 + X / 2500)[..., None]
SHADED = (EVEN * LIGHT).astype(np.uint8)


def unevenness(pixels):
    skin = pixels[~disc(76)][:, 1]
    return skin.std() / skin.mean()


def test_a_fitted_background_lifts_a_vignette_and_keeps_the_lesion():
    lifted = background.fitted_background(SHADED)
    assert unevenness(lifted) < unevenness(SHADED) / 10
    assert lifted[LESION].mean() / lifted[~LESION].mean() == pytest.approx(
        EVEN[LESION].mean() / EVEN[~LESION].mean(), rel=0.03
    )


def test_a_flat_field_undoes_the_light_that_it_recorded():
    white = (np.full_like(EVEN, 240) * LIGHT).astype(np.uint8)
    assert unevenness(background.flat_field(SHADED, white)) < unevenness(SHADED) / 10


def test_the_row_background_removes_shading_from_top_to_bottom():
    ramp = (painted() * (0.8 + Y / 800)[..., None]).astype(np.uint8)
    assert unevenness(background.row_background(ramp)) < unevenness(ramp) / 10


def test_the_intrinsic_image_shows_colours_and_not_shading():
    even = painted((LESION, "dark_brown"), (disc(50), "red"), (disc(30), "blue_grey"))
    lit, shaded = (equalise.intrinsic_image(p) for p in (even, (even * LIGHT).astype(np.uint8)))
    assert abs(np.corrcoef(shaded.ravel(), lit.ravel())[0, 1]) > 0.99


def test_the_intrinsic_normalisation_changes_brightness_and_keeps_hue(mole):
    before = np.asarray(mole)
    after = equalise.intrinsic_normalisation(before)
    assert np.abs(after.max(-1).astype(int) - before.max(-1)).mean() > 2
    shares = [pixels / pixels.sum(-1, keepdims=True) for pixels in (before, after)]
    assert np.abs(shares[0] - shares[1]).mean() < 0.003


def test_shades_of_grey_gives_one_photo_under_two_lamps():
    warm, cold = (
        constancy.shades_of_grey(linear_to_srgb(SRGB_TO_LINEAR[EVEN] * lamp)).astype(float)
        for lamp in ([1, 0.9, 0.7], [0.75, 0.9, 1.2])
    )
    assert warm / warm.mean() == pytest.approx(cold / cold.mean(), abs=0.03)


@pytest.mark.parametrize("turns", range(4))
def test_a_chart_undoes_a_cameras_matrix_any_way_up(turns):
    def camera(pixels):
        mix = np.array([[0.7, 0.1, 0.0], [0.15, 0.7, 0.1], [0.0, 0.1, 0.5]])
        return linear_to_srgb(SRGB_TO_LINEAR[pixels] @ mix + 0.02)

    chart = np.rot90(constancy.CHECKER.repeat(40, 0).repeat(40, 1), turns)
    assert np.abs(camera(EVEN).astype(int) - EVEN).max() > 20
    assert (
        np.abs(constancy.colour_checker(camera(EVEN), camera(chart)).astype(int) - EVEN).max() <= 3
    )


def test_a_photo_that_is_no_chart_is_refused():
    with pytest.raises(Refusal, match="ColorChecker"):
        constancy.colour_checker(EVEN, EVEN)


def test_the_median_removes_specks_and_keeps_the_border():
    specks = (np.random.default_rng(0).random(SHAPE) < 0.02)[..., None]
    assert (median(np.where(specks, 255, EVEN).astype(np.uint8)) == EVEN).mean() > 0.998
