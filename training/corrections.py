"""Fits the corrections to calibrated probabilities: for the patient, and for a pair of photos."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from dermalens.classify.patient import PATIENT_FEATURES
from dermalens.classify.verdict import softmax
from dermalens.types import Mask, Points

PATIENT_STIFFNESS = 6.0  # of the ridge penalty, which keeps the correction small
SOURCE_STIFFNESS = 0.05


def fit_patient_weights(
    log_probabilities: Points, allowed: Mask, features: Points, sources: NDArray[np.str_]
) -> dict[str, list[float]]:
    """What each of `PATIENT_FEATURES` adds to each class's logit.

    Every source has intercepts of its own, which are then dropped. So only differences within a
    source count, and an age or a site that is typical of a clinic cannot stand in for that clinic.
    """
    indicators = sources[:, None] == np.unique(sources)
    inputs = np.column_stack([features, indicators])
    stiffness = np.r_[
        [PATIENT_STIFFNESS] * features.shape[1], [SOURCE_STIFFNESS] * indicators.shape[1]
    ]
    shape = (inputs.shape[1], allowed.shape[1])

    def compute_cost(flat: Points) -> tuple[float, Points]:
        weights = flat.reshape(shape)
        predicted = softmax(log_probabilities + inputs @ weights)
        likelihood = (predicted * allowed).sum(1, keepdims=True) + 1e-12
        penalty = stiffness[:, None] * weights
        gradient = inputs.T @ (predicted - predicted * allowed / likelihood) + 2 * penalty
        return float((penalty * weights).sum() - np.log(likelihood).sum()), gradient.ravel()

    best = minimize(compute_cost, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x
    rows = np.reshape(best, shape).round(4)
    return {name: rows[index].tolist() for index, name in enumerate(PATIENT_FEATURES)}


def fit_pair_weights(
    dermoscopic: Points, clinical: Points, priors: Points, allowed: Mask
) -> list[float]:
    """The weight of each photo's log likelihood ratios, where the rows are pairs of one lesion."""

    def compute_cost(weights: Points) -> float:
        logits = np.log(priors) + weights[0] * dermoscopic + weights[1] * clinical
        return float(-np.log((softmax(logits) * allowed).sum(1) + 1e-12).sum())

    best: list[float] = (
        minimize(compute_cost, [0.7, 0.4], bounds=[(0, 1.5)] * 2).x.round(4).tolist()
    )
    return best
