"""Finds the border from the flow: it is where the texture has advanced furthest over still skin.

So growth is measured where it is, even if the outline lies well inside or outside the lesion.
"""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from dermalens.followup.border import DIRECTIONS, RAY_COUNT, Border, find_cheapest_path
from dermalens.followup.flow import Flow
from dermalens.followup.transform import Affine, Positions, Values, to_points, to_positions
from dermalens.types import Outline

SEARCHED_FACTORS = np.exp(0.025 * np.arange(-28, 45))  # of each ray's radius
SHRINKING_AREA_RATIO = 0.9
# Costs are in units of the advance over the radius. They were set on `train`.
SMOOTHNESS, OUTLINE_PENALTY, PENALTY_PER_PIXEL = 0.0005, 0.01, 0.05


def _move_outline(border: Border, factors: Values) -> Border:
    points = to_positions(border.outline.points)
    moved = border.centre + (points - border.centre) * border.interpolate_rays(factors, points)
    areas = border.area_shares * factors**2
    return replace(
        border,
        outline=Outline(border.outline.mask, to_points(moved)),
        radii=border.radii * factors,
        area_shares=areas / areas.sum(),
    )


def follow_flow(border: Border, flow: Flow) -> Border:
    """`border`, with the movement that `flow` gives it."""
    rays, positions = np.arange(RAY_COUNT), border.positions
    is_matched, is_visible = (
        flow.sample_cells(cells, positions) for cells in (flow.is_matched, flow.is_shared)
    )
    if not is_matched.any():
        return replace(border, is_visible=is_visible, mismatch=1)
    ratios = 1 + (flow.sample_shifts(positions) / (positions - border.centre)).real
    return replace(
        border,
        ratios=np.interp(rays, rays[is_matched], ratios[is_matched], period=RAY_COUNT),
        is_visible=is_visible,
        mismatch=float(1 - is_matched.sum() / is_visible.sum()) ** 2,
    )


def locate_front(border: Border, flow: Flow, skin: Affine, *, residual: float) -> Border:
    """`skin` is the movement of still skin, and `residual` is its error in working pixels.

    The front leaves `border` only for an advance that is clearly greater than that error explains.
    If the lesion has shrunk at `border`, the front is where it has retreated furthest.
    """
    radii = border.radii[:, None] * SEARCHED_FACTORS
    grid: Positions = border.centre + DIRECTIONS[:, None] * radii
    moves = skin.invert()(grid + flow.sample_shifts(grid)) - grid
    # The square root makes an evenly enlarged region score highest at its edge.
    advances = (moves / DIRECTIONS[:, None]).real / radii * np.sqrt(SEARCHED_FACTORS)
    if border.area_ratio < SHRINKING_AREA_RATIO * skin.determinant:
        advances = -advances
    is_matched = flow.sample_cells(flow.is_matched, grid)
    last_matched = np.maximum.accumulate(is_matched * np.arange(len(SEARCHED_FACTORS)), axis=1)
    penalties = (OUTLINE_PENALTY + PENALTY_PER_PIXEL * residual) * np.abs(np.log(SEARCHED_FACTORS))
    costs = penalties - np.take_along_axis(advances * is_matched, last_matched, 1)
    factors = SEARCHED_FACTORS[find_cheapest_path(costs, SMOOTHNESS)]
    smooth = ndimage.gaussian_filter1d(factors, 1, mode="wrap")
    return follow_flow(_move_outline(border, smooth), flow)
