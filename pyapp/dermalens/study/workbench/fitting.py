"""Fits an estimator to balanced rows, and a model to the held-out outputs of others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.validation import has_fit_parameter

from dermalens.study.workbench.balancing import Balancer, oversample_rows
from dermalens.study.workbench.samples import Samples
from dermalens.study.workbench.validation import split_k_fold
from dermalens.types import Points

INNER_FOLDS = 3
MIN_COEFFICIENT = 0.1
"""A few held-out rows can give a negative coefficient by chance, which would invert a member."""


class Model(Protocol):
    def predict_proba(self, rows: Points, /) -> Points: ...


class Estimator(Protocol):
    @property
    def fit(self) -> Callable[..., object]: ...


Learner = Callable[[Samples, Balancer], Model]


def fit_estimator[Fitted: Estimator](
    estimator: Fitted, samples: Samples, balance: Balancer
) -> Fitted:
    """Fits `estimator` in place, and returns it."""
    training = balance(samples.rows, samples.labels)
    if has_fit_parameter(estimator, "sample_weight"):
        estimator.fit(training.rows, training.labels, sample_weight=training.weights)
        return estimator
    if np.ptp(training.weights):
        training = oversample_rows(training.rows, training.labels)
    estimator.fit(training.rows, training.labels)
    return estimator


def is_margin_model(model: object) -> bool:
    return isinstance(model, SVC | LinearSVC)


def _compute_outputs(members: Sequence[Any], rows: Points) -> Points:
    """A column for each member: an SVM's margin, or another model's score less 0.5."""
    return np.column_stack(
        [
            member.decision_function(rows)
            if is_margin_model(member)
            else member.predict_proba(rows)[:, 1] - 0.5
            for member in members
        ]
    )


@dataclass(frozen=True, eq=False)
class Stack:
    """The sigmoid of a weighted sum of the members' outputs. With one SVM, it is Platt's."""

    members: Sequence[Any]
    coefficients: Points
    intercept: float

    def predict_proba(self, rows: Points) -> Points:
        scores = expit(_compute_outputs(self.members, rows) @ self.coefficients + self.intercept)
        return np.column_stack([1 - scores, scores])


@dataclass(frozen=True, eq=False)
class Average:
    members: Sequence[Model]

    def predict_proba(self, rows: Points) -> Points:
        return np.asarray(np.mean([member.predict_proba(rows) for member in self.members], 0))


def fit_stack(learners: Sequence[Learner], samples: Samples, balance: Balancer) -> Stack:
    """The coefficients are fitted to outputs for groups that the members have not seen."""
    outputs = np.empty((len(samples.labels), len(learners)))
    for training, test in split_k_fold(samples, INNER_FOLDS):
        members = [learn(samples[training], balance) for learn in learners]
        outputs[test] = _compute_outputs(members, samples.rows[test])
    combiner = fit_estimator(LogisticRegression(), replace(samples, rows=outputs), balance)
    coefficients = np.maximum(combiner.coef_[0], MIN_COEFFICIENT)
    intercept = combiner.intercept_[0] + (combiner.coef_[0] - coefficients) @ outputs.mean(0)
    return Stack([learn(samples, balance) for learn in learners], coefficients, float(intercept))
