"""Asymmetry from sectors and spokes around the centre. Sections are those of Madooei and Drew."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dermalens.imaging.sampling import sample
from dermalens.literature.features.reading import (
    RATIO,
    SHARE,
    Reading,
    in_unit,
    mean_and_spread,
    ratio,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Plane, Points

ZORTEA_SECTORS = 36
GREY_BINS = 64
LIU_SECTORS, COARSE_LIU_SECTORS = 360, 72
LIU_RAY_POINTS = 96
SPOKE_POINTS = 24


def _sector_of_each_pixel(specimen: Specimen, sectors: int) -> NDArray[np.intp]:
    x, y = specimen.offsets.T
    return np.asarray(np.floor(np.arctan2(y, x) / (2 * np.pi) * sectors) % sectors, np.intp)


def _direction(turns: float) -> Points:
    return np.array([math.cos(2 * math.pi * turns), math.sin(2 * math.pi * turns)])


def _best_cross(gaps: Points) -> tuple[int, list[float]]:
    """Of the perpendicular pairs among axes over a half turn, the one with the smallest sum."""
    pairs = gaps.reshape(2, -1)
    best = int(pairs.sum(0).argmin())
    return best, sorted(pairs[:, best].tolist())


def zortea(specimen: Specimen) -> Reading:
    """Asymmetry of shape, of the distribution of greys, and of the centres of darker parts.

    Zortea et al., in Madooei and Drew, section 5.2. Axes turn in steps of 10 degrees. The density
    of greys is a smoothed histogram. Centres are of the darkest tenth, fifth and so on, and their
    distances from the lesion's are over its radius.
    """
    grey, half = specimen.grey[specimen.mask], ZORTEA_SECTORS // 2
    cells = _sector_of_each_pixel(specimen, ZORTEA_SECTORS) * GREY_BINS
    counts = np.bincount(
        cells + (grey * GREY_BINS / 256).astype(int), minlength=2 * half * GREY_BINS
    )
    sectors = ndimage.gaussian_filter1d(counts.reshape(-1, GREY_BINS).astype(float), 1.5)
    one = np.array([sectors[first : first + half].sum(0) for first in range(half)])
    other = sectors.sum(0) - one
    _, shape = _best_cross(np.abs(one.sum(1) - other.sum(1)) / len(grey))
    one, other = (side / np.maximum(side.sum(1, keepdims=True), 1) for side in (one, other))
    axis, intensity = _best_cross(np.abs(one - other).sum(1))

    levels = np.quantile(grey, np.arange(1, 10) / 10)
    centres = np.array([specimen.offsets[grey <= level].mean(0) for level in levels])
    outline = specimen.lesion.outline
    return Reading(
        in_unit(SHARE, zip(("shape_lower", "shape_higher"), shape, strict=True))
        + in_unit(RATIO, zip(("intensity_lower", "intensity_higher"), intensity, strict=True))
        + in_unit(RATIO, mean_and_spread("centres", np.hypot(*centres.T) / outline.radius)),
        lines=[
            outline.centre + centres,
            *(specimen.through_centre(_direction(axis / ZORTEA_SECTORS + q)) for q in (0, 0.25)),
        ],
    )


def clawson(specimen: Specimen) -> Reading:
    """A contour whose radius is the pigment along each spoke: a circle for an even lesion.

    Clawson et al., in Madooei and Drew, section 5.5. Pigment is 256 minus grey, so that dark
    sectors bulge, and its mean is 100. The trough is the lowest value over the mean.
    """
    outline = specimen.lesion.outline
    spokes = outline.points - outline.centre
    along = (np.arange(SPOKE_POINTS) + 0.5) / SPOKE_POINTS
    pigment = 256 - sample(specimen.grey, outline.centre + spokes[:, None] * along[:, None]).mean(1)
    distances = 100 * pigment / pigment.mean()
    angles = np.arctan2(*spokes.T[::-1])
    around = np.column_stack([np.cos(angles), np.sin(angles)]) * distances[:, None] / 100
    around = around[angles.argsort()]
    contour = np.vstack([around, around[:1]])
    area = abs(contour[:-1, 0] @ contour[1:, 1] - contour[1:, 0] @ contour[:-1, 1]) / 2
    length = np.hypot(*np.diff(contour, axis=0).T).sum()
    ratios = {
        "circularity": ratio(4 * np.pi * area, length**2),
        "trough": distances.min() / 100,
        "peak": distances.max() / 100,
        "spread": distances.std() / 100,
    }
    return Reading(in_unit(RATIO, ratios), lines=[outline.centre + contour * outline.radius / 2])


def _compute_pigment_indices(colours: Plane) -> dict[str, Plane]:
    """Takiwaki's indices, times 100."""
    red, green, _ = np.moveaxis(np.log10((colours + 1) / 256), -1, 0)
    return {"melanin": -100 * red, "erythema": 100 * (red - green)}


def _compare_mirrored_bins(histogram: Points) -> tuple[float, float]:
    """The mean gap between mirrored bins, about the best axis and about the one across it."""
    bins = np.arange(len(histogram))
    gaps = np.abs(histogram - histogram[(bins[:, None] - 1 - bins) % len(bins)]).mean(1)
    best = int(gaps.argmin())
    return float(gaps[best]), float(gaps[best - len(bins) // 2])


def _bin_along_rays(specimen: Specimen) -> dict[str, Points]:
    """A sector of one degree holds few whole pixels, so its middle ray is sampled instead."""
    angles = (np.arange(LIU_SECTORS) + 0.5) * 2 * np.pi / LIU_SECTORS
    radii = (np.arange(LIU_RAY_POINTS) + 0.5) / LIU_RAY_POINTS * (specimen.reach + 1)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    points = specimen.lesion.outline.centre + directions[:, None] * radii[:, None]
    weights = radii * sample(np.pad(specimen.mask, 1).astype(np.float32), points + 1)
    areas = np.maximum(weights.sum(1), 1e-9)
    indices = _compute_pigment_indices(specimen.rgb_at(points))
    means = {name: (index * weights).sum(1) / areas for name, index in indices.items()}
    return {"area": areas / areas.mean(), **means}


def _bin_pixels(specimen: Specimen) -> dict[str, Points]:
    sectors = _sector_of_each_pixel(specimen, COARSE_LIU_SECTORS)
    areas = np.bincount(sectors, minlength=COARSE_LIU_SECTORS)
    means = {
        name: np.bincount(sectors, index, COARSE_LIU_SECTORS) / np.maximum(areas, 1)
        for name, index in _compute_pigment_indices(specimen.rgb[specimen.mask]).items()
    }
    return {"area": areas / areas.mean(), **means}


def liu(specimen: Specimen) -> Reading:
    """How far the sectors' histograms of area, melanin and erythema are from their mirror images.

    Liu et al., in Madooei and Drew, section 5.6, with their 360 sectors, and also with 72. The gap
    between mirrored sectors is a mean where theirs is a sum. Melanin is log(1/R) and erythema
    log(R/G). The global point signatures, which the survey calls a marginal gain, are left out.
    """
    quantities = []
    for infix, histograms in {"_360": _bin_along_rays(specimen), "": _bin_pixels(specimen)}.items():
        for name, histogram in histograms.items():
            names = (f"{name}{infix}_best", f"{name}{infix}_across")
            gaps = zip(names, _compare_mirrored_bins(histogram), strict=True)
            quantities += in_unit(RATIO if name == "area" else "index", gaps)
    melanin = _compute_pigment_indices(specimen.rgb[specimen.mask])["melanin"]
    return Reading(quantities, specimen.spread_out(melanin))
