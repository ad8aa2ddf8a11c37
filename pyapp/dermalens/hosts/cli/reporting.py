"""`dermalens report`: a case, a referral or photos of one lesion in, and one report out."""

import copy
import datetime
import json
from pathlib import Path
from typing import cast

from dermalens import vocabulary
from dermalens.advice.policy import advise_on_refusal
from dermalens.export.case import AnalysedPhoto, create_case
from dermalens.export.document import result_document
from dermalens.hosts.library.cases import Case, read_start
from dermalens.hosts.library.photos import analyse_with, read_file
from dermalens.hosts.native.encryption import is_case_or_referral
from dermalens.options import Options
from dermalens.record.defaults import Draft
from dermalens.record.entries import CASE_OPTIONS, VISIT_OPTIONS, get_given_options
from dermalens.schema.record import CaseFile
from dermalens.spelling import parse_code
from dermalens.types import Refusal

CASE_SUFFIXES = (".dermalens", ".json", ".age")


def is_case_file(path: Path) -> bool:
    return path.name.lower().endswith(CASE_SUFFIXES) or is_case_or_referral(read_start(path))


def _analyse_photo(path: Path, options: Options, models: Path | None) -> AnalysedPhoto:
    data = None
    try:
        with advise_on_refusal(options):
            data = read_file(path)
        result = result_document(analyse_with(data, options, models).analysis)
    except Refusal as refusal:
        return AnalysedPhoto(data, options, refusal.to_document())
    return AnalysedPhoto(data, options, result)


def create_case_from_photos(paths: list[Path], options: Options, models: Path | None) -> Case:
    """A refused photo is kept with its refusal, so that the history still gets its advice."""
    photos = [_analyse_photo(path, options, models) for path in paths]
    today = datetime.date.today().isoformat()
    return Case(create_case(photos, reference="", side=None, date=today), models)


def apply_options(case: Case, options: Options, models: Path | None) -> Case:
    """A copy whose last visit has the given `options` too."""
    document: Draft = {**copy.deepcopy(case.document)}
    visit, given = document["visits"][-1], get_given_options(options)
    given["history"] = visit["history"] | {**options.history}
    if options.impression:  # confidence belongs to one impression
        given["confident"] = options.confident
    for name, value in given.items():
        if name in CASE_OPTIONS:
            document[name] = value
        elif name in VISIT_OPTIONS:
            visit[name] = value
        else:
            for photo in visit["photos"]:
                photo["options"][name] = value
    return Case(cast(CaseFile, document), models)


def apply_labels(
    case: Case, *, reference: str, side: str | None, date: datetime.date | None
) -> None:
    """Sets those that are given, in place. `date` is that of the last visit."""
    document, visit = case.document, case.document["visits"][-1]
    document["reference"] = reference or document["reference"]
    document["side"] = parse_code("side", side, vocabulary.SIDES) if side else document["side"]
    visit["date"] = date.isoformat() if date else visit["date"]


def export_case(case: Case, file_format: str) -> tuple[str, bytes]:
    """A file's suffix and content, for the last visit."""
    if file_format == "fhir":
        return ".json", json.dumps(case.fhir()).encode()
    return (".dcm", case.dicom()) if file_format == "dicom" else (".html", case.report().encode())
