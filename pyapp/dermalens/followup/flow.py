"""Dense registration: where each small cell of one photo's texture lies in another photo.

Lucas and Kanade's linearised match in every cell, joined by a thin-plate penalty, and solved from
coarse to fine. It uses no outline.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image

from dermalens.followup.pyramid import Level, rescale_transform, select_levels
from dermalens.followup.registration import View
from dermalens.followup.transform import (
    Affine,
    Positions,
    get_pixel_centres,
    sample_mask,
    to_points,
    warp_mask,
    warp_plane,
)
from dermalens.imaging.sampling import sample
from dermalens.imaging.windows import erode_mask, open_mask, window_count, window_sum
from dermalens.types import Mask, Plane

CELL_SIDE = 5  # in a level's pixels
SCHEDULE, RESTART_SCHEDULE = ((7, 5), (5, 4), (3, 4), (1, 3), (0, 2)), ((2, 3), (0, 2))
"""Each pyramid reduction, with its number of iterations."""
STIFFNESS, DAMPING = 10.0, 0.3
BENDING_DIAGONAL = 20  # the centre of the thin-plate stencil
SOLVER_STEP_COUNT = 15
MIN_ENERGY = 0.5 * CELL_SIDE**2  # added to a correlation's denominator, so flat cells never match
MIN_SHARED_SHARE = 0.7  # of a cell's pixels
MIN_CORRELATION, MIN_RELATIVE_CORRELATION = 0.55, 0.82
MIN_CORRELATION_GAIN, MIN_NEIGHBOUR_COUNT = 0.1, 7
SEARCHED_ZOOMS = 1.025 ** np.arange(-14, 8)  # of the skin, relative to the lesion

type Shifts = Callable[[Positions], Positions]
type Schedule = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Flow:
    """On a grid of square cells over the earlier photo, in its working pixels."""

    shifts: Positions
    """To be added to a position before the transform under which the flow was computed."""
    correlations: Plane
    """Of the registered textures, over each cell and its neighbours. 0 where one is hidden."""
    is_shared: Mask
    """Whether both photos show the cell."""
    cell_side: float

    @cached_property
    def is_matched(self) -> Mask:
        """Whether the cell correlates well, and nearly as well as the better cells do."""
        typical = (
            np.quantile(self.correlations[self.is_shared], 0.75) if self.is_shared.any() else 0
        )
        threshold = max(MIN_CORRELATION, MIN_RELATIVE_CORRELATION * typical)
        # A thin region is a chance match, or a hair or an edge along which the flow can slide.
        return open_mask(self.correlations > threshold, 3)

    @property
    def centres(self) -> Positions:
        return get_pixel_centres(self.shifts.shape) * self.cell_side

    def sample_cells(self, cells: Mask, positions: Positions) -> Mask:
        return sample_mask(cells, positions / self.cell_side)

    def sample_shifts(self, positions: Positions) -> Positions:
        points = to_points(positions / self.cell_side)
        planes: Plane = np.array([self.shifts.real, self.shifts.imag], np.float32)
        return np.asarray(sample(planes[0], points) + 1j * sample(planes[1], points))


@cache
def _build_penalty(length: int, order: int) -> Plane:
    """The quadratic form of the squared finite differences of this `order`."""
    differences = np.diff(np.eye(length, dtype=np.float32), order, axis=0)
    return np.asarray(differences.T @ differences)


def _compute_bending(field: Plane) -> Plane:
    """The gradient of the thin-plate energy over the last two axes: 0 for an affine field."""
    *_, height, width = field.shape
    mixed = _build_penalty(height, 1) @ field @ _build_penalty(width, 1)
    along_axes = _build_penalty(height, 2) @ field + field @ _build_penalty(width, 2)
    return np.asarray(STIFFNESS * (along_axes + 2 * mixed))


def _solve_update(tensor: Plane, forces: Plane, field: Plane) -> Plane:
    """One Gauss-Newton step of `field`, by conjugate gradients with a diagonal preconditioner.

    `tensor` holds the xx, yy and xy terms of each cell's structure tensor.
    """
    diagonal, cross = tensor[:2] + DAMPING, tensor[2]
    update, residual = np.zeros_like(field), forces - _compute_bending(field)
    inverse = 1 / (diagonal + BENDING_DIAGONAL * STIFFNESS)
    direction, previous = update, 1.0
    for _ in range(SOLVER_STEP_COUNT):
        scaled = inverse * residual
        product = float(np.vdot(residual, scaled)) + 1e-12
        direction, previous = scaled + product / previous * direction, product
        applied = diagonal * direction + cross * direction[::-1] + _compute_bending(direction)
        step = product / (float(np.vdot(direction, applied)) + 1e-12)
        update, residual = update + step * direction, residual - step * applied
    return update


def _sum_cells(planes: Plane) -> Plane:
    plane_count, _, width = planes.shape
    rows: Plane = planes.reshape(plane_count, -1, CELL_SIDE, width).sum(2)
    return np.asarray(np.sum([rows[..., index::CELL_SIDE] for index in range(CELL_SIDE)], 0))


def _refine_flow(
    levels: tuple[Level, Level], transform: Affine, start: Shifts, iteration_count: int
) -> Flow:
    first, second = levels
    row_count, column_count = (math.ceil(side / CELL_SIDE) for side in first.detail.shape)
    shape = (row_count * CELL_SIDE, column_count * CELL_SIDE)
    padding = [(0, total - side) for total, side in zip(shape, first.detail.shape, strict=True)]
    fixed, visible = np.pad(first.detail, padding), np.pad(first.visible, padding)
    cell_side, scaled = CELL_SIDE / first.scale, rescale_transform(transform, levels)
    centres, axes = scaled(get_pixel_centres(shape)), scaled(np.array([1, 1j])) - scaled.shift
    unmoved: Plane = np.array([centres.real, centres.imag], np.float32)
    to_second: Plane = np.array([axes.real, axes.imag], np.float32)
    shifts = start(get_pixel_centres((row_count, column_count)) * cell_side) * first.scale
    field: Plane = np.array([shifts.real, shifts.imag], np.float32)
    for index in range(iteration_count + 1):
        across, down = (
            np.asarray(Image.fromarray(each).resize(shape[::-1], Image.Resampling.BILINEAR))
            for each in field
        )
        columns = to_second[0, 0] * across + to_second[0, 1] * down + unmoved[0]
        rows = to_second[1, 0] * across + to_second[1, 1] * down + unmoved[1]
        shared = visible & sample_mask(second.visible, columns + 1j * rows)
        values = sample(second.detail, np.moveaxis(np.array([columns, rows]), 0, -1))
        own, other = fixed * shared, values * shared
        product, *energies = window_sum(_sum_cells(np.array([own * other, own**2, other**2])), 3)
        correlations = product / (np.sqrt(energies[0] * energies[1]) + MIN_ENERGY)
        if index < iteration_count:
            dy, dx = np.gradient((own + other) / 2) * erode_mask(shared, 3)
            errors = own - other
            sums = _sum_cells(np.array([dx * dx, dy * dy, dx * dy, errors * dx, errors * dy]))
            # The inverse variance of a cell's residual, so that unmatched cells pull little.
            sums *= correlations.clip(0.1, 1) ** 2 / (1.2 - correlations.clip(0, 1))
            field = field + _solve_update(sums[:3], sums[3:], field)
    is_shared = _sum_cells(shared[None].astype(np.float32))[0] > MIN_SHARED_SHARE * CELL_SIDE**2
    shifts = (field[0] + 1j * field[1]) / first.scale
    return Flow(shifts, correlations * is_shared, is_shared, cell_side)


def _solve_flow(
    before: View, after: View, lesion: Affine, start: Shifts, schedule: Schedule
) -> Flow:
    for reduction, iteration_count in schedule:
        levels = select_levels(before.pyramid, after.pyramid, lesion.zoom, reduction=reduction)
        flow = _refine_flow(levels, lesion, start, iteration_count)
        start = flow.sample_shifts
    return flow


def _search_zoom(before: View, after: View, lesion: Affine, flow: Flow) -> Affine:
    """The zoom about the lesion, and the shift, that best register what `flow` has not."""
    first, second = select_levels(before.pyramid, after.pyramid, lesion.zoom, reduction=2)
    to_cells = Affine(1 / (first.scale * flow.cell_side))
    own = first.detail * warp_mask(~flow.is_matched, to_cells, first.detail.shape)
    reach = math.ceil((0.1 * before.outline.radius + 4) * first.scale)
    shape = tuple(32 * math.ceil(side / 32) for side in own.shape)
    spectrum, shifts = np.fft.rfft2(own, shape).conj(), np.arange(-reach, reach + 1)
    best, best_score = Affine(1), 0.0
    for zoom in SEARCHED_ZOOMS:
        start = Affine.from_anchor(before.centre, before.centre, zoom)
        warped = warp_plane(
            second.detail, rescale_transform(lesion @ start, (first, second)), own.shape
        )
        correlation = np.fft.irfft2(spectrum * np.fft.rfft2(warped, shape), shape)
        near = correlation[np.ix_(shifts % shape[0], shifts % shape[1])]
        score = float(near.max()) / math.sqrt(np.count_nonzero(own * warped) + 200)
        if score > best_score:
            down, across = np.divmod(near.argmax(), len(shifts))
            shift = complex(shifts[across], shifts[down]) / first.scale
            best, best_score = start @ Affine(1, shift), score
    return best


def _merge_flows(first: Flow, second: Flow) -> Flow:
    """`first`, but for the regions where `second` matches clearly better."""
    gains = second.correlations - first.correlations
    neighbour_counts = window_count(second.is_matched & (gains > MIN_CORRELATION_GAIN), 3)
    is_better = (neighbour_counts >= MIN_NEIGHBOUR_COUNT) & (gains > 0)
    return Flow(
        np.where(is_better, second.shifts, first.shifts),
        np.where(is_better, second.correlations, first.correlations),
        np.where(is_better, second.is_shared, first.is_shared),
        first.cell_side,
    )


def compute_flow(before: View, after: View, lesion: Affine) -> Flow:
    """`lesion` aligns the lesions as wholes.

    A smooth flow cannot cross the discontinuity where a rim has spread over still skin. So a second
    one starts from the best alignment of the cells that the first leaves unmatched.
    """
    flow = _solve_flow(before, after, lesion, np.zeros_like, SCHEDULE)
    skin = _search_zoom(before, after, lesion, flow)
    other = _solve_flow(before, after, lesion, lambda each: skin(each) - each, RESTART_SCHEDULE)
    return _merge_flows(flow, other)
