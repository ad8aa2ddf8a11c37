"""What a model of features makes of a lesion, and which features moved it.

It is for study and for explanation. The verdict and the advice never rest on it.
"""

import json
from dataclasses import dataclass

import numpy as np

from dermalens.findings.measurement import Measured
from dermalens.literature import catalogue
from dermalens.literature.feature_rows import feature_row, specimen_of
from dermalens.models.request import scores_of
from dermalens.options import PATIENT, patient_features
from dermalens.pipeline import Host

FORMAT = 1
MOST_REASONS = 12
SUREST = 1e-4  # a tree says 0 or 1, which has no log odds


@dataclass(frozen=True)
class About:
    """What `dermalens train` writes into an ONNX file's metadata."""

    title: str
    target: str
    inputs: list[str]
    typical: list[float]
    """Each input's median among the training images."""
    sha256: str
    """Of the graph."""
    format: int = FORMAT
    segmenter: str | None = None
    """That of the table of features. None where the file does not record it."""

    @classmethod
    def from_json(cls, text: str) -> About:
        try:
            about = cls(**json.loads(text))
        except (ValueError, TypeError) as error:
            raise ValueError("the model must be an ONNX file from `dermalens train`") from error
        if about.format != FORMAT or {*about.methods} - {*catalogue.names("features")}:
            raise ValueError("the model needs features that this version of Dermalens lacks")
        return about

    def check_segmenter(self, segmenter: str) -> None:
        if self.segmenter not in (None, segmenter):
            raise ValueError(
                f"segmenter must be {self.segmenter}, with which the model's features were "
                f"measured; got {segmenter!r}"
            )

    @property
    def methods(self) -> list[str]:
        return sorted({name.partition(".")[0] for name in self.inputs} - {PATIENT})


@dataclass(frozen=True)
class Reason:
    feature: str
    value: float
    typical: float
    unit: str
    log_odds: float
    """By how much the answer would fall if this feature alone were typical."""


@dataclass(frozen=True)
class Opinion:
    title: str
    sha256: str
    target: str
    score: float
    """From 0 to 1. With balanced training, it is the chance of the target at even prior odds."""
    reasons: list[Reason]
    """The strongest first."""
    missing: list[str]
    """Inputs that are unknown for this lesion, and were taken as typical."""


async def opinion_of(model: str, measured: Measured, host: Host) -> Opinion:
    about, options = About.from_json(await host.describe(model)), measured.options
    about.check_segmenter(options.segmenter)
    row = await feature_row(specimen_of(measured), host.infer, about.methods)
    values = {quantity.name: quantity.value for quantity in row}
    values |= patient_features(options.age_years, options.sex, options.site)
    if unknown := [name for name in about.inputs if name not in values]:
        raise ValueError(f"the model needs {unknown[0]}, which this version of Dermalens lacks")

    inputs = np.array([values[name] for name in about.inputs], np.float32)
    missing = np.isnan(inputs)
    inputs = np.where(missing, about.typical, inputs)
    one_made_typical = np.where(np.eye(len(inputs), dtype=bool), about.typical, inputs)
    scores = (await scores_of(host.infer, model, np.vstack([inputs, one_made_typical])))[:, 1]
    chances = np.clip(scores.astype(float), SUREST, 1 - SUREST)
    log_odds = np.log(chances / (1 - chances))
    moves, units = log_odds[0] - log_odds[1:], {quantity.name: quantity.unit for quantity in row}
    reasons = [
        Reason(name, float(value), typical, units.get(name, ""), float(move))
        for name, value, typical, move in zip(
            about.inputs, inputs, about.typical, moves, strict=True
        )
        if move
    ]
    return Opinion(
        about.title,
        about.sha256,
        about.target,
        float(np.clip(scores[0], 0, 1)),
        sorted(reasons, key=lambda reason: -abs(reason.log_odds))[:MOST_REASONS],
        [name for name, lacking in zip(about.inputs, missing, strict=True) if lacking],
    )


async def interpretable(measured: Measured, host: Host) -> Opinion:
    """Logistic regression for melanoma on a lasso's choice of the hand-made features.

    Its answer is a sum, so each feature's part in it is exact. It learnt from dermoscopy alone.
    """
    return await opinion_of("interpretable", measured, host)


async def messadi_perceptron(measured: Measured, host: Host) -> Opinion:
    """Four hidden units on colours, lengthening, symmetry, dimension, compactness and size.

    Messadi et al., section 5, fitted by back-propagation of squared error. No training image had a
    scale, so the diameter is relative to the frame. It learnt from dermoscopy alone.
    """
    return await opinion_of("messadi-perceptron", measured, host)


async def apply_celebi_veil_tree(measured: Measured, host: Host) -> Opinion:
    """A decision tree for melanoma on the veil's area, and on circularity and ellipticity.

    Celebi et al.'s second tree, in Madooei and Drew, section 8.2. The survey does not give its
    rules, so this one was grown by `c45` from the values of `veil-shape`, on dermoscopy alone.
    """
    return await opinion_of("celebi-veil-tree", measured, host)


MODELS = {
    "interpretable": interpretable,
    "messadi-perceptron": messadi_perceptron,
    "celebi-veil-tree": apply_celebi_veil_tree,
}
