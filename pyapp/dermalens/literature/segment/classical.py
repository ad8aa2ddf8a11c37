"""What every classical segmenter stands behind: no frame, no hair, and half the working size."""

from collections.abc import Callable

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens.imaging.windows import dilate_mask
from dermalens.literature.preprocess.background import fitted_background
from dermalens.literature.preprocess.denoise import dull_razor
from dermalens.types import Mask, Pixels

Segmenter = Callable[[Pixels], Mask]
"""Marks all that looks like lesion. Its lengths suit a picture of about 192 pixels."""

REDUCTION = 2


def cleared(pixels: Pixels, visible: Mask) -> Pixels:
    """The frame takes the colour of the skin beside it, and the lens's darker rim is lifted."""
    pixels = dull_razor(pixels)
    if not visible.all():
        beside = visible & dilate_mask(~visible, 21)
        pixels[~visible] = np.median(pixels[beside], axis=0)
    return fitted_background(np.asarray(Image.fromarray(pixels).reduce(REDUCTION)))


def enlarged(mask: Mask, visible: Mask) -> Mask:
    """Back at the working size, without specks or threads."""
    smooth = Image.fromarray(ndimage.gaussian_filter(mask.astype(np.float32), 1.5))
    return (
        np.asarray(smooth.resize(visible.shape[::-1], Image.Resampling.BILINEAR)) > 0.5
    ) & visible


def segment(segmenter: Segmenter, pixels: Pixels, visible: Mask) -> Mask:
    return enlarged(segmenter(cleared(pixels, visible)), visible)
