"""Pairs the moles of two overview photos, across changes of pose, light and distance."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from dermalens.followup.moles import MIN_MOLE_COUNT, Moles
from dermalens.followup.transform import (
    Affine,
    Indices,
    Positions,
    Values,
    fit_affine,
    sample_mask,
    sample_plane,
)
from dermalens.types import Mask

ANCHOR_COUNT, START_COUNT = 14, 6
ROUGH_TOLERANCE, TOLERANCE = 22.0, 5.0  # pixels: before and after the body's bending is fitted
TOLERANCE_LIMITS = (14, 16, 18, 22, 26, 32, 44, 44)  # pairing spreads from where it is surest
BENDING_LENGTH, BENDING_DEVIATION, POSITION_DEVIATION = 260.0, 25.0, 1.5  # pixels
MAX_ZOOM = 2.5
MIN_MATCHED_SHARE, CONFIRMED_SHARE = 0.5, 0.06  # of the moles in view; of their mean spacing
MAX_CONTRAST_RATIO = 2.5  # between two photos of one mole
PROBES = np.array([x + 1j * y for x in range(-4, 5) for y in range(-4, 5) if x * x + y * y <= 17])


@dataclass(frozen=True, eq=False)
class MoleMap:
    before: Moles
    after: Moles
    matched: bool
    """Whether the photos show the same moles at all. If not, the lists are empty."""
    pairs: list[tuple[int, int]]
    new: list[int]
    gone: list[int]
    unseen: list[int]
    """Later moles on skin that the earlier photo does not show."""


def _propose_starts(before: Positions, after: Positions) -> list[Affine]:
    """Tries every two of the clearest moles against every other two."""
    source, target = before[: 2 * ANCHOR_COUNT], after[: 3 * ANCHOR_COUNT]
    heads, tails = np.nonzero(~np.eye(min(len(after), ANCHOR_COUNT), dtype=bool))
    scored = []
    for first, second in combinations(before[:ANCHOR_COUNT], 2):
        factors = (after[tails] - after[heads]) / (second - first)
        [plausible] = np.nonzero(np.abs(np.log(np.abs(factors))) < np.log(MAX_ZOOM))
        moved = factors[plausible, None] * (source - first) + after[heads[plausible], None]
        misses = np.abs(moved[..., None] - target).min(2) / np.sqrt(
            np.abs(factors[plausible, None])
        )
        votes = np.maximum(1 - misses / ROUGH_TOLERANCE, 0).sum(1)
        if len(votes):
            winner = plausible[votes.argmax()]
            scored.append(
                (votes.max(), Affine.from_anchor(first, after[heads[winner]], factors[winner]))
            )
    return [start for _, start in sorted(scored, key=lambda each: -each[0])[:START_COUNT]]


def _compute_covariance(first: Positions, second: Positions) -> Values:
    return np.asarray(
        BENDING_DEVIATION**2
        * np.exp(-0.5 * np.abs((first[:, None] - second) / BENDING_LENGTH) ** 2)
    )


def _compute_precision(source: Positions) -> Values:
    noise = POSITION_DEVIATION**2 * np.eye(len(source))
    return np.asarray(np.linalg.inv(_compute_covariance(source, source) + noise), float)


def _predict_positions(
    positions: Positions, source: Positions, target: Positions
) -> tuple[Positions, Values]:
    """By an affine transform and a Gaussian process for the rest. Each with its tolerance."""
    affine, cross = fit_affine(source, target), _compute_covariance(positions, source)
    precision = _compute_precision(source)
    variances = np.maximum(BENDING_DEVIATION**2 - ((cross @ precision) * cross).sum(1), 0)
    predicted = affine(positions) + cross @ (precision @ (target - affine(source)))
    return predicted, np.minimum(TOLERANCE + 3 * np.sqrt(variances), 2 * ROUGH_TOLERANCE)


def _drop_outliers(source: Positions, target: Positions, *, is_strict: bool) -> Mask:
    """False for the pairs that the other pairs contradict, removed worst first.

    With `is_strict`, also for the most isolated third, which they could not contradict.
    """
    kept = np.ones(len(source), bool)
    while kept.sum() > MIN_MOLE_COUNT:
        own, other = source[kept], target[kept]
        precision = _compute_precision(own)
        scores = np.abs(precision @ (other - fit_affine(own, other)(own))) / np.sqrt(
            np.diag(precision)
        )
        if scores.max() < 3:
            if is_strict and len(own) > 2 * MIN_MOLE_COUNT:
                kept[kept] = np.diag(precision) > np.quantile(np.diag(precision), 1 / 3)
            break
        kept[np.flatnonzero(kept)[scores.argmax()]] = False
    return kept


def _assign_moles(
    before: Moles, after: Moles, moved: Positions, tolerances: Values | float
) -> tuple[Indices, Indices]:
    """The pairing of least cost, in which a mole may stay alone. Each pair has a clear mole."""
    ratios = np.abs(np.log(before.contrasts[:, None] / after.contrasts)) / np.log(
        MAX_CONTRAST_RATIO
    )
    distances = np.abs(moved[:, None] - after.centres) / np.reshape(tolerances, (-1, 1))
    costs = np.where((ratios < 1) & (distances < 1), (ratios + distances) / 2, 1)
    costs[before.clear_count :, after.clear_count :] = 1
    rows, columns = linear_sum_assignment(costs)
    is_paired = costs[rows, columns] < 1
    return rows[is_paired], columns[is_paired]


def _grow_pairing(before: Moles, after: Moles, start: Affine) -> tuple[Indices, Indices]:
    rows, columns = _assign_moles(before, after, start(before.centres), ROUGH_TOLERANCE)
    for limit in TOLERANCE_LIMITS:
        if len(rows) < MIN_MOLE_COUNT:
            break
        source, target = before.centres[rows], after.centres[columns]
        kept = _drop_outliers(source, target, is_strict=limit == TOLERANCE_LIMITS[0])
        moved, tolerances = _predict_positions(before.centres, source[kept], target[kept])
        is_predicted = tolerances <= max(limit, np.median(tolerances[: before.clear_count]))
        rows, columns = _assign_moles(
            before, after, moved, np.where(is_predicted, tolerances, 1e-6)
        )
    return rows, columns


def _count_confirmed(before: Moles, after: Moles, rows: Indices, columns: Indices) -> int:
    """The pairs of clear moles that the other pairs predict far better than chance would."""
    source, target = before.centres[rows], after.centres[columns]
    precision = _compute_precision(source)
    errors = np.abs(precision @ (target - fit_affine(source, target)(source))) / np.diag(precision)
    spacing = np.sqrt(after.skin.sum() / after.clear_count)
    is_clear = (rows < before.clear_count) & (columns < after.clear_count)
    return int(np.count_nonzero(is_clear & (errors < CONFIRMED_SHARE * spacing)))


def _find_absent(own: Moles, other: Moles, paired: Indices, partners: Indices) -> tuple[Mask, Mask]:
    """For each clear mole of `own`: whether `other` shows its skin, and has no spot there."""
    centres = own.centres[: own.clear_count]
    moved, tolerances = _predict_positions(centres, own.centres[paired], other.centres[partners])
    darkness = sample_plane(
        other.darkness, moved[:, None] + PROBES * tolerances[:, None] / TOLERANCE
    ).max(1)
    is_absent = darkness < own.contrasts[: own.clear_count] / 2
    return sample_mask(other.skin, moved), is_absent & ~np.isin(np.arange(len(centres)), paired)


def match_moles(before: Moles, after: Moles) -> MoleMap:
    starts = _propose_starts(
        before.centres[: before.clear_count], after.centres[: after.clear_count]
    )
    pairings = [_grow_pairing(before, after, start) for start in starts]
    unmatched = MoleMap(before, after, False, [], [], [], [])
    if not pairings:
        return unmatched
    rows, columns = max(pairings, key=lambda each: before.contrasts[each[0]].sum())
    if len(rows) < MIN_MOLE_COUNT:
        return unmatched
    still_shown, is_gone = _find_absent(before, after, rows, columns)
    was_shown, is_new = _find_absent(after, before, columns, rows)
    shown_count = max(int(min(still_shown.sum(), was_shown.sum())), MIN_MOLE_COUNT)
    if _count_confirmed(before, after, rows, columns) < MIN_MATCHED_SHARE * shown_count:
        return unmatched
    is_alone = ~np.isin(np.arange(after.clear_count), columns)
    return MoleMap(
        before,
        after,
        matched=True,
        pairs=list(zip(rows.tolist(), columns.tolist(), strict=True)),
        new=np.flatnonzero(is_new & was_shown).tolist(),
        gone=np.flatnonzero(is_gone & still_shown).tolist(),
        unseen=np.flatnonzero(is_alone & ~was_shown).tolist(),
    )
