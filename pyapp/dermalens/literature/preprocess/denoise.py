"""Messadi et al.'s two ways to clear a photo of hair and bubbles."""

import numpy as np
from scipy import ndimage

from dermalens.preprocess.hair import find_hair, remove_hair
from dermalens.types import Pixels

MEDIAN_WINDOW = 5


def median(pixels: Pixels) -> Pixels:
    """Each channel's median over 5 x 5 pixels. Messadi et al., section 2.1, who give no size."""
    return np.asarray(ndimage.median_filter(pixels, MEDIAN_WINDOW, axes=(0, 1)))


def dull_razor(pixels: Pixels) -> Pixels:
    """Paints out thin, long, dark lines. Lee et al., in Messadi et al., section 2.2."""
    return remove_hair(pixels, find_hair(pixels))
