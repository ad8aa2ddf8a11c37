"""A photo's texture at several resolutions, normalised so that it does not depend on the light."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens.followup.transform import Affine, warp_mask
from dermalens.imaging.sampling import mean_within
from dermalens.imaging.windows import erode_mask, window_sum
from dermalens.types import Mask, Pixels, Plane

LEVEL_COUNT, LEVEL_STEP = 8, 2 ** (1 / 3)
CONTRAST_WINDOW = 15
CONTRAST_FLOOR = 0.001  # in log brightness: under it, texture is quantisation noise


@dataclass(frozen=True, eq=False)
class Level:
    scale: float
    """This level's pixels to a working pixel."""
    band: Plane
    """Band-passed log brightness."""
    detail: Plane
    """The same over its local contrast, so that pale skin counts as much as the lesion."""
    visible: Mask

    def reduce_mask(self, mask: Mask) -> Mask:
        return warp_mask(mask, Affine(1 / self.scale), self.visible.shape)


def compute_density(pixels: Pixels) -> Plane:
    """Log brightness in green and blue, which pigment absorbs. A gain only adds to it."""
    return np.asarray(np.log((pixels[..., 1].astype(np.float32) + pixels[..., 2]) / 2 + 8))


def _build_level(density: Plane, visible: Mask, scale: float) -> Level:
    height, width = (max(int(side * scale), 1) for side in density.shape)
    box = (0, 0, min(width / scale, density.shape[1]), min(height / scale, density.shape[0]))
    reduced = Image.fromarray(density).resize((width, height), Image.Resampling.BILINEAR, box)
    inner = erode_mask(warp_mask(visible, Affine(1 / scale), (height, width)), 5)
    smooth = ndimage.gaussian_filter(np.asarray(reduced), 1, truncate=2.5)
    band = (smooth - mean_within(mean_within(smooth, inner, 9), inner, 9)) * inner
    contrast = window_sum(np.abs(band), CONTRAST_WINDOW) / CONTRAST_WINDOW**2
    return Level(scale, band, band / (contrast + CONTRAST_FLOOR), inner)


def build_pyramid(density: Plane, visible: Mask) -> list[Level]:
    return [_build_level(density, visible, LEVEL_STEP**-index) for index in range(LEVEL_COUNT)]


def select_levels(
    before: list[Level], after: list[Level], zoom: float, *, reduction: int = 0
) -> tuple[Level, Level]:
    """The finest levels that show the skin equally large, or those `reduction` steps coarser."""
    offset = round(math.log(zoom, LEVEL_STEP))
    first, second = (min(max(each, 0) + reduction, LEVEL_COUNT - 1) for each in (-offset, offset))
    return before[first], after[second]


def rescale_transform(transform: Affine, levels: tuple[Level, Level]) -> Affine:
    """From a transform between working pixels to the same between the levels' pixels."""
    return Affine(levels[1].scale) @ transform @ Affine(1 / levels[0].scale)
