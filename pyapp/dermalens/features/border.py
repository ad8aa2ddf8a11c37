"""How steeply the pigment ends, all around the border."""

import numpy as np
from numpy.typing import NDArray

from dermalens.imaging.sampling import sample
from dermalens.types import Lesion, Points

EIGHTHS = 8
STEP_SHARE = 0.08  # of the radius: the distance within which an abrupt border completes
SHORTEST_STEP = 3.0  # working pixels
STEPS_IN, STEPS_OUT = 3, 1  # outlines are drawn a little outside the pigment


def eighth_of_each_point(lesion: Lesion) -> NDArray[np.intp]:
    """Like slices of a pie: 0 begins at 12 o'clock, and they run clockwise."""
    x, y = (lesion.outline.points - lesion.outline.centre).T
    return np.asarray(np.floor(np.arctan2(x, -y) / (2 * np.pi) * EIGHTHS) % EIGHTHS, np.intp)


def pigment_drop(lesion: Lesion) -> Points:
    """For each point of the outline, the largest rise in L* over one short step outwards."""
    points = lesion.outline.points
    tangents = np.roll(points, -3, axis=0) - np.roll(points, 3, axis=0)
    outwards = tangents[:, ::-1] * (1, -1) / np.maximum(np.hypot(*tangents.T), 1e-6)[:, None]
    step = max(STEP_SHARE * lesion.outline.radius, SHORTEST_STEP)
    offsets = np.arange(-3 * STEPS_IN, 3 * STEPS_OUT + 1) * step / 3
    lightness = lesion.smooth_lab[0]
    profiles = sample(lightness, points[:, None] + outwards[:, None] * offsets[:, None])
    return np.asarray((profiles[:, 3:] - profiles[:, :-3]).max(1), float)


def drop_by_eighth(lesion: Lesion) -> list[float | None]:
    """The median of `pigment_drop` in each eighth. None where most of it is out of the picture."""
    drops, eighths = pigment_drop(lesion), eighth_of_each_point(lesion)
    medians: list[float | None] = []
    for eighth in range(EIGHTHS):
        seen = drops[(eighths == eighth) & lesion.border_in_view]
        in_view = len(seen) > np.count_nonzero(eighths == eighth) / 2
        medians.append(float(np.median(seen)) if in_view else None)
    return medians
