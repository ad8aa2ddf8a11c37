"""The inputs of each derived value, and whether a stored value was computed from them."""

import hashlib
import json
from dataclasses import replace

from dermalens.options import MODALITIES, Options
from dermalens.record.entries import get_photo_options, serialise_options, sort_visits
from dermalens.schema.change import ChangeDocument
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.schema.result import Result
from dermalens.schema.review import ChangeField, ChangeTask, PhotoTask


def compute_hash(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:32]


def _drop_impression(options: Options) -> Options:
    """The impression acts on the visit's advice, so no photo is analysed again for it."""
    return replace(options, impression=None, confident=False)


def compute_result_hash(photo: PhotoRecord, options: Options) -> str:
    return compute_hash(photo["id"], serialise_options(_drop_impression(options)))


def plan_analysis(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> PhotoTask:
    options = _drop_impression(get_photo_options(case, visit, photo))
    input_hash = compute_result_hash(photo, options)
    is_due = photo["result"] is None or photo["result_input_hash"] != input_hash
    return PhotoTask(options=serialise_options(options), input_hash=input_hash, is_due=is_due)


def get_current_result(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> Result | None:
    if photo["role"] == "overview" or plan_analysis(case, visit, photo)["is_due"]:
        return None
    return photo["result"]


def find_comparable_photo(visit: VisitRecord, modality: str) -> PhotoRecord | None:
    for photo in visit["photos"]:
        result = None if photo["role"] == "overview" else photo["result"]
        if result and result["status"] == "ok" and result["image"]["modality"] == modality:
            return photo
    return None


def _get_geometry_options(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> Options:
    options = get_photo_options(case, visit, photo)
    names = ("mm_per_pixel", "modality", "segmenter", "point", "outline", "strokes")
    return Options(**{name: getattr(options, name) for name in names})


def _plan_pair(
    case: CaseFile, earlier: VisitRecord, visit: VisitRecord, field: ChangeField
) -> ChangeTask | None:
    """Two dermoscopic photos if there are, or else two clinical ones."""
    for modality in MODALITIES:
        before, after = (
            find_comparable_photo(earlier, modality),
            find_comparable_photo(visit, modality),
        )
        if before and after:
            before_options = serialise_options(_get_geometry_options(case, earlier, before))
            after_options = serialise_options(_get_geometry_options(case, visit, after))
            input_hash = compute_hash(before["id"], before_options, after["id"], after_options)
            stored_hash = visit[
                "change_input_hash" if field == "change" else "baseline_change_input_hash"
            ]
            return ChangeTask(
                field=field,
                before_visit_id=earlier["id"],
                before_id=before["id"],
                after_id=after["id"],
                before_options=before_options,
                after_options=after_options,
                input_hash=input_hash,
                is_due=stored_hash != input_hash,
            )
    return None


def plan_comparisons(case: CaseFile, visit: VisitRecord) -> list[ChangeTask]:
    """With the latest earlier visit that has a photo of the same kind, and with the first one."""
    visits = sort_visits(case)
    earlier = visits[: [each["id"] for each in visits].index(visit["id"])]
    tasks: list[ChangeTask] = []
    searches: dict[ChangeField, list[VisitRecord]] = {
        "change": earlier[::-1],
        "baseline_change": earlier,
    }
    for field, candidates in searches.items():
        task = next(
            filter(None, (_plan_pair(case, each, visit, field) for each in candidates)), None
        )
        if task and all(task["before_id"] != other["before_id"] for other in tasks):
            tasks.append(task)
    return tasks


def get_stored_change(visit: VisitRecord, task: ChangeTask) -> ChangeDocument | None:
    """None if it is out of date, or if a photo was refused."""
    return None if task["is_due"] else visit[task["field"]]


def store_change(
    visit: VisitRecord, field: ChangeField, change: ChangeDocument | None, input_hash: str | None
) -> None:
    if field == "change":
        visit["change"], visit["change_input_hash"] = change, input_hash
    else:
        visit["baseline_change"], visit["baseline_change_input_hash"] = change, input_hash


def get_current_change(case: CaseFile, visit: VisitRecord) -> ChangeDocument | None:
    """Since the latest comparable visit."""
    tasks = plan_comparisons(case, visit)
    return get_stored_change(visit, tasks[0]) if tasks else None
