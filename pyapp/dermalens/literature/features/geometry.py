"""The size and form of a lesion, as readings."""

import math

import numpy as np
from scipy.spatial import ConvexHull

from dermalens.features.shape import compactness, fractal_dimension, longest_chord
from dermalens.literature.features.reading import RATIO, Reading, in_unit
from dermalens.literature.features.specimen import Specimen


def size(specimen: Specimen) -> Reading:
    """Area, perimeter and diameters, in pixels of the original and, with a scale, in millimetres.

    Messadi et al., section 4.2.1; Oliveira et al., Shape features. The shortest diameter is the
    width across the longest; the relative one is the longest over the photo's long side.
    """
    outline, pixel, scale = specimen.lesion.outline, specimen.pixel_size, specimen.mm_per_pixel
    chord = longest_chord(outline)
    longest = math.dist(*chord.tolist())
    across = (chord[1] - chord[0])[::-1] * (1, -1) / longest
    lengths = {
        "perimeter": outline.perimeter * pixel,
        "longest_diameter": longest * pixel,
        "shortest_diameter": np.ptp(outline.points @ across) * pixel,
        "equivalent_diameter": 2 * outline.radius * pixel,
    }
    return Reading(
        in_unit("px²", {"area": outline.area * pixel**2})
        + in_unit("px", lengths)
        + in_unit(RATIO, {"relative_diameter": longest / specimen.frame_side})
        + in_unit("mm", {"diameter_mm": scale and longest * pixel * scale})
        + in_unit("mm²", {"area_mm2": scale and outline.area * (pixel * scale) ** 2}),
        lines=[chord],
    )


def form(specimen: Specimen) -> Reading:
    """Compactness, lengthening, eccentricity, solidity and rectangularity.

    Messadi et al., sections 4.1.2 and 4.2.1; Oliveira et al., Shape features. Lengthening is the
    larger moment of inertia over the smaller. Solidity is the area over the convex hull's, and
    rectangularity over that of the box along the principal axes.
    """
    outline, ((major, minor), axes) = specimen.lesion.outline, specimen.inertia
    hull = ConvexHull(outline.points)
    ratios = {
        "compactness": compactness(outline),
        "lengthening": major / minor,
        "eccentricity": math.sqrt(1 - minor / major),
        "solidity": outline.area / hull.volume,
        "rectangularity": outline.area / np.ptp(outline.points @ axes.T, axis=0).prod(),
    }
    return Reading(
        in_unit(RATIO, ratios), lines=[outline.points[[*hull.vertices, hull.vertices[0]]]]
    )


def box_counting(specimen: Specimen) -> Reading:
    """The border's fractal dimension: 1 if smooth, up to 2. Messadi et al., section 4.2.2."""
    return Reading(in_unit(RATIO, {"dimension": fractal_dimension(specimen.lesion.outline)}))
