"""Creates a case from analysed photos."""

import uuid
from base64 import b64encode
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import reduce

from dermalens.export.copies import encode_copy
from dermalens.intake.photo import Source
from dermalens.options import Options
from dermalens.record.defaults import FORMAT, VERSION, Draft
from dermalens.record.entries import (
    CASE_OPTIONS,
    VISIT_OPTIONS,
    get_given_options,
    merge_entries,
)
from dermalens.record.files import validate_case
from dermalens.record.inputs import compute_hash, compute_result_hash
from dermalens.schema.record import CaseFile
from dermalens.schema.result import Result
from dermalens.types import Refusal


@dataclass(frozen=True)
class AnalysedPhoto:
    source: Source | None
    options: Options
    result: Result


def _create_photo(photo: AnalysedPhoto) -> Draft:
    given = get_given_options(photo.options)
    options = {name: given[name] for name in given if name not in (*CASE_OPTIONS, *VISIT_OPTIONS)}
    record: Draft = {"options": options, "result": photo.result}
    with suppress(Refusal):  # a file that cannot be decoded has no copy
        if photo.source is not None:
            jpeg, record["original"] = encode_copy(photo.source)
            record["image"] = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return record


def create_case(
    photos: list[AnalysedPhoto], *, reference: str, side: str | None, date: str
) -> CaseFile:
    """A case of one visit, whose entries are those of all the photos together."""
    entries = asdict(reduce(merge_entries, (photo.options for photo in photos)))
    visit = {name: entries[name] for name in VISIT_OPTIONS}
    records = [*map(_create_photo, photos)]
    draft = {name: entries[name] for name in CASE_OPTIONS} | {
        "format": FORMAT,
        "version": VERSION,
        "reference": reference,
        "side": side,
        "visits": [visit | {"date": date, "photos": records}],
    }
    # The same photos give the same ids, and so the same DICOM UIDs. Without one, nothing repeats.
    images = [each.get("image") or uuid.uuid4().hex for each in records]
    case = validate_case(draft, id_seed=compute_hash(reference, date, images))
    for record, photo in zip(case["visits"][0]["photos"], photos, strict=True):
        record["result_input_hash"] = compute_result_hash(record, photo.options)
    return case
