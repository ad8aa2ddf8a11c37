"""Recomputes the results and the changes of a case whose inputs have changed."""

from pathlib import Path
from typing import Any

from dermalens.export.change import build_change_document
from dermalens.export.copies import get_source
from dermalens.export.document import result_document
from dermalens.followup.visits import compare_lesions
from dermalens.hosts.library.photos import analyse_with
from dermalens.hosts.native import runtime
from dermalens.options import Options
from dermalens.record.files import list_lesions
from dermalens.record.inputs import plan_analysis, plan_comparisons, store_change
from dermalens.schema.change import ChangeDocument
from dermalens.schema.options import OptionsDocument
from dermalens.schema.record import CaseFile, PhotoRecord
from dermalens.schema.result import Result
from dermalens.schema.review import CHANGE_FIELDS, ChangeTask
from dermalens.types import Refusal


def _parse_options(document: OptionsDocument) -> Options:
    given: dict[str, Any] = {**document}
    return Options(**given)


def _analyse_photo(photo: PhotoRecord, options: OptionsDocument, models: Path | None) -> Result:
    try:
        result = analyse_with(get_source(photo), _parse_options(options), models)
    except Refusal as refusal:
        return refusal.to_document()
    return result_document(result.analysis)


def _compare_photos(
    task: ChangeTask, photos: dict[str, PhotoRecord], models: Path | None
) -> ChangeDocument | None:
    before = (get_source(photos[task["before_id"]]), _parse_options(task["before_options"]))
    after = (get_source(photos[task["after_id"]]), _parse_options(task["after_options"]))
    try:
        comparing = compare_lesions(before, after, runtime.get_host(models))
        return build_change_document(runtime.run_synchronously(comparing))
    except Refusal:
        return None


def _refresh_lesion(case: CaseFile, models: Path | None) -> None:
    photos = {}
    for visit in case["visits"]:
        for photo in visit["photos"]:
            if photo["image"] and photo["role"] != "overview":
                photos[photo["id"]] = photo
                if (analysis := plan_analysis(case, visit, photo))["is_due"]:
                    photo["result"] = _analyse_photo(photo, analysis["options"], models)
                    photo["result_input_hash"] = analysis["input_hash"]
    for visit in case["visits"]:
        tasks = {task["field"]: task for task in plan_comparisons(case, visit)}
        for field in CHANGE_FIELDS:
            if (task := tasks.get(field)) is None:
                store_change(visit, field, None, None)
            elif task["is_due"] and {task["before_id"], task["after_id"]} <= photos.keys():
                store_change(
                    visit, field, _compare_photos(task, photos, models), task["input_hash"]
                )


def refresh_case(case: CaseFile, models: Path | None) -> None:
    """In place. A value whose photos the case does not hold stays, marked by its old hash."""
    for lesion in list_lesions(case):
        _refresh_lesion(lesion, models)
