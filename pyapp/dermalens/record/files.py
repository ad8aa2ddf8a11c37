"""Reads and validates a case file, of this format or of an earlier one."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import cast

import fastjsonschema

from dermalens.record.defaults import FORMAT, VERSION, Draft, complete_case
from dermalens.record.entries import decode_image, get_photo_options, get_visit_options
from dermalens.record.migration import add_input_hashes, is_date_or_empty, upgrade_structure
from dermalens.schema.record import CaseFile, LesionRecord
from dermalens.types import Refusal

MAX_CASE_BYTES = 100_000_000
MAX_TOKEN_COUNT = 3_000_000
"""Of commas and opening brackets. An analysed photo has under 3,000, and a case 800 photos."""


@cache
def _compile_validator() -> Callable[[Draft], object]:
    schema = json.loads((files("dermalens.schema") / "case.schema.json").read_bytes())
    validate = fastjsonschema.compile(schema, formats={"date-or-empty": is_date_or_empty})
    return cast(Callable[[Draft], object], validate)


def _parse_finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


@contextmanager
def _refuse_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError) as e:
        message = f"This case is damaged or cut short ({e!s:.200}). Use another copy."
        raise Refusal("damaged_case", message) from e


def check_case_size(byte_count: int) -> None:
    if byte_count > MAX_CASE_BYTES:
        raise Refusal("too_large", f"This case is over the limit of {MAX_CASE_BYTES // 10**6} MB.")


def select_lesion(case: CaseFile, lesion: LesionRecord) -> CaseFile:
    """The same record with `lesion` as its subject. The visits are shared, not copied."""
    lesions = [
        cast(
            LesionRecord, {name: cast(Draft, each)[name] for name in LesionRecord.__required_keys__}
        )
        for each in (case, *case["other_lesions"])
    ]
    [subject] = [each for each in lesions if each["id"] == lesion["id"]]
    return {**case, **subject, "other_lesions": [each for each in lesions if each is not subject]}


def list_lesions(case: CaseFile) -> list[CaseFile]:
    return [case, *(select_lesion(case, lesion) for lesion in case["other_lesions"])]


def _check_values(case: CaseFile) -> None:
    for visit in case["visits"]:
        get_visit_options(case, visit)
        for photo in visit["photos"]:
            get_photo_options(case, visit, photo)
            decode_image(photo["image"] or "")


def validate_case(draft: object, *, id_seed: str) -> CaseFile:
    """Upgrades and completes `draft` in place. Raises `Refusal` unless it is then a whole case."""
    if not isinstance(draft, dict) or draft.get("format") != FORMAT:
        raise Refusal("not_a_case", "This file is not a Dermalens case.")
    version = draft.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Refusal("newer_case", "A later Dermalens saved this case. Open it with that one.")
    with _refuse_damage():
        (upgrade_structure if version == 1 else complete_case)(draft, id_seed=id_seed)
        _compile_validator()(draft)
        case = cast(CaseFile, draft)
        for lesion in list_lesions(case):
            _check_values(lesion)
        if version == 1:
            add_input_hashes(case)
    return case


def discard_results(case: CaseFile) -> None:
    """In place, for every photo that can be analysed again."""
    for lesion in (case, *case["other_lesions"]):
        for visit in lesion["visits"]:
            visit["change"] = visit["change_input_hash"] = None
            visit["baseline_change"] = visit["baseline_change_input_hash"] = None
            for photo in visit["photos"]:
                photo["result_input_hash"] = None
                if photo["image"]:
                    photo["result"] = None


def read_case(data: bytes, *, is_referral: bool = False) -> CaseFile:
    """Raises `Refusal` for anything but a whole case. No result of a referral is trusted."""
    check_case_size(len(data))
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_TOKEN_COUNT:
        raise Refusal("too_large", "This file holds far more values than any Dermalens case.")
    with _refuse_damage():
        draft = json.loads(data, parse_float=_parse_finite, parse_constant=_parse_finite)
    case = validate_case(draft, id_seed=hashlib.sha256(data).hexdigest())
    if is_referral:
        discard_results(case)
    return case
