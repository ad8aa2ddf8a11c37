"""Causes for acting, and the one advice that they add up to: the firmest step, the soonest."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from dermalens.schema.advice import AdviceDocument, Band, CauseDocument

# The deadlines, in days. The first and the last are the NHS's for urgent and routine referrals.
TWO_WEEKS, FOUR_WEEKS, EIGHTEEN_WEEKS = 14, 28, 126
DEADLINE_TEXTS = {TWO_WEEKS: "two weeks", FOUR_WEEKS: "four weeks", EIGHTEEN_WEEKS: "18 weeks"}
NO_DEADLINE_DAYS = 1000  # for ranking only: later than any deadline


class Step(StrEnum):
    """What is done about a lesion, from the mildest to the firmest."""

    CLINICIAN_DIAGNOSED = "clinician_diagnosed"
    SAFETY_NET = "safety_net"
    NO_VERDICT = "no_verdict"
    EXAMINE_UNVALIDATED = "examine_unvalidated"
    EXAMINE = "examine"
    TREAT = "treat"
    REFER = "refer"
    REFER_URGENTLY = "refer_urgently"

    @property
    def rank(self) -> int:
        return list(Step).index(self)


_EXAMINE = "Have a clinician trained in dermoscopy examine the lesion within {deadline}."
BANDS_AND_ACTIONS: dict[Step, tuple[Band, str]] = {
    Step.CLINICIAN_DIAGNOSED: (
        "low",
        "Manage the lesion as the clinician has diagnosed it. Ask the patient to return at once "
        "if it grows, changes, bleeds or does not heal.",
    ),
    Step.SAFETY_NET: (
        "low",
        "Decide on the history and examination. Ask the patient to return at once if the lesion "
        "grows, changes or bleeds, and within three months if it still worries them.",
    ),
    Step.NO_VERDICT: ("not_validated", "Decide on the history and examination."),
    Step.EXAMINE_UNVALIDATED: ("not_validated", _EXAMINE),
    Step.EXAMINE: ("intermediate", _EXAMINE),
    Step.TREAT: (
        "high",
        "Examine the lesion within {deadline}. Treat an actinic keratosis in primary care, and "
        "refer Bowen's disease to a dermatologist. Refer urgently if it is thickened, tender, "
        "ulcerated or growing, because a squamous cell carcinoma can look the same.",
    ),
    Step.REFER: ("high", "Refer to a dermatologist, to be seen within {deadline}."),
    Step.REFER_URGENTLY: (
        "high",
        "Refer urgently on a suspected skin cancer pathway, to be seen within {deadline}.",
    ),
}
HEADLINES = {
    Step.CLINICIAN_DIAGNOSED: "Manage as diagnosed",
    Step.SAFETY_NET: "Decide on history and examination",
    Step.NO_VERDICT: "Decide on history and examination",
    Step.EXAMINE_UNVALIDATED: "Examine by dermoscopy",
    Step.EXAMINE: "Examine by dermoscopy",
    Step.TREAT: "Examine and treat",
    Step.REFER: "Refer",
    Step.REFER_URGENTLY: "Refer urgently",
}
WITHIN_TWO_WEEKS_ANYWAY = (
    "Whatever a photo shows, a lesion that is new, growing, changing, bleeding, not healing or "
    "unlike the patient's others must be seen within two weeks."
)
DO_NOT_WAIT = "Refer it urgently if that cannot be done. Do not wait for another photo."
REASSURING_CODE = "few_features"
URGENT_VERDICT_CODES = ("melanoma_high", "cancer_high")
LOW_SCORE_CODE_PREFIXES = (
    *("melanoma_possible", "cancer_possible", "not_validated_", "unfamiliar"),
    *("uncertain_modality", "unanswered_clue", "ridge_or_furrow"),
)
"""Causes that only distrust a low score, and so say nothing beside an urgent verdict."""


def compute_urgency(step: Step, within_days: int | None) -> int:
    return 10 * (NO_DEADLINE_DAYS - (within_days or NO_DEADLINE_DAYS)) + step.rank


@dataclass(frozen=True)
class Cause:
    """One reason to act, with the least that it calls for. A mere remark has the defaults."""

    code: str
    message: str
    step: Step = Step.SAFETY_NET
    within_days: int | None = None

    @property
    def urgency(self) -> int:
        return compute_urgency(self.step, self.within_days)

    def to_dict(self) -> CauseDocument:
        return CauseDocument(
            code=self.code, message=self.message, step=self.step.value, within_days=self.within_days
        )

    @classmethod
    def from_dict(cls, document: CauseDocument) -> Cause:
        step, within_days = Step(document["step"]), document["within_days"]
        return cls(document["code"], document["message"], step, within_days)


@dataclass(frozen=True)
class Advice:
    step: Step
    within_days: int | None
    reasons: list[Cause]
    software: Advice | None = None
    """What would have been advised, where a clinician's diagnosis has overruled it."""

    @property
    def band(self) -> Band:
        return BANDS_AND_ACTIONS[self.step][0]

    @property
    def urgency(self) -> int:
        """Higher for a shorter deadline and, at the same deadline, for a firmer step."""
        return compute_urgency(self.step, self.within_days)

    @property
    def action(self) -> str:
        deadline = DEADLINE_TEXTS[self.within_days] if self.within_days else None
        sentences = [BANDS_AND_ACTIONS[self.step][1].format(deadline=deadline)]
        if self.within_days == TWO_WEEKS:
            sentences += [DO_NOT_WAIT] if self.step is Step.EXAMINE else []
        elif self.step is not Step.CLINICIAN_DIAGNOSED:
            sentences.append(WITHIN_TWO_WEEKS_ANYWAY)
        return " ".join(sentences)

    def to_dict(self) -> AdviceDocument:
        document: AdviceDocument = {
            "band": self.band,
            "within_days": self.within_days,
            "action": self.action,
            "reasons": [cause.to_dict() for cause in self.reasons],
            "urgency": self.urgency,
        }
        if self.software:
            document["software"] = self.software.to_dict()
        return document


def merge_causes(causes: Iterable[Cause]) -> Advice:
    """Takes the firmest step and the shortest deadline, each from whichever cause has it.

    So a further cause can neither lower the band nor lengthen the deadline. The reasons come most
    urgent first, each only once. The reason for `low` never stands beside a higher band.
    """
    ranked = sorted(causes, key=lambda cause: -cause.urgency)
    step = max((cause.step for cause in ranked), key=lambda step: step.rank)
    reasons: dict[str, Cause] = {}
    is_urgent_verdict = any(cause.code in URGENT_VERDICT_CODES for cause in ranked)
    omitted: tuple[str, ...] = LOW_SCORE_CODE_PREFIXES if is_urgent_verdict else ()
    omitted += () if step is Step.SAFETY_NET else (REASSURING_CODE,)
    for cause in ranked:
        is_repeated = any(cause.message == kept.message for kept in reasons.values())
        if not is_repeated and not cause.code.startswith(omitted):
            reasons.setdefault(cause.code, cause)
    return Advice(step, ranked[0].within_days, list(reasons.values()))
