"""Codes and bounded values that several documents share."""

from collections.abc import Callable
from typing import Annotated, Literal, TypedDict

from dermalens.vocabulary import COLOURS, DIAGNOSES, HISTORY, IMPRESSIONS, SIDES, SITES, STRUCTURES


class Constraint:
    """JSON Schema keywords for the type that it annotates."""

    def __init__(self, **keywords: object) -> None:
        self.keywords = keywords

    def __get_pydantic_json_schema__(
        self, schema: object, generate: Callable[[object], dict[str, object]]
    ) -> dict[str, object]:
        return generate(schema) | self.keywords


PAIR = Constraint(minItems=2, maxItems=2)

type Share = Annotated[float, Constraint(minimum=0, maximum=1)]
type Sha256 = Annotated[str, Constraint(pattern="^[0-9a-f]{64}$")]
type IsoDate = Annotated[
    str, Constraint(format="date-or-empty", description="YYYY-MM-DD, or empty if unknown.")
]
type Point = Annotated[
    list[float],
    PAIR,
    Constraint(description="x and y in the pixels of the upright original, from its top left."),
]

type Site = Annotated[str, Constraint(enum=[*SITES])]
type Side = Annotated[str, Constraint(enum=[*SIDES])]
type Sex = Annotated[str, Constraint(enum=["female", "male"])]
type Colour = Annotated[str, Constraint(enum=[*COLOURS])]
type Structure = Annotated[str, Constraint(enum=[*STRUCTURES])]
type Impression = Annotated[str, Constraint(enum=[*IMPRESSIONS])]
type Question = Annotated[str, Constraint(enum=[*HISTORY])]
type Modality = Literal["dermoscopic", "clinical"]


def require_keys(*names: str) -> Constraint:
    return Constraint(required=[*names])


type ByDiagnosis = Annotated[dict[str, Share], require_keys(*DIAGNOSES)]


class Note(TypedDict):
    """A sentence for a person, with a stable code for a program."""

    code: str
    message: str
