"""The advice for a photo, for a visit, or for a history alone: which causes are gathered."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from dermalens.advice import clues, limits
from dermalens.advice.actions import Advice, Cause, Step, merge_causes
from dermalens.advice.bands import (
    LEADING_DIAGNOSIS_CODE,
    SUSPECTED_PROBABILITY,
    Prediction,
    find_prediction_causes,
)
from dermalens.advice.change import find_age_causes, has_grown
from dermalens.advice.history import find_history_causes, find_size_causes
from dermalens.advice.impression import find_impression_causes, overrule_if_diagnosed
from dermalens.advice.keratinocyte import find_precursor_causes
from dermalens.findings.corrections import add_implications
from dermalens.options import Options
from dermalens.rules.checklist import Facts
from dermalens.rules.scoring import DERMOSCOPIC_RULES, NICE
from dermalens.types import Modality, Plane, Refusal

NO_VERDICT = Cause("no_verdict", "This advice rests on no photo.", Step.NO_VERDICT)


@dataclass(frozen=True, eq=False)
class PhotoEvidence:
    """All that the software has to say of one photo."""

    prediction: Prediction
    """From the picture alone."""
    further_predictions: Sequence[Prediction]
    """With the patient's age, sex and site, and for a kind of photo that cannot be ruled out.

    They can only add causes, so youth never clears what the picture calls a melanoma.
    """
    modality: Modality
    is_validated: bool
    """Whether `low` is validated for this modality."""
    flaws: Collection[str]
    """The codes of its warnings, and any others of `limits.DOUBTS`."""
    skin: Plane
    diameter_mm: float | None
    unanswered_findings: Collection[str]
    """Present by the software, and not answered by a clinician."""


def _find_finding_causes(options: Options, photo: PhotoEvidence | None) -> Iterator[Cause]:
    """A clinician's findings count whatever the photo is, and also if there is none."""
    answer = options.findings.get("melanocytic")
    is_carcinoma = photo is not None and photo.prediction.is_carcinoma and not answer
    by_software = photo is None or photo.prediction.is_melanocytic
    is_melanocytic = by_software if answer is None else bool(answer)
    yield from clues.find_clinician_clue_causes(
        options, is_melanocytic=is_melanocytic, is_carcinoma=is_carcinoma
    )
    is_dermoscopic = photo is not None and photo.modality == "dermoscopic"
    if photo is not None and is_dermoscopic:
        unanswered = photo.unanswered_findings
        yield from clues.find_unanswered_causes(options, unanswered, is_carcinoma=is_carcinoma)
    values = {
        **add_implications(options.findings),
        **options.history,
        "melanocytic": is_melanocytic,
    }
    entered = Facts(values, options.region, options.diameter_mm, options.age_years)
    rules = (DERMOSCOPIC_RULES if is_dermoscopic or options.findings else {}) | {"nice": NICE}
    yield from clues.find_checklist_causes(rules, entered, photo.diameter_mm if photo else None)


def _find_photo_causes(options: Options, photo: PhotoEvidence) -> Iterator[Cause]:
    diameter_mm = options.diameter_mm or photo.diameter_mm
    for prediction in (*photo.further_predictions, photo.prediction):
        yield from find_prediction_causes(prediction, options, diameter_mm)
    yield from limits.find_doubt_causes(photo.flaws)
    yield from limits.find_photo_gap_causes(
        photo.modality, photo.skin, options, is_validated=photo.is_validated
    )
    if options.diameter_mm is None:
        yield from find_size_causes(photo.diameter_mm, "in the photo")


def _conclude(
    causes: list[Cause],
    options: Options,
    photo_diameter_mm: float | None,
    omitted_code: str | None = None,
) -> Advice:
    causes = [
        *(cause for cause in find_history_causes(options) if cause.code != omitted_code),
        *causes,
        # Last, so that a cause which the photo gives too is kept if the impression is withdrawn.
        *find_impression_causes(options, options.diameter_mm or photo_diameter_mm),
    ]
    return overrule_if_diagnosed(merge_causes(causes), options)


def advise_on_photo(options: Options, photo: PhotoEvidence) -> Advice:
    causes = [
        *_find_photo_causes(options, photo),
        *_find_finding_causes(options, photo),
        *limits.find_patient_gap_causes(options),
    ]
    return _conclude(causes, options, photo.diameter_mm)


def _set_growing(options: Options) -> Options:
    return replace(options, history={**options.history, "growing": True})


def find_photo_growth_causes(
    options: Options,
    probabilities: Mapping[str, float],
    codes: Collection[str],
    *,
    is_dermoscopic: bool,
    diameter_mm: float | None,
) -> Iterator[Cause]:
    """What measured growth adds to a photo's stored causes, which have these `codes`."""
    options = _set_growing(options)
    if "precursor" in codes or (
        "bcc_high" in codes and probabilities["AKIEC"] >= SUSPECTED_PROBABILITY
    ):
        yield from find_precursor_causes(options)
    if max(probabilities, key=probabilities.__getitem__) in ("MEL", "NV"):
        yield from find_age_causes(options.age_years)
    if is_dermoscopic:
        entered = Facts({**options.history}, options.region, options.diameter_mm, options.age_years)
        for cause in clues.find_checklist_causes(DERMOSCOPIC_RULES, entered, diameter_mm):
            yield replace(cause, message=f"{cause.message} Measured growth counts as growing.")


def advise_on_visit(
    options: Options, stored_causes: Iterable[Cause] = (), photo_diameter_mm: float | None = None
) -> Advice:
    """From the entries in `options`, and the causes of any photos and of any measured change.

    Without a verdict among `stored_causes`, the band is never `low` by the software. Measured
    growth among them counts as a yes to `growing`.
    """
    causes, entered = [*stored_causes], options
    if has_grown(causes):
        options = _set_growing(options)
    causes += _find_finding_causes(options, None)
    if any(cause.code == LEADING_DIAGNOSIS_CODE for cause in causes):
        causes += limits.find_patient_gap_causes(options)
    else:
        causes.append(NO_VERDICT)
    # Measured growth has its own cause, so it is not listed as an answer that nobody gave.
    omitted_code = "growing" if options.history != entered.history else None
    return _conclude(causes, options, photo_diameter_mm, omitted_code)


def has_cause(advice: Advice) -> bool:
    """False where there is neither a verdict nor any entry to advise on."""
    return advice.reasons != [NO_VERDICT]


@contextmanager
def advise_on_refusal(options: Options) -> Iterator[None]:
    """Attaches the advice computed from `options` to a Refusal, if an entry gives any cause."""
    try:
        yield
    except Refusal as refusal:
        if has_cause(advice := advise_on_visit(options)):
            refusal.advice = advice.to_dict()
        raise
