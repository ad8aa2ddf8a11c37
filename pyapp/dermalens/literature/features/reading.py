"""What a method answers: named numbers with their units, and something to look at."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from dermalens.types import Mask, Pixels, Plane, Points

RATIO, SHARE, COUNT, BITS, LEVELS = "ratio", "share", "count", "bits", "levels"
"""A share runs from 0 to 1, and levels from 0 to 255."""

Number = SupportsFloat | None
Numbers = NDArray[np.floating]


@dataclass(frozen=True)
class Quantity:
    name: str
    value: float | None
    """None where this lesion has no such value."""
    unit: str


@dataclass(frozen=True, eq=False)
class Reading:
    """A method gives the same names for every lesion."""

    quantities: list[Quantity]
    picture: Pixels | Numbers | Mask | None = None
    """RGB to show, a plane to show as heat, or a region to tint; in the pixels of the cut."""
    lines: Sequence[Points] = ()
    swatches: Mapping[str, str] = field(default_factory=dict)
    """For the legend of an RGB picture: the CSS colour of each thing that is painted in it."""

    def __getitem__(self, name: str) -> float | None:
        return {quantity.name: quantity.value for quantity in self.quantities}[name]


def in_unit(
    unit: str, values: Mapping[str, Number] | Iterable[tuple[str, Number]]
) -> list[Quantity]:
    return [
        Quantity(name, None if value is None else float(value), unit)
        for name, value in dict(values).items()
    ]


def numbered(prefix: str, unit: str, values: Iterable[Number]) -> list[Quantity]:
    return in_unit(unit, {f"{prefix}_{number}": value for number, value in enumerate(values, 1)})


def ratio(part: SupportsFloat, whole: SupportsFloat) -> float | None:
    return float(part) / float(whole) if abs(float(whole)) > 1e-9 else None


def entropy(counts: NDArray[np.number]) -> float:
    """In bits, of counts or shares."""
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log2(shares)) + 0.0


def mean_and_spread(prefix: str, values: Numbers | Plane) -> dict[str, Number]:
    return {
        f"{prefix}_mean": values.mean() if values.size else None,
        f"{prefix}_spread": values.std() if values.size else None,
    }
