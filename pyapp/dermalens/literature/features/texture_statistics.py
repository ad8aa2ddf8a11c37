"""Textures as counts of grey levels that meet. Oliveira et al., Texture analysis."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from dermalens.literature.features.border_descriptors import (
    REGION_PAIRS,
    draw_peripheries,
    find_peripheries,
)
from dermalens.literature.features.reading import (
    BITS,
    RATIO,
    SHARE,
    Number,
    Quantity,
    Reading,
    entropy,
    in_unit,
    numbered,
    ratio,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Mask, Plane, Points

LEVELS = 32
RUN_LEVELS = 16
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1))
DISTANCES = (1, 3)
NEIGHBOURS = 8
REGION_STATISTICS = ("contrast", "homogeneity", "energy", "correlation", "entropy")
Levels = NDArray[np.intp]


def cooccurrence(levels: Levels, mask: Mask, distance: int) -> Points:
    """The share of pairs within the mask that have each two levels: symmetric, over four ways."""
    padded = np.pad(np.where(mask, levels, LEVELS), distance, constant_values=LEVELS)
    counts = np.zeros((LEVELS + 1) ** 2)
    for step in STEPS:
        pairs = padded * (LEVELS + 1) + np.roll(padded, np.multiply(step, distance), (0, 1))
        counts += np.bincount(pairs.ravel(), minlength=len(counts))
    matrix = counts.reshape(LEVELS + 1, -1)[:LEVELS, :LEVELS]
    return np.asarray((matrix + matrix.T) / max(2 * matrix.sum(), 1))


def haralick(matrix: Points) -> dict[str, Number]:
    first, second = np.indices(matrix.shape)
    mean = (matrix * first).sum()
    variance = (matrix * (first - mean) ** 2).sum()
    return {
        "contrast": (matrix * (first - second) ** 2).sum(),
        "dissimilarity": (matrix * np.abs(first - second)).sum(),
        "homogeneity": (matrix / (1 + (first - second) ** 2)).sum(),
        "energy": np.sqrt((matrix**2).sum()),
        "correlation": ratio((matrix * (first - mean) * (second - mean)).sum(), variance),
        "maximum": matrix.max(),
        "mean": mean,
        "variance": variance,
    }


def glcm(specimen: Specimen) -> Reading:
    """Haralick's statistics of the grey-level co-occurrence matrix, at 1 and at 3 working pixels.

    Oliveira et al., Texture analysis. It has 32 levels, and only pairs within the lesion.
    """
    levels, quantities = (specimen.grey * LEVELS / 256).astype(int), []
    for distance in DISTANCES:
        matrix = cooccurrence(levels, specimen.mask, distance)
        quantities += in_unit(RATIO, {f"{k}_{distance}": v for k, v in haralick(matrix).items()})
        quantities += in_unit(BITS, {f"entropy_{distance}": entropy(matrix)})
    return Reading(
        quantities, specimen.recoloured(levels[specimen.mask, None] * np.float32(256 / LEVELS))
    )


def compare_region_cooccurrence(specimen: Specimen) -> Reading:
    """Ratios and differences of co-occurrence statistics between the lesion and its border bands.

    Schaefer et al., in Oliveira et al., Texture analysis. The review names neither the regions nor
    the statistics: they are those of `periphery`, and five of `glcm` at a distance of 1 pixel.
    """
    levels, regions = (specimen.grey * LEVELS / 256).astype(int), find_peripheries(specimen)
    matrices = {name: cooccurrence(levels, region, 1) for name, region in regions.items()}
    statistics = {
        name: haralick(matrix) | {"entropy": entropy(matrix)}
        for name, matrix in matrices.items()
        if matrix.any()
    }
    quantities = []
    for (first, second), name in product(REGION_PAIRS, REGION_STATISTICS):
        one, other = (statistics.get(region, {}).get(name) for region in (first, second))
        difference = quotient = None
        if one is not None and other is not None:
            difference, quotient = float(one) - float(other), ratio(one, other)
        quantities += [
            Quantity(
                f"{name}_{first}_minus_{second}", difference, BITS if name == "entropy" else RATIO
            ),
            Quantity(f"{name}_{first}_over_{second}", quotient, RATIO),
        ]
    return draw_peripheries(specimen, regions, quantities)


def runs(levels: Levels, mask: Mask) -> tuple[Levels, Levels]:
    """The level and the length of every run within the mask, along rows and along columns."""
    padded = np.pad(np.where(mask, levels, -1), 1, constant_values=-1)
    line = np.r_[padded.ravel(), padded.T.ravel()]
    starts = np.flatnonzero(np.diff(line)) + 1
    inside = line[starts[:-1]] >= 0
    return line[starts[:-1]][inside], np.diff(starts)[inside]


def run_lengths(specimen: Specimen) -> Reading:
    """Galloway's five statistics of runs of equal grey, in 16 levels, along rows and columns.

    Tanaka et al., in Oliveira et al., Texture analysis. Each is taken per run or per pixel.
    """
    levels = (specimen.grey * RUN_LEVELS / 256).astype(int)
    greys, lengths = runs(levels, specimen.mask)
    statistics = {
        "short_run_emphasis": (1 / lengths**2).mean(),
        "long_run_emphasis": (lengths**2).mean(),
        "grey_nonuniformity": ((np.bincount(greys) / len(greys)) ** 2).sum(),
        "length_nonuniformity": ((np.bincount(lengths) / len(greys)) ** 2).sum(),
        "runs_per_pixel": len(lengths) / lengths.sum(),
    }
    picture = specimen.recoloured(levels[specimen.mask, None] * np.float32(256 / RUN_LEVELS))
    return Reading(in_unit(RATIO, statistics), picture)


def uniform_patterns(grey: Plane, radius: int) -> Levels:
    """How many of 8 points on a circle are at least as light; 9 if they are not side by side."""
    padded, (height, width) = np.pad(grey, radius + 1), grey.shape
    bits = []
    for angle in np.arange(NEIGHBOURS) * 2 * np.pi / NEIGHBOURS:
        place = np.round(radius * np.array([-np.sin(angle), np.cos(angle)]), 5) + radius + 1
        (top, left), (down, across) = (place // 1).astype(int), (place % 1).tolist()
        rows = padded[top : top + height] * (1 - down) + padded[top + 1 : top + 1 + height] * down
        value = (
            rows[:, left : left + width] * (1 - across) + rows[:, left + 1 :][:, :width] * across
        )
        bits.append(value >= grey - 1e-4)
    circle = np.array(bits)
    changes = (circle != np.roll(circle, 1, 0)).sum(0)
    return np.where(changes <= 2, circle.sum(0), NEIGHBOURS + 1)


def local_binary_patterns(specimen: Specimen) -> Reading:
    """The shares of the ten rotation-invariant uniform patterns, at radii of 1 and 3 pixels.

    Ojala et al., in Oliveira et al., Texture analysis.
    """
    quantities = []
    for radius in DISTANCES:
        patterns = uniform_patterns(specimen.grey, radius)[specimen.mask]
        shares = np.bincount(patterns, minlength=NEIGHBOURS + 2) / specimen.area
        quantities += numbered(f"radius_{radius}_pattern", SHARE, shares)
    return Reading(quantities, specimen.spread_out(patterns.astype(np.float32)))
