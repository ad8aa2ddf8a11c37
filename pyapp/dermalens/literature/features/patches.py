"""Cuts a lesion into square patches."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dermalens.types import Mask, Plane


@dataclass(frozen=True, eq=False)
class Patches:
    side: int
    inside: Mask
    """For each square of the grid, whether it counts as lesion."""
    shape: tuple[int, ...]

    @classmethod
    def over(cls, mask: Mask, side: int) -> Patches:
        """The squares that are mostly lesion or, if there is none, the fullest."""
        cover = _squares(mask.astype(np.float32), side, "constant").mean(2)
        return cls(side, cover >= min(0.5, float(cover.max())), mask.shape)

    def cut(self, picture: Plane) -> Plane:
        """Shaped (patches, pixels, ...)."""
        return _squares(picture, self.side, "edge")[self.inside]

    def paint(self, values: Plane) -> Plane:
        """From a value or a colour for each patch to a picture, 0 elsewhere."""
        grid = np.zeros((*self.inside.shape, *values.shape[1:]), np.float32)
        grid[self.inside] = values
        return grid.repeat(self.side, 0).repeat(self.side, 1)[: self.shape[0], : self.shape[1]]


def _squares(picture: Plane, side: int, beyond: Literal["constant", "edge"]) -> Plane:
    rest = picture.shape[2:]
    padded = np.pad(
        picture, [(0, -n % side) for n in picture.shape[:2]] + [(0, 0)] * len(rest), beyond
    )
    rows, columns = padded.shape[0] // side, padded.shape[1] // side
    squares = padded.reshape(rows, side, columns, side, *rest).swapaxes(1, 2)
    return squares.reshape(rows, columns, side * side, *rest)
