"""What the stages hand each other.

Points are (x, y) with the origin at the top left corner of the top left pixel, as in SVG: the
centre of the pixel in row 0, column 0 is (0.5, 0.5).
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dermalens.schema.advice import AdviceDocument
from dermalens.schema.result import Refused

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Plane = NDArray[np.float32]
Points = NDArray[np.float64]
Json = dict[str, Any]

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

Modality = Literal["dermoscopic", "clinical"]

SCHEMA_VERSION: Final = 1

EDGE_PIXELS = 3  # a border this near to the picture's edge is that edge, not the lesion's
EDGE_PROBES = EDGE_PIXELS * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])


class Refusal(Exception):
    """The picture gets no verdict. `message` says why, and what to do next."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.advice: AdviceDocument | None = None
        """What the history alone calls for, if anything."""

    def __str__(self) -> str:
        return self.message

    def to_document(self) -> Refused:
        refusal = Refused(
            schema=SCHEMA_VERSION,
            status="refused",
            refusal={"code": self.code, "message": self.message},
        )
        if self.advice:
            refusal["advice"] = self.advice
        return refusal

    def to_dict(self) -> Json:
        return dict(self.to_document())


@dataclass(frozen=True)
class Note:
    """A sentence for a person, with a stable code for a program."""

    code: str
    message: str


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright sRGB photo at the working size, and where it lies in the original."""

    pixels: Pixels
    opaque: Mask
    """False where the file is transparent."""
    region: Box
    """The part of the upright original that `pixels` shows."""
    original_size: tuple[int, int]
    sha256: str
    mm_per_pixel: float | None = None
    """Of the original, if its file says."""
    other_panels: tuple[Box, ...] = ()
    """The other pictures that the original shows beside this one."""
    warnings: tuple[Note, ...] = ()
    """About the file."""

    @property
    def scale(self) -> Points:
        """Original pixels to a working pixel, along x and y."""
        left, top, right, bottom = self.region
        height, width = self.opaque.shape
        return np.array([(right - left) / width, (bottom - top) / height])

    def to_original(self, points: Points) -> Points:
        return np.asarray(points * self.scale + self.region[:2])

    def from_original(self, points: ArrayLike) -> Points:
        return np.asarray((np.asarray(points) - np.array(self.region[:2])) / self.scale)

    def box_to_original(self, box: Box) -> Box:
        left, top, right, bottom = self.to_original(np.reshape(box, (2, 2))).ravel().tolist()
        return (left, top, right, bottom)


@dataclass(frozen=True, eq=False)
class Outline:
    """One lesion without holes, in working pixels."""

    mask: Mask
    points: Points
    """The border, clockwise on screen, at about equal steps."""

    @cached_property
    def area(self) -> float:
        x, y = self.points.T
        return float(abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)

    @cached_property
    def perimeter(self) -> float:
        return float(np.hypot(*(np.roll(self.points, -1, axis=0) - self.points).T).sum())

    @cached_property
    def centre(self) -> Points:
        counts = [np.count_nonzero(self.mask, axis) for axis in (0, 1)]
        return np.array([each @ np.arange(len(each)) / each.sum() + 0.5 for each in counts])

    @property
    def radius(self) -> float:
        """Of the disc with the same area."""
        return math.sqrt(self.area / math.pi)


@dataclass(frozen=True, eq=False)
class Lesion:
    """The lesion and a rim of skin, cut from the photo and made ready for measuring."""

    pixels: Pixels
    """Without hair, but otherwise as photographed."""
    lab: Plane
    """CIELAB planes (3, height, width), without hair, as if on reference skin and light."""
    smooth_lab: Plane
    """The same, as means of 3 x 3 pixels."""
    outline: Outline
    """In the pixels of this cut."""
    visible: Mask
    """False under a lens frame or transparency."""
    hair: Mask
    origin: tuple[int, int]
    """Where the cut's top left corner lies in the photo, as (x, y)."""

    @cached_property
    def body(self) -> Mask:
        """The lesion's pixels that can be seen."""
        return self.outline.mask & self.visible

    @cached_property
    def border_in_view(self) -> Mask:
        """For each point of the outline, whether there is picture on both sides of it."""
        around = self.outline.points[:, None] + EDGE_PROBES
        columns, rows = np.floor(around).astype(int).T + EDGE_PIXELS + 1
        return np.asarray(np.pad(self.visible, EDGE_PIXELS + 1)[rows, columns].all(0))

    @property
    def box(self) -> Box:
        left, top = self.origin
        height, width = self.visible.shape
        return (left, top, left + width, top + height)


@dataclass(frozen=True)
class Finding:
    """Whether something that a clinician would name is there. None means that nobody knows."""

    value: int | None = None
    """True or False or, for a graded finding, its grade."""
    score: float | None = None
    """The software's, from 0 to 1, whoever set the value."""
    source: Literal["automatic", "clinician", "not_assessed"] = "not_assessed"
    region: Mask | None = field(default=None, compare=False, repr=False)
    """Where the software found it, in the lesion's cut. None if it is absent or not localised."""
