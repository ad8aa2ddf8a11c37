"""Asymmetry as noise: Schmid-Saugeon et al., in Madooei and Drew, section 5.4."""

import numpy as np

from dermalens.imaging.sampling import sample
from dermalens.literature.features.reading import RATIO, Reading, in_unit
from dermalens.literature.features.spaces import in_space
from dermalens.literature.features.specimen import Specimen
from dermalens.types import Mask, Plane, Points

SIDE = 40
ANGLES = np.arange(24) * np.pi / 24
SHIFTS = np.linspace(-0.1, 0.1, 5)  # of the lesion's reach
PEAK_VALUES = {"shape": 1, "texture": 255, "colour": 255}
MAX_PSNR_DB = 60  # that of a perfect mirror image, which has no error to divide by
NORMALS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def compute_mirror_errors(mask: Mask, values: Plane | None) -> Points:
    """For each angle and shift of a mirror, the mean squared error of the mirror image.

    `values` has channels last, and is compared where both points are lesion. With None, the error
    is the share of the lesion whose mirror image falls outside it.
    """
    points = np.argwhere(mask)[:, ::-1] + 0.5 - len(mask) / 2
    beyond = (NORMALS @ points.T)[:, None] - SHIFTS[:, None] * len(mask) / 2
    images = points - 2 * beyond[..., None] * NORMALS[:, None, None]
    columns, rows = np.clip(np.moveaxis(images, -1, 0) + len(mask) / 2, 0, len(mask) - 1).astype(
        int
    )
    shared = mask[rows, columns]
    if values is None:
        return np.asarray(1 - shared.mean(-1))
    errors = ((values[rows, columns] - values[mask]) ** 2).sum(-1)
    return np.asarray((errors * shared).sum(-1) / np.maximum(shared.sum(-1), 1))


def schmid_saugeon(specimen: Specimen) -> Reading:
    """How closely shape, colour and texture match their mirror images, about two axes.

    Schmid-Saugeon et al., in Madooei and Drew, section 5.4. Their measure is the peak
    signal-to-noise ratio (PSNR), here capped at 60 dB. The symmetry from 0 to 1 is ours: it sets
    the same error against the lesion's own variance. Colour is u* and v*. Texture is the local
    energy of fine detail, in place of their Gabor bank.
    """
    grid = specimen.upright_grid(SIDE)
    mask = specimen.mask_at(grid)
    mask[SIDE // 2, SIDE // 2] |= not mask.any()  # a thread can pass between the grid's points
    planes = {
        "shape": None,
        "texture": 10 * sample(specimen.texture.energy, grid)[..., None],
        "colour": in_space(specimen.rgb_at(grid), "luv")[..., 1:],
    }
    quantities = []
    for name, values in planes.items():
        by_angle = compute_mirror_errors(mask, values).min(1)
        best = int(by_angle.argmin())
        errors = by_angle[[best, best - len(ANGLES) // 2]]
        variance = 0 if values is None else values[mask].var(0).sum()
        relative_errors = np.maximum(errors / PEAK_VALUES[name] ** 2, 10 ** (-MAX_PSNR_DB / 10))
        for prefix, unit, measures in (
            (f"{name}_psnr", "dB", -10 * np.log10(relative_errors)),
            (name, RATIO, 1 / (1 + errors / (variance + 1))),
        ):
            names = (f"{prefix}_best", f"{prefix}_across")
            quantities += in_unit(unit, zip(names, measures, strict=True))
    colour_axis = NORMALS[best - len(ANGLES) // 2] @ specimen.inertia[1]
    return Reading(quantities, lines=[specimen.through_centre(colour_axis)])
