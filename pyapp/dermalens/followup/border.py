"""A lesion's border along rays from its centre, and how far it has moved along each."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dermalens.followup.transform import Indices, Positions, Values, sample_mask
from dermalens.types import Mask, Outline

RAY_COUNT = 120
DIRECTIONS = np.exp(2j * np.pi * np.arange(RAY_COUNT) / RAY_COUNT)


@dataclass(frozen=True, eq=False)
class Border:
    """For each of `DIRECTIONS`, in the earlier photo's working pixels, with the lesions aligned."""

    outline: Outline
    """In the earlier photo: of the lesion, of its darker part, or of the part that has moved."""
    centre: complex
    radii: Values
    """Of the earlier outline."""
    area_shares: Values
    ratios: Values
    """The later radius over the earlier. Where the border is hidden, it is interpolated."""
    is_visible: Mask
    mismatch: float
    """From 0, where moving the edge explains the later photo, to about 1, where it does not."""
    is_core: bool

    @property
    def area_ratio(self) -> float:
        return float(self.area_shares @ self.ratios**2)

    @property
    def hidden_share(self) -> float:
        return float(1 - self.is_visible.mean())

    @property
    def positions(self) -> Positions:
        return np.asarray(self.centre + DIRECTIONS * self.radii)

    def interpolate_rays(self, values: Values, positions: Positions) -> Values:
        """From one of `values` for each ray, the value in the direction of each position."""
        angles = np.angle(positions - self.centre)
        return np.asarray(np.interp(angles, np.angle(DIRECTIONS), values, period=2 * np.pi))

    def move_points(self, positions: Positions) -> Positions:
        """Where points of the earlier lesion lie in the later one."""
        ratios = self.interpolate_rays(self.ratios, positions)
        return np.asarray(self.centre + (positions - self.centre) * ratios)


def create_border(outline: Outline) -> Border:
    """The border at the outermost crossing of each ray with `outline`, unmoved and visible."""
    centre = complex(*outline.centre)
    steps = np.linspace(0, np.abs(outline.points @ [1, 1j] - centre).max(), 200)
    inside = sample_mask(outline.mask, centre + DIRECTIONS[:, None] * steps)
    outermost = np.maximum((inside * steps).max(1), 0.2 * outline.radius)
    areas = inside @ steps
    return Border(
        outline=outline,
        centre=centre,
        radii=ndimage.gaussian_filter1d(outermost, 1, mode="wrap"),
        area_shares=areas / areas.sum(),
        ratios=np.ones(RAY_COUNT),
        is_visible=np.ones(RAY_COUNT, bool),
        mismatch=0,
        is_core=False,
    )


def find_cheapest_path(costs: Values, smoothness: float) -> Indices:
    """A column of `costs` for each ray, by dynamic programming round the circle.

    `smoothness` is the cost of a step of one column between neighbouring rays.
    """
    margin = RAY_COUNT // 4
    rows = np.concatenate([costs[-margin:], costs, costs[:margin]])
    jumps = np.abs(np.arange(costs.shape[1])[:, None] - np.arange(costs.shape[1]))
    transitions = smoothness * jumps * np.minimum(jumps, 3)
    totals = [rows[0]]
    for row in rows[1:]:
        totals.append(row + (totals[-1] + transitions).min(1))
    path = [totals[-1].argmin()]
    for total in totals[-2::-1]:
        path.append((total + transitions[path[-1]]).argmin())
    return np.array(path[::-1][margin:-margin])
