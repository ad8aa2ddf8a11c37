"""Block matching: where small squares of one photo's texture lie in another photo."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dermalens.followup.pyramid import Level, rescale_transform
from dermalens.followup.transform import (
    Affine,
    Positions,
    warp_mask,
    warp_plane,
)
from dermalens.imaging.windows import window_count
from dermalens.types import Mask, Plane

BLOCK_SIDE, SEARCH_RADIUS = 19, 6  # in a level's pixels
FFT_SIDE = 32
MIN_STEP = 6
MIN_COVERAGE = 0.65
MIN_CORRELATION = 0.4


@dataclass(frozen=True, eq=False)
class Matches:
    """In the earlier photo's working pixels: `target` is before the start transform."""

    source: Positions
    target: Positions
    tried_count: int
    overlap: float
    """How many blocks share a pixel, at least 1."""
    pixel_size: float
    """Of the level, in working pixels."""


def _correlate(small: Plane, large: Plane) -> Plane:
    """Normalised cross-correlation of each block with its search window, by shift."""
    shape, shift_count = (FFT_SIDE, FFT_SIDE), 2 * SEARCH_RADIUS + 1
    product = np.fft.rfft2(small, shape).conj() * np.fft.rfft2(large, shape)
    correlation = np.fft.irfft2(product, shape)[:, :shift_count, :shift_count]
    sums = np.pad((large**2).cumsum(1).cumsum(2), [(0, 0), (1, 0), (1, 0)])
    sums = sums[:, BLOCK_SIDE:] - sums[:, :-BLOCK_SIDE]
    energies = np.maximum(sums[..., BLOCK_SIDE:] - sums[..., :-BLOCK_SIDE], 0.1 * BLOCK_SIDE**2)
    return np.asarray(correlation / np.sqrt((small**2).sum((1, 2))[:, None, None] * energies + 1))


def match_blocks(
    levels: tuple[Level, Level],
    start: Affine,
    regions: tuple[Mask, Mask],
    *,
    max_count: int,
) -> Matches:
    """Matches about `max_count` blocks. `regions` are in working pixels, one for each photo."""
    first, second = levels
    shape, transform = first.visible.shape, rescale_transform(start, levels)
    usable = first.visible & first.reduce_mask(regions[0])
    other = second.visible & second.reduce_mask(regions[1])
    usable &= warp_mask(other, transform, shape)
    moving = warp_plane(second.detail, transform, shape)
    is_centre = window_count(usable, BLOCK_SIDE) > MIN_COVERAGE * BLOCK_SIDE**2
    step = max(math.ceil(math.sqrt(is_centre.sum() / max_count)), MIN_STEP)
    rows, columns = (step * each for each in np.nonzero(is_centre[::step, ::step]))

    def cut_blocks(plane: Plane, radius: int) -> Plane:
        windows = sliding_window_view(np.pad(plane, radius), (2 * radius + 1,) * 2)
        return np.asarray(windows[rows, columns])

    correlation = _correlate(
        cut_blocks(first.detail * usable, BLOCK_SIDE // 2),
        cut_blocks(moving, BLOCK_SIDE // 2 + SEARCH_RADIUS),
    )
    shift_count = correlation.shape[1]
    down, across = np.divmod(correlation.reshape(len(rows), shift_count**2).argmax(1), shift_count)
    is_inside = (np.minimum(down, across) > 0) & (np.maximum(down, across) < shift_count - 1)
    [found] = np.nonzero(is_inside & (correlation.max((1, 2), initial=0) > MIN_CORRELATION))
    down, across = down[found], across[found]

    def interpolate_peak(dy: int, dx: int) -> Plane:
        low, peak, high = (correlation[found, down + n * dy, across + n * dx] for n in (-1, 0, 1))
        return np.asarray((high - low) / (2 * (2 * peak - low - high) + 1e-9))

    source = columns[found] + 0.5 + 1j * (rows[found] + 0.5)
    shifts = across + interpolate_peak(0, 1) + 1j * (down + interpolate_peak(1, 0))
    target = (source + shifts - SEARCH_RADIUS * (1 + 1j)) / first.scale
    overlap = max((BLOCK_SIDE / step) ** 2, 1)
    return Matches(source / first.scale, target, len(rows), overlap, 1 / first.scale)
