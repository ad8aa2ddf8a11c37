"""Makes a later photo of a lesion from an earlier one, with a known growth."""

from typing import Literal

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens.followup.transform import Positions, get_pixel_centres, to_points
from dermalens.imaging.sampling import sample
from dermalens.types import Mask, Pixels, Points

STRETCHED_SKIN = 0.6  # of the lesion's radius: beyond it, the skin stays where it was
RIM_DEPTH, STILL_DEPTH = (
    0.35,
    0.8,
)  # of the radius: a spreading lesion's rim moves, its core does not
FEATHER = 0.08  # of the radius
PIGMENT_SIGMA = 0.04  # of the radius: finer detail is the skin's texture

type GrowthMode = Literal["stretch", "spread", "one_side", "pigment"]


def _sample_pixels(pixels: Points, positions: Positions) -> Points:
    coordinates = [positions.imag - 0.5, positions.real - 0.5]
    return np.dstack(
        [ndimage.map_coordinates(pixels[..., index], coordinates) for index in range(3)]
    )


def revisit(
    image: Image.Image | Pixels,
    mask: Mask,
    *,
    growth: float = 1,
    mode: GrowthMode = "stretch",
    stretched_skin: float = STRETCHED_SKIN,
    zoom: float = 1,
    degrees: float = 0,
    light: tuple[float, float, float] = (1, 1, 1),
) -> Pixels:
    """`growth` multiplies the lesion's area. What the first photo does not show is black.

    With `mode` "stretch", the lesion is enlarged and pushes the skin outwards, as far as
    `stretched_skin` radii away. With "spread", its rim advances, and its core and the skin stay
    still. With "one_side", it spreads only towards the right of the first photo. With "pigment",
    only its colour spreads, and all the fine texture stays still.
    """
    pixels, (rows, columns) = np.asarray(image, float), np.nonzero(mask)
    centre, radius = complex(columns.mean(), rows.mean()) + 0.5 + 0.5j, np.sqrt(len(rows) / np.pi)
    offsets = (get_pixel_centres(mask.shape) - centre) / (zoom * np.exp(1j * np.radians(degrees)))
    area_ratios: float | Points = growth
    if mode == "one_side":
        own = np.maximum(np.cos(np.angle(columns + 0.5 + 1j * (rows + 0.5) - centre)), 0) ** 2
        area_ratios = 1 + (growth - 1) * np.maximum(np.cos(np.angle(offsets)), 0) ** 2 / own.mean()
    still, shrunk = centre + offsets, centre + offsets / np.sqrt(area_ratios)

    def measure_distance(region: Mask) -> Points:
        distance = np.asarray(ndimage.distance_transform_edt(~region), np.float32)
        return np.asarray(sample(distance, to_points(shrunk)) / radius)

    if mode == "stretch":
        moved = np.clip(1.1 - measure_distance(mask) / stretched_skin, 0, 1)
        later = _sample_pixels(pixels, still + moved * (shrunk - still))
    else:
        moved = np.interp(measure_distance(~mask), (RIM_DEPTH, STILL_DEPTH), (1, 0))
        opacity = np.clip(2 - measure_distance(mask) / FEATHER, 0, 1)[..., None]
        layer = pixels
        if mode == "pigment":
            layer = ndimage.gaussian_filter(pixels, PIGMENT_SIGMA * radius, axes=(0, 1))
        difference = _sample_pixels(layer, still + moved * (shrunk - still))
        difference -= _sample_pixels(layer, still)
        later = _sample_pixels(pixels, still)
        later += opacity * difference * later.any(2, keepdims=True)
    return np.asarray(np.clip(later * light, 0, 255), np.uint8)
