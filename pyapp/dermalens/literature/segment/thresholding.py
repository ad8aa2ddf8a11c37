"""Segmenters that threshold one plane."""

from itertools import product

import numpy as np
from scipy import ndimage
from skimage import filters

from dermalens.literature.preprocess.denoise import median
from dermalens.literature.preprocess.grey import blue_channel, karhunen_loeve
from dermalens.literature.preprocess.threshold import intermeans_level, otsu_level
from dermalens.types import Mask, Pixels, Plane

GRADIENT_SIGMA = 1.5
GRADIENT_SHARES = (0.5, 0.65, 0.8, 1.0, 1.25)  # of Otsu's level
DILATION = 2
WINDOW_SIDE, WINDOW_STEP = 48, 24
MIN_WINDOW_CONTRAST = 0.5  # of the most varied window's: less is skin or lesion alone
CROSS = ndimage.generate_binary_structure(2, 1)


def otsu(pixels: Pixels) -> Mask:
    """The pixels of the smoothed blue channel that lie below one global level, Otsu's.

    Otsu, and Ganster et al., in Madooei and Drew, section 10.
    """
    blue = ndimage.gaussian_filter(blue_channel(pixels), 1)
    return np.asarray(blue < otsu_level(blue))


def threshold_first_component(pixels: Pixels) -> Mask:
    """The pixels of the first principal component of RGB that lie below Otsu's level.

    Named by Mete et al., Introduction, who give no rule for the level.
    """
    component = ndimage.gaussian_filter(karhunen_loeve(pixels), 1)
    return np.asarray(component < otsu_level(component))


def threshold_adaptively(pixels: Pixels) -> Mask:
    """The pixels of the blue channel that lie below a level that varies across the photo.

    Named by Mete et al., Introduction, who give no details. This is Chow and Kaneko's scheme: each
    48-pixel window that holds both lesion and skin has its own intermeans level, and a point takes
    the mean of those levels, weighted by the inverse fourth power of their distance.
    """
    blue = ndimage.gaussian_filter(blue_channel(pixels), 1)
    corners = product(*(range(0, max(side - WINDOW_STEP, 1), WINDOW_STEP) for side in blue.shape))
    windows = {(y, x): blue[y : y + WINDOW_SIDE, x : x + WINDOW_SIDE] for y, x in corners}
    contrasts = {corner: np.sqrt(window).std() for corner, window in windows.items()}
    min_contrast = MIN_WINDOW_CONTRAST * max(contrasts.values())
    rows, columns = np.indices(blue.shape) - WINDOW_SIDE / 2
    weighted_levels, total_weight = np.zeros((2, *blue.shape))
    for (top, left), window in windows.items():
        if contrasts[top, left] >= min_contrast:
            weight = 1 / ((rows - top) ** 2 + (columns - left) ** 2 + WINDOW_STEP**2) ** 2
            weighted_levels += weight * intermeans_level(window)
            total_weight += weight
    return np.asarray(blue < weighted_levels / total_weight)


def _enclosed(edges: Mask) -> Mask:
    """Messadi et al.'s steps 2 to 4."""
    filled = ndimage.binary_fill_holes(ndimage.binary_dilation(edges, CROSS, DILATION))
    regions, _ = ndimage.label(ndimage.binary_erosion(filled, CROSS, 2 * DILATION, border_value=1))
    areas = np.bincount(regions.ravel())
    areas[np.r_[0, regions[0], regions[-1], regions[:, 0], regions[:, -1]]] = 0
    return np.asarray((regions == areas.argmax()) & (areas.max() > 0))


def _contrast(grey: Plane, mask: Mask) -> float:
    """The root of the variance between the region and the rest; negative if it is lighter."""
    share = float(mask.mean())
    if not 0 < share < 1:
        return -np.inf
    return float((grey[~mask].mean() - grey[mask].mean()) * np.sqrt(share * (1 - share)))


def gradient(pixels: Pixels) -> Mask:
    """Marks strong gradients, dilates, fills, clears the picture's edge and keeps the largest.

    Messadi et al., section 3, on the first principal component of the median-filtered photo.
    They give no threshold: five are tried, and the region that is darkest against the rest wins.
    The dilation is eroded away again, which also removes the small regions.
    """
    grey = ndimage.gaussian_filter(karhunen_loeve(median(pixels)), GRADIENT_SIGMA)
    steepness = filters.sobel(grey)
    # A lesion that comes near the picture's edge is not thereby joined to it.
    steepness = np.pad(steepness[3:-3, 3:-3], 3)
    level = otsu_level(steepness)
    regions = [_enclosed(steepness > share * level) for share in GRADIENT_SHARES]
    return max(regions, key=lambda region: _contrast(grey, region))
