import numpy as np
import pytest
from scipy import ndimage
from skimage import feature, filters

from dermalens.literature.features import filter_banks, texture_statistics
from tests.drawing import RADIUS, SHAPE, X, disc, painted, reading_of

LESION = disc(110)
NOISE = np.random.default_rng(0).normal(0, 1, SHAPE)
MOTTLED = np.clip(128 + 150 * ndimage.gaussian_filter(NOISE, 1.5), 0, 255).astype(np.uint8)


def of_grey(method, grey):
    return reading_of(method, np.dstack([np.rint(grey).astype(np.uint8)] * 3), LESION)


def stripes(wavelength):
    """Too faint to be taken for hair."""
    return 128 + 2 * np.sin(2 * np.pi * X / wavelength)


def test_cooccurrence_and_its_statistics_are_scikit_images():
    levels = MOTTLED // 8
    counts = feature.graycomatrix(levels, [1], np.arange(4) * np.pi / 4, 32, symmetric=True)
    theirs = counts.sum(3, keepdims=True)
    ours = texture_statistics.cooccurrence(levels.astype(int), np.ones(SHAPE, bool), 1)
    assert ours == pytest.approx(theirs[..., 0, 0] / theirs.sum())
    for name, value in texture_statistics.haralick(ours).items():
        if name != "maximum":
            assert value == pytest.approx(feature.graycoprops(theirs, name).item()), name


@pytest.mark.parametrize("radius", [1, 3])
def test_local_binary_patterns_are_scikit_images(radius):
    theirs = feature.local_binary_pattern(MOTTLED, 8, radius, "uniform")
    ours = texture_statistics.uniform_patterns(MOTTLED.astype(np.float32), radius)
    assert (ours == theirs).mean() > 0.998  # they round ties by chance


def test_gabor_responses_are_scikit_images():
    grey = MOTTLED[:60, :80].astype(np.float32)
    for wavelength, responses in filter_banks.gabor_responses(grey).items():
        for angle, ours in zip(filter_banks.GABOR_ANGLES, responses, strict=True):
            assert ours == pytest.approx(
                np.hypot(*filters.gabor(grey, 1 / wavelength, angle)), abs=0.01
            )


def test_runs_are_counted_along_rows_and_columns_within_the_mask():
    levels = np.array([[1, 1, 2], [1, 3, 3]])
    greys, lengths = texture_statistics.runs(levels, levels != 2)
    assert sorted(zip(greys, lengths, strict=True)) == [
        (1, 1),
        (1, 1),
        (1, 2),
        (1, 2),
        (3, 1),
        (3, 1),
        (3, 2),
    ]


def test_stripes_answer_in_their_own_band():
    octaves = of_grey("fourier-energies", stripes(12))
    assert octaves["octave_3"] == pytest.approx(2 / 2**0.5, rel=0.1)
    assert max(octaves["octave_2"], octaves["octave_4"]) < 0.25
    energies = of_grey("gabor", stripes(8))
    assert energies["wavelength_8_mean"] > 4 * energies["wavelength_16_mean"]
    assert energies["wavelength_8_anisotropy"] > 3
    haar = of_grey("wavelet-energies", stripes(8))
    assert haar["l_level_3"] > 1.5 * haar["l_level_1"] > haar["l_level_4"]


def test_gradients_of_a_dark_centre_point_outwards():
    assert of_grey("gradient-histograms", 20 + 0.9 * RADIUS)["direction_1"] > 0.98


def test_dark_and_light_spots_are_told_apart():
    spots = ndimage.gaussian_filter((NOISE > 2.9) * 900.0, 2)
    dark, light = (of_grey("gaussian-derivatives", 128 + sign * spots) for sign in (-1, 1))
    assert dark["dark_spots_2_spread"] > 3 * dark["light_spots_2_spread"]
    assert light["light_spots_2_spread"] == pytest.approx(dark["dark_spots_2_spread"], rel=0.1)


def test_a_ramp_has_dimension_two_and_noise_nearly_three():
    assert of_grey("surface-dimension", 128 + X / 1.6)["dimension"] == pytest.approx(2, abs=0.05)
    assert of_grey("surface-dimension", 128 + 2 * NOISE)["dimension"] > 2.65


def test_a_second_colour_adds_visual_words():
    plain = painted((disc(130), "light_brown"))
    two = painted((disc(130), "light_brown"), (disc(130) & (X > 0), "blue_grey"))
    grainy = [(pixels + 3 * NOISE[..., None]).astype(np.uint8) for pixels in (plain, two)]
    one, both = (reading_of("bag-of-features", pixels, LESION)["entropy"] for pixels in grainy)
    assert both > one + 0.8
