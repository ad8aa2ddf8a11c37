"""The scale between two photos, from the skin around the lesion, which does not grow with it."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dermalens.followup.border import DIRECTIONS, Border, create_border
from dermalens.followup.flow import Flow
from dermalens.followup.front import follow_flow, locate_front
from dermalens.followup.skin_models import fit_skin_models, measure_lag_per_growth, measure_reach
from dermalens.followup.transform import Affine, fit_affine
from dermalens.types import Outline

ITERATION_COUNT = 3
PRESUMED_ZOOM = 0.93  # of the skin relative to the lesion, which has then grown by 15%
DEFAULT_RESIDUAL = 1.0  # in working pixels
MIN_LAG = 1.2  # in working pixels
MIN_LAGGING_CELL_COUNT, PATCH_ANGLE = 4, math.radians(25)
CORE_SHARE, MIN_INTERIOR_CELL_COUNT = 0.35, 20
# Standard deviations of the log ratio of areas. The last two were set on `train`.
CALIBRATION_DEVIATION = 0.03  # each of two scales is known to about 1%
DEVIATION_BY_REACH = ((0.03, 0.15, 0.45), (0.12, 0.06, 0))  # near skin may move with the lesion
DEVIATION_PER_LAG = 1.3
UNDERESTIMATE_PER_DEVIATION, MAX_UNDERESTIMATE = 15, 1.0  # also set on `train`


@dataclass(frozen=True)
class Scale:
    transform: Affine
    """Of the undisplaced skin, from the earlier photo's working pixels to the later one's."""
    deviation: float
    """The standard deviation of the logarithm of its determinant."""
    source: Literal["skin", "calibration"]
    growth_noise: float = 0
    """The relative growth in radius that would move the skin in view by its residual."""
    underestimate: float = 0
    """The growth that displaced skin may hide, as a share of the measured growth."""


def _fit_interior(flow: Flow, border: Border, share: float) -> tuple[Affine, float] | None:
    """The affine flow within this `share` of the border's radius, and its median error."""
    radii = share * border.interpolate_rays(border.radii, flow.centres)
    is_inside = flow.is_matched & (np.abs(flow.centres - border.centre) < radii)
    if np.count_nonzero(is_inside) < MIN_INTERIOR_CELL_COUNT:
        return None
    sources, targets = flow.centres[is_inside], (flow.centres + flow.shifts)[is_inside]
    transform = fit_affine(sources, targets)
    return transform, float(np.median(np.abs(transform(sources) - targets)))


def _measure_core_lag(flow: Flow, border: Border, skin: Affine) -> float:
    """The log ratio of areas by which both `border` and `skin` outgrow the lesion's centre.

    If it is large, what was taken for skin is probably a rim that spreads from a still centre.
    """
    core = _fit_interior(flow, border, CORE_SHARE)
    outer_ratio = min(skin.determinant, border.area_ratio)
    return max(math.log(outer_ratio / abs(core[0].factor) ** 2), 0) if core else 0


def _has_lagging_skin(flow: Flow, border: Border, interior: Affine) -> bool:
    """Whether cells fall behind the `interior` flow in more than one direction.

    A single patch may be a false match.
    """
    directions = np.exp(1j * np.angle(flow.centres - border.centre))
    lags = ((interior(flow.centres) - flow.centres - flow.shifts) / directions).real
    lagging = directions[flow.is_matched & (lags > MIN_LAG)]
    is_apart = np.abs(np.angle(lagging / DIRECTIONS[:, None])) > PATCH_ANGLE
    return bool(is_apart.sum(1).min() >= MIN_LAGGING_CELL_COUNT)


def separate_lesion_from_skin(
    flow: Flow, outline: Outline, lesion: Affine
) -> tuple[Border, Scale | None]:
    """The border and the skin's scale, each estimated from the other, starting at `outline`.

    `flow` was computed under `lesion`. There is no scale if the photos share too little skin.
    """
    start = follow_flow(create_border(outline), flow)
    fit = fit_skin_models(flow, start)
    skin, residual = (fit.correction, fit.residual) if fit else (Affine(1), DEFAULT_RESIDUAL)
    if interior := _fit_interior(flow, start, 1):  # a wrong outline inflates the skin's residual
        residual = min(residual, interior[1])
        # Presuming growth finds a border that lies outside the outline, near the photo's edge.
        if _has_lagging_skin(flow, start, interior[0]):
            zoom = min(PRESUMED_ZOOM / skin.zoom, 1)
            skin @= Affine.from_anchor(start.centre, start.centre, zoom)
    border = start
    for index in range(ITERATION_COUNT):
        previous, border = border, locate_front(start, flow, skin, residual=residual)
        if index and np.allclose(border.radii, previous.radii):
            break
        fit = fit_skin_models(flow, border)
        skin = fit.correction if fit else Affine(1)
    if fit is None:
        return border, None
    reach = min(measure_reach(flow, start), measure_reach(flow, border))
    deviation = math.hypot(
        fit.deviation,
        float(np.interp(reach, *DEVIATION_BY_REACH)),
        DEVIATION_PER_LAG * _measure_core_lag(flow, border, skin),
    )
    lag = min(measure_lag_per_growth(flow, start), measure_lag_per_growth(flow, border))
    return border, Scale(
        transform=lesion @ skin,
        deviation=deviation,
        source="skin",
        growth_noise=fit.residual / max(lag, 1e-6),
        underestimate=min(UNDERESTIMATE_PER_DEVIATION * deviation, MAX_UNDERESTIMATE),
    )


def calibrate_scale(lesion: Affine, centre: complex, zoom: float) -> Scale:
    """From the `zoom` that the photos' millimetres imply, with the lesions concentric."""
    transform = lesion @ Affine.from_anchor(centre, centre, zoom / lesion.zoom)
    return Scale(transform, CALIBRATION_DEVIATION, "calibration")
