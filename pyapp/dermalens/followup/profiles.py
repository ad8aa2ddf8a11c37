"""How far pigment has spread along each ray, even where the skin's texture has not moved.

The colour profile of every ray from the centre is matched between the two pictures, over a band
on both sides of the edge. The earlier outline only places that band, so the result does not
depend on who drew either outline.
"""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage

from dermalens.followup.border import (
    DIRECTIONS,
    RAY_COUNT,
    Border,
    create_border,
    find_cheapest_path,
)
from dermalens.followup.pyramid import compute_density
from dermalens.followup.registration import View
from dermalens.followup.transform import (
    Affine,
    Positions,
    Values,
    sample_mask,
    sample_plane,
)
from dermalens.imaging.sampling import mean_within
from dermalens.imaging.windows import erode_mask
from dermalens.segment.outline import choose_lesion, trace
from dermalens.types import Mask, Outline

STEP = 0.0125  # in log radius, as are the three below
BAND_STEPS, INWARD_STEPS, OUTWARD_STEPS = 26, 24, 40
BAND_WEIGHTS = np.exp(-((np.arange(-BAND_STEPS, BAND_STEPS + 1) / (0.8 * BAND_STEPS)) ** 2))
SHIFTS = np.arange(-INWARD_STEPS, OUTWARD_STEPS + 1)
OFFSETS = np.arange(-BAND_STEPS - INWARD_STEPS, BAND_STEPS + OUTWARD_STEPS + 1)
BAND = slice(INWARD_STEPS, -OUTWARD_STEPS)
EDGE_INDEX = BAND_STEPS + INWARD_STEPS
MIN_COVERAGE = 0.6
BLUR_WIDTH = 0.1  # of the radius: it removes the skin's texture, which need not move with pigment
NOISE_VARIANCE = 0.006**2  # of log brightness
SMOOTHNESS, SHIFT_PENALTY = (
    0.06,
    0.004,
)  # the cost of a step between rays, and from the common shift
CORE_SHARES, MIN_CORE_AREA = (0.02, 0.7), 150  # of the outline's area; in pixels
CORE_EXCESS = 1.08
NEW_PIGMENT_SHARE, MIN_NEW_PIGMENT = 0.25, 0.08  # of the lesion's contrast; in log brightness


def _sample_profiles(
    view: View, grid: Positions, radius: float
) -> tuple[NDArray[np.float32], Mask]:
    """Log brightness by channel, ray and offset, smoothed in proportion to `radius`."""
    visible = erode_mask(np.pad(view.visible, 1), 5)[1:-1, 1:-1]
    planes = np.log(np.moveaxis(view.pixels, 2, 0) + np.float32(8))
    smooth = mean_within(planes, visible, BLUR_WIDTH * radius)
    smooth = mean_within(smooth, visible, BLUR_WIDTH * radius)
    return np.array([sample_plane(plane, grid) for plane in smooth]), sample_mask(visible, grid)


def _compute_variance(values: NDArray[np.float32], weights: NDArray[np.float32]) -> Values:
    """Weighted, along the last axis, and averaged over the channels in the first."""
    total = weights.sum(-1) + 1e-6
    weighted = values * weights
    return np.asarray(
        ((weighted * values).sum(-1) / total - (weighted.sum(-1) / total) ** 2).mean(0), float
    )


def _measure_new_pigment(darkening: NDArray[np.float32], allowed: Mask, contrast: float) -> Values:
    """How many steps beyond the matched edge each ray has become pigmented, as by a pale rim."""
    is_new = allowed & (darkening > max(NEW_PIGMENT_SHARE * contrast, MIN_NEW_PIGMENT))
    votes = np.pad(np.where(is_new, 1, -1).cumsum(1), [(0, 0), (1, 0)])
    return np.asarray(ndimage.median_filter(votes.argmax(1), 7, mode="wrap"), float)


def _register_outline(before: View, after: View, lesion: Affine, outline: Outline) -> Border:
    border, radius = create_border(outline), outline.radius
    grid = border.centre + (DIRECTIONS * border.radii)[:, None] * np.exp(STEP * OFFSETS)
    earlier, earlier_visible = _sample_profiles(before, grid, radius)
    later, later_visible = _sample_profiles(after, lesion(grid), radius * lesion.zoom)

    shared = (earlier_visible & later_visible)[:, : -OUTWARD_STEPS + 10]
    if shared.any():
        own, other = (each[:, :, : -OUTWARD_STEPS + 10][:, shared] for each in (earlier, later))
        gains = (own.std(1) + 1e-3) / (other.std(1) + 1e-3)
        later = (later - other.mean(1)[:, None, None]) * gains[:, None, None]
        earlier = earlier - own.mean(1)[:, None, None]

    width = len(BAND_WEIGHTS)
    band = earlier[:, :, None, BAND]
    weights = sliding_window_view(later_visible, width, 1) * (
        earlier_visible[:, None, BAND] * BAND_WEIGHTS
    ).astype(np.float32)
    residuals = _compute_variance(sliding_window_view(later, width, 2) - band, weights)
    variances = _compute_variance(band, weights)
    is_covered = weights.sum(2) > MIN_COVERAGE * BAND_WEIGHTS.sum()
    mismatches = (residuals + NOISE_VARIANCE) / (variances + NOISE_VARIANCE)
    costs = np.log(np.minimum(mismatches, 1) + 0.02)
    lowest = np.where(is_covered, costs, 0).min(1, keepdims=True)
    costs = np.where(is_covered, costs - lowest, 0.3)
    common = SHIFTS[(costs.mean(0) + SHIFT_PENALTY * np.abs(SHIFTS)).argmin()]
    costs = ndimage.gaussian_filter1d(costs, 1, axis=0, mode="wrap")
    costs += SHIFT_PENALTY * np.abs(SHIFTS - common)
    path, rays = (
        find_cheapest_path(costs, SMOOTHNESS).clip(1, len(SHIFTS) - 2),
        np.arange(RAY_COUNT),
    )
    low, middle, high = (costs[rays, path + n] for n in (-1, 0, 1))
    shifts = SHIFTS[path] + ((low - high) / (2 * np.maximum(low + high - 2 * middle, 1e-6))).clip(
        -0.5, 0.5
    )
    is_visible = (
        is_covered[rays, path]
        & earlier_visible[:, EDGE_INDEX]
        & later_visible[rays, EDGE_INDEX + SHIFTS[path]]
    )

    beyond = np.arange(EDGE_INDEX, len(OFFSETS))
    moved = (rays[:, None], np.minimum(beyond + SHIFTS[path, None], len(OFFSETS) - 1))
    allowed = (sample_mask(after.outline.mask, lesion(grid)) & later_visible)[
        moved
    ] & earlier_visible[:, beyond]
    brightness = earlier.mean(0)
    contrast = float(np.median(brightness[:, EDGE_INDEX + 10] - brightness[:, 0]))
    is_core = outline is not before.outline
    if not is_core:  # around a core, the rest of the lesion darkens with any change of light
        shifts += _measure_new_pigment(
            brightness[:, beyond] - later.mean(0)[moved], allowed, contrast
        )

    if is_visible.any():
        shifts = np.interp(rays, rays[is_visible], shifts[is_visible], period=RAY_COUNT)
    return replace(
        border,
        is_core=is_core,
        ratios=np.exp(STEP * ndimage.gaussian_filter1d(shifts, 1, mode="wrap")),
        is_visible=is_visible,
        mismatch=float(np.median(mismatches[rays, path][is_visible])) if is_visible.any() else 1,
    )


def _find_core(view: View) -> Outline | None:
    """The lesion's darker part, if that is much smaller than its outline."""
    body = view.outline.mask & view.visible
    if np.count_nonzero(body) < MIN_CORE_AREA:
        return None
    density = mean_within(compute_density(view.pixels), view.visible, view.outline.radius / 8)
    darkest, lightest = np.quantile(density[body], (0.02, 0.75))
    core, _ = choose_lesion(body & (density < (darkest + lightest) / 2))
    smallest, largest = (share * view.outline.area for share in CORE_SHARES)
    return trace(core) if max(smallest, MIN_CORE_AREA) < np.count_nonzero(core) < largest else None


def register_profiles(before: View, after: View, lesion: Affine) -> Border:
    """`lesion` aligns the lesions as wholes.

    An outline that takes in much skin lies where nothing moves. So the edge of the darker part is
    registered too, and is used if it has clearly grown more.
    """
    border = _register_outline(before, after, lesion, before.outline)
    if core := _find_core(before):
        inner = _register_outline(before, after, lesion, core)
        if inner.area_ratio > CORE_EXCESS * border.area_ratio and inner.mismatch < border.mismatch:
            return inner
    return border
