"""The record: a patient has lesions, a lesion has visits, and a visit has photos."""

from typing import Annotated, Literal, TypedDict

from dermalens.schema.advice import AdviceDocument
from dermalens.schema.change import ChangeDocument
from dermalens.schema.options import PhotoOptions
from dermalens.schema.result import Result
from dermalens.schema.values import (
    Constraint,
    Impression,
    IsoDate,
    Question,
    Sex,
    Share,
    Side,
    Site,
)
from dermalens.vocabulary import DIAGNOSES, HISTORY, OTHER_DIAGNOSES, OUTCOMES

MAX_VISIT_COUNT = 100
MAX_PHOTO_COUNT = 8
NON_INPUT_FIELDS = (
    *(
        "reference",
        "reference_system",
        "name",
        "side",
        "location",
        "recall_date",
        "histology",
        "given_by",
    ),
    *("notes", "signature", "overviews"),
)
"""Entries that no derived value depends on. Every other entry is an input."""
CROSS_LESION_FIELDS = ("date", "age_years", "history")
"""The fields of a visit that the reviews of the patient's other lesions depend on."""
DERIVED_FIELDS = (
    *("result", "result_input_hash", "change", "change_input_hash"),
    *("baseline_change", "baseline_change_input_hash"),
)

type Id = Annotated[str, Constraint(pattern="^[0-9a-z][0-9a-z-]{0,63}$")]
type Author = Literal["patient", "clinician", "software"]
type Authors = Annotated[
    dict[str, Author],
    Constraint(description="Who gave each field or question. A missing name was not recorded."),
]
type Answers = Annotated[dict[str, bool], Constraint(propertyNames={"enum": [*HISTORY]})]


class Original(TypedDict):
    """The file that a photo was copied from. Corrections and results count its pixels."""

    width: Annotated[int, Constraint(minimum=1, maximum=10**6)]
    height: Annotated[int, Constraint(minimum=1, maximum=10**6)]
    mm_per_pixel: Annotated[float, Constraint(exclusiveMinimum=0)] | None
    """Only if the file stated it."""


class PhotoRecord(TypedDict):
    id: Id
    role: Literal["overview", "close_up", "dermoscopy"] | None
    """Null leaves the kind of photo to the software. An overview is not analysed."""
    image: (
        Annotated[str, Constraint(pattern="^data:image/jpeg;base64,[A-Za-z0-9+/]*={0,2}$")] | None
    )
    """Upright sRGB, without metadata, at most 2048 pixels a side. Null if there is none."""
    original: Original | None
    options: PhotoOptions
    given_by: Authors
    result: Result | None
    result_input_hash: str | None
    """Of the inputs of `result`, which is out of date once they have another hash."""


class Signature(TypedDict):
    """What a clinician signed. It is never computed again."""

    name: str
    date: IsoDate
    advice: AdviceDocument
    summary: str


class VisitRecord(TypedDict):
    id: Id
    date: IsoDate
    age_years: float | None
    """Null if it was not entered. It is then carried from another visit."""
    diameter_mm: float | None
    duration_weeks: float | None
    history: Answers
    unsure: list[Question]
    """Questions that were answered with "not sure"."""
    impression: Impression | None
    confident: bool
    """Whether the clinician is confident of a benign impression."""
    diagnosis: str
    plan: str
    notes: str
    outcome: Annotated[str, Constraint(enum=[*OUTCOMES])] | None
    signature: Signature | None
    given_by: Authors
    photos: Annotated[list[PhotoRecord], Constraint(maxItems=MAX_PHOTO_COUNT)]
    change: ChangeDocument | None
    """Since the latest earlier visit that has a photo of the same kind."""
    change_input_hash: str | None
    baseline_change: ChangeDocument | None
    """Since the first such visit, if that is another one."""
    baseline_change_input_hash: str | None


class BodyLocation(TypedDict):
    """A pin on a view of the body map, as shares of its width and height."""

    view: Literal["front", "back", "head", "hands", "feet"]
    x: Share
    y: Share
    description: str


class Histology(TypedDict):
    requested_date: IsoDate
    reported_date: IsoDate
    diagnosis: Annotated[str, Constraint(enum=[*DIAGNOSES, *OTHER_DIAGNOSES])] | None
    """Null while it is awaited."""
    report: str


class LesionRecord(TypedDict):
    id: Id
    name: str
    site: Site | None
    side: Side | None
    location: BodyLocation | None
    recall_date: IsoDate
    histology: Histology | None
    given_by: Authors
    visits: Annotated[list[VisitRecord], Constraint(minItems=1, maxItems=MAX_VISIT_COUNT)]


class Overview(TypedDict):
    """A photo of a part of the body."""

    id: Id
    date: IsoDate
    description: str
    photo: PhotoRecord


class PatientDetails(TypedDict):
    id: Id
    reference_system: str
    """The URI of the system that issued the reference, for FHIR. Empty if unknown."""
    risk_history: Answers
    """It holds at every visit that does not answer the same question itself."""
    overviews: list[Overview]
    given_by: Authors


class CaseFile(LesionRecord):
    """One lesion with its patient, and any other lesions of that patient."""

    format: Literal["dermalens-case"]
    version: Literal[2]
    reference: str
    """Whatever the clinician calls the patient."""
    sex: Sex | None
    patient: PatientDetails
    other_lesions: list[LesionRecord]
