"""The one advice of a visit, from its entries and from the stored results of its photos."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dermalens.advice.actions import Advice, Cause
from dermalens.advice.bands import CODES_SUPERSEDED_BY_DERMOSCOPY, find_prediction_causes
from dermalens.advice.change import has_grown
from dermalens.advice.impression import IMPRESSION_CODE
from dermalens.advice.policy import NO_VERDICT, advise_on_visit, find_photo_growth_causes
from dermalens.options import Options
from dermalens.record.entries import get_photo_options, get_visit_options
from dermalens.record.growth import find_change_causes
from dermalens.record.inputs import get_current_result
from dermalens.record.pairing import combine_verdicts
from dermalens.schema.advice import AdviceDocument
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.result import Analysed

TYPED_CANCERS = {
    "suspected_melanoma": r"(malignant )?melanoma",
    "suspected_scc": r"scc|squamous cell carcinoma",
    "suspected_bcc": r"bcc|basal cell carcinoma",
}
TYPED_DIAGNOSIS = r"\W*((suspected|possible|probable|likely|query) )?({})\W*"


def _read_typed_impression(diagnosis: str) -> str | None:
    """The impression that free text amounts to, if it names a cancer and says nothing else."""
    for impression, names in TYPED_CANCERS.items():
        if re.fullmatch(TYPED_DIAGNOSIS.format(names), diagnosis, re.IGNORECASE):
            return impression
    return None


def _read_causes(advice: AdviceDocument) -> list[Cause]:
    """Without the causes that depend on the rest of the visit."""
    causes = map(Cause.from_dict, advice.get("software", advice)["reasons"])
    return [c for c in causes if not c.code.startswith((IMPRESSION_CODE, NO_VERDICT.code))]


def get_analysed_results(case: CaseFile, visit: VisitRecord) -> list[Analysed]:
    """The current results that have a verdict."""
    results = (get_current_result(case, visit, photo) for photo in visit["photos"])
    return [result for result in results if result and result["status"] == "ok"]


def _find_photo_causes(case: CaseFile, visit: VisitRecord, *, is_combined: bool) -> Iterator[Cause]:
    """An outdated result can no longer reassure, but its deadlines hold until it is replaced."""
    for photo in visit["photos"]:
        result = get_current_result(case, visit, photo)
        if result and result["status"] == "ok":
            is_superseded = is_combined and result["image"]["modality"] == "clinical"
            dropped = CODES_SUPERSEDED_BY_DERMOSCOPY if is_superseded else ()
            yield from (each for each in _read_causes(result["advice"]) if each.code not in dropped)
            continue
        yield from _read_causes(advise_on_visit(get_photo_options(case, visit, photo)).to_dict())
        if (stored := photo["result"]) and stored["status"] == "ok":
            yield from (each for each in _read_causes(stored["advice"]) if each.within_days)


def _rank_photos(visit: VisitRecord) -> VisitRecord:
    """Most urgent first, because the first cause with a code gives the wording for all."""
    urgencies = {
        photo["id"]: result["advice"]["urgency"]
        for photo in visit["photos"]
        if (result := photo["result"]) and "advice" in result
    }
    return {**visit, "photos": sorted(visit["photos"], key=lambda p: -urgencies.get(p["id"], 0))}


def _find_growth_causes(
    options: Options, results: list[Analysed], diameter_mm: float | None
) -> Iterator[Cause]:
    """What each photo's verdict would add if `growing` had been answered with yes."""
    for result in results:
        yield from find_photo_growth_causes(
            options,
            result["classifier"]["probabilities"],
            {cause.code for cause in _read_causes(result["advice"])},
            is_dermoscopic=result["image"]["modality"] == "dermoscopic",
            diameter_mm=diameter_mm,
        )


def compute_visit_advice(case: CaseFile, visit: VisitRecord) -> Advice:
    options = get_visit_options(case, visit)
    if options.impression is None:
        options = replace(options, impression=_read_typed_impression(visit["diagnosis"]))
    results = get_analysed_results(case, visit)
    diameter_mm = max(filter(None, (r["lesion"]["diameter_mm"] for r in results)), default=None)
    causes: list[Cause] = []
    if combined := combine_verdicts(results):
        causes += find_prediction_causes(
            combined.prediction, options, options.diameter_mm or diameter_mm
        )
    causes += _find_photo_causes(case, _rank_photos(visit), is_combined=combined is not None)
    causes += find_change_causes(case, visit)
    if has_grown(causes):
        causes += _find_growth_causes(options, results, diameter_mm)
    return advise_on_visit(options, causes, diameter_mm)
