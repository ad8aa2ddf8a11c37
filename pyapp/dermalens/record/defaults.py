"""Completes a case: it adds every missing field, and gives each part an id of its own."""

import copy
from collections.abc import Iterator
from itertools import count
from typing import Any

from dermalens.record.inputs import compute_hash

type Draft = dict[str, Any]
"""A part of a case that has not been validated."""

FORMAT, VERSION = "dermalens-case", 2

PHOTO_DEFAULTS: Draft = {
    **dict.fromkeys(("role", "image", "original", "result", "result_input_hash")),
    "options": {},
    "given_by": {},
}
VISIT_DEFAULTS: Draft = {
    **dict.fromkeys(("age_years", "diameter_mm", "duration_weeks", "impression", "outcome")),
    **dict.fromkeys(("signature", "change", "change_input_hash")),
    **dict.fromkeys(("baseline_change", "baseline_change_input_hash")),
    **dict.fromkeys(("date", "diagnosis", "plan", "notes"), ""),
    "history": {},
    "unsure": [],
    "confident": False,
    "given_by": {},
    "photos": [],
}
LESION_DEFAULTS: Draft = {
    **dict.fromkeys(("site", "side", "location", "histology")),
    **dict.fromkeys(("name", "recall_date"), ""),
    "given_by": {},
}
PATIENT_DEFAULTS: Draft = {
    "reference_system": "",
    "risk_history": {},
    "overviews": [],
    "given_by": {},
}
CASE_DEFAULTS: Draft = {"reference": "", "sex": None, "patient": {}, "other_lesions": []}


def _add_defaults(part: Draft, defaults: Draft) -> Draft:
    part |= {name: copy.copy(value) for name, value in defaults.items() if name not in part}
    return part


def _complete_parts(case: Draft) -> Iterator[Draft]:
    _add_defaults(case, CASE_DEFAULTS)
    yield _add_defaults(case["patient"], PATIENT_DEFAULTS)
    for overview in case["patient"]["overviews"]:
        yield from (overview, _add_defaults(overview["photo"], PHOTO_DEFAULTS))
    for lesion in (case, *case["other_lesions"]):
        yield _add_defaults(lesion, LESION_DEFAULTS)
        for visit in lesion["visits"]:
            yield _add_defaults(visit, VISIT_DEFAULTS)
            yield from (_add_defaults(photo, PHOTO_DEFAULTS) for photo in visit["photos"])


def complete_case(case: Draft, *, id_seed: str) -> None:
    """In place. One `id_seed` always gives the same ids, so a file that is opened twice agrees."""
    parts = list(_complete_parts(case))
    existing_ids = {part.get("id") for part in parts}
    candidates = (compute_hash(id_seed, index) for index in count())
    new_ids = (candidate for candidate in candidates if candidate not in existing_ids)
    used_ids = {None}
    for part in parts:
        if part.get("id") in used_ids:
            part["id"] = next(new_ids)
        used_ids.add(part["id"])
