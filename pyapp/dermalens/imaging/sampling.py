"""Reads planes at points and over neighbourhoods."""

import numpy as np

from dermalens.imaging.windows import window_count, window_sum
from dermalens.types import Mask, Plane, Points


def sample(plane: Plane, points: Points) -> Plane:
    """Bilinear values at points shaped (..., 2). Beyond the plane, its edge continues."""
    (height, width), values = plane.shape, plane.ravel()
    x, y = (points[..., 0] - 0.5).clip(0, width - 1), (points[..., 1] - 0.5).clip(0, height - 1)
    left, top = np.floor(x), np.floor(y)
    # `take` is several times faster than `ndimage.map_coordinates`. Where it clips or wraps to the
    # next row, the weight is 0.
    indices = top.astype(np.intp) * width + left.astype(np.intp)
    corners = [values.take(indices + step, mode="clip") for step in (0, 1, width, width + 1)]
    upper, lower = (start + (x - left) * (end - start) for start, end in (corners[:2], corners[2:]))
    return np.asarray(upper + (y - top) * (lower - upper), plane.dtype)


def mean_within(plane: Plane, mask: Mask, width: float) -> Plane:
    """A local mean over the mask's pixels alone, so that the skin does not bleed into a lesion.

    `plane` may be a stack of planes.
    """
    window = 2 * max(round(width / 2), 1) + 1
    weight = np.maximum(window_count(mask, window), 1e-3 * window**2, dtype=np.float32)
    return np.asarray(window_sum(plane * mask, window) / weight)
