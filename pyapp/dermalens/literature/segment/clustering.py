"""Segmenters that sort pixels by colour. Mete et al. name each in their introduction."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import vq
from skimage import color

from dermalens.literature.preprocess.grey import principal_components
from dermalens.literature.preprocess.quantise import k_means, spread_centres
from dermalens.literature.preprocess.threshold import otsu_level
from dermalens.types import Mask, Pixels, Plane

CLUSTERS = 4
ROUNDS = 12
MEDIAN_CUT_COLOURS = 16
EVERY = 7  # one pixel in so many places the centres
RIM_PIXELS = 6


def smooth_lab(pixels: Pixels) -> Plane:
    return np.asarray(
        ndimage.gaussian_filter(color.rgb2lab(pixels / np.float32(255)), 1, axes=(0, 1))
    )


def skin_colour(colours: Plane) -> Plane:
    """The median along the picture's edge, where a centred lesion is not."""
    rim = np.ones(colours.shape[:2], bool)
    rim[RIM_PIXELS:-RIM_PIXELS, RIM_PIXELS:-RIM_PIXELS] = False
    return np.asarray(np.median(colours[rim], axis=0))


def unlike_skin(colours: Plane) -> Plane:
    """Each pixel's distance from the skin. Being lighter, in the first channel, does not count."""
    difference = colours - skin_colour(colours)
    difference[..., 0] = np.minimum(difference[..., 0], 0)
    return np.asarray(np.linalg.norm(difference, axis=-1))


def lesion_groups(groups: NDArray[np.integer], colours: Plane) -> Mask:
    """The groups whose mean is unlike the skin, by Otsu's level on the distance's root."""
    distance = np.sqrt(unlike_skin(colours))
    flat = groups.ravel()
    means = np.bincount(flat, distance.ravel()) / np.maximum(np.bincount(flat), 1)
    return np.asarray((means > otsu_level(distance))[groups])


def kmeans(pixels: Pixels) -> Mask:
    """Four k-means clusters in CIELAB; those unlike the skin at the picture's edge are lesion.

    Named by Mete et al., Introduction. The number of clusters and their choice are ours.
    """
    lab = smooth_lab(pixels)
    rows = lab.reshape(-1, 3)
    centres = k_means(rows[::EVERY], CLUSTERS)
    return lesion_groups(vq(rows, centres)[0].reshape(lab.shape[:2]), lab)


def fuzzy_memberships(rows: Plane, centres: Plane) -> Plane:
    """Bezdek's, with fuzziness 2: each row's add up to 1."""
    nearness = 1 / (((rows[:, None] - centres) ** 2).sum(-1) + 1e-6)
    return np.asarray(nearness / nearness.sum(1, keepdims=True))


def fuzzy_cmeans(pixels: Pixels) -> Mask:
    """Fuzzy c-means on the first two principal components of CIELUV.

    Schmid, in Mete et al., Introduction. Four centres start evenly spaced, not at the peaks of a
    histogram. A pixel is lesion if most of its membership is in clusters unlike the skin.
    """
    luv = ndimage.gaussian_filter(color.rgb2luv(pixels / np.float32(255)), 1, axes=(0, 1))
    rows = principal_components(luv)[..., :2].reshape(-1, 2)
    some = rows[::EVERY]
    centres = spread_centres(some, CLUSTERS)
    for _ in range(ROUNDS):
        weights = fuzzy_memberships(some, centres) ** 2
        centres = weights.T @ some / weights.sum(0)[:, None]
    memberships = fuzzy_memberships(rows, centres).reshape(*luv.shape[:2], CLUSTERS)
    groups = memberships.argmax(-1)
    chosen = np.unique(groups[lesion_groups(groups, smooth_lab(pixels))])
    return np.asarray(memberships[..., chosen].sum(-1) > 0.5)


def median_cut(pixels: Pixels) -> Mask:
    """Median cut into 16 colours on the principal axes of RGB; those unlike the skin are lesion.

    Hance et al.'s PCT/median cut, in Mete et al., Introduction. The number of colours is ours.
    """
    smooth = ndimage.gaussian_filter(pixels.astype(np.float32), 1, axes=(0, 1))
    components = principal_components(smooth)
    components -= components.min((0, 1))
    rotated = Image.fromarray((components * 255 / max(float(components.max()), 1)).astype(np.uint8))
    groups = np.asarray(rotated.quantize(MEDIAN_CUT_COLOURS, Image.Quantize.MEDIANCUT))
    return lesion_groups(groups, smooth_lab(pixels))
