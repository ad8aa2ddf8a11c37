"""The distribution of a lesion's colours. Sections are those of Madooei and Drew."""

from itertools import product

import numpy as np
from scipy.spatial.distance import pdist

from dermalens.literature.features.patches import Patches
from dermalens.literature.features.reading import (
    BITS,
    COUNT,
    LEVELS,
    RATIO,
    SHARE,
    Number,
    Numbers,
    Quantity,
    Reading,
    entropy,
    in_unit,
    numbered,
    ratio,
)
from dermalens.literature.features.spaces import SPACES, in_space
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Plane

BINS = 8
LUV_BINS, LUV_RANGE = (4, 8, 8), ((0, 100.01), (-40, 120), (-60, 100))
BLOCKS_ACROSS = 12
POWERS = np.array([p for p in product(range(3), repeat=3) if 0 < sum(p) <= 2])
"""Of the three channels, in a generalised colour moment."""


def colour_moments(specimen: Specimen) -> Reading:
    """Mean, spread, extremes, skewness and kurtosis of each channel of five colour spaces.

    Madooei and Drew, section 3: RGB, normalised RGB, HSV, CIELAB and CIELUV. The extremes are the
    1st and 99th percentiles, which one stray pixel does not move.
    """
    quantities: list[Quantity] = []
    for name, space in SPACES.items():
        values = space.convert(specimen.colours).T.astype(float)
        extremes = np.quantile(values, [0.01, 0.99], axis=1).T
        for channel, each, (least, most) in zip(space.channels, values, extremes, strict=True):
            centred, spread = each - each.mean(), each.std()
            squared = centred * centred
            levels = {"mean": each.mean(), "spread": spread, "least": least, "most": most}
            shape = {
                "skewness": ratio((squared * centred).mean() / (spread or 1) ** 2, spread),
                "kurtosis": ratio((squared * squared).mean() / (spread or 1) ** 3, spread),
            }
            for unit, group in ((space.unit, levels), (RATIO, shape)):
                quantities += in_unit(unit, {f"{name}_{channel}_{k}": v for k, v in group.items()})
    return Reading(quantities)


def generalised_moments_of(colours: Numbers, places: Numbers) -> Numbers:
    """The means of each column of `places` times each of `POWERS`: (..., columns, powers)."""
    first, second, third = (
        np.stack([np.ones_like(c), c, c * c], -1) for c in np.moveaxis(colours, -1, 0)
    )
    products = first[..., POWERS[:, 0]] * second[..., POWERS[:, 1]] * third[..., POWERS[:, 2]]
    return np.asarray(places.T @ products / len(places))


def generalised_moments(specimen: Specimen) -> Reading:
    """Moments of position, to the first order, times colour, to the second.

    Mindru et al., in Madooei and Drew, section 5.2. RGB runs from 0 to 1, and position is over the
    radius. The two moments of first order are given as one length, the `offset`: it is 0 where the
    colour is balanced about the centre.
    """
    places = np.c_[np.ones(specimen.area), specimen.offsets / specimen.lesion.outline.radius][::3]
    mean, *offsets = generalised_moments_of(specimen.rgb[specimen.mask][::3] / 255, places)
    names = [
        "".join(c * power for c, power in zip("rgb", powers, strict=True)) for powers in POWERS
    ]
    return Reading(
        in_unit(RATIO, zip((f"{name}_mean" for name in names), mean, strict=True))
        + in_unit(RATIO, zip((f"{name}_offset" for name in names), np.hypot(*offsets), strict=True))
    )


def histograms_of(colours: Numbers) -> Numbers:
    """From (..., pixels, channels) in 0..1 to each channel's eight shares, one after another."""
    bins = np.clip(colours * BINS, 0, BINS - 1).astype(int)
    shares = np.stack([(bins == index).mean(-2) for index in range(BINS)], -1)
    return shares.reshape(*shares.shape[:-2], -1)


def channel_histograms(specimen: Specimen) -> Reading:
    """Eight bins for each channel of RGB and HSV. Madooei and Drew, section 4.

    Hue's bins cover the quarter turn around red, where skin lies; the outer two take the rest.
    """
    hsv = in_space(specimen.colours, "hsv") * (4, 1, 1) + (0.5, 0, 0)
    shares = histograms_of(np.c_[specimen.colours / 256, hsv]).reshape(-1, BINS)
    names = (*SPACES["rgb"].channels, *SPACES["hsv"].channels)
    return Reading(
        [q for n, row in zip(names, shares, strict=True) for q in numbered(n, SHARE, row)]
    )


def _luv_histogram(colours: Plane) -> Numbers:
    return np.asarray(
        np.histogramdd(in_space(colours, "luv"), LUV_BINS, LUV_RANGE)[0] / len(colours)
    )


def joint_histogram(specimen: Specimen) -> Reading:
    """RGB in 4 x 4 x 4 bins, variety in 16 x 16 x 16, and the distance from skin in CIELUV.

    Xie et al., in Madooei and Drew, section 4. `bin_321` is the third bin of red, the second of
    green and the first of blue. The CIELUV histograms have 4 x 8 x 8 bins.
    """
    coarse, fine = (
        np.bincount(
            (specimen.colours * bins // 256).astype(int) @ [bins**2, bins, 1], minlength=bins**3
        )
        for bins in (4, 16)
    )
    names = ("bin_" + "".join(digits) for digits in product("1234", repeat=3))
    gap = _luv_histogram(specimen.colours) - _luv_histogram(specimen.skin_colours)
    return Reading(
        in_unit(COUNT, {"colours_used": np.count_nonzero(fine)})
        + in_unit(BITS, {"entropy": entropy(fine)})
        + in_unit(RATIO, {"distance_from_skin": np.linalg.norm(gap)})
        + in_unit(SHARE, zip(names, coarse / coarse.sum(), strict=True)),
        specimen.recoloured(specimen.rgb[specimen.mask] // 16 * 16 + 8),
    )


def relative_colour(specimen: Specimen) -> Reading:
    """The lesion's colour against the surrounding skin's: differences, ratios and CIE76 distance.

    Celebi et al., in Oliveira et al., Colour variation.
    """
    channels, mean = SPACES["rgb"].channels, specimen.colours.mean(0)
    lab = in_space(specimen.colours, "lab") - in_space(specimen.skin, "lab")
    distances = np.linalg.norm(lab, axis=1)
    gaps: dict[str, Number] = {
        **{f"{name}_difference": gap for name, gap in zip("lab", lab.mean(0), strict=True)},
        "distance_mean": distances.mean(),
        "distance_spread": distances.std(),
        "distance_most": np.quantile(distances, 0.99),
    }
    return Reading(
        in_unit(
            LEVELS, zip((f"{n}_difference" for n in channels), mean - specimen.skin, strict=True)
        )
        + in_unit(
            RATIO,
            zip(
                (f"{n}_ratio" for n in channels),
                map(ratio, mean, specimen.skin, strict=False),
                strict=True,
            ),
        )
        + in_unit("CIELAB", gaps),
        np.linalg.norm(specimen.rgb - specimen.skin, axis=-1) * specimen.mask,
    )


def block_variegation(specimen: Specimen) -> Reading:
    """The mean, spread and largest RGB distance between any two blocks.

    Seidenari et al., in Madooei and Drew, section 6. A block is a twelfth of the diameter.
    """
    blocks = Patches.over(
        specimen.mask, max(round(2 * specimen.lesion.outline.radius / BLOCKS_ACROSS), 2)
    )
    means = blocks.cut(specimen.rgb).mean(1)
    distances = pdist(means) if len(means) > 1 else np.zeros(1)
    return Reading(
        in_unit(
            LEVELS, {"mean": distances.mean(), "spread": distances.std(), "most": distances.max()}
        ),
        blocks.paint(means).astype(np.uint8),
    )


def centroidal_distances(specimen: Specimen) -> Reading:
    """From the lesion's centre to the centre of each channel's brightness, over the diameter.

    Celebi et al., in Madooei and Drew, section 6. Signed channels are counted from their minimum.
    """
    colours, offsets = specimen.rgb[specimen.mask][::3], specimen.offsets[::3]
    offsets, distances = offsets - offsets.mean(0), {}
    for name, space in SPACES.items():
        weights = space.convert(colours)
        weights = weights - np.minimum(weights.min(0), 0) + 1e-6
        centres = weights.T @ offsets / weights.sum(0)[:, None]
        for channel, centre in zip(space.channels, centres, strict=True):
            distances[f"{name}_{channel}"] = np.hypot(*centre) / (
                2 * specimen.lesion.outline.radius
            )
    return Reading(in_unit(RATIO, distances))
