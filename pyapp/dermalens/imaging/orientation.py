"""One of the eight turns and mirrors of a photo, which is the same whichever of them is given.

The networks answer each of the eight a little differently. Shown this one, they give one answer
for one photo, however it is stored. A second photo of the lesion gains nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dermalens.types import Box, Pixels


@dataclass(frozen=True)
class Orientation:
    """Flips, and then a transposition, of the first two axes."""

    flipped_axes: tuple[int, ...]
    is_transposed: bool

    def apply[Value: np.generic](self, array: NDArray[Value]) -> NDArray[Value]:
        flipped = np.flip(array, self.flipped_axes)
        return flipped.swapaxes(0, 1) if self.is_transposed else flipped

    def undo[Value: np.generic](self, array: NDArray[Value]) -> NDArray[Value]:
        return np.flip(array.swapaxes(0, 1) if self.is_transposed else array, self.flipped_axes)

    def apply_to_box(self, box: Box, *, width: int, height: int) -> Box:
        left, top, right, bottom = box
        if 0 in self.flipped_axes:
            top, bottom = height - bottom, height - top
        if 1 in self.flipped_axes:
            left, right = width - right, width - left
        return (top, left, bottom, right) if self.is_transposed else (left, top, right, bottom)


def find_orientation(pixels: Pixels) -> Orientation:
    """Makes the photo landscape, with the first moments of its green channel positive.

    The moments are of the whole photo, so compression and a corrected outline rarely change a sign.
    """
    height, width = pixels.shape[:2]
    sums = (pixels[..., 1].sum(axis, np.int64) for axis in (1, 0))
    moments = [int(each @ (2 * np.arange(len(each)) + 1 - len(each))) for each in sums]
    return Orientation(
        tuple(axis for axis, moment in enumerate(moments) if moment < 0),
        is_transposed=(height, abs(moments[0])) > (width, abs(moments[1])),
    )
