"""Finds the dark frame that a dermatoscope's tube leaves around the picture."""

from functools import reduce

import numpy as np
from scipy import ndimage

from dermalens.imaging.windows import erode_mask
from dermalens.types import Mask, Pixels

DARK_SHARE = 0.35  # of the picture's bright level: under any skin that the same lamp lights
FADE_PIXELS = 6  # the tube's edge is out of focus, and dims the skin beside it
SMALLEST_FRAME = 0.001  # of the picture


def _span(mask: Mask, axis: int) -> Mask:
    """Everything from the first to the last set pixel of each row or column."""
    backwards = np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return np.asarray(np.logical_or.accumulate(mask, axis) & backwards)


def field_of_view(pixels: Pixels) -> Mask:
    """True where the picture shows skin rather than the frame.

    A frame is dark and holds at least two corners. A dark lesion that runs into one stays in
    view where it has lit skin on both sides.
    """
    brightness = reduce(np.maximum, np.unstack(pixels, axis=-1))
    dark = brightness < DARK_SHARE * np.percentile(brightness[::4, ::4], 90)
    corners = np.ix_([0, -1], [0, -1])
    if np.count_nonzero(dark[corners]) < 2:
        return np.ones(dark.shape, bool)
    regions, _ = ndimage.label(dark)
    lit = ~(np.isin(regions, regions[corners]) & dark)
    lit = erode_mask(lit, 5)  # without a date or a scale printed on the frame
    field = _span(lit, 0) | _span(lit, 1)
    if not field.any() or field.mean() > 1 - SMALLEST_FRAME:
        return np.ones(dark.shape, bool)
    return erode_mask(field, 2 * FADE_PIXELS - 3)
