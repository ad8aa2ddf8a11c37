"""Ways to keep the rarer class from being ignored. Oliveira et al., section 3.

A balancer runs after every split, inner ones included: a copy of a row is never held out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.utils.class_weight import compute_sample_weight

from dermalens.types import Mask, Points

SMOTE_NEIGHBOURS = 5
NOISE_DEVIATION = 0.1  # of a feature's deviation in the rarer class; the review gives no value


@dataclass(frozen=True, eq=False)
class TrainingSet:
    rows: Points
    labels: Mask
    weights: Points


Balancer = Callable[[Points, Mask], TrainingSet]


def keep_class_ratio(rows: Points, labels: Mask) -> TrainingSet:
    """Leaves the classes as they are, so that scores follow the table's own mix."""
    return TrainingSet(rows, labels, np.ones(len(labels)))


def _resample(sampler: BaseSampler, rows: Points, labels: Mask) -> TrainingSet:
    resampled_rows, resampled_labels = sampler.fit_resample(rows, labels.astype(int))
    return keep_class_ratio(resampled_rows, resampled_labels.astype(bool))


def weight_classes(rows: Points, labels: Mask) -> TrainingSet:
    """Weights both classes equally, or oversamples for a classifier that takes no weights."""
    return TrainingSet(rows, labels, compute_sample_weight("balanced", labels))


def oversample_rows(rows: Points, labels: Mask) -> TrainingSet:
    """Repeats rows of the rarer class at random."""
    return _resample(RandomOverSampler(random_state=0), rows, labels)


def oversample_with_noise(rows: Points, labels: Mask) -> TrainingSet:
    """Repeats rows of the rarer class, and adds Gaussian noise so that no two are equal.

    Barata et al. The review gives no amount of noise: here it is a tenth of each feature's standard
    deviation within that class.
    """
    repeated = oversample_rows(rows, labels)
    deviations = rows[labels == repeated.labels[-1]].std(0)
    noise = np.random.default_rng(0).normal(0, NOISE_DEVIATION, repeated.rows.shape) * deviations
    noise[: len(rows)] = 0  # the sampler puts the original rows first
    return replace(repeated, rows=repeated.rows + noise)


def undersample_rows(rows: Points, labels: Mask) -> TrainingSet:
    """Drops rows of the commoner class at random."""
    return _resample(RandomUnderSampler(random_state=0), rows, labels)


def synthesise_rows(rows: Points, labels: Mask) -> TrainingSet:
    """Makes new rows of the rarer class between neighbouring ones: Chawla et al.'s SMOTE."""
    neighbour_count = min(SMOTE_NEIGHBOURS, int(np.bincount(labels).min()) - 1)
    if neighbour_count == 0:
        return oversample_rows(rows, labels)
    return _resample(SMOTE(k_neighbors=neighbour_count, random_state=0), rows, labels)
