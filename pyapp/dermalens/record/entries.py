"""From what was entered in a record to the options of a visit and of a photo."""

import datetime
from base64 import b64decode
from dataclasses import asdict, replace
from typing import Any, cast

from dermalens.options import OLDEST_YEARS, Options
from dermalens.schema.options import OptionsDocument
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.vocabulary import RISK_FACTORS

CASE_OPTIONS = ("site", "sex")
VISIT_OPTIONS = ("age_years", "diameter_mm", "duration_weeks", "history", "impression", "confident")
"""Options that a case or a visit holds for all of its photos."""
ROLE_MODALITIES = {"close_up": "clinical", "dermoscopy": "dermoscopic"}
DAYS_PER_YEAR = 365.25


def sort_visits(case: CaseFile) -> list[VisitRecord]:
    """Earliest first. If a date is missing, the stored order is the only one there is."""
    visits = case["visits"]
    return sorted(visits, key=lambda v: v["date"]) if all(v["date"] for v in visits) else visits


def get_previous_visit(case: CaseFile, visit: VisitRecord) -> VisitRecord | None:
    visits = sort_visits(case)
    index = [each["id"] for each in visits].index(visit["id"])
    return visits[index - 1] if index else None


def count_days(start: str, end: str) -> int:
    if not (start and end):
        return 0
    return (datetime.date.fromisoformat(end) - datetime.date.fromisoformat(start)).days


def _list_earlier_visits(case: CaseFile, visit: VisitRecord) -> list[VisitRecord]:
    """Of every lesion of the patient, earliest first. Those of the same day are included."""
    visits = sort_visits(case)
    own = visits[: [each["id"] for each in visits].index(visit["id"])]
    others = (each for lesion in case["other_lesions"] for each in lesion["visits"])
    dated = [each for each in others if each["date"] <= visit["date"]]
    return sorted([*dated, *own], key=lambda each: each["date"])


def get_carried_history(case: CaseFile, visit: VisitRecord) -> dict[str, bool]:
    """The risk factors that were answered before this visit, and not at it."""
    answers = dict(case["patient"]["risk_history"])
    for earlier in _list_earlier_visits(case, visit):
        answers |= {n: answer for n, answer in earlier["history"].items() if n in RISK_FACTORS}
    return {name: answer for name, answer in answers.items() if name not in visit["history"]}


def compute_carried_age(case: CaseFile, visit: VisitRecord) -> float | None:
    """For a visit without an age: the age that was last entered, plus the time since."""
    if visit["age_years"] is not None:
        return None
    for earlier in reversed(_list_earlier_visits(case, visit)):
        if (age_years := earlier["age_years"]) is not None:
            elapsed_years = max(count_days(earlier["date"], visit["date"]), 0) / DAYS_PER_YEAR
            return round(min(age_years + elapsed_years, OLDEST_YEARS), 1)
    return None


def get_visit_options(case: CaseFile, visit: VisitRecord) -> Options:
    age_years = visit["age_years"]
    return Options(
        site=case["site"],
        sex=case["sex"],
        age_years=compute_carried_age(case, visit) if age_years is None else age_years,
        diameter_mm=visit["diameter_mm"],
        duration_weeks=visit["duration_weeks"],
        history=get_carried_history(case, visit) | visit["history"],
        impression=visit["impression"],
        confident=visit["confident"],
    )


def get_photo_options(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> Options:
    own: dict[str, Any] = {**photo["options"]}
    own["modality"] = own.get("modality") or ROLE_MODALITIES.get(photo["role"] or "")
    return replace(get_visit_options(case, visit), **own)


def get_given_options(options: Options) -> dict[str, Any]:
    """The fields of `options` that differ from their defaults."""
    defaults = asdict(Options())
    return {name: value for name, value in asdict(options).items() if value != defaults[name]}


def serialise_options(options: Options) -> OptionsDocument:
    return cast(OptionsDocument, get_given_options(options))


def merge_entries(earlier: Options, later: Options) -> Options:
    """`earlier` with every option that `later` gives. The answers of both histories are kept."""
    given = get_given_options(later)
    given["history"] = {**earlier.history, **later.history}
    if later.impression:  # confidence belongs to one impression
        given["confident"] = later.confident
    return replace(earlier, **given)


def decode_image(data_url: str) -> bytes:
    return b64decode(data_url.partition(",")[2])
