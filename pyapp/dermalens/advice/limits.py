"""When a low score must not be believed."""

import math
from collections.abc import Collection, Iterator

from dermalens.advice.actions import FOUR_WEEKS, Cause, Step
from dermalens.imaging.colour import linear_to_lab
from dermalens.options import Options
from dermalens.rules.dermoscopic import ADULT_YEARS
from dermalens.types import Modality, Plane

DARK_SKIN_DEGREES = 10  # individual typology angle: "brown" and "dark" skin lie below it

DOUBTS = {
    "uncertain_outline": "The outline is uncertain, so the classifier may have missed a part.",
    "several_lesions": "Only one of several lesions was analysed, and it may not be the one meant.",
    "no_surrounding_skin": "The lesion overflows the picture, so part of it was not seen.",
    "poor_photo": "The photo is hard to read, so a low score is not trusted.",
    "unfamiliar": "The photo is unlike those that the classifier learnt from, so a low score is "
    "not trusted.",
    "uncertain_modality": "This may be a clinical photo, for which a low score is not validated. "
    "If it was taken through a dermatoscope, set the kind of photo.",
}


def compute_typology_angle(skin: Plane) -> float:
    """Degrees, from about -90 for the darkest skin to 90 for the lightest. Dim light lowers it."""
    lightness, _, yellowness = linear_to_lab(skin).tolist()
    return math.degrees(math.atan2(lightness - 50, max(yellowness, 1)))


def find_doubt_causes(flaws: Collection[str]) -> Iterator[Cause]:
    """For the flaws of a photo that could hide a cancer from the classifier."""
    for code, message in DOUBTS.items():
        if code in flaws:
            yield Cause(code, message, Step.EXAMINE, FOUR_WEEKS)


def _create_gap_causes(subjects: dict[tuple[str, str], bool]) -> Iterator[Cause]:
    for (code, subject), applies in subjects.items():
        if applies:
            message = f"A low score is not validated for {subject}."
            yield Cause(f"not_validated_{code}", message, Step.EXAMINE_UNVALIDATED, FOUR_WEEKS)


def find_patient_gap_causes(options: Options) -> Iterator[Cause]:
    """For the sites and ages that the training data does not cover."""
    is_child = options.age_years is not None and options.age_years < ADULT_YEARS
    return _create_gap_causes(
        {
            ("nail", "nails"): options.site == "nail",
            ("mucosa", "mucosa"): options.site == "mucosa",
            ("child", "children"): is_child,
        }
    )


def find_photo_gap_causes(
    modality: Modality, skin: Plane, options: Options, *, is_validated: bool
) -> Iterator[Cause]:
    """For the photos that it does not cover. `skin` is linear RGB."""
    is_clinical = modality == "clinical"
    is_dark = compute_typology_angle(skin) < DARK_SKIN_DEGREES
    is_acral = options.site == "palm_sole"
    return _create_gap_causes(
        {
            ("modality", f"{modality} photos"): not is_validated,
            ("acral", "clinical photos of palms and soles"): is_clinical and is_acral,
            ("dark_skin", "clinical photos of dark or dimly lit skin"): is_clinical and is_dark,
        }
    )
