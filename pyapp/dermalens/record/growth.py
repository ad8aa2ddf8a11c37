"""A lesion's change over all of its visits: total growth, its rate, and the causes they give."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dermalens.advice.actions import Cause
from dermalens.advice.change import GROWN_AREA_RATIO, describe_growth_at_age, find_area_causes
from dermalens.record.entries import (
    DAYS_PER_YEAR,
    count_days,
    get_previous_visit,
    get_visit_options,
)
from dermalens.record.inputs import get_stored_change, plan_comparisons
from dermalens.record.wording import format_ratio
from dermalens.schema.change import ChangeDocument
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.review import ChangeTask

MIN_RATE_DAYS = 60  # over a shorter time, a yearly rate would multiply the error by more than six
UNSTATED_MARGIN = 0.1  # of the log ratio, for a change that was stored without an interval


@dataclass(frozen=True)
class Growth:
    """The area at a visit over that at `start`."""

    start: VisitRecord
    ratio: float
    lower_margin: float
    upper_margin: float
    """From the logarithm of `ratio` to each end of its 95% interval."""
    is_summed: bool = False
    """Whether it is a product of several comparisons."""

    @property
    def interval(self) -> list[float]:
        return [self.ratio * math.exp(each) for each in (-self.lower_margin, self.upper_margin)]

    def describe(self) -> str:
        low, high = map(format_ratio, self.interval)
        return f"{format_ratio(self.ratio)} (95% interval {low} to {high})"


def _find_start(case: CaseFile, task: ChangeTask) -> VisitRecord:
    return next(each for each in case["visits"] if each["id"] == task["before_visit_id"])


def _name_visit(visit: VisitRecord) -> str:
    return visit["date"] or "an undated visit"


def _read_growth(start: VisitRecord, change: ChangeDocument | None) -> Growth | None:
    if change is None or not (ratio := change["area_ratio"]) or ratio < 0:
        return None
    lower, upper = change.get("area_interval") or (0, 0)
    if not 0 < lower < ratio < upper:
        return Growth(start, ratio, UNSTATED_MARGIN, UNSTATED_MARGIN)
    return Growth(start, ratio, math.log(ratio / lower), math.log(upper / ratio))


def compute_total_growth(case: CaseFile, visit: VisitRecord) -> Growth | None:
    """Since the baseline or, if that was not measured, as far back as measured steps reach."""
    growths = {
        task["field"]: _read_growth(_find_start(case, task), get_stored_change(visit, task))
        for task in plan_comparisons(case, visit)
    }
    if direct := growths.get("baseline_change"):
        return direct
    step = growths.get("change")
    if step is None or (earlier := compute_total_growth(case, step.start)) is None:
        return step
    return Growth(
        start=earlier.start,
        ratio=earlier.ratio * step.ratio,
        lower_margin=math.hypot(earlier.lower_margin, step.lower_margin),
        upper_margin=math.hypot(earlier.upper_margin, step.upper_margin),
        is_summed=True,
    )


def _date_cause(cause: Cause, start: VisitRecord) -> Cause:
    message = f"Since {_name_visit(start)}: {cause.message[:1].lower()}{cause.message[1:]}"
    return replace(cause, code=f"{cause.code}_since_baseline", message=message)


def find_change_causes(case: CaseFile, visit: VisitRecord) -> Iterator[Cause]:
    for task in plan_comparisons(case, visit):
        if (change := get_stored_change(visit, task)) and change["advice"]:
            for cause in map(Cause.from_dict, change["advice"]["reasons"]):
                yield (
                    cause
                    if task["field"] == "change"
                    else _date_cause(cause, _find_start(case, task))
                )
    if (total := compute_total_growth(case, visit)) and total.is_summed:
        for cause in find_area_causes(total.ratio, total.interval):
            yield _date_cause(cause, total.start)


def describe_growth_rate(case: CaseFile, visit: VisitRecord) -> str | None:
    """The total growth for each year, read against the patient's age if the lesion has grown."""
    if (total := compute_total_growth(case, visit)) is None:
        return None
    sentences = []
    if total.is_summed:
        sentences.append(
            f"Added up over the visits since {_name_visit(total.start)}, area {total.describe()}."
        )
    if (days := count_days(total.start["date"], visit["date"])) >= MIN_RATE_DAYS:
        rate, low, high = (
            format_ratio(1 + (each - 1) * DAYS_PER_YEAR / days)
            for each in (total.ratio, *total.interval)
        )
        sentences.append(
            f"Since {total.start['date']}, the area has changed by {rate} a year "
            f"(95% interval {low} to {high})."
        )
    if total.interval[0] > 1 or total.ratio >= GROWN_AREA_RATIO:
        sentences.append(describe_growth_at_age(get_visit_options(case, visit).age_years))
    return " ".join(sentences) or None


def describe_changes(case: CaseFile, visit: VisitRecord) -> dict[str, str]:
    """The summary of each comparison by its title. Empty for a first visit."""
    if (previous := get_previous_visit(case, visit)) is None:
        return {}
    summaries = {"Since the last visit": "The photos could not be compared."}
    for task in plan_comparisons(case, visit):
        start, change = _find_start(case, task), get_stored_change(visit, task)
        title = "Since the last visit"
        if task["field"] == "baseline_change":
            title = f"Since the baseline, {_name_visit(start)}"
        elif start["id"] != previous["id"]:
            title = f"Since the last comparable photo, {_name_visit(start)}"
        summaries[title] = change["summary"] if change else "The photos could not be compared."
    return summaries
