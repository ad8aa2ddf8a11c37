"""What Dermalens says of one photo."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from dermalens.schema.advice import AdviceDocument
from dermalens.schema.findings import Evidence, Scores
from dermalens.schema.values import (
    PAIR,
    ByDiagnosis,
    Constraint,
    Modality,
    Note,
    Point,
    Sha256,
    Share,
    require_keys,
)
from dermalens.vocabulary import DIAGNOSES

type Logit = Annotated[float, Constraint(minimum=-99, maximum=99)]


class ImageDocument(TypedDict):
    width: int
    height: int
    sha256: Sha256
    modality: Modality
    mm_per_pixel: float | None


class LesionGeometry(TypedDict):
    outline: list[Point]
    longest_chord: Annotated[list[Point], PAIR]
    diameter_px: float
    area_px: float
    diameter_mm: float | None
    """Null without a scale."""
    area_mm2: float | None


class BandLimits(TypedDict):
    low_melanoma: float
    low_malignant: float
    high_melanoma: float
    high_malignant: float


class Pairing(TypedDict):
    """What combines a verdict with that of the other kind of photo."""

    logits: Annotated[dict[str, Logit], require_keys(*DIAGNOSES)]
    """Weighted log likelihood ratios."""
    priors: ByDiagnosis
    limits: Annotated[BandLimits, Constraint(maxProperties=4)]


class Classifier(TypedDict):
    probabilities: ByDiagnosis
    melanoma: Share
    malignant: Share
    """MEL + BCC + SCC + AKIEC."""
    prevalence: Share
    """The share of skin cancers that the probabilities assume."""
    priors: ByDiagnosis
    pairing: NotRequired[Pairing]


class Provenance(TypedDict):
    version: str
    models: dict[str, Sha256]
    options: dict[str, Any]


class FeatureReason(TypedDict):
    feature: str
    value: float
    typical: float
    unit: str
    log_odds: float
    """By how much the answer would fall if this feature alone were typical."""


class FeatureModel(TypedDict):
    """The answer of a model of features, if one was asked. The advice never rests on it."""

    title: str
    sha256: str
    target: Literal["melanoma", "cancer"]
    score: Share
    """With balanced training, the chance of the target at even prior odds."""
    reasons: list[FeatureReason]
    missing: list[str]
    """Inputs that were taken as typical."""


class Measurements(Scores):
    """The part of a result that does not wait for the classifier."""

    image: ImageDocument
    lesion: LesionGeometry
    evidence: Evidence | None
    features: Annotated[dict[str, float], require_keys("compactness", "fractal_dimension")]
    warnings: list[Note]


class Analysed(Measurements):
    schema: Literal[1]
    status: Literal["ok"]
    advice: AdviceDocument
    classifier: Classifier
    provenance: Provenance
    feature_model: NotRequired[FeatureModel]


class Refused(TypedDict):
    schema: Literal[1]
    status: Literal["refused"]
    refusal: Note
    advice: NotRequired[AdviceDocument]
    """Only if the history, the findings or the impression give a cause."""


type Result = Annotated[
    Analysed | Refused,
    Constraint(description="What Dermalens says of one photo. A later release may add fields."),
]
