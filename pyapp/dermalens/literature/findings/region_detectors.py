"""De Vita et al.'s three detectors, in Madooei and Drew, section 8.2.

Each splits the lesion into regions of even colour, and classifies them by their HSI statistics.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.cluster.vq import vq

from dermalens.imaging.windows import remove_rim
from dermalens.literature.features.reading import Reading
from dermalens.literature.features.specimen import Specimen
from dermalens.literature.findings.areas import area_reading
from dermalens.literature.preprocess.quantise import k_means
from dermalens.models.request import Infer, scores_of
from dermalens.types import Mask, Plane

REGION_COLOURS = 5
RIM_DEPTH = 0.12  # of the lesion's radius, as in the rule that labelled the regions


def describe_regions(specimen: Specimen) -> tuple[NDArray[np.intp], Plane]:
    """The region of each pixel of the lesion, and each region's mean and spread in HSI."""
    smooth = ndimage.uniform_filter(specimen.rgb, 5, axes=(0, 1))[specimen.mask]
    colours = vq(smooth, k_means(specimen.colours[::3], REGION_COLOURS))[0]
    regions = np.zeros(specimen.area, np.intp)
    for colour in np.unique(colours):
        parts = ndimage.label(specimen.spread_out(colours == colour))[0][specimen.mask]
        regions[parts > 0] = parts[parts > 0] + regions.max()
    regions -= 1
    intensity = smooth.mean(1) + 1
    hue = specimen.hsv[:, 0].view(np.int8) / 255  # signed, so that red lies in the middle
    channels = (hue, 1 - (smooth.min(1) + 1) / intensity, intensity / (specimen.skin.mean() + 1))
    areas = np.bincount(regions)
    means = np.array([np.bincount(regions, channel) / areas for channel in channels])
    squares = np.array([np.bincount(regions, channel**2) / areas for channel in channels])
    return regions, np.r_[means, np.sqrt(np.maximum(squares - means**2, 0))].T.astype(np.float32)


async def _classify_regions(specimen: Specimen, infer: Infer, finding: str) -> Mask:
    """A value for each pixel of the lesion."""
    regions, statistics = describe_regions(specimen)
    probabilities = (await scores_of(infer, f"{finding}_regions", statistics))[:, 1]
    return np.asarray(probabilities[regions] > 0.5)


async def detect_veil(specimen: Specimen, infer: Infer) -> Reading:
    """Finds the blue-white veil among regions of even colour, by their HSI statistics.

    De Vita et al., in Madooei and Drew, section 8.2. Regions are the connected parts of five
    k-means colours. A shallow decision tree, fitted to model-labelled regions, stands in for
    their logistic model tree, and intensity is relative to the skin's.
    """
    return area_reading(specimen, "veil", await _classify_regions(specimen, infer, "veil"))


async def detect_regression(specimen: Specimen, infer: Infer) -> Reading:
    """Finds the grey of regression among regions of even colour, by their HSI statistics.

    De Vita et al., in Madooei and Drew, section 8.2. Regions are the connected parts of five
    k-means colours. A shallow decision tree, fitted to model-labelled regions, stands in for
    their logistic model tree, and intensity is relative to the skin's. The lesion's rim, which
    fades into skin, does not count. It misses most white, scar-like regression.
    """
    core = remove_rim(specimen.mask, RIM_DEPTH * specimen.lesion.outline.radius)
    regression = await _classify_regions(specimen, infer, "regression")
    return area_reading(specimen, "regression", regression & core[specimen.mask])


async def detect_pigmentation(specimen: Specimen, infer: Infer) -> Reading:
    """Finds dark, structureless blotches among regions of even colour, by their HSI statistics.

    De Vita et al., in Madooei and Drew, section 8.2. Regions are the connected parts of five
    k-means colours. A shallow decision tree, fitted to model-labelled regions, stands in for
    their logistic model tree, and intensity is relative to the skin's. The offset says how far
    off centre the blotches lie; whether they are irregular is not decided.
    """
    blotches = await _classify_regions(specimen, infer, "pigmentation")
    return area_reading(specimen, "pigmentation", blotches)
