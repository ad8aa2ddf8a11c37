"""Stolz's six colours, named pixel by pixel.

The lesion has been adapted to reference skin, so each limit is relative to the person's skin
and the light. No expert colour labels were to be had: the limits were set by a model looking
at colour maps of `train` images. Cameras differ in more than white balance, so the classifier
moves each limit by an offset for the photo at hand.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dermalens.imaging.windows import dilate_mask, open_mask, remove_rim
from dermalens.preprocess.lesion import REFERENCE_LAB
from dermalens.types import Lesion, Mask, Pixels, Plane

SWATCHES = {
    "white": "#ffffff",
    "red": "#e0303a",
    "light_brown": "#d9a05b",
    "dark_brown": "#7a4218",
    "blue_grey": "#5b84c4",
    "black": "#101014",
}
COLOURS = tuple(SWATCHES)
BROWN_INDICES = (COLOURS.index("light_brown"), COLOURS.index("dark_brown"))
UNNAMED = len(COLOURS)
"""In a colour map: skin-coloured, a reflection, ink, or outside the lesion."""

COUNTS_FROM = 0.04  # of the lesion's area
RIM_SHARE = 0.06  # of the radius, left out: any dark lesion fades into skin through light brown

SKIN_LIGHTNESS, SKIN_A, SKIN_B = REFERENCE_LAB.tolist()
SKIN_CHROMA = float(np.hypot(SKIN_A, SKIN_B))
BLACK_LIGHTNESS, BLACK_CHROMA = 24, 22
DARK_BROWN_LIGHTNESS = 47
RED_SLOPE = 0.6  # b* over a*, for a light pixel; cameras render dark brown redder than tan
RED_A, BLOOD_A = 23, 42
GREY_B, GREY_CHROMA = 10, 16
FULL_CHROMA_LIGHTNESS = 40  # under this L*, the a* and b* of any hue shrink towards 0
VIOLET_B, VIOLET_LIGHTNESS = -4, 15
REFLECTION_LIGHTNESS, REFLECTION_WIDTH, CLIPPED_LEVEL = 94, 9, 245  # L*; pixels; sRGB
INK_B, INK_MARGIN = -33, 5  # b*, bluer than any veil of `train`; pixels, for a mark's faint edge
LARGEST_OFFSET = 8  # CIELAB units: no offset can give a pixel a name that is far from its colour
EVIDENT_SHARE = 0.15  # of the lesion: a colour that the rules find so much of needs no offset


@dataclass(frozen=True, eq=False)
class Colours:
    map: Pixels
    """For each pixel, an index into `COLOURS`, or `UNNAMED`."""
    shares: dict[str, float]

    @property
    def present(self) -> list[str]:
        return [name for name in COLOURS if self.shares[name] >= COUNTS_FROM]


Offsets = Mapping[str, float | Plane]
"""By colour, how far its limit moves outwards, in CIELAB units. The default is 0."""


def limit_offset(offset: ArrayLike, share: ArrayLike) -> Plane:
    """`share` is the colour's without an offset, which may find a colour but not spread it."""
    highest = LARGEST_OFFSET * np.maximum(1 - np.asarray(share) / EVIDENT_SHARE, 0)
    return np.asarray(np.clip(offset, -LARGEST_OFFSET, highest), np.float32)


def is_blue_grey(lab: Plane, offset: float | Plane) -> Mask:
    lightness = lab[0]
    gain = FULL_CHROMA_LIGHTNESS / np.clip(lightness, 8, FULL_CHROMA_LIGHTNESS)
    a, b = gain * lab[1] - offset / 2, gain * lab[2] - offset
    bluish = ((b < 0) & (a < BLOOD_A - 10)) | ((b < GREY_B) & (a < RED_A - 2))
    return np.asarray(
        (lightness < SKIN_LIGHTNESS - 15) & (bluish | (a * a + b * b < GREY_CHROMA**2))
    )


def name_pixels(lab: Plane, offsets: Offsets) -> Pixels:
    lightness, a, b = lab
    offset = {name: offsets.get(name, 0) for name in COLOURS}
    chroma = np.sqrt(a * a + b * b)
    red_a, brown_b = a + offset["red"], b + offset["light_brown"]
    reddish = b < red_a * np.clip((lightness - 18) / 42, 0.2, 1) * RED_SLOPE
    # White is never darker than the skin, whatever its offset.
    white_lightness = SKIN_LIGHTNESS + 2 - offset["white"] * (2 / LARGEST_OFFSET)
    # Where light brown is unlikely, the fade from dark brown into skin is not taken for it.
    narrowing = np.minimum(offset["light_brown"], 0)
    is_dark = lightness < DARK_BROWN_LIGHTNESS + offset["dark_brown"] - narrowing
    is_black = (lightness < BLACK_LIGHTNESS + offset["black"]) & (
        chroma < BLACK_CHROMA + offset["black"]
    )
    is_red = (reddish & (red_a > RED_A) & (lightness > BLACK_LIGHTNESS)) | (
        (red_a > BLOOD_A) & (b < 0.8 * red_a)
    )
    is_tan = (lightness < SKIN_LIGHTNESS - 5 + narrowing) & (brown_b > a * 0.45)
    first_that_fits: list[tuple[str, Mask]] = [
        ("black", is_black & (b > -3 + offset["blue_grey"] / 2)),
        ("white", (lightness > white_lightness) & (chroma < SKIN_CHROMA + offset["white"] / 2)),
        ("blue_grey", is_blue_grey(lab, offset["blue_grey"])),
        ("red", is_red),
        # No brown is bluish, so a dark violet is named blue-grey or, if it barely shows, black.
        ("blue_grey", is_dark & (b < VIOLET_B) & (lightness > VIOLET_LIGHTNESS)),
        ("black", is_dark & (b < 0)),
        ("dark_brown", is_dark),
        ("light_brown", is_tan | (brown_b > SKIN_B + 5 - narrowing)),
    ]
    names, masks = zip(*first_that_fits, strict=True)
    indices = [np.uint8(COLOURS.index(name)) for name in names]
    return np.asarray(np.select(masks, indices, np.uint8(UNNAMED)))


def _find_reflections(lesion: Lesion) -> Mask:
    """Bright specks, and bright areas that the sensor has clipped. Other bright areas are white."""
    is_bright: Mask = lesion.smooth_lab[0] > REFLECTION_LIGHTNESS
    if not is_bright.any():
        return is_bright
    is_clipped = lesion.pixels.min(2) > CLIPPED_LEVEL
    return np.asarray(is_bright & (is_clipped | ~open_mask(is_bright, REFLECTION_WIDTH)))


def select_named_pixels(lesion: Lesion) -> Mask:
    """The lesion without its rim, reflections, or a skin marker's blue or violet ink."""
    rim_depth = max(RIM_SHARE * lesion.outline.radius, 1)
    inner = remove_rim(lesion.outline.mask, rim_depth) & lesion.visible
    inner &= ~_find_reflections(lesion)
    if (is_ink := lesion.smooth_lab[2] < INK_B).any():
        inner &= ~dilate_mask(is_ink, 2 * INK_MARGIN + 1)
    return inner if inner.any() else lesion.body


def _compute_shares(names: Pixels) -> dict[str, float]:
    counts = np.bincount(names, minlength=UNNAMED + 1)[:UNNAMED]
    return dict(zip(COLOURS, (counts / max(len(names), 1)).tolist(), strict=True))


def colours_of(
    lesion: Lesion, offsets: Offsets | None = None, blood_regions: Iterable[Mask] = ()
) -> Colours:
    """Stolz's C runs from 1, so a skin-coloured lesion is painted in the nearest colour.

    Dark blood has the CIELAB values of melanin, so brown within `blood_regions` is named red.
    """
    named = select_named_pixels(lesion)
    lab: Plane = np.compress(named.ravel(), lesion.smooth_lab.reshape(3, -1), 1)
    names = name_pixels(lab, offsets or {})
    for region in blood_regions:
        names[region[named] & np.isin(names, BROWN_INDICES)] = COLOURS.index("red")
    if len(names) and max(_compute_shares(names).values()) < COUNTS_FROM:
        is_pink = lab[1].mean() - SKIN_A > lab[2].mean() - SKIN_B
        names[names == UNNAMED] = COLOURS.index("red" if is_pink else "light_brown")
    colour_map = np.full(named.shape, UNNAMED, np.uint8)
    colour_map[named] = names
    return Colours(colour_map, _compute_shares(names))
