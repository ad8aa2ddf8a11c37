"""A photo of a case as a DICOM image: Dermoscopic Photography or, if clinical, VL Photographic.

Its pixels come from the case's copy, so nothing of the camera's or of another file's is in it.
"""

import io
import re
import uuid

import numpy as np
from pydicom import Dataset, uid
from pydicom.valuerep import format_number_as_ds

from dermalens.export.copies import get_source
from dermalens.export.srgb_profile import create_srgb_profile
from dermalens.intake.photo import open_picture
from dermalens.record.entries import get_photo_options
from dermalens.record.inputs import compute_hash, get_current_result
from dermalens.record.wording import format_site
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.types import Json, Refusal
from dermalens.version import __version__

MAX_LONG_STRING_LENGTH = 64
UID_NAMESPACE = uuid.UUID("3c1f7a52-90d4-4b6e-8f27-6a5de0b4c913")
REGION_CODES = {  # SNOMED CT, as DICOM PS3.16 lists them
    **dict.fromkeys(("limb", "palm_sole", "nail"), ("66019005", "Extremity")),
    "trunk": ("22943007", "Trunk"),
    "scalp_neck": ("774007", "Head and Neck"),
    "face": ("89545001", "Face"),
    "eyelid": ("80243003", "Eyelid"),
    "nose": ("45206002", "Nose"),
    "lip": ("48477009", "Lip"),
    "ear": ("117590005", "Ear"),
}
SKIN_CODE = ("39937001", "Skin")
UNKNOWN = (
    *("PatientName", "PatientBirthDate", "StudyTime", "ReferringPhysicianName"),
    *("StudyID", "AccessionNumber", "PatientOrientation"),
)
"""The standard's type 2: they must be there, and may be empty."""
UNKNOWN_OF_DERMOSCOPY = (
    *("LightSourcePolarization", "EmitterColorTemperature", "ContactMethod"),
    *("OpticalMagnificationFactor", "PositionReferenceIndicator"),
)


def _derive_uid(*inputs: object) -> str:
    """The same for the same inputs, under the root for UUIDs (PS3.5, B.2)."""
    return f"2.25.{uuid.uuid5(UID_NAMESPACE, compute_hash(*inputs)).int}"


def _check_patient_id(reference: str) -> str:
    """A reference that was cut or altered to fit could be another patient's."""
    if len(reference) > MAX_LONG_STRING_LENGTH or re.search(r"[\\\x00-\x1f]", reference):
        raise Refusal(
            "unfit_reference",
            f"A DICOM Patient ID holds at most {MAX_LONG_STRING_LENGTH} characters, and no "
            "backslash or line break. Change the reference.",
        )
    return reference


def _format_age(age_years: float | None) -> str:
    if age_years is None:
        return ""
    return f"{int(age_years):03}Y" if age_years >= 2 else f"{int(12 * age_years):03}M"


def _create_code(value: str, meaning: str) -> Dataset:
    code = Dataset()
    code.CodeValue, code.CodingSchemeDesignator, code.CodeMeaning = value, "SCT", meaning
    return code


def dicom_image(case: CaseFile, visit: VisitRecord, photo: PhotoRecord) -> bytes:
    picture = open_picture(get_source(photo), long_side=4096)
    image, result = picture.image, get_current_result(case, visit, photo)
    options = get_photo_options(case, visit, photo)
    modality = result["image"]["modality"] if result and result["status"] == "ok" else None
    is_dermoscopic = (modality or options.modality) == "dermoscopic"
    # A study is a patient's day, and a series one kind of photo of one lesion on that day.
    study = (case["patient"]["id"], case["reference"], visit["date"] or visit["id"])
    series = (*study, visit["id"], is_dermoscopic)
    elements: Json = dict.fromkeys(UNKNOWN)
    elements |= {
        "SpecificCharacterSet": "ISO_IR 192",
        "SOPClassUID": uid.VLPhotographicImageStorage,
        "Modality": "XC",
        "PatientID": _check_patient_id(case["reference"]),
        "PatientSex": (case["sex"] or "")[:1].upper(),
        "Laterality": {"left": "L", "right": "R"}.get(case["side"] or "", ""),
        "StudyDate": visit["date"].replace("-", ""),
        "StudyInstanceUID": _derive_uid(*study),
        "SeriesInstanceUID": _derive_uid(*series),
        "SeriesNumber": 1 + is_dermoscopic,
        "InstanceNumber": 1 + [each["id"] for each in visit["photos"]].index(photo["id"]),
        "PatientAge": _format_age(options.age_years),
        "ImageComments": ", ".join(filter(None, (case["name"], format_site(case)))),
        "ColorSpace": "SRGB",
        "Manufacturer": "Dermalens",
        "ManufacturerModelName": "Dermalens",
        "DeviceSerialNumber": "none",  # it may not be empty
        "SoftwareVersions": __version__,
        "ImageType": ["DERIVED", "SECONDARY"],
        "LossyImageCompression": "01",
        "AcquisitionContextSequence": [],
    }
    if is_dermoscopic:
        elements |= dict.fromkeys(UNKNOWN_OF_DERMOSCOPY) | {
            "SOPClassUID": uid.DermoscopicPhotographyImageStorage,
            "Modality": "DMS",
            "FrameOfReferenceUID": _derive_uid("frame", *series),
            "RecognizableVisualFeatures": "NO",
        }
    dataset = Dataset()
    for keyword, value in elements.items():
        setattr(dataset, keyword, value)
    dataset.ICCProfile = create_srgb_profile()
    dataset.AnatomicRegionSequence = [
        _create_code(*REGION_CODES.get(case["site"] or "", SKIN_CODE))
    ]
    if scale := options.mm_per_pixel or picture.mm_per_pixel:
        spacing = scale * picture.original_size[0] / image.width
        dataset.PixelSpacing = [format_number_as_ds(spacing)] * 2
    dataset.set_pixel_data(np.asarray(image), "RGB", 8, generate_instance_uid=False)
    dataset.SOPInstanceUID = _derive_uid(photo["id"], elements, scale)  # new only if it differs
    dataset.save_as(buffer := io.BytesIO(), enforce_file_format=True)
    return buffer.getvalue()
