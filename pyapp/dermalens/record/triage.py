"""A lesion's row in the worklist: what it says, and how it ranks."""

import re

from dermalens import vocabulary
from dermalens.advice.actions import FOUR_WEEKS, NO_DEADLINE_DAYS, TWO_WEEKS, Advice
from dermalens.advice.history import get_signs
from dermalens.advice.policy import has_cause
from dermalens.record.advice import compute_visit_advice, get_analysed_results
from dermalens.record.entries import get_visit_options, sort_visits
from dermalens.record.inputs import get_current_result
from dermalens.record.verdicts import find_photo_problems, review_verdict
from dermalens.record.wording import format_headline
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.review import Triage, VerdictReview

NOT_A_PHOTO_CODES = ("unsupported_format", "empty_file", "blank", "not_skin")
FLAGGED_SIGNS = (*vocabulary.EVOLVING_SIGNS, "raised", "firm", *vocabulary.RISK_FACTORS)
URGENT_PLAN = re.compile(r"(?<!non-)(?<!non )(?<!not )\burgent|\b2ww\b|two.week", re.IGNORECASE)
AGGRESSIVE_IMPRESSIONS = ("suspected_melanoma", "suspected_scc", "suspected_other_cancer")


def _compute_rank(
    visit: VisitRecord, advice: Advice, verdict: VerdictReview | None, *, has_problem: bool
) -> float:
    """By deadline; then a suspected melanoma or SCC first; then by the step and its probability.

    A clinician's urgent plan counts as two weeks, and a photo without a verdict as four at most.
    """
    is_urgent = visit["outcome"] == "urgent_referral" or bool(URGENT_PLAN.search(visit["plan"]))
    days = min(
        advice.within_days or NO_DEADLINE_DAYS,
        TWO_WEEKS if is_urgent else NO_DEADLINE_DAYS,
        FOUR_WEEKS if has_problem else NO_DEADLINE_DAYS,
    )
    shares = verdict["classifier"]["probabilities"] if verdict else {}
    aggressive, indolent = (
        sum(shares.get(code, 0) for code in codes) for codes in (("MEL", "SCC"), ("BCC", "AKIEC"))
    )
    is_suspected = is_urgent or visit["impression"] in AGGRESSIVE_IMPRESSIONS
    is_indolent = not is_suspected and (indolent > max(aggressive, 0.5))
    within_deadline = (
        20 * (not is_indolent) + advice.step.rank + (1 if is_suspected else aggressive)
    )
    return 100 * (NO_DEADLINE_DAYS - days) + within_deadline + 10 * is_urgent


def _describe_suspicion(visit: VisitRecord, verdict: VerdictReview | None) -> str:
    if visit["impression"]:
        return vocabulary.IMPRESSIONS[visit["impression"]]
    if verdict is None:
        return ""
    shares = verdict["classifier"]["probabilities"]
    code = max(vocabulary.DIAGNOSES, key=shares.__getitem__)
    codes = dict.fromkeys((code, max(("MEL", "SCC"), key=shares.__getitem__)))
    return ", ".join(f"{vocabulary.DIAGNOSES[c]} {verdict['texts'][c]}" for c in codes).capitalize()


def _is_not_a_photo(case: CaseFile, visit: VisitRecord) -> bool:
    results = [get_current_result(case, visit, photo) for photo in visit["photos"]]
    return bool(results) and all(
        each and each["status"] == "refused" and each["refusal"]["code"] in NOT_A_PHOTO_CODES
        for each in results
    )


def triage_lesion(case: CaseFile) -> Triage:
    visit = sort_visits(case)[-1]
    advice, problems = compute_visit_advice(case, visit), find_photo_problems(case, visit)
    results = get_analysed_results(case, visit)
    verdicts = [review_verdict(case, visit, each) for each in results]
    verdict = max(verdicts, key=lambda each: each["classifier"]["melanoma"], default=None)
    signs = get_signs(get_visit_options(case, visit), FLAGGED_SIGNS)
    opinions = (compute_visit_advice(case, each) for each in case["visits"])
    is_unattended = not (has_cause(advice) or visit["plan"] or visit["outcome"])
    return Triage(
        rank=_compute_rank(visit, advice, verdict, has_problem=bool(problems)),
        band=advice.band,
        headline=format_headline(advice) if has_cause(advice) else "",
        suspicion=_describe_suspicion(visit, verdict),
        flags=[vocabulary.HISTORY[name] for name in signs],
        problem=problems[0] if problems else "",
        is_not_a_photo=is_unattended and _is_not_a_photo(case, visit),
        photo_digests=[each["image"]["sha256"] for each in results],
        software_band=(advice.software or advice).band,
        was_ever_low=any((each.software or each).band == "low" for each in opinions),
    )
