"""sRGB (IEC 61966-2-1), linear light and CIELAB under D65.

`skimage.color` gives the same numbers, but importing it loads OpenBLAS: 6.5 MB in a browser.
"""

import numpy as np

from dermalens.types import Pixels, Plane

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)
SRGB_TO_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)

_LINEAR_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_LINEAR_TO_RELATIVE_XYZ = (_LINEAR_TO_XYZ / _LINEAR_TO_XYZ.sum(1, keepdims=True)).astype(np.float32)


def linear_to_srgb(linear: Plane) -> Pixels:
    linear = np.clip(linear, 0, 1)
    encoded = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return np.asarray(np.rint(encoded * 255), np.uint8)


def linear_to_lab(linear: Plane) -> Plane:
    """From (..., 3) linear RGB to (3, ...) planes of L*, a* and b*."""
    xyz = np.tensordot(_LINEAR_TO_RELATIVE_XYZ, linear, axes=(1, -1))
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.asarray([116 * y - 16, 500 * (x - y), 200 * (y - z)], np.float32)


def level_at(levels: Pixels, share: float) -> int:
    """The lowest level that this share of the values do not exceed: a quantile, without sorting."""
    counts = np.bincount(levels.ravel()).cumsum()
    return int(np.searchsorted(counts, share * counts[-1]))
