"""Ridge regression in its dual form, for fewer images than numbers that describe each."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from sklearn.model_selection import GroupKFold

from dermalens.types import Plane, Points

FOLD_COUNT = 8


@dataclass(frozen=True, eq=False)
class DualFit:
    coefficients: Points
    """One for each image. They sum to 0, so the features need no centring."""
    held_out: Points
    """Each image's score from the folds without its group, with the whole fit's mean."""


def fit_dual(kernel: Plane, truth: Points, groups: list[str], *, penalty: float) -> DualFit:
    centred: Plane = kernel - kernel.mean(0) - kernel.mean(1, keepdims=True) + kernel.mean()
    system: Plane = centred + np.float32(penalty) * np.eye(len(truth), dtype=np.float32)
    residuals: Plane = np.asarray(truth - truth.mean(), np.float32)
    held_out: Points = np.zeros(len(truth))
    for train, test in GroupKFold(FOLD_COUNT).split(truth, groups=groups):
        own = solve(system[np.ix_(train, train)], residuals[train], assume_a="pos")
        held_out[test] = centred[np.ix_(test, train)] @ own
    coefficients = solve(system, residuals, assume_a="pos")
    coefficients -= coefficients.mean()
    return DualFit(coefficients.astype(float), held_out + (kernel @ coefficients).mean())


def damp_nuisance(features: Plane, differences: Plane) -> Plane:
    """`features @ inverse(1 + D'D)`, where each row of D is a change that means nothing.

    A ridge regression with the kernel `damped @ features.T` also minimises its response to D.
    """
    row_count, feature_count = differences.shape
    if feature_count < row_count:
        system = differences.T @ differences + np.eye(feature_count, dtype=np.float32)
        return np.asarray(solve(system, features.T, assume_a="pos").T, np.float32)
    system = differences @ differences.T + np.eye(row_count, dtype=np.float32)
    projections = solve(system, differences @ features.T, assume_a="pos")
    return np.asarray(features - projections.T @ differences, np.float32)
