"""Square windows over masks and planes, from whole-array operations.

They agree with `scipy.ndimage`'s minimum, maximum and uniform filters, which go line by line in
float64 and take several times as long. An analysis runs some forty of them.
"""

import numpy as np
from numpy.typing import NDArray

from dermalens.types import Mask


def _runs[Value: np.generic](
    flat: NDArray[Value], width: int, step: int, combine: np.ufunc
) -> NDArray[Value]:
    """Each value combined with the next `width - 1`, `step` apart. Runs grow by doubling."""
    runs, length = flat, 1
    for digit in f"{width:b}"[1:]:
        runs, length = combine(runs[: -length * step], runs[length * step :]), 2 * length
        if digit == "1":
            runs, length = combine(runs[:-step], flat[length * step :]), length + 1
    return runs


def _slide[Value: np.generic](
    planes: NDArray[Value], width: int, combine: np.ufunc
) -> NDArray[Value]:
    """Over the last two axes, for an odd width. What lies outside does not count."""
    *stack, rows, columns = planes.shape
    reach, stride = width // 2, columns + width - 1
    shape = (*stack, rows + width - 1, stride)
    size = int(np.prod(shape))
    flat = np.full(size + (width - 1) * (stride + 1), combine.identity, planes.dtype)
    flat[:size].reshape(shape)[..., reach : reach + rows, reach : reach + columns] = planes
    combined = _runs(_runs(flat, width, 1, combine), width, stride, combine)
    return combined.reshape(shape)[..., :rows, :columns]


def dilate_mask(mask: Mask, width: int) -> Mask:
    """True where any pixel of the window is."""
    return _slide(mask, width, np.logical_or)


def erode_mask(mask: Mask, width: int) -> Mask:
    """True where every pixel of the window is."""
    return _slide(mask, width, np.logical_and)


def remove_rim(mask: Mask, depth: float) -> Mask:
    """Without the pixels within `depth` pixels of the mask's edge."""
    return erode_mask(mask, 2 * round(depth) + 1)


def open_mask(mask: Mask, width: int) -> Mask:
    """Without the parts that the window does not fit into."""
    return dilate_mask(erode_mask(mask, width), width)


def window_sum[Value: np.generic](planes: NDArray[Value], width: int) -> NDArray[Value]:
    """In the planes' own type."""
    return _slide(planes, width, np.add)


def window_count(mask: Mask, width: int) -> NDArray[np.unsignedinteger]:
    return window_sum(mask.astype(np.min_scalar_type(width**2)), width)
