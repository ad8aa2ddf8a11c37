"""Stolz's A: the two perpendicular axes that give the lowest score, and what differs about each."""

from dataclasses import dataclass

import numpy as np

from dermalens.features.asymmetry import AXES, MirrorDifferences
from dermalens.types import Points

# Set to agree with the model-labelled images of `train`.
LIMITS = {"contour": 0.1, "colour": 6.0, "structure": 0.2}


@dataclass(frozen=True)
class Axis:
    degrees: float
    """Clockwise from the x axis."""
    differences: dict[str, float]
    """By the keys of `LIMITS`."""

    @property
    def excess(self) -> dict[str, float]:
        """Each difference over its limit."""
        return {name: self.differences[name] / limit for name, limit in LIMITS.items()}

    @property
    def asymmetric_in(self) -> list[str]:
        return [name for name, excess in self.excess.items() if excess > 1]


def compute_excess(mirror: MirrorDifferences) -> Points:
    """Each difference over its limit, shaped (limits, axes)."""
    return np.array([getattr(mirror, name) / limit for name, limit in LIMITS.items()])


def best_axes(mirror: MirrorDifferences) -> tuple[Axis, Axis]:
    """Among pairs with the same score, the one that is nearest to symmetric."""
    differences = {name: getattr(mirror, name) for name in LIMITS}
    excess = compute_excess(mirror)
    scores = (excess.max(0) > 1).reshape(2, AXES // 2).sum(0)
    first = int(np.lexsort((excess.sum(0).reshape(2, AXES // 2).sum(0), scores))[0])

    def axis(index: int) -> Axis:
        return Axis(index * 180 / AXES, {k: float(v[index]) for k, v in differences.items()})

    return axis(first), axis(first + AXES // 2)


def worst_first(axes: tuple[Axis, Axis]) -> list[Axis]:
    return sorted(axes, key=lambda axis: -max(axis.excess.values()))


def respects_at(grade: int, axes: tuple[Axis, Axis]) -> list[list[str]]:
    """What differs about each axis, given that this many are asymmetric."""
    counted = worst_first(axes)[:grade]
    return [
        axis.asymmetric_in or [max(LIMITS, key=axis.excess.__getitem__)] if axis in counted else []
        for axis in axes
    ]
