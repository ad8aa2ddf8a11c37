"""Segmenters that grow, merge or shrink connected regions."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from skimage.segmentation import disk_level_set, morphological_chan_vese

from dermalens.literature.segment.clustering import (
    lesion_groups,
    skin_colour,
    smooth_lab,
    unlike_skin,
)
from dermalens.types import Mask, Pixels, Plane

GROWTH_ROUNDS = 6
SKIN_SHARE = 0.33  # of the way from the skin to the region's mean, beyond which a pixel joins
CONTOUR_STEPS = 30
LARGEST_BLOCK, SMALLEST_BLOCK = 32, 2
SPLIT_SPREAD, MERGE_DISTANCE = 2.0, 4.0  # CIE76


def region_growing(pixels: Pixels) -> Mask:
    """Grows from the most central pigment, through neighbours that are like the region so far.

    Named by Oliveira et al., table 6. A neighbour joins if its colour lies over a third of the
    way from the skin's to the region's mean, which is renewed six times.
    """
    lab = smooth_lab(pixels)
    down, across = (np.linspace(-2, 2, side) for side in lab.shape[:2])
    pigment = ndimage.gaussian_filter(unlike_skin(lab), 5)
    region = np.zeros(pigment.shape, bool)
    region.flat[(pigment * np.outer(np.exp(-(down**2)), np.exp(-(across**2)))).argmax()] = True
    difference = lab - skin_colour(lab)
    for _ in range(GROWTH_ROUNDS):
        mean = difference[region].mean(0)
        alike = difference @ mean > SKIN_SHARE * (mean @ mean)
        region = ndimage.binary_propagation(region, mask=alike | region)
    return region


def chan_vese(pixels: Pixels) -> Mask:
    """An active contour that moves until the regions inside and outside it are each even.

    Chan and Vese, 2001, in Márquez-Neila et al.'s morphological form. It starts as a central disc,
    at half size, and works on the root of each pixel's distance from the skin's colour.
    """
    distance = np.sqrt(unlike_skin(smooth_lab(pixels)))
    small = distance[::2, ::2]
    start = disk_level_set(small.shape, radius=0.3 * min(small.shape))
    inside = morphological_chan_vese(small, CONTOUR_STEPS, start) > 0
    return np.asarray(inside.repeat(2, 0).repeat(2, 1)[: len(distance), : distance.shape[1]])


def quadtree(colours: Plane) -> NDArray[np.intp]:
    """Numbers the leaves. A block is split in four while its colours spread too far."""
    rows, columns = np.indices(colours.shape[:2])
    leaves, size = np.full(rows.shape, -1), LARGEST_BLOCK
    while size >= SMALLEST_BLOCK:
        blocks = rows // size * (columns.max() // size + 1) + columns // size
        flat = blocks.ravel()
        counts = np.bincount(flat)
        variance = sum(
            np.bincount(flat, plane**2) / counts - (np.bincount(flat, plane) / counts) ** 2
            for plane in colours.reshape(len(flat), -1).T
        )
        even = np.asarray(variance)[blocks] < SPLIT_SPREAD**2
        settled = (leaves < 0) & (even | (size == SMALLEST_BLOCK))
        leaves[settled] = blocks[settled] + leaves.max() + 1
        size //= 2
    return np.asarray(np.unique(leaves, return_inverse=True)[1]).reshape(leaves.shape)


def _merged(leaves: NDArray[np.intp], colours: Plane) -> NDArray[np.intp]:
    """Joins neighbours, the most alike first, while their regions' means stay close."""
    areas = np.bincount(leaves.ravel()).astype(float)
    sums = np.column_stack([np.bincount(leaves.ravel(), p) for p in colours.reshape(-1, 3).T])
    count = len(areas)
    touching = np.r_[
        (leaves[1:] * count + leaves[:-1]).ravel(), (leaves[:, 1:] * count + leaves[:, :-1]).ravel()
    ]
    pairs = np.column_stack(np.divmod(np.unique(touching), count))
    means: NDArray[np.float64] = sums / areas[:, None]
    differences: NDArray[np.float64] = np.subtract(means[pairs[:, 0]], means[pairs[:, 1]])
    gaps: NDArray[np.float64] = np.linalg.norm(differences, axis=1)
    regions = DisjointSet(range(count))
    for pair in pairs[gaps.argsort()][np.sort(gaps) < MERGE_DISTANCE].tolist():
        first, second = (regions[leaf] for leaf in pair)
        if first != second and math.dist(means[first], means[second]) < MERGE_DISTANCE:
            regions.merge(first, second)
            area = areas[first] + areas[second]
            mean = (means[first] * areas[first] + means[second] * areas[second]) / area
            areas[regions[first]], means[regions[first]] = area, mean
    return np.asarray(np.array([regions[leaf] for leaf in range(count)])[leaves])


def split_and_merge(pixels: Pixels) -> Mask:
    """Splits into even blocks, merges like neighbours, and keeps the regions unlike the skin.

    Named by Mete et al., Introduction. Blocks are 32 to 2 pixels wide; the limits are ours.
    """
    lab = smooth_lab(pixels)
    return lesion_groups(_merged(quadtree(lab), lab), lab)
