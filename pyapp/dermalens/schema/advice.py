"""Advice, as a result, a change or a signature holds it."""

from typing import Annotated, Literal, NotRequired, TypedDict

from dermalens.schema.values import Constraint

STEPS = [
    *("clinician_diagnosed", "safety_net", "no_verdict", "examine_unvalidated", "examine"),
    *("treat", "refer", "refer_urgently"),
]

type Band = Literal["low", "intermediate", "high", "not_validated"]
type Deadline = Annotated[
    int, Constraint(enum=[14, 28, 126], description="The most days that the lesion may wait.")
]


class CauseDocument(TypedDict):
    """One reason to act, with the least that it calls for."""

    code: str
    message: str
    step: Annotated[str, Constraint(enum=STEPS)]
    within_days: Deadline | None


class AdviceDocument(TypedDict):
    band: Band
    within_days: Deadline | None
    action: str
    reasons: list[CauseDocument]
    urgency: int
    """Higher for a shorter deadline and, at the same deadline, for a firmer step."""
    software: NotRequired[AdviceDocument]
    """What would have been advised, where a clinician's confident diagnosis has overruled it."""
