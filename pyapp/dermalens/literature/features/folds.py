"""Asymmetry about the principal axes of inertia. Sections are those of Madooei and Drew."""

import numpy as np
from numpy.typing import NDArray

from dermalens.literature.features.colour_statistics import generalised_moments_of, histograms_of
from dermalens.literature.features.patches import Patches
from dermalens.literature.features.reading import LEVELS, RATIO, SHARE, Number, Reading, in_unit
from dermalens.literature.features.spaces import SPACES, in_space
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Mask, Plane, Points

SIDE = 96
BLOCK = 8
FOLDS = {"major": 0, "minor": 1}
"""Folding about an axis flips the upright square along this dimension."""
PELLACANI_LIMIT = 6.0  # grey levels; the survey does not give the paper's
SEIDENARI_LIMIT = 1.0


def _upright(specimen: Specimen) -> tuple[Mask, Plane]:
    grid = specimen.upright_grid(SIDE)
    return specimen.mask_at(grid), specimen.rgb_at(grid)


def _axes(specimen: Specimen) -> list[Points]:
    return [specimen.through_centre(axis) for axis in specimen.inertia[1]]


def _overlap(first: Mask, second: Mask) -> float:
    return int((first & second).sum()) / max(int((first | second).sum()), 1)


def messadi_symmetry(specimen: Specimen) -> Reading:
    """The overlap of the lesion with its image in four axes and through its centre: 1 if symmetric.

    Messadi et al., section 4.1. The axes are the two of inertia and their diagonals, the overlap
    is intersection over union, and the rate is the largest of the four.
    """
    mask = specimen.mask_at(specimen.upright_grid(SIDE))
    images = {
        "major": mask[::-1],
        "minor": mask[:, ::-1],
        "diagonal": mask.T,
        "antidiagonal": mask[::-1, ::-1].T,
    }
    rates = {name: _overlap(mask, image) for name, image in images.items()}
    rates |= {"rate": max(rates.values()), "central": _overlap(mask, mask[::-1, ::-1])}
    major, minor = specimen.inertia[1]
    diagonals = [specimen.through_centre((major + way * minor) / 2**0.5) for way in (1, -1)]
    return Reading(in_unit(SHARE, rates), lines=_axes(specimen) + diagonals)


def pellacani(specimen: Specimen) -> Reading:
    """The difference in mean grey between the halves on each axis, and a point for each over 6.

    Pellacani et al., in Madooei and Drew, section 5.2. The limit is ours.
    """
    sides = specimen.offsets @ specimen.inertia[1][::-1].T > 0
    grey = specimen.grey[specimen.mask]
    gaps = {
        name: abs(grey[side].mean() - grey[~side].mean()) if 0 < side.mean() < 1 else 0.0
        for name, side in zip(FOLDS, sides.T, strict=True)
    }
    score = sum(gap > PELLACANI_LIMIT for gap in gaps.values())
    return Reading(
        in_unit(LEVELS, gaps) + in_unit("points", {"score": score}), lines=_axes(specimen)
    )


def celebi_folds(specimen: Specimen) -> Reading:
    """What differs between the two folds, in area and in R, G and B, over the lesion's area.

    Celebi et al., in Madooei and Drew, section 5.2. A1 is the smaller of the two axes' values,
    and A2 their sum.
    """
    mask, rgb = _upright(specimen)
    planes = np.dstack([mask, rgb * mask[..., None]])
    gaps = np.array([np.abs(planes - np.flip(planes, way)).sum((0, 1)) for way in FOLDS.values()])
    gaps /= 2 * max(int(mask.sum()), 1)
    quantities = []
    for name, (first, second) in zip(("area", *SPACES["rgb"].channels), gaps.T, strict=True):
        both = {f"{name}_a1": min(first, second), f"{name}_a2": first + second}
        quantities += in_unit(SHARE if name == "area" else LEVELS, both)
    return Reading(quantities, lines=_axes(specimen))


def _mirrored_blocks(specimen: Specimen) -> tuple[Plane, dict[str, NDArray[np.intp]]]:
    """The blocks' RGB and, for each axis, the pairs of indices of blocks that mirror each other."""
    mask, rgb = _upright(specimen)
    blocks = Patches.over(mask, BLOCK)
    index = np.where(blocks.inside, blocks.inside.cumsum().reshape(blocks.inside.shape) - 1, -1)
    pairs = {}
    for name, way in FOLDS.items():
        opposite = np.flip(index, way)
        once = (index >= 0) & (index < opposite)
        pairs[name] = np.array([index[once], opposite[once]])
    return blocks.cut(rgb), pairs


def seidenari_blocks(specimen: Specimen) -> Reading:
    """The mean Bhattacharyya distance in CIELAB between mirrored blocks, and a point an axis.

    Seidenari et al., in Madooei and Drew, section 5.2. The grid is 12 x 12, channels count as
    independent Gaussians, and an axis scores when it is asymmetric: over our limit of 1.
    """
    blocks, pairs = _mirrored_blocks(specimen)
    lab = in_space(blocks, "lab")
    mean, variance = lab.mean(1), lab.var(1) + 1  # the floor keeps flat blocks comparable
    distances: dict[str, Number] = {}
    for name, (first, second) in pairs.items():
        joint = variance[first] + variance[second]
        apart = (mean[first] - mean[second]) ** 2 / (4 * joint)
        apart += np.log(joint / (2 * np.sqrt(variance[first] * variance[second]))) / 2
        distances[name] = apart.sum(1).mean() if len(first) else None
    score = sum(float(distance or 0) > SEIDENARI_LIMIT for distance in distances.values())
    quantities = in_unit("nats", distances) + in_unit("points", {"score": score})
    return Reading(quantities, lines=_axes(specimen))


def ruela_blocks(specimen: Specimen) -> Reading:
    """Statistics of the distances between mirrored blocks in HSV, under three descriptors.

    Ruela et al., in Madooei and Drew, section 5.2: mean colour, histograms and generalised colour
    moments. Distances are Euclidean, and both axes are pooled.
    """
    blocks, pairs = _mirrored_blocks(specimen)
    hsv = in_space(blocks, "hsv") + np.array([0.5, 0, 0], np.float32)
    descriptors = {
        "colour": hsv.mean(1),
        "histogram": histograms_of(hsv),
        "moments": generalised_moments_of(hsv, np.ones((BLOCK**2, 1)))[:, 0],
    }
    first, second = np.hstack(list(pairs.values()))
    statistics: dict[str, Number] = {}
    for name, described in descriptors.items():
        distances = np.linalg.norm(described[first] - described[second], axis=1)
        for summary in (np.max, np.min, np.mean, np.var):
            statistics[f"{name}_{summary.__name__}"] = summary(distances) if len(first) else None
    return Reading(in_unit(RATIO, statistics), lines=_axes(specimen))
