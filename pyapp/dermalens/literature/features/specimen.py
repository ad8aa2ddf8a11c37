"""A lesion with the views of it that the literature's features share. Each is made once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageColor

from dermalens.features.texture import Texture, texture_of
from dermalens.imaging.sampling import sample
from dermalens.imaging.windows import dilate_mask
from dermalens.models.request import Request
from dermalens.types import Lesion, Mask, Pixels, Plane, Points

MOST_COLOURS = 4000  # pixels for a statistic of colour; more change only the third digit
SKIN_GAP = 5
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True, eq=False)
class Specimen:
    lesion: Lesion
    skin: Plane
    """The surrounding skin's sRGB, 0 to 255."""
    pixel_size: float = 1.0
    """Pixels of the original across one working pixel."""
    frame_side: float = 384.0
    """The original's long side, in working pixels."""
    mm_per_pixel: float | None = None
    """Across a pixel of the original."""
    classifier_request: Request | None = None
    """The view of the lesion from which the default analysis gives its verdict."""

    @cached_property
    def mask(self) -> Mask:
        return self.lesion.body

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def rgb(self) -> Plane:
        return self.lesion.pixels.astype(np.float32)

    @cached_property
    def grey(self) -> Plane:
        return np.asarray(self.rgb @ LUMA, np.float32)

    @cached_property
    def hsv(self) -> Pixels:
        """Of each pixel of `mask`, from 0 to 255. Pillow's is far faster than an exact one."""
        hsv: Pixels = np.asarray(Image.fromarray(self.lesion.pixels).convert("HSV"))
        return hsv[self.mask]

    def colours_in(self, region: Mask) -> Plane:
        """Evenly chosen RGB rows."""
        where = np.flatnonzero(region)
        chosen = np.linspace(0, len(where) - 1, min(len(where), MOST_COLOURS)).astype(int)
        return np.asarray(self.rgb.reshape(-1, 3)[where[chosen]])

    @cached_property
    def colours(self) -> Plane:
        return self.colours_in(self.mask)

    @cached_property
    def skin_colours(self) -> Plane:
        """Of the rim of skin in the cut; where there is none, the one colour taken for skin."""
        rim = self.lesion.visible & ~dilate_mask(self.mask, 2 * SKIN_GAP + 1)
        return self.colours_in(rim) if rim.any() else self.skin[None]

    @cached_property
    def texture(self) -> Texture:
        return texture_of(self.lesion)

    @cached_property
    def offsets(self) -> Points:
        """Of each pixel of `mask` from the outline's centre, as (x, y)."""
        return np.asarray(np.argwhere(self.mask)[:, ::-1] + 0.5 - self.lesion.outline.centre)

    @cached_property
    def inertia(self) -> tuple[Points, Points]:
        """The variances along the principal axes, the larger first, and those axes as rows."""
        offsets = self.offsets
        variances, axes = np.linalg.eigh(offsets.T @ offsets / len(offsets) + np.eye(2) / 12)
        return variances[::-1], axes.T[::-1]

    @cached_property
    def reach(self) -> float:
        outline = self.lesion.outline
        return float(np.hypot(*(outline.points - outline.centre).T).max())

    def upright_grid(self, side: int) -> Points:
        """Points on a square about the centre. Its rows run along the major axis."""
        steps = ((np.arange(side) + 0.5) / side * 2 - 1) * self.reach
        major, minor = self.inertia[1]
        grid = steps[None, :, None] * major + steps[:, None, None] * minor
        return np.asarray(self.lesion.outline.centre + grid)

    def mask_at(self, points: Points) -> Mask:
        return sample(np.pad(self.mask, 1).astype(np.float32), points + 1) > 0.5

    def rgb_at(self, points: Points) -> Plane:
        return np.stack([sample(self.rgb[..., channel], points) for channel in range(3)], -1)

    def through_centre(self, direction: Points) -> Points:
        return np.asarray(self.lesion.outline.centre + np.outer([-1, 1], direction) * self.reach)

    def spread_out(self, values: Plane | Mask) -> Plane:
        """From a value or a colour for each pixel of `mask` to a picture, 0 elsewhere."""
        picture = np.zeros((*self.mask.shape, *values.shape[1:]), np.float32)
        picture[self.mask] = values
        return picture

    def paint_regions(self, regions: Iterable[tuple[Mask, str]]) -> Pixels:
        """The photo, with each mask in its CSS colour."""
        picture = self.lesion.pixels.copy()
        for mask, colour in regions:
            picture[mask] = ImageColor.getrgb(colour)
        return picture

    def recoloured(self, colours: Plane) -> Pixels:
        """The photo, with these colours for the pixels of `mask`."""
        picture = self.lesion.pixels.copy()
        picture[self.mask] = np.clip(colours + 0.5, 0, 255)
        return picture
