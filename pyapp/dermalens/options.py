"""What a caller may say about a photo and about how to analyse it."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, TypedDict

from dermalens import vocabulary
from dermalens.spelling import UNIT_FACTORS, parse_code, parse_number

if TYPE_CHECKING:  # the command line reads this module for its help, before NumPy is loaded
    from dermalens.types import Modality

SEGMENTERS = vocabulary.SEGMENTERS
SEXES = ("female", "male")
MODALITIES = ("dermoscopic", "clinical")
SITES = tuple(vocabulary.SITES)
OLDEST_YEARS = 130
MAX_DURATION_WEEKS = 52 * OLDEST_YEARS
REGIONS = tuple(site for site in SITES if site not in vocabulary.FACE_SITES)
PATIENT = "patient"
FARTHEST_PIXEL = 10**6
MOST_MM_PER_PIXEL = 10

Point = Sequence[float]
"""x and y, in the pixels of the upright original."""


class Stroke(TypedDict):
    """A round brush's path, which adds to the lesion or erases from it."""

    points: Sequence[Point]
    radius: float
    add: bool


def get_region(site: str | None) -> str | None:
    return "face" if site in vocabulary.FACE_SITES else site


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}; got {value!r}")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _points(name: str, points: Any, *, fewest: int) -> list[list[float]]:
    try:
        pairs = [[float(x), float(y)] for x, y in points]
    except TypeError, ValueError, OverflowError:
        pairs = []
    if len(pairs) < fewest or not all(abs(value) < FARTHEST_PIXEL for p in pairs for value in p):
        raise ValueError(f"{name} must have {fewest} or more (x, y) in pixels; got {points!r:.80}")
    return pairs


def _strokes(strokes: Any) -> list[Stroke]:
    def is_stroke(stroke: Any) -> bool:
        if not isinstance(stroke, Mapping) or stroke.keys() != Stroke.__required_keys__:
            return False
        radius = stroke["radius"]
        return _is_number(radius) and 0 < radius < FARTHEST_PIXEL and stroke["add"] in (True, False)

    if not isinstance(strokes, Sequence) or not all(map(is_stroke, strokes)):
        raise ValueError(f"strokes must each have points, radius and add; got {strokes!r:.80}")
    return [
        Stroke(
            points=_points("strokes", each["points"], fewest=1),
            radius=float(each["radius"]),
            add=bool(each["add"]),
        )
        for each in strokes
    ]


def _answers(name: str, answers: Any, allowed: Collection[str]) -> dict[str, int]:
    """An answer of None is no answer."""
    if not isinstance(answers, Mapping):
        raise ValueError(f"{name} must map names to answers; got {answers!r}")
    checked: dict[str, int] = {}
    for key, answer in answers.items():
        item = parse_code(f"a name in {name}", key, allowed)
        highest = vocabulary.HIGHEST_GRADE.get(item)
        if answer is None:
            continue
        if answer not in range((highest or 1) + 1):
            expected = f"a whole number from 0 to {highest}" if highest else "true or false"
            raise ValueError(f"{item} must be {expected}; got {answer!r}")
        if checked.setdefault(item, int(answer) if highest else bool(answer)) != answer:
            raise ValueError(f"{name} must have one answer for {item}; got {answers!r}")
    return checked


@dataclass(frozen=True, kw_only=True)
class Options:
    """Everything is optional. None means unknown.

    Codes and numbers may be text as people type it, and are stored in one spelling.
    """

    mm_per_pixel: float | None = None
    """Millimetres of skin across one pixel of the original."""
    modality: Modality | None = None
    """Overrules the software's judgement of the kind of photo."""
    site: str | None = None
    age_years: float | None = None
    sex: str | None = None
    prevalence: float | None = None
    """The share of skin cancers among the lesions that the clinic photographs."""
    segmenter: str = "network"
    history: Mapping[str, int] = field(default_factory=dict)
    """True or False by the names of `vocabulary.HISTORY`."""
    diameter_mm: float | None = None
    """Measured on the patient, for the checklists."""
    duration_weeks: float | None = None
    """How long the patient has had the lesion."""
    impression: str | None = None
    """The clinician's, by the names of `vocabulary.IMPRESSIONS`."""
    confident: bool = False
    """Whether the clinician is confident of a benign `impression`, which then overrules."""
    findings: Mapping[str, int] = field(default_factory=dict)
    """What a clinician has confirmed or overruled, by the names of `vocabulary.FINDINGS`."""
    pattern: str | None = None
    point: Point | None = None
    """On the lesion that is meant, where the photo holds several."""
    outline: Sequence[Point] | None = None
    """Takes the place of the segmenter's."""
    strokes: Sequence[Stroke] = ()

    @property
    def region(self) -> str | None:
        """The site as the checklists and the models know it."""
        return get_region(self.site)

    @property
    def outline_corrected(self) -> bool:
        return bool(self.outline or self.strokes)

    def measures_like(self, other: Options) -> bool:
        """Whether both lead to the same lesion and the same measurements."""
        names = ("modality", "segmenter", "point", "outline", "strokes")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def _parse_text_values(self) -> None:
        object.__setattr__(self, "segmenter", parse_code("segmenter", self.segmenter, SEGMENTERS))
        choices = {
            "modality": MODALITIES,
            "site": SITES,
            "sex": SEXES,
            "impression": tuple(vocabulary.IMPRESSIONS),
            "pattern": tuple(vocabulary.PATTERNS),
        }
        for name, allowed in choices.items():
            if (choice := getattr(self, name)) is not None:
                object.__setattr__(self, name, parse_code(name, choice, allowed))
        for name in UNIT_FACTORS:
            if isinstance(text := getattr(self, name), str):
                object.__setattr__(self, name, parse_number(text, name))

    def __post_init__(self) -> None:
        self._parse_text_values()
        if not isinstance(self.confident, bool):
            raise ValueError(f"confident must be true or false; got {self.confident!r}")
        self._check_numbers()
        # Copied into what JSON can hold, so that a result's record of them is plain and its own.
        plain: dict[str, object] = {
            "history": _answers("history", self.history, vocabulary.HISTORY),
            "findings": _answers("findings", self.findings, vocabulary.FINDINGS),
            "strokes": _strokes(self.strokes),
        }
        if self.point is not None:
            plain["point"] = _points("point", [self.point], fewest=1)[0]
        if self.outline is not None:
            plain["outline"] = _points("outline", self.outline, fewest=3)
        for name in UNIT_FACTORS:
            if (number := getattr(self, name)) is not None:
                plain[name] = float(number)
        for name, value in plain.items():
            object.__setattr__(self, name, value)

    def _check_numbers(self) -> None:
        scale, age, share = self.mm_per_pixel, self.age_years, self.prevalence
        if scale is not None and not (_is_number(scale) and 0 < scale <= MOST_MM_PER_PIXEL):
            raise ValueError(
                f"mm_per_pixel must be above 0 and at most {MOST_MM_PER_PIXEL}; got {scale!r}"
            )
        if age is not None and not (_is_number(age) and 0 <= age <= OLDEST_YEARS):
            raise ValueError(f"age_years must be from 0 to {OLDEST_YEARS}; got {age!r}")
        if share is not None and not (_is_number(share) and 0 < share < 1):
            raise ValueError(f"prevalence must lie between 0 and 1; got {share!r}")
        size = self.diameter_mm
        if size is not None and not (_is_number(size) and 0 < size <= 1000):
            raise ValueError(f"diameter_mm must be above 0 and at most 1000; got {size!r}")
        weeks = self.duration_weeks
        if weeks is not None and not (_is_number(weeks) and 0 <= weeks <= MAX_DURATION_WEEKS):
            raise ValueError(f"duration_weeks must be 0 to {MAX_DURATION_WEEKS}; got {weeks!r}")


def patient_features(
    age_years: float | None, sex: str | None, site: str | None
) -> dict[str, float | None]:
    """As inputs of a model of features."""
    region = get_region(site)
    facts = {
        "age_years": age_years,
        "sex_male": None if sex is None else float(sex == "male"),
        **{f"site_{name}": None if site is None else float(region == name) for name in REGIONS},
    }
    return {f"{PATIENT}.{name}": value for name, value in facts.items()}
