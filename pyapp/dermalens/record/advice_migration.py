"""Upgrades advice that was stored before it had deadlines. Its band and text do not change."""

from dermalens.advice.actions import (
    EIGHTEEN_WEEKS,
    FOUR_WEEKS,
    TWO_WEEKS,
    Cause,
    Step,
    compute_urgency,
)
from dermalens.advice.bands import describe_leading_diagnosis
from dermalens.record.defaults import Draft

STEPS_BY_OLD_URGENCY = (
    (Step.SAFETY_NET, None),
    (Step.SAFETY_NET, None),  # of a raised lesion
    (Step.EXAMINE_UNVALIDATED, FOUR_WEEKS),
    (Step.EXAMINE, FOUR_WEEKS),
    (Step.EXAMINE, TWO_WEEKS),
    (Step.REFER, EIGHTEEN_WEEKS),
    (Step.REFER_URGENTLY, TWO_WEEKS),
)


def upgrade_advice(document: Draft) -> Draft:
    """The advice of a result or of a change, as this release would store it."""
    advice: Draft = document["advice"]
    if "within_days" in advice:
        return advice
    step, within_days = STEPS_BY_OLD_URGENCY[advice["urgency"]]
    causes = [Cause(note["code"], note["message"], step, within_days) for note in advice["reasons"]]
    if classifier := document.get("classifier"):
        causes.append(describe_leading_diagnosis(classifier["probabilities"]))
    return advice | {
        "within_days": within_days,
        "urgency": compute_urgency(step, within_days),
        "reasons": [cause.to_dict() for cause in causes],
    }
