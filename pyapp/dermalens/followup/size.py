"""The ratio of a lesion's areas with its interval, from its border and the scale."""

import math
from dataclasses import dataclass
from typing import Literal

from dermalens.advice.change import GROWN_AREA_RATIO, MISSED_AREA_RATIO, SHRUNK_AREA_RATIO
from dermalens.followup.border import Border
from dermalens.followup.scale import Scale
from dermalens.followup.transform import Affine

# Standard deviations of the log ratio, set on `train`: `bench.followup` measures their coverage.
BASE_DEVIATION, DEVIATION_PER_MISMATCH, DEVIATION_PER_HIDDEN_SHARE = 0.022, 0.12, 0.1
PIXEL_DEVIATION = 0.8  # over the radius in working pixels
MAX_DISAGREEMENT_DEVIATION = 0.07
Z_95 = 1.96
MAX_HIDDEN_SHARE = 0.8
MAX_HALF_WIDTH = 0.25

# A figure under the limit needs all of these too. They were set on real pairs from `train`.
MAX_GROWTH_NOISE = (math.sqrt(MISSED_AREA_RATIO) - 1) / 10
MAX_STEADY_HIDDEN_SHARE = 0.5
STEADY_OUTLINE_RATIOS = (0.5, 1.3)  # of the areas of the two photos' own outlines

type Obstacle = Literal[
    "no_scale", "hidden_border", "half_hidden_border", "imprecise", "outlines_differ"
]


@dataclass(frozen=True)
class Size:
    """After over before."""

    area_ratio: float | None
    """None if it is not known well enough. `obstacle` then says why."""
    interval: tuple[float, float] | None = None
    """At 95%. Without `area_ratio`, only its lower end may be relied on."""
    obstacle: Obstacle | None = None


def _compute_area_ratio(border: Border, lesion: Affine, skin: Affine) -> float:
    return border.area_ratio * lesion.determinant / skin.determinant


def choose_border(texture: Border, pigment: Border, lesion: Affine, skin: Affine) -> Border:
    """The one that has changed more: either can move while the other stays still.

    Both were registered under `lesion`. `skin` is the transform of still skin.
    """

    def measure_evidence(border: Border) -> float:
        change = abs(math.log(_compute_area_ratio(border, lesion, skin)))
        return change - _estimate_border_deviation(border)

    return max(texture, pigment, key=measure_evidence)


def _estimate_border_deviation(border: Border) -> float:
    return math.hypot(
        BASE_DEVIATION,
        PIXEL_DEVIATION / float(border.radii.mean()),
        DEVIATION_PER_MISMATCH * border.mismatch,
        DEVIATION_PER_HIDDEN_SHARE * border.hidden_share,
    )


def estimate_size(
    border: Border, texture: Border, lesion: Affine, scale: Scale | None, *, outline_ratio: float
) -> Size:
    """`border` is from `choose_border`. It and `texture` were registered under `lesion`.

    `outline_ratio` is the later outline's area over the earlier one's, each in its own pixels.
    Pigment that moves over still texture is measured less precisely, and tends to read low.
    """
    if border.hidden_share > MAX_HIDDEN_SHARE:
        return Size(None, obstacle="hidden_border")
    if scale is None:
        return Size(None, obstacle="no_scale")
    ratio = _compute_area_ratio(border, lesion, scale.transform)
    disagreement = abs(math.log(border.area_ratio / texture.area_ratio))
    half_width = Z_95 * math.hypot(
        scale.deviation,
        _estimate_border_deviation(border),
        min(disagreement, MAX_DISAGREEMENT_DEVIATION),
    )
    hidden_ratio = max(ratio, 1) ** scale.underestimate
    interval = (ratio * math.exp(-half_width), ratio * hidden_ratio * math.exp(half_width))
    is_steady = SHRUNK_AREA_RATIO < ratio < GROWN_AREA_RATIO
    may_hide_growth = (ratio < GROWN_AREA_RATIO and interval[1] >= MISSED_AREA_RATIO) or (
        is_steady and scale.growth_noise > MAX_GROWTH_NOISE
    )
    if half_width > MAX_HALF_WIDTH or may_hide_growth:
        return Size(None, interval, "imprecise")
    if is_steady and border.hidden_share > MAX_STEADY_HIDDEN_SHARE:
        return Size(None, interval, "half_hidden_border")
    smallest, largest = STEADY_OUTLINE_RATIOS
    if is_steady and not smallest < outline_ratio / scale.transform.determinant < largest:
        return Size(None, interval, "outlines_differ")
    return Size(ratio, interval)
