"""All that is derived from a lesion's record, as the page shows it."""

from typing import Literal, TypedDict

from dermalens.schema.advice import AdviceDocument, Band
from dermalens.schema.options import OptionsDocument
from dermalens.schema.result import Classifier

type ChangeField = Literal["change", "baseline_change"]
CHANGE_FIELDS: tuple[ChangeField, ...] = ("change", "baseline_change")


class PhotoTask(TypedDict):
    """The analysis that gives a photo its result."""

    options: OptionsDocument
    input_hash: str
    is_due: bool


class ChangeTask(TypedDict):
    """The comparison that gives a visit one of its changes."""

    field: ChangeField
    before_visit_id: str
    before_id: str
    after_id: str
    before_options: OptionsDocument
    after_options: OptionsDocument
    input_hash: str
    is_due: bool


class ComparisonReview(TypedDict):
    task: ChangeTask
    has_images: bool
    """Whether the task can be run."""
    figures: dict[str, str]
    """Of the stored change, by label. Empty unless it is current and of one lesion."""


class Frame(TypedDict):
    """A square of one visit's photo, for the strip of aligned photos."""

    visit_id: str
    photo_id: str
    matrix: list[float]
    """[a, b, c, d, e, f] maps the unit square to (ax + by + c, dx + ey + f) in the original."""
    alignment: Literal["scale", "lesion", "none"]
    """With the first frame. Only by `scale` can sizes be compared."""


class SizePoint(TypedDict):
    visit_id: str
    area_ratio: float
    area_interval: list[float]
    text: str


class VerdictReview(TypedDict):
    classifier: Classifier
    is_combined: bool
    """Whether it is that of the clinical and the dermoscopic photos together."""
    is_melanocytic: bool
    """Whether the likeliest diagnosis is a melanoma or a naevus."""
    texts: dict[str, str]
    """Each probability in words, by diagnosis and for `malignant` and `prevalence`."""


class PhotoReview(TypedDict):
    task: PhotoTask | None
    """Null for an overview, and where the record does not hold the image."""
    is_current: bool
    """Whether the stored result may be shown."""
    problem: str | None
    """Why it has no verdict."""
    is_from_other_networks: bool
    verdict: VerdictReview | None
    checklist_texts: dict[str, str]


class VisitReview(TypedDict):
    advice: AdviceDocument | None
    """Null where there is neither a verdict nor an entry to advise on."""
    headline: str
    key_questions: list[str]
    """The three of the history that are asked first."""
    caveats: list[str]
    carried_age_years: float | None
    carried_history: dict[str, bool]
    """Like the age, it comes from earlier entries, and holds until this visit answers."""
    previous_visit_id: str | None
    comparisons: list[ComparisonReview]
    """With the latest comparable visit, and then with the baseline if that is another one."""
    growth_rate: str | None


class Triage(TypedDict):
    """A lesion's row in the worklist, from its latest visit."""

    rank: float
    """The highest is listed first."""
    band: Band
    headline: str
    """The action with its deadline. Empty where there is nothing to advise on."""
    suspicion: str
    flags: list[str]
    problem: str
    is_not_a_photo: bool
    photo_digests: list[str]
    software_band: Band
    """Before a clinician overruled it."""
    was_ever_low: bool


class LesionReview(TypedDict):
    photos: dict[str, PhotoReview]
    visits: dict[str, VisitReview]
    visit_order: list[str]
    """The visits' ids, earliest first."""
    frames: list[Frame]
    sizes: list[SizePoint]
    triage: Triage


class AuditedLesion(TypedDict):
    diagnosis: str
    band: Band
    was_ever_low: bool


class Audit(TypedDict):
    header: list[str]
    rows: list[list[str]]
    missed_indices: list[int]
    """Of the cancers that were `low` at any visit."""
