"""The figures of an evaluation, each with a bootstrap interval by group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import auc, roc_curve

from dermalens.models.views import DIAGNOSES
from dermalens.study.cases import Case
from dermalens.types import Mask, Points

RESAMPLES = 400
FEWEST_CANCERS = 20
DERMATOLOGISTS_SENSITIVITY = 0.857
FAILED_OUTLINE = 0.65  # ISIC 2018 scores a lower Jaccard index as 0
CALIBRATION_BINS = 10
SEVEN_CLASSES = tuple(name for name in DIAGNOSES if name != "SCC")


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    """With `low`, the 95% interval."""
    count: int


Groups = NDArray[np.str_]


def _groups(cases: Sequence[Case]) -> Groups:
    return np.array([case.truth.group for case in cases], str)


def bootstrap(groups: Groups, statistic: Callable[[Points], float]) -> Figure:
    """`statistic` takes how often each image was drawn. Groups are drawn whole."""
    names, members = np.unique(groups, return_inverse=True)
    evenly = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), evenly, RESAMPLES)
    low, high = np.nanpercentile(
        [statistic(draw[members].astype(float)) for draw in draws], [2.5, 97.5]
    )
    return Figure(statistic(np.ones(len(groups))), float(low), float(high), len(groups))


def estimate(cases: Sequence[Case], statistic: Callable[[Points], float]) -> Figure | None:
    return bootstrap(_groups(cases), statistic) if cases else None


def share(groups: Groups, values: Points | Mask) -> Figure:
    return bootstrap(groups, lambda weights: float(values @ weights / weights.sum()))


def mean(cases: Sequence[Case], value: Callable[[Case], float]) -> Figure | None:
    return (
        share(_groups(cases), np.array([value(case) for case in cases], float)) if cases else None
    )


def select_labelled(cases: Sequence[Case], name: str) -> Sequence[Case]:
    """A cancer of unknown kind says nothing about the score for melanoma."""
    return cases if name == "malignant" else [c for c in cases if c.truth.is_melanoma is not None]


def is_fully_labelled(cases: Sequence[Case], name: str) -> bool:
    """A frequency needs every label: leaving out only cancers would bias it."""
    return len(select_labelled(cases, name)) == len(cases)


def labels_and_scores(cases: Sequence[Case], name: str) -> tuple[Mask, Points]:
    """`melanoma` against all else, `malignant` against all else, or melanoma by `tds`.

    For `melanoma`, pass the cases through `select_labelled` first.
    """
    truths = [
        c.truth.is_cancer if name == "malignant" else c.truth.diagnosis == "MEL" for c in cases
    ]
    scores = [case.tds if name == "tds" else case.score(name) for case in cases]
    return np.array(truths, bool), np.array(scores, float)


def from_roc(
    groups: Groups, labels: Mask, scores: Points, read: Callable[[Points, Points], float]
) -> Figure:
    """`read` takes a curve's false alarms and sensitivities."""

    def statistic(weights: Points) -> float:
        if not (weights[labels].any() and weights[~labels].any()):
            return np.nan
        false_alarms, sensitivity, _ = roc_curve(labels, scores, sample_weight=weights)
        return float(read(false_alarms, sensitivity))

    return bootstrap(groups, statistic)


def _from_roc(
    cases: Sequence[Case], name: str, read: Callable[[Points, Points], float]
) -> Figure | None:
    labels, scores = labels_and_scores(cases := select_labelled(cases, name), name)
    if labels.sum() < FEWEST_CANCERS or labels.all():
        return None
    return from_roc(_groups(cases), labels, scores, read)


def area_under_roc(cases: Sequence[Case], name: str) -> Figure | None:
    return _from_roc(cases, name, auc)


def specificity_beside_dermatologists(cases: Sequence[Case]) -> Figure | None:
    """For melanoma, at the sensitivity that experienced dermatologists reach with dermoscopy."""
    return _from_roc(
        cases,
        "melanoma",
        lambda alarms, found: 1 - np.interp(DERMATOLOGISTS_SENSITIVITY, found, alarms),
    )


def calibration_bins(scores: Points) -> Points:
    """Whether each score falls in each tenth of the scale, shaped (bins, scores)."""
    bins = np.minimum(scores * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return np.asarray(np.eye(CALIBRATION_BINS)[bins].T)


def calibration_error(cases: Sequence[Case], name: str) -> Figure | None:
    """The mean gap between probability and frequency, over ten equal bins."""
    if not is_fully_labelled(cases, name):
        return None
    labels, scores = labels_and_scores(cases, name)
    gaps = calibration_bins(scores) * (scores - labels)
    return estimate(cases, lambda weights: float(np.abs(gaps @ weights).sum() / weights.sum()))


def seven_class_labels(cases: Sequence[Case]) -> tuple[list[int], list[int]]:
    """True and predicted indices into `SEVEN_CLASSES`, under equal priors. SCC counts as AKIEC."""
    indices = [SEVEN_CLASSES.index("AKIEC" if name == "SCC" else name) for name in DIAGNOSES]
    truths, predictions = [], []
    for case in cases:
        assert case.classifier is not None
        probabilities, priors = (
            np.bincount(indices, [case.classifier[field][name] for name in DIAGNOSES])
            for field in ("probabilities", "priors")
        )
        truths.append(indices[DIAGNOSES.index(case.truth.diagnosis)])
        predictions.append(int((probabilities / priors).argmax()))
    return truths, predictions


def balanced_accuracy(cases: Sequence[Case]) -> Figure | None:
    """The mean recall of the classes that are there."""
    truths, predictions = map(np.array, seven_class_labels(cases))

    def statistic(weights: Points) -> float:
        totals = np.bincount(truths, weights)
        right = np.bincount(truths, weights * (truths == predictions))
        return float((right[totals > 0] / totals[totals > 0]).mean())

    return estimate(cases, statistic)
