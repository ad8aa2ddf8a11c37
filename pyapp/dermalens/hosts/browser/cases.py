"""Case files and their exports, for the page."""

import datetime
from typing import Any, TypedDict

from dermalens.export.calendar import Recall, format_calendar
from dermalens.export.fhir import create_bundle
from dermalens.export.letters import (
    LetterKind,
    compose_letter,
    render_letter_html,
    render_letter_text,
)
from dermalens.export.report import render_report, render_summary
from dermalens.export.worklist import format_worklist
from dermalens.hosts.browser.bridge import Blob, BlobContent, Worker
from dermalens.record.audit import audit_lesions
from dermalens.record.files import check_case_size, list_lesions, read_case
from dermalens.record.view import describe_visit
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.review import Audit, AuditedLesion


class Report(TypedDict):
    html: str
    text: str


class UnreadFile(TypedDict):
    name: str
    problem: str


def _find_visit(case: CaseFile, visit_id: str) -> VisitRecord:
    return next(visit for visit in case["visits"] if visit["id"] == visit_id)


async def open_case(_: Worker, *, file: Blob, is_referral: bool = False) -> CaseFile:
    check_case_size(file.size)
    return read_case((await file.arrayBuffer()).to_bytes(), is_referral=is_referral)


async def create_report(
    worker: Worker, *, file: Blob, visit_id: str, letter: LetterKind | None = None
) -> Report:
    case = await open_case(worker, file=file)
    view = describe_visit(case, _find_visit(case, visit_id))
    if letter:
        content = compose_letter(view, letter)
        return Report(
            html=render_letter_html(view, content), text=render_letter_text(view, content)
        )
    return Report(html=render_report(view), text=render_summary(view))


async def export_fhir(
    worker: Worker, *, file: Blob, visit_ids: list[str], with_media: bool
) -> dict[str, Any]:
    case = await open_case(worker, file=file)
    visits = [(c, v) for c in list_lesions(case) for v in c["visits"] if v["id"] in visit_ids]
    return create_bundle(visits, with_media=with_media)


async def export_dicom(worker: Worker, *, file: Blob, visit_id: str, photo_id: str) -> BlobContent:
    from dermalens.export.dicom import dicom_image  # noqa: PLC0415 (no other needs pydicom)

    case = await open_case(worker, file=file)
    visit = _find_visit(case, visit_id)
    return dicom_image(case, visit, next(p for p in visit["photos"] if p["id"] == photo_id))


async def export_worklist(
    _: Worker, *, cases: list[CaseFile], file_names: dict[str, str], unread_files: list[UnreadFile]
) -> str:
    problems = [(each["name"], each["problem"]) for each in unread_files]
    return format_worklist(cases, file_names, problems)


async def export_recalls(_: Worker, *, recalls: list[Recall]) -> str:
    return format_calendar(recalls, datetime.datetime.now(datetime.UTC))


async def audit_clinic(_: Worker, *, lesions: list[AuditedLesion]) -> Audit:
    return audit_lesions(lesions)
