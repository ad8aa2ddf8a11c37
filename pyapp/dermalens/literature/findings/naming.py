"""The literature's ways to name a lesion's colours. Madooei and Drew, section 7.

Those that learn were taught by Dermalens's own colour rules, for want of clinicians' labels.
"""

from typing import SupportsFloat

import numpy as np
from PIL import ImageColor

from dermalens.findings.colours import COLOURS, COUNTS_FROM, SWATCHES
from dermalens.literature.features.patches import Patches
from dermalens.literature.features.reading import COUNT, SHARE, Reading, in_unit
from dermalens.literature.features.spaces import in_space
from dermalens.literature.features.specimen import Specimen
from dermalens.models.request import Infer, scores_of
from dermalens.types import Pixels, Plane

# Hue, saturation and value from 0 to 255, each from and to. Hue wraps around.
SBONER_BOXES = {
    "dark_brown": ((13, 157), (120, 255), (0, 137)),
    "light_brown": ((8, 40), (60, 255), (138, 230)),
    "reddish": ((235, 7), (70, 255), (100, 255)),
    "whitish_veil": ((120, 234), (0, 90), (70, 200)),
}
PATCH_SIDE = 4
CHEN_BIN = 8  # levels
CHEN_MARGIN = 0.1  # either side of an even chance


def named_reading(specimen: Specimen, labels: Pixels, names: dict[str, str]) -> Reading:
    """`labels` has an index into `names` for each pixel of the lesion, or a larger one for none."""
    shares = np.bincount(labels, minlength=len(names))[: len(names)] / len(labels)
    swatches, named = np.array([*map(ImageColor.getrgb, names.values())]), labels < len(names)
    colours = specimen.rgb[specimen.mask]
    colours[named] = swatches[labels[named]]
    return Reading(
        in_unit(COUNT, {"colours": np.count_nonzero(shares >= COUNTS_FROM)})
        + in_unit(SHARE, zip(names, shares, strict=True)),
        specimen.recoloured(colours),
        swatches=names,
    )


def sboner(specimen: Specimen) -> Reading:
    """Dark brown, light brown, reddish and whitish veil, as boxes in HSV.

    Sboner et al., in Madooei and Drew, section 7.1. Only the box of dark brown is theirs: the
    survey gives no other. Its hues leave out the redder browns of many cameras.
    """
    hsv = specimen.hsv
    inside = [
        (hsv - box[:, 0] <= box[:, 1] - box[:, 0]).all(1)  # bytes wrap around, as hue does
        for box in np.array(list(SBONER_BOXES.values()), np.uint8)
    ]
    labels = np.select(inside, range(len(inside)), len(inside)).astype(np.uint8)
    shown = ("dark_brown", "light_brown", "red", "blue_grey")
    return named_reading(
        specimen, labels, dict(zip(SBONER_BOXES, map(SWATCHES.__getitem__, shown), strict=True))
    )


def describe_colour_patches(specimen: Specimen) -> tuple[Patches, Plane]:
    """Each small patch's mean RGB."""
    patches = Patches.over(specimen.mask, PATCH_SIDE)
    return patches, patches.cut(specimen.rgb).mean(1)


def hsv_and_lab(colours: Plane) -> Plane:
    return np.asarray(np.c_[100 * in_space(colours, "hsv"), in_space(colours, "lab")], np.float32)


def _from_patches(specimen: Specimen, patches: Patches, scores: Plane) -> Reading:
    labels = patches.paint(scores.argmax(1).astype(np.float32) + 1)[specimen.mask].astype(np.uint8)
    return named_reading(specimen, labels - np.uint8(1), SWATCHES)


async def seidenari_palette(specimen: Specimen, infer: Infer) -> Reading:
    """Gives each 4-pixel patch the name of the nearest of 98 shades in RGB.

    Seidenari et al., in Madooei and Drew, section 7.1. Their shades were marked by clinicians;
    these are k-means centres of model-labelled patches.
    """
    patches, colours = describe_colour_patches(specimen)
    return _from_patches(specimen, patches, await scores_of(infer, "shades", colours))


async def barata_mixtures(specimen: Specimen, infer: Infer) -> Reading:
    """Gives each 4-pixel patch the name whose Gaussian mixture, in HSV and CIELAB, is likeliest.

    Barata et al., in Madooei and Drew, section 7.2, with red as a sixth colour. Each mixture has
    four Gaussians, fitted to model-labelled patches.
    """
    patches, colours = describe_colour_patches(specimen)
    scores = await scores_of(infer, "mixtures", hsv_and_lab(colours))
    return _from_patches(specimen, patches, scores.reshape(len(scores), len(COLOURS), -1).sum(2))


def chen_bins(specimen: Specimen, colours: Plane) -> Plane:
    """Each colour's bin of difference from the skin, in R, G and B."""
    return (colours - specimen.skin) // np.float32(CHEN_BIN)


async def chen_histograms(specimen: Specimen, infer: Infer) -> Reading:
    """The shares of pixels whose colour is commoner in melanomas, in naevi, or in neither.

    Chen et al., in Madooei and Drew, section 7.2. Colours are relative to the skin. A decision
    tree merges the histograms' bins into 256 cells, so that no colour is unpopulated.
    """
    bins = chen_bins(specimen, specimen.rgb[specimen.mask])
    chance = (await scores_of(infer, "melanoma_colours", bins))[:, 1]
    shares: dict[str, SupportsFloat] = {
        "melanoma_colours": (chance > 0.5 + CHEN_MARGIN).mean(),
        "naevus_colours": (chance < 0.5 - CHEN_MARGIN).mean(),
        "uncertain": (np.abs(chance - 0.5) <= CHEN_MARGIN).mean(),
        "mean_chance": chance.mean(),
    }
    return Reading(in_unit(SHARE, shares), specimen.spread_out(chance))
