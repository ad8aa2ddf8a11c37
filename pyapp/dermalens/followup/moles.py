"""Finds the moles in an overview photo of a part of the body."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dermalens.features.texture import curvature
from dermalens.followup.transform import Positions
from dermalens.imaging.windows import dilate_mask, erode_mask
from dermalens.types import Mask, Photo, Plane, Points, Refusal

OVERVIEW_SIDE = 1024
SIGMAS = (1.5, 2.5, 4.0, 6.5)  # moles of about 4 to 25 pixels across
CLEAR_CONTRAST, FAINT_CONTRAST = 0.05, 0.02  # in log brightness: a mole, and what may be one
CLEAR_DEVIATIONS = 7  # of the skin's own texture, whose pores and freckles stay under it
MAX_HUE_DIFFERENCE, MAX_SHADE = 0.17, 1.2  # in log brightness
ROUNDNESS = 0.3  # the lesser curvature over the greater: creases and hairs are under it
MAX_MOLE_COUNT, MIN_MOLE_COUNT = 400, 5


@dataclass(frozen=True, eq=False)
class Moles:
    """The clearest first. After the first `clear_count`, they only show that a mole is not new."""

    photo: Photo
    skin: Mask
    darkness: Plane
    """How much darker than its surroundings each pixel is, as a spot of any shape."""
    centres: Positions
    radii: Points
    contrasts: Plane
    clear_count: int


def _find_skin(pixels: Plane, opaque: Mask) -> Mask:
    """What has the hue of the photo's middle, which holds under any white balance and skin tone."""
    logs = np.log(ndimage.uniform_filter(pixels, 9, axes=(0, 1)) + 10)
    height, width = opaque.shape
    middle = logs[height // 4 : -height // 4 : 4, width // 4 : -width // 4 : 4]
    red, green, blue = np.moveaxis(logs - np.median(middle, axis=(0, 1)), 2, 0)
    is_skin = (np.hypot(red - green, green - blue) < MAX_HUE_DIFFERENCE) & (red > -MAX_SHADE)
    closed = erode_mask(dilate_mask(is_skin, 35), 35) & opaque  # a mole has another hue
    return erode_mask(np.pad(closed, 1), 21)[1:-1, 1:-1]


def find_moles(photo: Photo) -> Moles:
    pixels = photo.pixels.astype(np.float32)
    density = np.log(pixels[..., 1] + 10)
    skin = _find_skin(pixels, photo.opaque)
    curvatures = [curvature(density, sigma) for sigma in SIGMAS]
    # For a round dark spot of each size, this is about half of how much darker than the skin it is.
    contrasts = np.array(
        [(each.across + each.along) * (each.along > ROUNDNESS * each.across) for each in curvatures]
    )
    best = contrasts.max(0)
    rows, columns = np.nonzero(
        (best == ndimage.maximum_filter(best, 11)) & (best > FAINT_CONTRAST) & skin
    )
    order = np.argsort(-best[rows, columns])[:MAX_MOLE_COUNT]
    rows, columns = rows[order], columns[order]
    fine = (curvatures[0].across + curvatures[0].along)[skin]
    texture = float(np.median(np.abs(fine))) / 0.6745 if len(fine) else 0
    clear_count = int(
        np.count_nonzero(best[rows, columns] > max(CLEAR_CONTRAST, CLEAR_DEVIATIONS * texture))
    )
    if clear_count < MIN_MOLE_COUNT:
        raise Refusal(
            "few_moles",
            f"Fewer than {MIN_MOLE_COUNT} moles were found, too few to match two photos by. "
            "Take a sharp, evenly lit photo of a larger part of the body.",
        )
    return Moles(
        photo=photo,
        skin=skin,
        darkness=np.max([each.across + each.along for each in curvatures], axis=0),
        centres=columns + 0.5 + 1j * (rows + 0.5),
        radii=np.sqrt(2) * np.array(SIGMAS)[contrasts[:, rows, columns].argmax(0)],
        contrasts=best[rows, columns],
        clear_count=clear_count,
    )
