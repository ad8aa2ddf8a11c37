"""From the large network's outputs to calibrated probabilities and a heat map."""

import math
from collections.abc import Awaitable
from dataclasses import dataclass

import numpy as np

from dermalens.imaging.orientation import Orientation, find_orientation
from dermalens.models.calibration import ModalityCalibration
from dermalens.models.request import Infer, Outputs, Request
from dermalens.models.views import CLASSIFIER_SIDE, DIAGNOSES, square
from dermalens.types import Box, Photo, Plane, Points
from dermalens.vocabulary import CANCERS

MELANOMA = DIAGNOSES.index("MEL")
IS_MALIGNANT = np.array([name in CANCERS for name in DIAGNOSES])


@dataclass(frozen=True, eq=False)
class Verdict:
    probabilities: Points
    """In the order of `DIAGNOSES`, under `priors`."""
    priors: Points
    unfamiliar: bool
    """Unlike the images that the network was trained on."""
    heat: Plane
    """For each patch of the view, how far it moves the log odds of skin cancer."""
    view: Box

    @property
    def by_diagnosis(self) -> dict[str, float]:
        return dict(zip(DIAGNOSES, self.probabilities.tolist(), strict=True))

    @property
    def melanoma(self) -> float:
        return float(self.probabilities[MELANOMA])

    @property
    def malignant(self) -> float:
        return float(self.probabilities[IS_MALIGNANT].sum())

    @property
    def prevalence(self) -> float:
        return float(self.priors[IS_MALIGNANT].sum())

    def at_prevalence(self, prevalence: float) -> Verdict:
        """By Bayes' rule, for a clinic where this share of lesions is skin cancer."""
        gain = np.where(
            IS_MALIGNANT, prevalence / self.prevalence, (1 - prevalence) / (1 - self.prevalence)
        )
        odds = self.probabilities * gain
        return Verdict(odds / odds.sum(), self.priors * gain, self.unfamiliar, self.heat, self.view)


def create_classifier_request(photo: Photo, view: Box, orientation: Orientation) -> Request:
    height, width = photo.opaque.shape
    box = orientation.apply_to_box(view, width=width, height=height)
    return Request(
        "classifier", square(orientation.apply(photo.pixels), CLASSIFIER_SIDE, box)[None]
    )


async def _restore_patches(running: Awaitable[Outputs], orientation: Orientation) -> Outputs:
    outputs = dict(await running)
    for name in outputs.keys() & {"patches", "finding_patches"}:
        side = math.isqrt(outputs[name].shape[1])
        grid = orientation.undo(outputs[name].reshape(side, side, -1))
        outputs[name] = grid.reshape(outputs[name].shape)
    return outputs


def start_classifier(photo: Photo, view: Box, infer: Infer) -> Awaitable[Outputs]:
    """It sees the standard orientation. Its grids of patches come back in the photo's own."""
    orientation = find_orientation(photo.pixels)
    return _restore_patches(infer(create_classifier_request(photo, view, orientation)), orientation)


def softmax(logits: Points) -> Points:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def read_verdict(
    outputs: Outputs,
    view: Box,
    calibration: ModalityCalibration,
    patient_logits: Points | float = 0,
) -> Verdict:
    logits = outputs["logits"][0].astype(float) / calibration.temperature + calibration.bias
    logits += patient_logits
    # The gradient of the log odds of skin cancer with respect to each class's logit.
    pull = np.empty(len(DIAGNOSES))
    pull[IS_MALIGNANT] = softmax(logits[IS_MALIGNANT])
    pull[~IS_MALIGNANT] = -softmax(logits[~IS_MALIGNANT])
    heat = outputs["patches"][0] @ pull / calibration.temperature
    return Verdict(
        probabilities=softmax(logits),
        priors=np.array(calibration.priors),
        unfamiliar=bool(outputs["novelty"][0] > calibration.unfamiliar_above),
        heat=heat.reshape(math.isqrt(len(heat)), -1).astype(np.float32),
        view=view,
    )
