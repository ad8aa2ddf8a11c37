"""A lesion as a few colours."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.cluster.vq import vq
from scipy.spatial.distance import pdist

from dermalens.literature.features.reading import (
    BITS,
    COUNT,
    LEVELS,
    RATIO,
    SHARE,
    Numbers,
    Reading,
    entropy,
    in_unit,
    numbered,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.literature.preprocess.quantise import k_means
from dermalens.models.request import Infer, scores_of
from dermalens.types import Plane

LESION_COLOURS = 6  # as in the ABCD rule
ISLAND_COLOURS = 4
COUNTS_FROM = 0.05  # of the lesion
SMALLEST_ISLAND = 0.005


def _clusters(specimen: Specimen, count: int) -> tuple[Plane, NDArray[np.integer]]:
    centres = k_means(specimen.colours[::3], count)
    return centres, vq(specimen.rgb[specimen.mask], centres)[0]


def _name_swatches(colours: Numbers, labels: NDArray[np.integer]) -> dict[str, str]:
    return {
        f"colour_{label + 1}": "#" + np.rint(colours[label]).astype(np.uint8).tobytes().hex()
        for label in np.unique(labels)
    }


def kmeans_colours(specimen: Specimen) -> Reading:
    """The shares of the lesion's own six k-means colours, darkest first, and their distances.

    Abbas et al., in Madooei and Drew, section 6. The space is RGB.
    """
    centres, labels = _clusters(specimen, LESION_COLOURS)
    distances = pdist(centres) if len(centres) > 1 else np.zeros(1)
    return Reading(
        numbered("share", SHARE, np.bincount(labels, minlength=LESION_COLOURS) / len(labels))
        + in_unit(LEVELS, {"distance_mean": distances.mean(), "distance_most": distances.max()}),
        specimen.recoloured(centres[labels]),
        swatches=_name_swatches(centres, labels),
    )


async def palette_colours(specimen: Specimen, infer: Infer) -> Reading:
    """The shares of 16 k-means colours that were fitted to many lesions, and how many reach 5%.

    Messadi et al., section 4.3, who give neither number. The palette is in RGB, darkest first.
    """
    colours = specimen.rgb[specimen.mask]
    distances = await scores_of(infer, "palette", colours)
    labels = distances.argmin(1)
    counts = np.bincount(labels, minlength=distances.shape[1])
    means = np.column_stack([np.bincount(labels, channel, len(counts)) for channel in colours.T])
    means /= np.maximum(counts, 1)[:, None]
    return Reading(
        in_unit(COUNT, {"colours": np.count_nonzero(counts >= COUNTS_FROM * len(labels))})
        + in_unit(BITS, {"entropy": entropy(counts)})
        + numbered("share", SHARE, counts / len(labels)),
        specimen.recoloured(means[labels]),
        swatches=_name_swatches(means, labels),
    )


def colour_islands(specimen: Specimen) -> Reading:
    """The connected patches of each of four colours: their number, largest share and eccentricity.

    Andreassi et al., in Madooei and Drew, section 6, who disclose no method. Colours are k-means
    clusters, darkest first. An island is at least 0.5% of the lesion, and `offset` is from the
    lesion's centre to the largest island's, over the radius.
    """
    centres, labels = _clusters(specimen, ISLAND_COLOURS)
    counts, shares, offsets = [], [], []
    for colour in range(ISLAND_COLOURS):
        islands = ndimage.label(specimen.spread_out(np.asarray(labels == colour)))[0][specimen.mask]
        areas = np.bincount(islands, islands > 0) / specimen.area
        largest = specimen.offsets[islands == areas.argmax()]
        counts.append(np.count_nonzero(areas >= SMALLEST_ISLAND))
        shares.append(areas.max())
        offset = np.hypot(*largest.mean(0)) / specimen.lesion.outline.radius
        offsets.append(offset if areas.any() else None)
    return Reading(
        numbered("islands", COUNT, counts)
        + numbered("largest", SHARE, shares)
        + numbered("offset", RATIO, offsets),
        specimen.recoloured(centres[labels]),
        swatches=_name_swatches(centres, labels),
    )
