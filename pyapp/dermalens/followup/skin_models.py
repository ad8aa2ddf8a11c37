"""Models of how a growing lesion displaces the skin beside it, fitted to the flow of that skin.

Taking displaced skin for still would hide growth. So the flow is fitted by many models, from
rigid skin to skin that is displaced further than one lesion radius away. The scale is their
weighted mean, and its uncertainty covers every model that fits. Where the photos end before the
displacement does, the prior on its width decides, and the uncertainty is large.
"""

import math
from dataclasses import dataclass

import numpy as np

from dermalens.followup.border import Border
from dermalens.followup.flow import Flow
from dermalens.followup.transform import SHEAR_RIDGE, Affine, Positions, Values

# Distances are from the later border, in its mean radii.
SKIN_GAP, MAX_DISTANCE = 0.04, 2.0
NEAR_ENDS, NEAR_PRIORS = (0, 0.07, 0.2, 0.4), (0.4, 0.45, 0.1, 0.05)
TYPICAL_WIDTH, LOG_WIDTH_DEVIATION = 0.55, 0.3  # assumed: no data on real growth was available
WIDTHS = TYPICAL_WIDTH * 1.25 ** np.arange(-6, 4)
WIDTH_PRIORS = np.exp(-0.5 * (np.log(WIDTHS / TYPICAL_WIDTH) / LOG_WIDTH_DEVIATION) ** 2) + 0.03
SPANS = np.array([(0, 0.01), *((near, near + width) for near in NEAR_ENDS for width in WIDTHS)])
"""Over each, the skin's displacement falls from full to none. The first model is rigid skin."""
PRIORS = np.r_[WIDTH_PRIORS.sum(), np.outer(NEAR_PRIORS, WIDTH_PRIORS).ravel()]
RIDGE = np.diag([1e-6, SHEAR_RIDGE**2, 1e-6, 1, SHEAR_RIDGE**2, 0.01])
"""On the zoom, shear and shift of still skin, and then of the border's own movement."""
DISPLACED_RIDGE = np.diag([0, 0, 0, 0, 1e6, 3])  # a lesion displaces the skin evenly all round
MIN_SAMPLE_COUNT, MAX_SAMPLE_COUNT = 8, 400
MIN_RESIDUAL = 0.2  # in working pixels
# Neighbouring cells share texture, and a large residual is a smooth deformation of the skin.
CELLS_PER_SAMPLE, MAX_INDEPENDENT_COUNT, SMOOTH_RESIDUAL = 6, 24, 0.5
BLUR_CELLS = 1.5  # the flow is smooth over this many cells
REWEIGHTING_COUNT = 4
SECTOR_COUNT = 12


@dataclass(frozen=True, eq=False)
class SkinFit:
    correction: Affine
    """The movement of still skin, under the same transform as the flow."""
    deviation: float
    """Of the logarithm of its determinant."""
    residual: float
    """The median, in working pixels."""


def _measure_distances(border: Border, positions: Positions) -> Values:
    """0 inside the later border."""
    radii = border.radii * border.ratios
    is_outside = np.abs(positions - border.centre) > border.interpolate_rays(radii, positions)
    distances = np.abs(positions[:, None] - border.move_points(border.positions[::2])).min(1)
    return np.asarray(is_outside * distances / math.sqrt(np.mean(radii**2)))


def measure_reach(flow: Flow, border: Border) -> float:
    """How far from the border the flow resolves the skin's movement."""
    distances = np.sort(_measure_distances(border, (flow.centres + flow.shifts)[flow.is_matched]))
    blur = BLUR_CELLS * flow.cell_side / float(border.radii.mean())
    return float(distances[-MIN_SAMPLE_COUNT:][0]) - blur


def measure_lag_per_growth(flow: Flow, border: Border) -> float:
    """How far the furthest matched skin would fall behind a growing lesion, over the sectors.

    It is the mean in working pixels, for a unit of relative growth in radius, at `TYPICAL_WIDTH`.
    """
    positions = (flow.centres + flow.shifts)[flow.is_matched]
    sectors = np.angle(positions - border.centre) // (math.tau / SECTOR_COUNT) % SECTOR_COUNT
    reaches = np.zeros(SECTOR_COUNT)
    np.maximum.at(reaches, sectors.astype(int), _measure_distances(border, positions))
    lags = (1 + reaches) * np.minimum(reaches / TYPICAL_WIDTH, 1)
    return float(lags.mean() * border.radii.mean())


def fit_skin_models(flow: Flow, border: Border) -> SkinFit | None:
    """Each model maps later positions to earlier ones. None if too little skin is matched.

    It is an affine transform, plus another that acts on each position by its share.
    """
    sources = flow.centres[flow.is_matched]
    targets = sources + flow.shifts[flow.is_matched]
    distances = _measure_distances(border, targets)
    [skin] = np.nonzero((distances > SKIN_GAP) & (distances < MAX_DISTANCE))
    if (cell_count := len(skin)) < MIN_SAMPLE_COUNT:
        return None
    reach = float(np.sort(distances[skin])[-MIN_SAMPLE_COUNT // 2])
    skin, rim = skin[:: math.ceil(cell_count / MAX_SAMPLE_COUNT)], border.positions[::3]
    offsets = np.r_[targets[skin], border.move_points(rim)] - border.centre
    moves = np.r_[sources[skin], rim] - border.centre - offsets
    is_testable = SPANS[:, 0] < reach - SKIN_GAP / 2
    near, far = SPANS[is_testable].T[:, :, None]
    shares = np.clip((far - np.pad(distances[skin], (0, len(rim)))) / (far - near), 0, 1)
    still = np.column_stack([offsets, offsets.conj(), np.ones(len(offsets))])
    terms = np.concatenate(np.broadcast_arrays(still, still * shares[..., None]), axis=2)
    ridges = RIDGE + (far > SKIN_GAP)[..., None] * DISPLACED_RIDGE
    weights = np.ones(shares.shape)
    for _ in range(REWEIGHTING_COUNT):
        weighted = (terms.conj() * weights[..., None]).mT
        covariances = np.linalg.inv(weighted @ terms + ridges)
        solutions = covariances @ (weighted @ moves[:, None])
        errors = np.abs((terms @ solutions)[..., 0] - moves)[:, : len(skin)]
        residual = max(float(np.median(errors, 1).min()), MIN_RESIDUAL)
        weights[:, : len(skin)] = 1 / (1 + (errors / (2 * residual)) ** 2)

    independent_count = min(cell_count / CELLS_PER_SAMPLE, MAX_INDEPENDENT_COUNT)
    independent_count /= max(residual / SMOOTH_RESIDUAL, 1) ** 2
    costs = -2 * independent_count * np.log(weights[:, : len(skin)]).mean(1)
    posteriors = PRIORS[is_testable] * np.exp(costs.min() - costs)
    posteriors /= posteriors.sum()
    logs = 2 * np.log(np.abs(1 + solutions[:, 0, 0]))
    variances = (logs - posteriors @ logs) ** 2
    variances += 2 * residual**2 * len(skin) / independent_count * covariances[:, 0, 0].real
    zoom, shear, shift = (posteriors @ solutions[:, :3, 0]).tolist()
    backwards = Affine(1 + zoom, border.centre + shift, shear) @ Affine(1, -border.centre)
    return SkinFit(backwards.invert(), math.sqrt(posteriors @ variances), residual)
