"""DullRazor: finds dark hairs and paints them out.

Lee, Ng, Gallagher, Coldman and McLean, 1997, as Messadi et al. (section 2.2) use it. Lengths
are in working pixels.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dermalens.imaging.windows import dilate_mask, window_count, window_sum
from dermalens.types import Mask, Pixels

DIRECTIONS = 18
HALF_WIDTH = 3  # the skin on either side of a hair is read this far from its middle
CONTRAST = 5  # grey levels by which a hair is darker than both sides
RUN = 16  # a hair stays so for this long; the lines of a pigment network keep meeting others
SHORTEST_HAIR = 34
MARGIN = RUN + HALF_WIDTH


def _straight_runs(grey: Pixels) -> Mask:
    """Thin dark lines: what a closing across the line fills, for a whole run along it.

    The picture is flattened, so that a step in any direction is one slice. Runs grow by
    doubling, and so cost log2 of their length in whole-array operations.
    """
    padded = np.pad(grey, MARGIN, "edge").astype(np.int16)
    flat, stride = padded.ravel(), padded.shape[1]
    darkest_skin = flat + CONTRAST
    found = np.zeros(flat.size, bool)
    for angle in np.arange(DIRECTIONS) * np.pi / DIRECTIONS:
        sine, cosine = math.sin(angle), math.cos(angle)
        side = abs(round(HALF_WIDTH * cosine) * stride - round(HALF_WIDTH * sine))
        line = np.zeros(flat.size, bool)
        line[side:-side] = (
            np.minimum(flat[: -2 * side], flat[2 * side :]) >= darkest_skin[side:-side]
        )
        lengths = [2**power for power in range(RUN.bit_length() - 1)]
        steps = [abs(round(length * sine) * stride + round(length * cosine)) for length in lengths]
        for step in steps:
            line[:-step] = line[:-step] & line[step:]
        for step in steps:
            line[step:] = line[step:] | line[:-step]
        found |= line
    return found.reshape(padded.shape)[MARGIN:-MARGIN, MARGIN:-MARGIN]


def long_strands(lines: Mask, length: float) -> tuple[Mask, int]:
    """The connected lines whose box is at least this long across, and their number."""
    kept, count = np.zeros(lines.shape, bool), 0
    if lines.any():
        strands, _ = ndimage.label(lines, np.ones((3, 3)))
        for number, box in enumerate(ndimage.find_objects(strands), 1):
            if math.hypot(*strands[box].shape) >= length:
                kept[box] |= strands[box] == number
                count += 1
    return kept, count


def find_hair(pixels: Pixels) -> Mask:
    """Dark lines that prove thin and long. Fair hair and stubble are missed.

    It looks at the red channel, where vessels and pigment network are faintest.
    """
    return long_strands(dilate_mask(_straight_runs(pixels[..., 0]), 3), SHORTEST_HAIR)[0]


def remove_hair(pixels: Pixels, hair: Mask) -> Pixels:
    """Replaces hair by the mean of the nearest skin; every other pixel is left as it is.

    The paper interpolates across each hair and then smooths. A mean over the neighbours that
    are not hair does both at once, and also serves where hairs cross.
    """
    cleaned, missing = pixels.copy(), hair.copy()
    planes = np.moveaxis(pixels, 2, 0) * ~hair
    for window in (5, 11, 31):
        if not missing.any():
            break
        known = window_count(~hair, window)
        reached = missing & (known > 0.15 * window**2)
        sums = window_sum(planes.astype(np.min_scalar_type(255 * window**2)), window)
        means: NDArray[np.float64] = np.divide(sums[:, reached], known[reached])
        cleaned[reached] = np.rint(means).T
        missing &= ~reached
    return cleaned
