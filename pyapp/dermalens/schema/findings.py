"""The findings and the checklists of a result."""

from typing import Annotated, Literal, NotRequired, TypedDict

from dermalens.schema.values import PAIR, Colour, Constraint, Point, Share, Structure, require_keys
from dermalens.vocabulary import COLOURS, SEVEN_POINT_CRITERIA, STRUCTURES

type Span = Annotated[
    list[float], PAIR, Constraint(description="The least and the most, given the unknown items.")
]


class TrustDocument(TypedDict):
    """How well the score ranks training images that it was not fitted to."""

    auc: float
    labels: Annotated[str, Constraint(enum=["expert", "model"])]
    positives: int


class Origin(TypedDict):
    score: float | None
    """The software's, whoever set the value."""
    source: Literal["automatic", "clinician", "not_assessed"]
    trust: TrustDocument | None


class FindingDocument(Origin):
    present: bool | None
    """Null means unknown, not absent."""
    grade: NotRequired[int | None]
    """Only for asymmetry, border and disorder."""
    localised: NotRequired[bool]
    """Only for a present finding of a kind that the software draws: whether it has a region."""


class Pattern(Origin):
    name: str | None


class Abcd(TypedDict):
    """Stolz's ABCD rule of dermoscopy."""

    asymmetry: Annotated[int, Constraint(minimum=0, maximum=2)]
    border: Annotated[int, Constraint(minimum=0, maximum=8)]
    colours: list[Colour]
    structures: list[Structure]
    tds: Annotated[float, Constraint(minimum=1, maximum=8.9)]


class AxisDocument(TypedDict):
    ends: Annotated[list[Point], PAIR]
    asymmetric_in: list[Annotated[str, Constraint(enum=["contour", "colour", "structure"])]]


class Amount(TypedDict):
    amount: float
    unit: Annotated[str, Constraint(enum=["share", "count"])]


class Evidence(TypedDict):
    """What the ABCD letters rest on."""

    axes: list[AxisDocument]
    abrupt_eighths: list[bool | None]
    """Clockwise from 12 o'clock. Null where the border is out of the picture."""
    outline_eighths: list[Annotated[int, Constraint(minimum=0, maximum=7)]]
    """The eighth of each point of the outline."""
    colours: Annotated[dict[str, Share], require_keys(*COLOURS)]
    """Shares of the lesion, as the colour map paints them."""
    colours_from: NotRequired[Share]
    """The software names a colour if, and only if, its share is at least this."""
    structures: Annotated[dict[str, Amount], require_keys(*STRUCTURES)]


class ChecklistItem(TypedDict):
    label: str
    count: Span
    points: float
    """For each one counted. 0 marks a condition."""
    asks: list[str]
    """The findings and history that it rests on."""


class Checklist(TypedDict):
    """Only Stolz's has `counts`, `weights`, `limits` and `level`."""

    title: str
    applies: bool
    why_not: str | None
    items: list[ChecklistItem]
    score: Span
    rule: str
    positive: bool | None
    """Null if unknown items leave it open, or if it does not apply."""
    confirmed: bool
    """Positive on a clinician's findings alone. Only then does it move the advice."""
    counts: NotRequired[dict[str, float]]
    weights: NotRequired[dict[str, float]]
    limits: NotRequired[Annotated[list[float], PAIR]]
    level: NotRequired[
        Annotated[str, Constraint(enum=["below_threshold", "suspicious", "highly_suspicious"])]
    ]


class Scores(TypedDict):
    """A clinical photo has null for `abcd`, `findings` and `pattern`."""

    abcd: Abcd | None
    findings: Annotated[dict[str, FindingDocument], require_keys(*SEVEN_POINT_CRITERIA)] | None
    pattern: Pattern | None
    checklists: dict[str, Checklist]
