"""What the classifier's probabilities call for. No band says that a lesion is harmless.

Every limit applies to a probability or to a sum of them, never to a ratio between cancers. So
moving probability from a benign class to a cancer can add a cause, and never removes one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dermalens.advice.actions import (
    EIGHTEEN_WEEKS,
    FOUR_WEEKS,
    REASSURING_CODE,
    TWO_WEEKS,
    URGENT_VERDICT_CODES,
    Cause,
    Step,
)
from dermalens.advice.keratinocyte import find_bcc_causes, find_precursor_causes
from dermalens.advice.wording import DIAGNOSIS_PHRASES
from dermalens.models.calibration import Bands
from dermalens.options import Options
from dermalens.vocabulary import CANCERS

LEADING_DIAGNOSIS_CODE = "leading_diagnosis"
CODES_SUPERSEDED_BY_DERMOSCOPY = ("melanoma_possible", "cancer_possible", "not_validated_modality")
"""A combined verdict replaces these causes of a clinical photo. Its causes for `high` stand."""
SUSPECTED_PROBABILITY = 0.25  # from it, a BCC's site and size and a precursor's history count
NON_MELANOCYTIC_PROBABILITY = 0.7


@dataclass(frozen=True)
class Prediction:
    """The probability of each diagnosis, at the prevalence for which `limits` were fitted."""

    probabilities: Mapping[str, float]
    limits: Bands

    def sum_probabilities(self, *codes: str) -> float:
        return sum(self.probabilities[code] for code in codes)

    @property
    def malignant(self) -> float:
        return self.sum_probabilities(*CANCERS)

    @property
    def is_carcinoma(self) -> bool:
        """Plainly a keratinocyte cancer or its precursor, and so in the band `high`."""
        least = max(NON_MELANOCYTIC_PROBABILITY, self.limits.high_malignant)
        return self.sum_probabilities("BCC", "SCC", "AKIEC") >= least

    @property
    def is_melanocytic(self) -> bool:
        """True unless the lesion is plainly something else."""
        other = self.sum_probabilities("BKL", "DF", "VASC")
        return other < NON_MELANOCYTIC_PROBABILITY and not self.is_carcinoma


def describe_leading_diagnosis(
    probabilities: Mapping[str, float], *, is_high: bool = False
) -> Cause:
    leading = max(probabilities, key=probabilities.__getitem__)
    caveat = ", but it also sees features of cancer" if is_high and leading not in CANCERS else ""
    message = f"To the classifier it looks most like {DIAGNOSIS_PHRASES[leading]}{caveat}."
    return Cause(LEADING_DIAGNOSIS_CODE, message)


def _describe_features(code: str) -> str:
    return f"The classifier sees features of {DIAGNOSIS_PHRASES[code]}."


def _find_high_causes(
    prediction: Prediction, options: Options, diameter_mm: float | None
) -> Iterator[Cause]:
    shares, limits = prediction.probabilities, prediction.limits
    if shares["MEL"] >= limits.high_melanoma:
        yield Cause("melanoma_high", _describe_features("MEL"), Step.REFER_URGENTLY, TWO_WEEKS)
    elif prediction.sum_probabilities("MEL", "SCC") >= limits.high_melanoma:
        message = _describe_features("SCC" if shares["SCC"] >= shares["MEL"] else "MEL")
        yield Cause("cancer_high", message, Step.REFER_URGENTLY, TWO_WEEKS)
    if prediction.malignant < limits.high_malignant:
        return
    suspected = {code for code in ("BCC", "AKIEC") if shares[code] >= SUSPECTED_PROBABILITY}
    if "BCC" in suspected:
        yield from find_bcc_causes(options, diameter_mm)
    if "AKIEC" in suspected:
        yield from find_precursor_causes(options)
    likelier = "BCC" if shares["BCC"] >= shares["AKIEC"] else "AKIEC"
    if suspected or prediction.sum_probabilities("MEL", "SCC") < limits.high_melanoma:
        code, step = ("bcc_high", Step.REFER) if likelier == "BCC" else ("precursor", Step.TREAT)
        yield Cause(code, _describe_features(likelier), step, EIGHTEEN_WEEKS)


def _find_possible_cause(prediction: Prediction, *, is_high: bool) -> Cause | None:
    limits = prediction.limits
    if prediction.probabilities["MEL"] >= limits.low_melanoma:
        return Cause("melanoma_possible", "Melanoma is possible.", Step.EXAMINE, FOUR_WEEKS)
    if prediction.sum_probabilities("MEL", "SCC") >= limits.low_malignant:
        message = "Squamous cell carcinoma is possible."
        return Cause("cancer_possible", message, Step.EXAMINE, FOUR_WEEKS)
    if is_high:
        return None
    if prediction.malignant >= limits.low_malignant:
        message = "Basal cell carcinoma, or a precursor of skin cancer, is possible."
        return Cause("cancer_possible", message, Step.EXAMINE, EIGHTEEN_WEEKS)
    message = "The classifier sees few features of skin cancer. Some cancers score this low too."
    return Cause(REASSURING_CODE, message)


def find_prediction_causes(
    prediction: Prediction, options: Options, diameter_mm: float | None
) -> Iterator[Cause]:
    high = list(_find_high_causes(prediction, options, diameter_mm))
    yield from high
    is_urgent = any(cause.code in URGENT_VERDICT_CODES for cause in high)
    if not is_urgent and (possible := _find_possible_cause(prediction, is_high=bool(high))):
        yield possible
    yield describe_leading_diagnosis(prediction.probabilities, is_high=bool(high))
