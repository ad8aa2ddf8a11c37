"""When a basal cell carcinoma or a precursor, whoever suspects it, cannot wait 18 weeks."""

from collections.abc import Iterator

from dermalens.advice.actions import FOUR_WEEKS, TWO_WEEKS, Cause, Step
from dermalens.advice.history import LARGE_DIAMETER_MM, SCC_SIGNS, get_signs
from dermalens.advice.wording import join_labels
from dermalens.options import Options
from dermalens.vocabulary import FACE_SITES


def find_bcc_causes(options: Options, diameter_mm: float | None) -> Iterator[Cause]:
    """NICE NG12 allows an urgent referral where site or size makes a delay matter."""
    if diameter_mm is not None and diameter_mm >= LARGE_DIAMETER_MM:
        message = f"A basal cell carcinoma of {LARGE_DIAMETER_MM} mm or more is not routine."
        yield Cause("bcc_large", message, Step.REFER, TWO_WEEKS)
    if options.site in FACE_SITES:
        message = f"A basal cell carcinoma on the {options.site} is not routine."
        yield Cause("bcc_site", message, Step.REFER, TWO_WEEKS)
    elif options.site == "face":
        message = (
            "A basal cell carcinoma on the face is not routine. On an eyelid, the nose, a lip or "
            "an ear it must be seen within two weeks: enter the exact site."
        )
        yield Cause("bcc_site", message, Step.REFER, FOUR_WEEKS)


def find_precursor_causes(options: Options) -> Iterator[Cause]:
    if signs := get_signs(options, ("growing", "firm", *SCC_SIGNS)):
        message = (
            "What looks like an actinic keratosis or Bowen's disease may have become a squamous "
            f"cell carcinoma: {join_labels(signs)}."
        )
        yield Cause("precursor_invasive", message, Step.REFER_URGENTLY, TWO_WEEKS)
