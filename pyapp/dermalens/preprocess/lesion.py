"""Cuts the lesion out of the photo, and takes the lamp, the skin's tone and hair out of it."""

import numpy as np

from dermalens.imaging.colour import SRGB_TO_LINEAR, level_at, linear_to_lab
from dermalens.imaging.windows import dilate_mask, window_count, window_sum
from dermalens.preprocess.hair import remove_hair
from dermalens.types import Lesion, Mask, Outline, Photo, Pixels, Plane

# Fair skin under a dermatoscope, sRGB (212, 178, 166). Every colour threshold assumes it.
REFERENCE_SKIN = SRGB_TO_LINEAR[[212, 178, 166]]
REFERENCE_LAB = linear_to_lab(REFERENCE_SKIN)

RIM_PIXELS = 20  # of skin around the lesion, for the border's profile
SKIN_GAP, SKIN_REACH = 7, 45  # the ring in which skin is sampled, in pixels from the border
FEWEST_SKIN_PIXELS = 600


def surrounding_skin(pixels: Pixels, lesion: Mask, usable: Mask) -> Plane | None:
    """The skin's colour in linear RGB, from a ring around the lesion. None if too little shows.

    It is the median of the ring's lighter half, which shade, freckles and ink do not reach.
    """
    ring = dilate_mask(lesion, 2 * SKIN_REACH + 1) & usable
    ring &= ~dilate_mask(lesion, 2 * SKIN_GAP + 1)
    if np.count_nonzero(ring) < FEWEST_SKIN_PIXELS:
        return None
    return lightest_colour(np.compress(ring.ravel(), pixels.reshape(-1, 3), 0), share=0.5)


def lightest_colour(colours: Pixels, *, share: float) -> Plane:
    """The median, in linear RGB, of the lightest share of a list of colours."""
    green = colours[:, 1]
    lightest = np.compress(green >= level_at(green, 1 - share), colours, 0)
    return np.asarray(SRGB_TO_LINEAR[[level_at(channel, 0.5) for channel in lightest.T]])


def on_reference_skin(pixels: Pixels, skin: Plane) -> Plane:
    """Linear RGB, scaled so that this skin becomes the reference skin (von Kries adaptation)."""
    gain = REFERENCE_SKIN / np.maximum(skin, SRGB_TO_LINEAR[8])
    planes = [(SRGB_TO_LINEAR * each).take(pixels[..., index]) for index, each in enumerate(gain)]
    return np.moveaxis(np.array(planes), 0, -1)


def cut_out(photo: Photo, outline: Outline, *, visible: Mask, hair: Mask, skin: Plane) -> Lesion:
    left, top = np.maximum(outline.points.min(0).astype(int) - RIM_PIXELS, 0).tolist()
    right, bottom = (outline.points.max(0).astype(int) + RIM_PIXELS + 1).tolist()
    cut = np.s_[top:bottom, left:right]
    pixels = remove_hair(photo.pixels[cut], hair[cut])
    lab = linear_to_lab(on_reference_skin(pixels, skin))
    return Lesion(
        pixels=pixels,
        lab=lab,
        smooth_lab=window_sum(lab, 3) / window_count(np.ones(lab.shape[1:], bool), 3),
        outline=Outline(outline.mask[cut], outline.points - (left, top)),
        visible=visible[cut],
        hair=hair[cut],
        origin=(left, top),
    )
