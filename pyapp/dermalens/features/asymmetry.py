"""How much a lesion differs from its mirror image, about every axis through its centre."""

from dataclasses import dataclass

import numpy as np

from dermalens.imaging.sampling import mean_within, sample
from dermalens.types import Lesion, Plane, Points

AXES = 36  # 5 degrees apart
RINGS = 32
BLUR_SHARE = 0.25  # of the radius: a clinician compares areas, not single dots
ENERGY_FLOOR = 0.5  # L*: about the grain of a smooth area, which is no structure


@dataclass(frozen=True, eq=False)
class MirrorDifferences:
    """One value for each axis. Axis `i` lies `i * 180 / AXES` degrees clockwise from x."""

    contour: Points
    """The share of the lesion that its mirror image does not cover: 0 to 1."""
    colour: Points
    """The mean CIE76 difference between mirrored points."""
    structure: Points
    """The mean log ratio of texture energy between mirrored points."""


def mirror_differences(lesion: Lesion, texture_energy: Plane) -> MirrorDifferences:
    """Stoecker's fold (Messadi et al., section 4.1), applied to colour and texture as well.

    On a polar grid a reflection only reorders the spokes, so all axes cost one resampling.
    """
    outline = lesion.outline
    angles = np.arange(2 * AXES) * np.pi / AXES
    reach = np.hypot(*(outline.points - outline.centre).T).max()
    radii = (np.arange(RINGS) + 0.5) / RINGS * reach
    spokes = np.column_stack([np.cos(angles), np.sin(angles)])
    grid = outline.centre + spokes[:, None] * radii[:, None]
    mirrored = (2 * np.arange(AXES)[:, None] - np.arange(2 * AXES)) % (2 * AXES)

    inside = sample(np.pad(outline.mask, 1).astype(np.float32), grid + 1)
    shared = np.minimum(inside, inside[mirrored]) * radii.astype(np.float32)
    shared_area = np.maximum(shared.sum((1, 2), float), 1e-6)

    def difference(planes: Plane) -> Points:
        blurred = mean_within(planes, lesion.body, BLUR_SHARE * outline.radius)
        polar = [sample(plane, grid) for plane in blurred]
        distance = np.sqrt(sum((values - values[mirrored]) ** 2 for values in polar))
        return np.asarray((distance * shared).sum((1, 2)) / shared_area)

    return MirrorDifferences(
        contour=np.clip(1 - shared_area / max(float((inside * radii).sum()), 1e-6), 0, 1),
        colour=difference(lesion.lab),
        structure=difference(np.log(texture_energy[None] + ENERGY_FLOOR)),
    )
