"""Upgrades a case from format 1. Every entry and every result is kept."""

import datetime
import hashlib

from dermalens.options import Options
from dermalens.record.advice_migration import upgrade_advice
from dermalens.record.defaults import VERSION, Draft, complete_case
from dermalens.record.entries import decode_image, get_photo_options, get_previous_visit
from dermalens.record.inputs import compute_result_hash, plan_comparisons
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord


def is_date_or_empty(text: str) -> bool:
    try:
        return not text or datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _upgrade_photo(photo: Draft) -> None:
    """Format 1 held the original's size, and the page's prevalence, only in the result."""
    if not (result := photo["result"]) or result["status"] != "ok":
        return
    image, used = result["image"], result["provenance"]["options"]
    scale = None if used.get("mm_per_pixel") else image["mm_per_pixel"]
    photo["original"] = {"width": image["width"], "height": image["height"], "mm_per_pixel": scale}
    if used.get("prevalence"):
        photo["options"].setdefault("prevalence", used["prevalence"])


def _upgrade_visit(visit: Draft) -> None:
    for document in (*(photo["result"] for photo in visit["photos"]), visit["change"]):
        if document and document.get("advice"):
            document["advice"] = upgrade_advice(document)
    for photo in visit["photos"]:
        _upgrade_photo(photo)
    if not any(photo["result"] for photo in visit["photos"]):  # only a patient's referral had none
        answered = [*visit["history"], *["age_years"] * (visit["age_years"] is not None)]
        visit["given_by"] = dict.fromkeys(answered, "patient")
        for photo in visit["photos"]:
            photo["role"] = "close_up"
    if not is_date_or_empty(visit["date"]):
        visit["notes"] = f"{visit['notes']}\nThe date was entered as {visit['date']}.".lstrip()
        visit["date"] = ""


def upgrade_structure(case: Draft, *, id_seed: str) -> None:
    """In place. It raises LookupError, TypeError or AttributeError if `case` is malformed."""
    complete_case(case, id_seed=id_seed)
    for visit in case["visits"]:
        _upgrade_visit(visit)
    case["version"] = VERSION


def _get_used_options(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> Options:
    if (result := photo["result"]) and result["status"] == "ok":
        return Options(**result["provenance"]["options"])
    return get_photo_options(case, visit, photo)


def _list_digests(visit: VisitRecord) -> set[str]:
    results = (photo["result"] for photo in visit["photos"])
    return {each["image"]["sha256"] for each in results if each and each["status"] == "ok"}


def _is_change_of_pair(case: CaseFile, visit: VisitRecord) -> bool:
    """A change names its photos by their hashes: of the originals, or else of the copies."""
    previous, change = get_previous_visit(case, visit), visit["change"]
    if previous is None or change is None:
        return False
    known = [_list_digests(each) | _list_copy_digests(each) for each in (previous, visit)]
    return all(digest in digests for digest, digests in zip(change["sha256"], known, strict=True))


def _list_copy_digests(visit: VisitRecord) -> set[str]:
    images = (photo["image"] for photo in visit["photos"])
    return {hashlib.sha256(decode_image(image)).hexdigest() for image in images if image}


def add_input_hashes(case: CaseFile) -> None:
    """From the inputs that each value names, so one that was already out of date stays so."""
    for visit in case["visits"]:
        for photo in visit["photos"]:
            if photo["result"]:
                used = _get_used_options(case, visit, photo)
                photo["result_input_hash"] = compute_result_hash(photo, used)
        if (tasks := plan_comparisons(case, visit)) and _is_change_of_pair(case, visit):
            visit["change_input_hash"] = tasks[0]["input_hash"]
