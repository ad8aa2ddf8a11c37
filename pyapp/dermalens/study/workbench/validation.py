"""Ways to hold images out. Those of one lesion or patient always stay together."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import LeaveOneGroupOut, StratifiedGroupKFold

from dermalens.study.workbench.samples import Samples

Indices = NDArray[np.intp]
Fold = tuple[Indices, Indices]
"""The rows to fit on, and the rows to test on."""


def _sample_groups(
    members: list[Indices], groups: Indices, rng: np.random.Generator
) -> list[Indices]:
    """Reduces each array of row indices to the group count of the one with the fewest groups."""
    present = [np.unique(groups[indices]) for indices in members]
    group_count = min(map(len, present))
    return [
        indices[np.isin(groups[indices], rng.permutation(available)[:group_count])]
        for indices, available in zip(members, present, strict=True)
    ]


def _sample_rows(
    members: list[Indices], groups: Indices, rng: np.random.Generator
) -> list[Indices]:
    """Reduces each array of row indices to the shortest one's length. Every group keeps a row."""
    row_count, sampled = min(map(len, members)), []
    for indices in members:
        priority = rng.random(len(indices))
        priority[np.unique(groups[indices], return_index=True)[1]] = -1
        sampled.append(indices[priority.argsort(kind="stable")[:row_count]])
    return sampled


def equalise_training_sets(samples: Samples, folds: list[Fold]) -> list[Fold]:
    """Drops training rows until all folds have the same group count and row count of each class.

    Holding out a melanoma otherwise leaves fewer melanomas to learn from, which lowers exactly the
    melanomas' scores: pooled over the folds, noise then scores far below chance.
    """
    groups, rng = np.unique(samples.groups, return_inverse=True)[1], np.random.default_rng(0)
    by_class = []
    for label in (True, False):
        members = [training[samples.labels[training] == label] for training, _ in folds]
        by_class.append(_sample_rows(_sample_groups(members, groups, rng), groups, rng))
    return [
        (np.sort(np.r_[positives, negatives]), test)
        for positives, negatives, (_, test) in zip(*by_class, folds, strict=True)
    ]


def split_k_fold(samples: Samples, fold_count: int) -> list[Fold]:
    """Folds with about the same mix of classes; no more than the rarer class has groups."""
    fold_count = max(min(fold_count, *samples.count_groups()), 2)
    splitter = StratifiedGroupKFold(fold_count, shuffle=True, random_state=0)
    folds = splitter.split(samples.rows, samples.labels, samples.groups)
    return equalise_training_sets(samples, [fold for fold in folds if len(fold[1])])


def split_leave_one_out(samples: Samples, _fold_count: int) -> list[Fold]:
    """Holds out each group in turn: one fit for each, so it suits small tables.

    A group of the other class is also left out of each fit, so that the mix of classes does not
    depend on the image that is tested.
    """
    folds = list(LeaveOneGroupOut().split(samples.rows, groups=samples.groups))
    return equalise_training_sets(samples, folds)


def split_in_half(samples: Samples, _fold_count: int) -> list[Fold]:
    """Each half tests the model of the other, as in Iyatomi et al."""
    return split_k_fold(samples, 2)
