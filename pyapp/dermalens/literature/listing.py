"""A method's description, from its docstring. Importing this imports every method for photos."""

import inspect
import re
from collections.abc import Callable, Mapping

from dermalens.literature import catalogue
from dermalens.literature.apply import REFERENCES, reference_needed
from dermalens.literature.features.registry import FEATURES
from dermalens.literature.opinion import MODELS
from dermalens.literature.preprocess.registry import PREPROCESSORS
from dermalens.literature.segment.registry import SEGMENTERS
from dermalens.segment.network import predict_segmentation
from dermalens.types import Json

FUNCTIONS: Mapping[str, Callable[..., object]] = {
    **PREPROCESSORS,
    "network": predict_segmentation,
    **SEGMENTERS,
    **FEATURES,
    **MODELS,
}
SENTENCE_END = re.compile(r"(?<=\.)(?<!et al\.) ")


def describe_function(name: str, family: catalogue.Family, function: Callable[..., object]) -> Json:
    """The docstring's first sentence is the summary, and the rest the details."""
    summary, *details = SENTENCE_END.split(" ".join((inspect.getdoc(function) or "").split()), 1)
    return {
        "name": name,
        "kind": family.kind,
        "family": family.title,
        "default": family.default,
        "function": f"{function.__module__}.{function.__name__}",
        "summary": summary,
        "details": "".join(details),
        "citation": family.methods[family.names.index(name)].citation,
        "reference": REFERENCES.get(reference_needed(name) or ""),
    }
