"""The clinician's impression. It raises the advice, and only a confident benign one lowers it."""

from collections.abc import Iterator
from dataclasses import replace

from dermalens.advice.actions import EIGHTEEN_WEEKS, TWO_WEEKS, Advice, Cause, Step, merge_causes
from dermalens.advice.keratinocyte import find_bcc_causes, find_precursor_causes
from dermalens.advice.wording import join_labels
from dermalens.options import Options
from dermalens.vocabulary import BENIGN_IMPRESSIONS

IMPRESSION_CODE = "impression"  # and the prefix of every code that follows from one
ROUTINE_STEPS = {"suspected_bcc": Step.REFER, "precursor": Step.TREAT}


def find_impression_causes(options: Options, diameter_mm: float | None) -> Iterator[Cause]:
    if (impression := options.impression) is None:
        return
    message = f"The clinician's impression is {join_labels([impression])}."
    if impression in BENIGN_IMPRESSIONS:
        yield Cause(IMPRESSION_CODE, message)
    elif step := ROUTINE_STEPS.get(impression):
        yield Cause(IMPRESSION_CODE, message, step, EIGHTEEN_WEEKS)
        is_bcc = step is Step.REFER
        further = (
            find_bcc_causes(options, diameter_mm) if is_bcc else find_precursor_causes(options)
        )
        for cause in further:
            yield replace(cause, code=f"{IMPRESSION_CODE}_{cause.code}")
    else:
        yield Cause(IMPRESSION_CODE, message, Step.REFER_URGENTLY, TWO_WEEKS)


def overrule_if_diagnosed(advice: Advice, options: Options) -> Advice:
    """Under a confident benign diagnosis, `advice` is kept as the software's own opinion."""
    if not (options.confident and options.impression and options.impression in BENIGN_IMPRESSIONS):
        return advice
    message = f"The clinician is confident of the diagnosis: {join_labels([options.impression])}."
    overruled = merge_causes([Cause(IMPRESSION_CODE, message, Step.CLINICIAN_DIAGNOSED)])
    own_reasons = [cause for cause in advice.reasons if cause.code != IMPRESSION_CODE]
    return replace(overruled, software=replace(advice, reasons=own_reasons))
