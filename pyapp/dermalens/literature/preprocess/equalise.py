"""Lessens shading by reshaping a histogram. Madooei and Drew, section 11."""

import numpy as np
from skimage import exposure

from dermalens.types import Pixels, Plane

ANGLES = 90
CHROMATICITY_PLANE = np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])


def adaptive_equalisation(pixels: Pixels) -> Plane:
    """Contrast-limited adaptive histogram equalisation of the green channel, in 4 x 4 tiles.

    Norton et al., in Madooei and Drew, section 11.
    """
    tile = np.maximum(np.array(pixels.shape[:2]) // 4, 1)
    return np.asarray(exposure.equalize_adapthist(pixels[..., 1], tile), np.float32)


def _entropy(values: Plane) -> float:
    width = max(3.5 * float(values.std()) / len(values) ** (1 / 3), 1e-6)  # Scott's rule
    shares = np.unique(values // width, return_counts=True)[1] / len(values)
    return float(np.log(width) - shares @ np.log(shares))


def intrinsic_image(pixels: Pixels) -> Plane:
    """Log chromaticity along its direction of least entropy, which shading does not move.

    Finlayson, Drew and Lu, 2004. Its sign is such that it is light where the photo is.
    """
    chromaticity = np.log1p(pixels, dtype=np.float32) @ CHROMATICITY_PLANE.T
    angles = np.arange(ANGLES) * np.pi / ANGLES
    some = chromaticity[::5, ::5].reshape(-1, 2)
    best = min(np.column_stack([np.cos(angles), np.sin(angles)]), key=lambda d: _entropy(some @ d))
    plane = chromaticity @ best
    plane -= plane.mean()
    return np.asarray(plane * np.sign((plane * pixels.max(-1)).sum()), np.float32)


def intrinsic_normalisation(pixels: Pixels) -> Pixels:
    """Gives HSV's value channel the histogram of the illumination-invariant, intrinsic image.

    Madooei and Drew, section 11. That image is first scaled to the value's mean and spread.
    """
    value, intrinsic = pixels.max(-1).astype(np.float32), intrinsic_image(pixels)
    wanted = intrinsic * value.std() / max(float(intrinsic.std()), 1e-6) + value.mean()
    gain = np.clip(exposure.match_histograms(value, wanted), 1, 255) / np.maximum(value, 1)
    return np.asarray(pixels * gain[..., None] + 0.5, np.uint8)
