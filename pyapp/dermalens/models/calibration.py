"""The numbers that belong to one pair of networks. `training.calibrate` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dermalens.types import Modality


@dataclass(frozen=True)
class Bands:
    """Limits on the probabilities of melanoma and of any skin cancer."""

    low_melanoma: float
    low_malignant: float
    high_melanoma: float
    high_malignant: float


@dataclass(frozen=True)
class ModalityCalibration:
    temperature: float
    bias: list[float]
    priors: list[float]
    """The mix of diagnoses that the calibrated probabilities assume."""
    unfamiliar_above: float
    bands: Bands
    vouched: bool = True
    """Whether there were melanomas enough to say how many `low` misses."""
    pair_weight: float = 0.5
    """Of this kind of photo's evidence, in a verdict that is combined with the other kind's."""


@dataclass(frozen=True)
class Detector:
    """A finding's log odds, at even priors, from the classifier's outputs and the pixel cues.

    For a colour, the same sum is the offset of that colour's limit.
    """

    network_weight: float
    place_weight: float
    """0, except in networks that were trained by a release without `cue_weights`."""
    bias: float
    present_from: float
    """A limit on the score, the logistic of those log odds."""
    cue_weights: Mapping[str, float] = field(default_factory=dict)
    """By the names of `findings.cues.compute_cues`."""


@dataclass(frozen=True)
class Trust:
    """How well a finding's score ranks `train` images that it was not fitted to."""

    auc: float
    labels: Literal["expert", "model"]
    positives: int


@dataclass(frozen=True)
class Calibration:
    models: Mapping[str, str]
    """The SHA-256 of each ONNX file that these numbers were fitted for."""
    refuse_above: float
    """The gate's limit on the probability that a picture is unreadable."""
    modalities: Mapping[Modality, ModalityCalibration]
    detectors: Mapping[str, Detector] = field(default_factory=dict)
    """In the order of the classifier's output `findings`. None were fitted without labels."""
    trust: Mapping[str, Trust] = field(default_factory=dict)
    refuse_novelty_above: float = 2.0
    """The gate's limit on the classifier's novelty, a cosine distance. 2 refuses nothing."""
    patient_weights: Mapping[str, list[float]] = field(default_factory=dict)
    """What each of `classify.patient.PATIENT_FEATURES` adds to the logits."""

    @classmethod
    def from_json(cls, text: str) -> Calibration:
        fields = json.loads(text)
        fields.pop("clinical_above", None)  # in the calibration of networks that users trained
        fields["modalities"] = {
            modality: ModalityCalibration(**{**fitted, "bands": Bands(**fitted["bands"])})
            for modality, fitted in fields["modalities"].items()
        }
        for part, kind in (("detectors", Detector), ("trust", Trust)):
            fields[part] = {name: kind(**each) for name, each in fields.get(part, {}).items()}
        return cls(**fields)
