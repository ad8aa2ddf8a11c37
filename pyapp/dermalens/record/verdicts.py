"""A photo's verdict as it is shown, or the reason why it has none."""

from dermalens import vocabulary
from dermalens.record.advice import get_analysed_results
from dermalens.record.inputs import (
    get_current_result,
)
from dermalens.record.pairing import combine_verdicts
from dermalens.record.wording import format_probability
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.schema.result import Analysed
from dermalens.schema.review import VerdictReview


def review_verdict(case: CaseFile, visit: VisitRecord, result: Analysed) -> VerdictReview:
    combined = combine_verdicts(get_analysed_results(case, visit))
    classifier = combined.classifier if combined else result["classifier"]
    shares = classifier["probabilities"] | {
        "malignant": classifier["malignant"],
        "prevalence": classifier["prevalence"],
    }
    texts = {name: format_probability(share) for name, share in shares.items()}
    is_melanocytic = max(vocabulary.DIAGNOSES, key=shares.__getitem__) in ("MEL", "NV")
    return VerdictReview(
        classifier=classifier,
        is_combined=combined is not None,
        is_melanocytic=is_melanocytic,
        texts=texts,
    )


def describe_missing_result(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> str | None:
    """Why a photo has no verdict. None if it has one, or is an overview."""
    if result := get_current_result(case, visit, photo):
        return result["refusal"]["message"] if result["status"] == "refused" else None
    if photo["role"] == "overview":
        return None
    if photo["result"]:
        return "The stored result was made for other entries, and is not shown."
    return "The photo is missing, or has not been analysed."


def find_photo_problems(case: CaseFile, visit: VisitRecord) -> list[str]:
    return [*filter(None, (describe_missing_result(case, visit, p) for p in visit["photos"]))]
