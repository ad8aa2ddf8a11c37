"""The literature's rules for areas of one colour. Madooei and Drew, section 8."""

import numpy as np
from scipy import ndimage

from dermalens.findings.colours import SWATCHES
from dermalens.literature.features.reading import (
    COUNT,
    LEVELS,
    RATIO,
    SHARE,
    Quantity,
    Reading,
    in_unit,
)
from dermalens.literature.features.spaces import in_space
from dermalens.literature.features.specimen import Specimen
from dermalens.literature.findings.naming import named_reading
from dermalens.literature.preprocess.threshold import otsu_level
from dermalens.types import Mask

ABSOLUTELY_DARK = 0.13  # of the skin's brightness
DARK_SWATCHES = {"relatively_dark": "#56b4e9", "absolutely_dark": "#f0e442"}
GREY_SATURATION = 0.25
SMALLEST_PATCH = 0.005  # of the lesion
# Trapezoids: none, full, full, none.
BLUE_SHARE = (0.30, 0.34, 1.0, 1.1)
BLUE_INTENSITIES = {"dark_blue": (-1, 0, 70, 110), "light_blue": (70, 110, 255, 256)}
RED_OVER_GREEN = (0.03, 0.07, 1.0, 1.1)


def area_quantities(specimen: Specimen, name: str, chosen: Mask) -> list[Quantity]:
    """`chosen` has a value for each pixel of the lesion. `offset` is over the lesion's radius."""
    patches, _ = ndimage.label(specimen.spread_out(np.asarray(chosen)))
    sizes = np.bincount(patches.ravel())[1:] / specimen.area
    offset = grey = None
    if chosen.any():
        offset = np.hypot(*specimen.offsets[chosen].mean(0)) / specimen.lesion.outline.radius
        grey = specimen.grey[specimen.mask][chosen].mean()
    return (
        in_unit(SHARE, {f"{name}_share": chosen.mean()})
        + in_unit(COUNT, {f"{name}_patches": np.count_nonzero(sizes >= SMALLEST_PATCH)})
        + in_unit(RATIO, {f"{name}_offset": offset})
        + in_unit(LEVELS, {f"{name}_grey": grey})
    )


def area_reading(specimen: Specimen, name: str, chosen: Mask) -> Reading:
    return Reading(
        area_quantities(specimen, name, chosen), specimen.spread_out(np.asarray(chosen)) > 0
    )


def ogorzalek(specimen: Specimen) -> Reading:
    """White, black and blue-grey areas, by thresholds on RGB.

    Ogorzałek et al., in Madooei and Drew, section 8.1. The survey gives only the rule for white:
    R > 110, G > R - 26 and B > R - 20. Blue-grey is the same below 110, and black is under 45.
    """
    red, green, blue = specimen.rgb[specimen.mask].T
    neutral = (green > red - 26) & (blue > red - 20)
    rules = {
        "black": np.maximum(red, np.maximum(green, blue)) < 45,
        "white": neutral & (red > 110),
        "blue_grey": neutral,
    }
    labels = np.select(list(rules.values()), range(len(rules)), len(rules)).astype(np.uint8)
    return named_reading(specimen, labels, {name: SWATCHES[name] for name in rules})


def dark_areas(specimen: Specimen) -> Reading:
    """Areas under 0.13 of the skin's brightness, and those in the lowest quarter of the lesion's.

    Pellacani et al., in Madooei and Drew, section 8.1. The quarter is of the range of greys, so
    that its area is not always a quarter.
    """
    grey = specimen.grey[specimen.mask]
    absolute = grey < ABSOLUTELY_DARK * specimen.skin.mean()
    relative = grey < grey.min() + np.ptp(grey) / 4
    return Reading(
        area_quantities(specimen, "absolute", absolute)
        + area_quantities(specimen, "relative", relative),
        specimen.paint_regions(
            (specimen.spread_out(np.asarray(area)) > 0, colour)
            for area, colour in zip((relative, absolute), DARK_SWATCHES.values(), strict=True)
        ),
        swatches=DARK_SWATCHES,
    )


def grey_areas(specimen: Specimen) -> Reading:
    """Unsaturated areas whose brightness lies below a level that adapts to the photo.

    Sforza et al., in Madooei and Drew, section 8.1, who do not say how it adapts. Here it is Otsu's
    level of HSB's brightness over lesion and skin, and saturation is under 0.25.
    """
    _, saturation, brightness = specimen.hsv.T / 255
    level = otsu_level(specimen.rgb[specimen.lesion.visible][::5].max(1) / np.float32(255))
    return area_reading(
        specimen, "grey", (saturation < GREY_SATURATION) & (brightness <= level + 1 / 255)
    )


def fuzzy_blues(specimen: Specimen) -> Reading:
    """The lesion's mean membership in the fuzzy sets lavender, dark blue and light blue.

    Lingala et al., in Madooei and Drew, section 8.3, who report no limits. Blue is a share of 0.30
    to 0.34 of R + G + B; lavender has more red than green; the others part at 70 to 110 levels.
    """
    colours = specimen.rgb[specimen.mask]
    red, green, blue = in_space(colours, "normalised").T
    trapezoid = (0, 1, 1, 0)
    blueness = np.interp(blue, BLUE_SHARE, trapezoid)
    redness = np.interp(red - green, RED_OVER_GREEN, trapezoid)
    shares = {"lavender": np.minimum(blueness, redness).mean()}
    for name, limits in BLUE_INTENSITIES.items():
        intensity = np.interp(colours.mean(1), limits, trapezoid)
        shares[name] = np.minimum(np.minimum(blueness, 1 - redness), intensity).mean()
    return Reading(in_unit(SHARE, shares), specimen.spread_out(blueness.astype(np.float32)))
