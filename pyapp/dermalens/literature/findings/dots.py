"""Maglogiannis and Delibasis's features of dark dots, as Oliveira et al. describe them."""

import numpy as np
from scipy import ndimage

from dermalens.features.texture import dark_spots
from dermalens.imaging.windows import dilate_mask
from dermalens.literature.features.reading import (
    COUNT,
    LEVELS,
    RATIO,
    Reading,
    in_unit,
    mean_and_spread,
)
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Plane

# The review gives no values. These are in working pixels and grey levels.
SMOOTHING_SIGMA = 0.8
STEP_COUNT, TIME_STEP, EDGE_GRADIENT = 3, 0.15, 12.0
RING_RADII, DOT_CONTRAST = (2.5, 4.5), 9.0


def invert_diffusion(grey: Plane) -> Plane:
    """Runs Perona and Malik's diffusion backwards, which deepens small dark spots.

    The diffusivity falls with the gradient, so that strong edges are not amplified without limit.
    """
    for _ in range(STEP_COUNT):
        divergence = np.zeros_like(grey)
        for axis in (0, 1):
            gradient = np.diff(grey, axis=axis)
            flux = gradient / (1 + (gradient / EDGE_GRADIENT) ** 2)
            divergence += np.diff(flux, axis=axis, prepend=0, append=0)
        grey = grey - np.float32(TIME_STEP) * divergence
    return grey


def measure_dots(specimen: Specimen) -> Reading:
    """The number, density, darkness and distribution of small dark dots.

    Maglogiannis and Delibasis, in Oliveira et al. Inverse non-linear diffusion enhances the dots.
    The review gives neither their circularity function nor their list of features: here a dot is
    darker than every point of a ring of 2.5 or 4.5 pixels. Distances are in lesion radii.
    """
    enhanced = invert_diffusion(ndimage.gaussian_filter(specimen.grey, SMOOTHING_SIGMA))
    readable, outline = specimen.texture.readable, specimen.lesion.outline
    spots = [dark_spots(enhanced, readable, radius=r, contrast=DOT_CONTRAST) for r in RING_RADII]
    dots = dilate_mask(spots[0] | spots[1], 3)  # joins a dot that both rings found
    labels, dot_count = ndimage.label(dots)
    centres = np.reshape(ndimage.center_of_mass(dots, labels, range(1, dot_count + 1)), (-1, 2))
    offsets = (centres[:, ::-1] + 0.5 - outline.centre) / outline.radius
    greys = specimen.grey[tuple(np.rint(centres).astype(int).T)]
    distribution = {
        **mean_and_spread("radius", np.hypot(*offsets.T)),
        "dots_offset": np.hypot(*offsets.mean(0)) if dot_count else None,
    }
    return Reading(
        in_unit(COUNT, {"dots": dot_count})
        + in_unit("per 1,000 px²", {"density": 1000 * dot_count / specimen.area})
        + in_unit(LEVELS, {"dots_grey": greys.mean() if dot_count else None})
        + in_unit(RATIO, distribution),
        dilate_mask(dots, 3),
    )
