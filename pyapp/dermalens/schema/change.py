"""What differs between two photos."""

from typing import Annotated, Literal, NotRequired, TypedDict

from dermalens.schema.advice import AdviceDocument
from dermalens.schema.values import PAIR, Colour, Constraint, Point, Structure

type Matrix = Annotated[
    list[float],
    Constraint(minItems=6, maxItems=6),
    Constraint(
        description="[a, b, c, d, e, f] maps the earlier original's (x, y) to the later one's "
        "(ax + by + c, dx + ey + f)."
    ),
]


class ChangeDocument(TypedDict):
    schema: NotRequired[Literal[1]]
    status: Literal["ok"]
    same_lesion: bool
    likeness: float
    """The correlation of the aligned lesions' pigment."""
    summary: str
    area_ratio: float | None
    """After over before. Null if size cannot be compared."""
    area_interval: NotRequired[Annotated[list[float], PAIR] | None]
    """The 95% interval of `area_ratio`."""
    diameter_ratio: float | None
    scale_from: Annotated[str, Constraint(enum=["skin", "calibration"])] | None
    turn_degrees: float | None
    transform: NotRequired[Matrix | None]
    """Aligns the photos: by their scale if `scale_from` is set, and otherwise by the lesion."""
    uneven_growth_hour: NotRequired[int | None]
    """The direction of uneven growth, on a clock face over the earlier photo."""
    shape_difference: float | None
    """One minus the Jaccard index of the outlines, made equally large."""
    compactness_ratio: float | None
    colours: dict[str, Annotated[list[float], PAIR]]
    """Shares of the lesion, before and after."""
    new_colours: list[Colour]
    new_structures: NotRequired[list[Structure]]
    advice: AdviceDocument | None
    """Null if no change was measured."""
    sha256: list[str]
    version: str


class MolesDocument(TypedDict):
    schema: Literal[1]
    status: Literal["ok"]
    same_area: bool
    summary: str
    pairs: list[Annotated[list[Point], PAIR]]
    new: list[Point]
    gone: list[Point]
    unseen: list[Point]
    version: str


class ScaleProposal(TypedDict):
    """A scale that was found in a photo. It is used only once a person has confirmed it."""

    kind: Literal["ruler", "disc"]
    pixels: float
    """Of the original: from one mark of a ruler to the next, or across a coin or a sticker."""
    millimetres: float | None
    """The likeliest length of `pixels`. Null if the photo cannot suggest one."""
    picture: str
    """A `data:` URL of the photo, with what was found drawn on it."""
