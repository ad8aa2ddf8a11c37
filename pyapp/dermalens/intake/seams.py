"""Splits a collage whose photos touch, with no bar between them."""

import numpy as np
from PIL import Image

from dermalens.types import Pixels

SEARCH_SIDE = 288  # the short side at which seams are sought
SAMPLED_ROW_COUNT = 96
LAG = 8  # pixels; wider than a dermatoscope's scale or crosshair, which is no seam
MIN_STEP = 12  # levels, summed over R, G and B, by which a seam exceeds the change beside it
# These two were set on `train` photos, alone and in pairs.
MIN_ROW_SHARE = 0.5  # of the rows that show the step
MIN_ABRUPTNESS = 1.7  # over the steps nearby; the edge of a nail's band or an ear is softer
MIN_PANEL_ASPECT = 0.4  # a narrower strip is a ruler or a frame

type Corners = tuple[int, int, int, int]


def _find_vertical_seam(pixels: Pixels) -> float | None:
    """The position, from 0 to 1, of a straight step that runs from the top to the bottom."""
    height, width = pixels.shape[:2]
    margin = max(round(MIN_PANEL_ASPECT * height), 2 * LAG)
    if width <= 2 * margin:
        return None
    rows = pixels[:: max(height // SAMPLED_ROW_COUNT, 1)].astype(np.int16)
    changes = np.abs(rows[:, LAG:] - rows[:, :-LAG]).sum(2)
    starts = np.arange(margin, width - margin) - LAG // 2
    beside = np.maximum(changes[:, starts - LAG], changes[:, starts + LAG])
    shares = (changes[:, starts] > beside + MIN_STEP).mean(0)
    if shares.max() < MIN_ROW_SHARE:
        return None
    start = int(starts[shares.argmax()])
    first = start - LAG // 2
    steps = np.abs(np.diff(rows[:, first : first + 2 * LAG + 1], axis=1)).sum((0, 2))
    peak = int(steps.argmax())
    distant = steps[np.abs(np.arange(len(steps)) - peak) > 1]
    return (first + peak + 1) / width if steps[peak] > MIN_ABRUPTNESS * distant.max() else None


def split_at_seams(image: Image.Image, corners: Corners) -> list[Corners]:
    """The photos inside `corners`: `corners` itself unless it holds a collage."""
    left, top, right, bottom = corners
    width, height = right - left, bottom - top
    if min(width, height) < SEARCH_SIDE / 2:
        return [corners]
    share = min(SEARCH_SIDE / min(width, height), 1)
    size = (round(width * share), round(height * share))
    pixels = np.asarray(image.resize(size, Image.Resampling.NEAREST, corners))[..., :3]
    if (position := _find_vertical_seam(pixels)) is not None:
        x = left + round(position * width)
        parts = [(left, top, x, bottom), (x, top, right, bottom)]
    elif (position := _find_vertical_seam(pixels.swapaxes(0, 1))) is not None:
        y = top + round(position * height)
        parts = [(left, top, right, y), (left, y, right, bottom)]
    else:
        return [corners]
    return [panel for part in parts for panel in split_at_seams(image, part)]
