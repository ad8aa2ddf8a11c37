"""What each network is shown and what it answers. Training and analysis both read it here."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from dermalens import vocabulary
from dermalens.types import Box, Mask, Pixels

OUTLINE_SIDE = 160
GRID_SIDE = 13  # patches, of 14 pixels each
CLASSIFIER_SIDE = 14 * GRID_SIDE

DIAGNOSES = tuple(vocabulary.DIAGNOSES)
SCENES = (
    *("dermoscopic", "clinical"),
    *("not_skin", "no_lesion", "blurred", "too_dark", "glare", "swapped_channels"),
)

MARGIN = 1.25  # the view's side over the lesion's long axis: keeps a rim of skin in sight
SMALLEST_VIEW = 0.5  # of the photo's short side; a closer view would only enlarge pixels


class Extent(NamedTuple):
    """The centroid of a lesion and the length of its long axis, in pixels."""

    x: float
    y: float
    long_axis: float


def measure_extent(mask: Mask) -> Extent:
    """From the mask's moments, which a few pixels more or less at the border barely move.

    An empty mask has the extent of the whole photo.
    """
    height, width = mask.shape
    rows, columns = np.nonzero(mask)
    if rows.size < 3:
        return Extent(width / 2, height / 2, max(height, width))
    long_axis = 4 * math.sqrt(np.linalg.eigvalsh(np.cov(columns, rows))[-1])
    return Extent(float(columns.mean()) + 0.5, float(rows.mean()) + 0.5, long_axis)


def fit_square(extent: Extent, side: float, bounds: Box) -> Box:
    """A square of `side` around the extent's centre, moved and trimmed to lie in `bounds`."""
    min_x, min_y, max_x, max_y = bounds
    left = max(min(extent.x - side / 2, max_x - side), min_x)
    top = max(min(extent.y - side / 2, max_y - side), min_y)
    return (left, top, min(left + side, max_x), min(top + side, max_y))


def frame_extent(extent: Extent, width: int, height: int, margin: float = MARGIN) -> Box:
    """The part of a photo that the classifier sees: the lesion and a rim of skin."""
    side = max(margin * extent.long_axis, SMALLEST_VIEW * min(height, width))
    return fit_square(extent, side, (0.0, 0.0, float(width), float(height)))


def lesion_view(mask: Mask, *, margin: float = MARGIN) -> Box:
    return frame_extent(measure_extent(mask), mask.shape[1], mask.shape[0], margin)


def square(pixels: Pixels, side: int, box: Box | None = None) -> Pixels:
    """The box, or the whole picture, resampled to a network's input."""
    image = Image.fromarray(pixels).resize((side, side), Image.Resampling.HAMMING, box)
    return np.asarray(image)
