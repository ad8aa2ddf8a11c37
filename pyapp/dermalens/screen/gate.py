"""Refuses what is not a readable photo of a skin lesion."""

import numpy as np

from dermalens.intake.photo import greyscale_refusal
from dermalens.models.calibration import Calibration
from dermalens.types import Mask, Photo, Refusal

BLANK_RANGE = 4  # grey levels between the darkest and the lightest pixels
GREY_RANGE = 3  # grey levels between a pixel's channels; a grey JPEG's rounding stays within it
LONGEST_SHAPE = 4.0  # long side over short side
SMALLEST_LESION = 60  # working pixels: under 9 across, which has no shape to measure
MAX_BLACK_LEVEL = 180  # of `measure_black_level`; half of `train`, as a sample, reaches 174

RETAKE = {
    "not_skin": "This does not look like a photo of a skin lesion. "
    "Take a close photo in which one lesion and the skin around it fill the picture.",
    "no_lesion": "No lesion could be found in this photo. "
    "Move closer, and put the lesion in the middle with a little skin around it.",
    "blurred": "This photo is too blurred to read. "
    "Clean the lens, hold the camera still, and focus on the lesion before you take it again.",
    "too_dark": "This photo is too dark to read. Take it again in daylight or under a lamp.",
    "glare": "Glare hides the lesion. Turn the flash off or move the light to one side; "
    "with a dermatoscope, use polarised light or more fluid.",
    "swapped_channels": "The red and blue channels of this image are swapped: it is BGR, as OpenCV "
    "gives it. Convert it to RGB, for example with image[..., ::-1], or use the original file.",
}


def check_pixels(photo: Photo) -> None:
    """Refuses what needs no network to judge."""
    # Transparent pixels have the median colour of the rest, and so change nothing.
    red, green, blue = np.ascontiguousarray(np.moveaxis(photo.pixels, 2, 0), np.int16)
    if not photo.opaque.any() or max(map(np.ptp, (red, green, blue))) <= BLANK_RANGE:
        raise Refusal("blank", "This image is blank. Take the photo again, or choose another file.")
    if max(photo.opaque.shape) > LONGEST_SHAPE * min(photo.opaque.shape):
        raise Refusal("too_narrow", "This image is a narrow strip. Use the original photo.")
    if max(np.abs(red - green).max(), np.abs(blue - green).max()) <= GREY_RANGE:
        raise greyscale_refusal()


def unreadable_probability(scenes: dict[str, float]) -> float:
    return sum(scenes[fault] for fault in RETAKE)


def check_scene(scenes: dict[str, float], calibration: Calibration) -> None:
    if unreadable_probability(scenes) > calibration.refuse_above:
        fault = max(RETAKE, key=scenes.__getitem__)
        raise Refusal(fault, RETAKE[fault])


def check_exposure(black_level: float) -> None:
    """Refuses a washed-out photo, in which the classifier underrates every lesion."""
    if black_level > MAX_BLACK_LEVEL:
        raise Refusal("glare", RETAKE["glare"])


def check_novelty(novelty: float, calibration: Calibration) -> None:
    """Refuses what passed the small network, but is far from every image of skin."""
    if novelty > calibration.refuse_novelty_above:
        raise Refusal("not_skin", RETAKE["not_skin"])


def check_lesion(mask: Mask) -> None:
    if np.count_nonzero(mask) < SMALLEST_LESION:
        raise Refusal("no_lesion", RETAKE["no_lesion"])


def check_correction(mask: Mask) -> None:
    if np.count_nonzero(mask) < SMALLEST_LESION:
        raise Refusal(
            "empty_correction",
            "The correction leaves no lesion to measure. Undo it, or draw around the lesion.",
        )


def check_segmenter(name: str, mask: Mask) -> None:
    if np.count_nonzero(mask) < SMALLEST_LESION:
        raise Refusal("no_outline", f"The segmenter {name} found no lesion here. Use another.")
