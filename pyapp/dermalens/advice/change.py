"""What a change that was measured between two photos calls for."""

from collections.abc import Iterable, Iterator, Sequence

from dermalens.advice.actions import FOUR_WEEKS, TWO_WEEKS, Advice, Cause, Step, merge_causes
from dermalens.advice.wording import join_labels

# Set on pairs from `train`: `bench.followup` measures them.
GROWN_AREA_RATIO, SHRUNK_AREA_RATIO = 1.15, 0.8
CERTAIN_AREA_RATIO = 1.05  # for the lower end of an interval that is too wide to give a figure
MISSED_AREA_RATIO = 1.25  # an interval that reaches it is never reported as under the limit
CHANGED_SHAPE_DIFFERENCE = 0.2
GROWTH_CODE = "grown"  # and the prefix of every code that counts as `growing` in the history
GROWTH_COMMON_UNDER_YEARS, GROWTH_RARE_FROM_YEARS = 30, 50


def _create_cause(code: str, message: str) -> Cause:
    return Cause(code, message, Step.EXAMINE, TWO_WEEKS)


def find_area_causes(area_ratio: float | None, interval: Sequence[float] | None) -> Iterator[Cause]:
    """Without `area_ratio`, the lower end of `interval` can still show growth."""
    if area_ratio is None:
        if interval and interval[0] >= CERTAIN_AREA_RATIO:
            yield _create_cause(
                GROWTH_CODE, f"Its area has grown by at least {interval[0] - 1:.0%}."
            )
    elif not SHRUNK_AREA_RATIO < area_ratio < GROWN_AREA_RATIO:
        verb = GROWTH_CODE if area_ratio > 1 else "shrunk"
        yield _create_cause(verb, f"Its area has {verb} by {abs(area_ratio - 1):.0%}.")


def advise_on_mismatch() -> Advice:
    message = (
        "These photos are probably not of the same lesion. If they are, it has changed "
        "beyond recognition."
    )
    return merge_causes([Cause("not_the_same", message, Step.EXAMINE, FOUR_WEEKS)])


def advise_on_change(
    *,
    area_ratio: float | None,
    interval: Sequence[float] | None = None,
    uneven_growth_hour: int | None = None,
    shape_difference: float | None = None,
    new_colours: Sequence[str] = (),
    new_structures: Sequence[str] = (),
) -> Advice | None:
    """None if no change was measured, which is not the same as none having happened."""
    causes = [*find_area_causes(area_ratio, interval)]
    if uneven_growth_hour:
        message = (
            f"It has grown unevenly, towards {uneven_growth_hour} o'clock in the earlier photo."
        )
        causes.append(_create_cause(f"{GROWTH_CODE}_unevenly", message))
    if (shape_difference or 0) > CHANGED_SHAPE_DIFFERENCE:
        causes.append(_create_cause("shape_changed", "Its shape has changed."))
    if new_colours:
        causes.append(
            _create_cause("new_colour", f"It has gained colour: {join_labels(new_colours)}.")
        )
    if new_structures:
        message = f"It has gained structure: {join_labels(new_structures)}."
        causes.append(_create_cause("new_structure", message))
    return merge_causes(causes) if causes else None


def has_grown(causes: Iterable[Cause]) -> bool:
    return any(cause.code.startswith(GROWTH_CODE) for cause in causes)


def describe_growth_at_age(age_years: float | None) -> str:
    if age_years is None:
        return "Enter the patient's age to read growth against it."
    if age_years < GROWTH_COMMON_UNDER_YEARS:
        return (
            f"At {int(age_years)}, naevi often still grow evenly, but growth alone cannot tell "
            "them from melanoma."
        )
    frequency = "rare" if age_years >= GROWTH_RARE_FROM_YEARS else "uncommon"
    return f"At {int(age_years)}, it is {frequency} for a naevus to grow."


def find_age_causes(age_years: float | None) -> Iterator[Cause]:
    """For a melanocytic lesion that has grown. Youth never lengthens a deadline."""
    if age_years is not None and age_years >= GROWTH_RARE_FROM_YEARS:
        message = (
            f"From the age of {GROWTH_RARE_FROM_YEARS}, a melanocytic lesion that grows is a "
            "suspected melanoma."
        )
        yield Cause("growth_at_age", message, Step.REFER_URGENTLY, TWO_WEEKS)
