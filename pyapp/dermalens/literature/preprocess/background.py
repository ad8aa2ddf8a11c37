"""Divides a photo by the light that fell on it. Madooei and Drew, section 11."""

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens.types import Pixels, Plane

RIM_FROM = 0.36  # of the picture, from its centre: a centred lesion seldom reaches further
FITS = 4
DARKEST_LIGHT = 0.4  # of the brightest; a fit that falls lower has followed a lesion


def _relit(pixels: Pixels, light: Plane) -> Pixels:
    gain = light.mean((0, 1)) / np.maximum(light, 1)
    return np.asarray(np.clip(pixels * gain + 0.5, 0, 255), np.uint8)


def fitted_background(pixels: Pixels) -> Pixels:
    """Divides by a quadratic surface fitted to the skin near the picture's edge.

    Madooei and Drew, section 11, describe background images but no fit. This one is least
    squares in each channel, repeated without the pixels that are far darker than it.
    """
    y, x = np.meshgrid(*(np.linspace(-0.5, 0.5, side) for side in pixels.shape[:2]), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], -1).astype(np.float32)
    rim = np.hypot(x, y) > RIM_FROM
    rows, colours = terms[rim][::5], pixels[rim][::5].astype(np.float32)
    kept = np.ones(len(rows), bool)
    for _ in range(FITS):
        surface = np.linalg.lstsq(rows[kept], colours[kept])[0]
        residual = (colours - rows @ surface).sum(1)
        kept = residual >= min(np.quantile(residual, 0.4), -1.5 * np.median(np.abs(residual)))
    light = terms @ surface
    return _relit(pixels, np.maximum(light, DARKEST_LIGHT * light.max((0, 1))))


def row_background(pixels: Pixels) -> Pixels:
    """Subtracts a moving average along each row. Tanaka et al., in Madooei and Drew, section 11.

    The window is the picture's width. The rows through a large lesion come out too light.
    """
    channels = pixels.astype(np.float32)
    light = ndimage.uniform_filter1d(channels, pixels.shape[1], axis=1, mode="nearest")
    return np.asarray(np.clip(channels - light + light.mean((0, 1)) + 0.5, 0, 255), np.uint8)


def flat_field(pixels: Pixels, white: Pixels) -> Pixels:
    """Divides by a photo of a white or grey surface, taken with the same camera and light.

    Møllersen et al., in Madooei and Drew, section 11. The white photo is smoothed first.
    """
    matched = np.asarray(Image.fromarray(white).resize(pixels.shape[1::-1]), np.float32)
    return _relit(pixels, ndimage.gaussian_filter(matched, 2, axes=(0, 1)))
