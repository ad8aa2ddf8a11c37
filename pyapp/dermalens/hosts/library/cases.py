"""Case files and their reports, for the library and for `dermalens report`."""

import copy
import datetime
import json
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from dermalens import vocabulary
from dermalens.advice.policy import advise_on_refusal
from dermalens.export.case import AnalysedPhoto, create_case
from dermalens.export.copies import get_source
from dermalens.export.dicom import dicom_image
from dermalens.export.fhir import create_bundle
from dermalens.export.report import render_report, render_summary
from dermalens.hosts.library.photos import FilePath, Result, analyse_with, resolve_models_directory
from dermalens.hosts.library.refresh import refresh_case
from dermalens.hosts.native import encryption
from dermalens.hosts.native.files import write_atomically
from dermalens.record.advice import compute_visit_advice, get_analysed_results
from dermalens.record.entries import get_photo_options
from dermalens.record.files import check_case_size, discard_results, read_case, validate_case
from dermalens.record.pairing import combine_verdicts
from dermalens.record.view import describe_visit
from dermalens.schema.locks import SNIFFED_BYTE_COUNT
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.result import Analysed
from dermalens.spelling import parse_code
from dermalens.types import Json


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """One lesion's photos, visits, corrections and notes, with the patient's details."""

    document: CaseFile
    """As `case.schema.json` describes it. Every method first recomputes what an edit outdated."""
    models: FilePath | None = None
    _images: dict[str, str | None] = field(default_factory=dict, init=False)
    """By photo id, as they were last seen, so that a replaced image is noticed."""

    def __post_init__(self) -> None:
        self._discard_results_of_replaced_images(self._validate())

    @classmethod
    def of(
        cls,
        result: Result,
        *more: Result,
        reference: str = "",
        reference_system: str = "",
        side: str | None = None,
        date: datetime.date | None = None,
    ) -> Case:
        """One visit, by default today's, with one or more photos of the lesion."""
        photos = [
            AnalysedPhoto(
                measured.located.screened.source, measured.options, cast(Analysed, document)
            )
            for measured, document in ((r.analysis.measured, r.to_dict()) for r in (result, *more))
        ]
        side = None if side is None else parse_code("side", side, vocabulary.SIDES)
        day = (date or datetime.date.today()).isoformat()[:10]  # a datetime is a date too
        document = create_case(photos, reference=reference, side=side, date=day)
        document["patient"]["reference_system"] = reference_system
        return cls(document, result.models)

    def _validate(self) -> CaseFile:
        return validate_case(self.document, id_seed=uuid.uuid4().hex)

    def _discard_results_of_replaced_images(self, case: CaseFile) -> None:
        for photo in (photo for visit in case["visits"] for photo in visit["photos"]):
            if photo["image"] not in (None, self._images.get(photo["id"], photo["image"])):
                photo["id"], photo["result"], photo["original"] = uuid.uuid4().hex, None, None
            self._images[photo["id"]] = photo["image"]

    def _refresh(self) -> CaseFile:
        self._discard_results_of_replaced_images(case := self._validate())
        refresh_case(case, resolve_models_directory(self.models))
        return case

    def _get_visit(self, index: int) -> tuple[CaseFile, VisitRecord]:
        case = self._refresh()
        return case, case["visits"][index]

    def advice(self, visit: int = -1) -> Json:
        """The one advice of a visit: from its entries, all its photos, and any measured change."""
        return dict(compute_visit_advice(*self._get_visit(visit)).to_dict())

    def verdict(self, visit: int = -1) -> Json | None:
        """The `classifier` of a visit's clinical and dermoscopic photos, if it has both."""
        combined = combine_verdicts(get_analysed_results(*self._get_visit(visit)))
        return dict(combined.classifier) if combined else None

    def analyse(self, visit: int = -1, photo: int = 0, *, models: FilePath | None = None) -> Result:
        """A stored photo with its corrections, analysed afresh. The case is not changed."""
        case = self._validate()
        record = case["visits"][visit]
        options = get_photo_options(case, record, record["photos"][photo])
        with advise_on_refusal(options):
            source = get_source(record["photos"][photo])
        return analyse_with(source, options, resolve_models_directory(models or self.models))

    def report(self, visit: int = -1) -> str:
        """The HTML that the page prints."""
        return render_report(describe_visit(*self._get_visit(visit)))

    def summary(self, visit: int = -1) -> str:
        return render_summary(describe_visit(*self._get_visit(visit)))

    def fhir(self, visit: int = -1, *, with_media: bool = False) -> Json:
        """A FHIR R4 Bundle. Only `with_media` does it hold the photos."""
        return create_bundle([self._get_visit(visit)], with_media=with_media)

    def dicom(self, visit: int = -1, photo: int = 0) -> bytes:
        case, record = self._get_visit(visit)
        return dicom_image(case, record, record["photos"][photo])

    def afresh(self, *, models: FilePath | None = None) -> Case:
        """With every result and every change worked out here, from the photos."""
        discard_results(document := copy.deepcopy(self._validate()))
        return _create_refreshed(document, models or self.models)

    def save(
        self,
        path: FilePath,
        *,
        recipient: str | None = None,
        passphrase: str | None = None,
        lock: str | None = None,
    ) -> None:
        """With a clinic's public key as `recipient`, or with a `passphrase`, it is a referral.

        `lock` is either: the recipient if it looks like a key or a link, and else the passphrase.
        Raises `Refusal`, and leaves any old file alone, if the case would not open again.
        """
        if (lock_count := sum(each is not None for each in (recipient, passphrase, lock))) > 1:
            raise ValueError("give only one of recipient, passphrase and lock")
        if not lock_count and _is_referral_path(Path(path)):
            raise ValueError(f"{path} is for a referral, so recipient or passphrase is needed")
        if lock is not None:
            recipient, passphrase = (lock, None) if encryption.is_key_like(lock) else (None, lock)
        read_case(content := json.dumps(self._refresh()).encode())
        if recipient is not None:
            content = encryption.encrypt_for_recipient(content, recipient)
        elif passphrase is not None:
            content = encryption.encrypt_for_passphrase(content, passphrase)
        with write_atomically(Path(path)) as draft:
            draft.write_bytes(content)


def read_start(path: Path) -> bytes:
    """Enough to tell a referral, a case and a photo apart. Nothing if it is not a regular file."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(SNIFFED_BYTE_COUNT)


def _is_referral_path(path: Path) -> bool:
    return ".age" in map(str.lower, path.suffixes[-2:]) or encryption.is_referral(read_start(path))


def _create_refreshed(document: CaseFile, models: FilePath | None) -> Case:
    refresh_case(document, resolve_models_directory(models))
    return Case(document, models)


def open_case(
    file: FilePath | bytes, *, key: str | None = None, models: FilePath | None = None
) -> Case:
    """A referral needs its `key`: the passphrase, or the text of the clinic's key file.

    Its results are worked out afresh. Raises `Refusal` for anything but a whole case.
    """
    if not isinstance(file, bytes):
        check_case_size(Path(file).stat().st_size)
        file = Path(file).read_bytes()
    is_referral = encryption.is_referral(file)
    data = encryption.decrypt(file, key) if is_referral else file
    return _create_refreshed(read_case(data, is_referral=is_referral), models)
