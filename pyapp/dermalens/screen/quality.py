"""Flaws that leave a photo readable, but that the reader should know of."""

import numpy as np
from scipy import ndimage

from dermalens.types import Lesion, Mask, Note, Pixels

CUT_OFF_SHARE = 0.05  # of the border
HAIRY_SHARE = 0.2  # of the lesion
SMALL_RADIUS = 16  # working pixels; structures need about twice that
CERTAIN_OUTLINE = 0.65  # below it, the mean Jaccard index on `train` is under 0.5
AGREEING_OUTLINES = 0.65  # Jaccard index; ISIC 2018 counts a lower one as a failure
POOR_PHOTO_PROBABILITY = 0.25  # half of the least at which the gate refuses a photo
POOR_BLACK_LEVEL = 130  # of `measure_black_level`: about one `train` image in 150 is higher
SOFT_FOCUS = 0.27  # of `sharpness`: under one `train` image in fifty is softer

NO_SKIN = Note(
    "no_surrounding_skin",
    "Almost no normal skin is in view, so colours are judged against the lesion's palest part.",
)


def measure_black_level(pixels: Pixels, visible: Mask) -> float:
    """The level of green, from 0 to 255, that the darkest thousandth of the picture stays under."""
    levels = pixels[::2, ::2, 1][visible[::2, ::2]]
    return float(np.quantile(levels, 0.001)) if levels.size else 0


def find_scene_warnings(unreadable_probability: float, black_level: float) -> list[Note]:
    """For a photo that the gate has let through."""
    note = Note(
        "poor_photo",
        "The photo may be blurred, badly lit or not of a lesion. Check it, and take another if so.",
    )
    is_poor = unreadable_probability > POOR_PHOTO_PROBABILITY or black_level > POOR_BLACK_LEVEL
    return [note] if is_poor else []


def sharpness(lesion: Lesion) -> float:
    """The finest detail over coarser detail, in lightness: near 0 when out of focus."""
    lightness = lesion.lab[0]
    fine, coarse = (ndimage.gaussian_filter(lightness, sigma) for sigma in (1, 4))
    return float((lightness - fine).std() / max(float((lightness - coarse).std()), 1e-3))


def outline_warnings(*, rivals: int, certainty: float) -> list[Note]:
    flaws = {
        Note(
            "several_lesions",
            "There is more than one lesion in the photo. Only the outlined one was analysed.",
        ): rivals > 0,
        Note(
            "uncertain_outline",
            "The outline is uncertain. Check it before you trust any measurement.",
        ): certainty < CERTAIN_OUTLINE,
    }
    return [note for note, applies in flaws.items() if applies]


def segmenter_warnings(jaccard: float) -> list[Note]:
    """For a classical segmenter's overlap with the network's outline."""
    note = Note(
        "outlines_disagree",
        "This segmenter's outline is far from the network's. Check it before you trust any "
        "measurement. The verdict follows the network's.",
    )
    return [note] if jaccard < AGREEING_OUTLINES else []


def quality_warnings(lesion: Lesion) -> list[Note]:
    flaws = {
        Note(
            "cut_off",
            "The lesion runs out of the picture, so its shape and size are incomplete. "
            "Retake it from further away if you can.",
        ): (~lesion.border_in_view).mean() > CUT_OFF_SHARE,
        Note(
            "hair",
            "Hair covers much of the lesion and may hide or mimic structures. Part or trim it.",
        ): lesion.hair[lesion.body].mean() > HAIRY_SHARE,
        Note(
            "small_lesion",
            "The lesion is small in the picture, so its details are uncertain. Move closer.",
        ): lesion.outline.radius < SMALL_RADIUS,
        Note(
            "soft_focus",
            "The photo is soft, so fine structures may be missed. Focus on the lesion.",
        ): sharpness(lesion) < SOFT_FOCUS,
    }
    return [note for note, applies in flaws.items() if applies]
