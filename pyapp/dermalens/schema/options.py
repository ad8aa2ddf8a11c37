"""`dermalens.options.Options` as JSON. That class checks the values."""

from typing import TypedDict

from dermalens.schema.values import Impression, Modality, Point, Sex, Site


class StrokeDocument(TypedDict):
    points: list[Point]
    radius: float
    add: bool


class PhotoOptions(TypedDict, total=False):
    """The scale and the corrections of one photo."""

    mm_per_pixel: float | None
    """Millimetres of skin across one pixel of the original."""
    modality: Modality | None
    """Overrules the software's judgement of the kind of photo."""
    prevalence: float | None
    """The share of skin cancers among the lesions that the clinic photographs."""
    segmenter: str
    """The method that outlines the lesion for measuring. The verdict does not depend on it."""
    findings: dict[str, bool | int | None]
    """What a clinician has confirmed or overruled, by the names of a result's `findings`."""
    pattern: str | None
    point: Point | None
    """On the lesion that is meant, where the photo holds several."""
    outline: list[Point] | None
    """Replaces the segmenter's outline."""
    strokes: list[StrokeDocument]


class OptionsDocument(PhotoOptions, total=False):
    site: Site | None
    age_years: float | None
    sex: Sex | None
    history: dict[str, bool | None]
    """What the patient tells, and what eye and finger find, such as `growing` or `raised`."""
    diameter_mm: float | None
    """Measured on the patient, for the checklists."""
    duration_weeks: float | None
    """How long the patient has had the lesion."""
    impression: Impression | None
    """The clinician's. It can only raise the advice, unless it is benign and `confident`."""
    confident: bool
