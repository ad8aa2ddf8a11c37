"""What the core tells the page while a call runs, and the layers that it draws on a photo."""

from typing import Annotated, Literal, TypedDict

from dermalens.schema.result import Measurements
from dermalens.schema.values import Constraint

type Stage = Literal["reading", "outlining", "measuring", "classifying"]


class LayerDocument(TypedDict):
    url: str
    box: Annotated[list[float], Constraint(minItems=4, maxItems=4)]
    """Left, top, right and bottom in the upright original."""
    legend: dict[str, str]


type Layers = dict[str, LayerDocument]


class StageProgress(TypedDict):
    kind: Literal["stage"]
    stage: Stage


class MeasuredProgress(TypedDict):
    kind: Literal["measured"]
    measurements: Measurements
    layers: Layers


class FoldProgress(TypedDict):
    kind: Literal["fold"]
    done: int
    total: int


type Progress = StageProgress | MeasuredProgress | FoldProgress
