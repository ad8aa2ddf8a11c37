import numpy as np
from skimage.color import rgb2lab

from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_lab, linear_to_srgb


def test_lab_agrees_with_scikit_image():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    ours = np.moveaxis(linear_to_lab(SRGB_TO_LINEAR[pixels]), 0, -1)
    np.testing.assert_allclose(ours, rgb2lab(pixels), atol=0.02)


def test_every_level_survives_linear_light():
    assert linear_to_srgb(SRGB_TO_LINEAR).tolist() == list(range(256))
