"""Selectors that measure information. Oliveira et al., Feature selection.

Each feature is first cut into up to eight bins of equal count. CFS, FCBF and MIFS then keep only
the cut that says most about the class: among finer bins, any two features look alike by chance.
"""

import numpy as np
from numpy.typing import NDArray

from dermalens.study.workbench.samples import Samples
from dermalens.types import Points

BINS = 8
ROWS_A_BIN = 10
MIFS_BETA = 0.5
Columns = NDArray[np.intp]
Bins = NDArray[np.intp]


def binned(rows: Points) -> Bins:
    count = int(np.clip(len(rows) // ROWS_A_BIN, 2, BINS))
    edges = np.quantile(rows, np.arange(1, count) / count, axis=0)
    # Counted from above too, so that a feature that is mostly one value keeps its rare others.
    return np.asarray((rows > edges[:, None]).sum(0) + (rows >= edges[0]), np.intp)


def _entropies(bins: Bins) -> Points:
    """Of each column, in bits."""
    width = int(bins.max()) + 1
    cells = bins + width * np.arange(bins.shape[1])
    shares = np.bincount(cells.ravel(), minlength=width * bins.shape[1]).reshape(-1, width) / len(
        bins
    )
    return np.asarray(-(shares * np.log2(np.maximum(shares, 1e-12))).sum(1))


def information(bins: Bins, other: Bins) -> Points:
    """The mutual information of each column with one other variable, in bits."""
    joint = bins * (other.max() + 1) + other[:, None]
    return _entropies(bins) + _entropies(other[:, None]) - _entropies(joint)


def _uncertainty(bins: Bins, other: Bins) -> Points:
    """Symmetrical uncertainty: 0 for independent variables, 1 for equivalent ones."""
    return (
        2
        * information(bins, other)
        / np.maximum(_entropies(bins) + _entropies(other[:, None]), 1e-12)
    )


def _halved(samples: Samples) -> Bins:
    bins, labels = binned(samples.rows), samples.labels.astype(int)
    gains = [information((bins > cut).astype(int), labels) for cut in range(BINS)]
    return np.asarray(bins > np.round(gains, 9).argmax(0), np.intp)


def best(scores: Points, keep: int) -> Columns:
    """Scores are rounded, so that ties fall the same way on every platform."""
    return np.argsort(-scores.round(9), kind="stable")[:keep]


def rank_by_information_gain(samples: Samples, keep: int) -> Columns:
    """Ranks by information gain: each feature's mutual information with the class, on its own.

    It keeps near copies of a good feature. `mifs` is the selector that avoids them.
    """
    return best(information(binned(samples.rows), samples.labels.astype(int)), keep)


def select_by_mifs(samples: Samples, keep: int) -> Columns:
    """Adds the feature that says most about the class, less what it shares with those chosen.

    Battiti's MIFS. The penalty is 0.5 times the sum of the mutual informations with the chosen
    features.
    """
    bins = _halved(samples)
    criterion = information(bins, samples.labels.astype(int))
    chosen: list[int] = []
    for _ in range(min(keep, len(criterion))):
        chosen.append(int(criterion.round(9).argmax()))
        criterion -= MIFS_BETA * information(bins, bins[:, chosen[-1]])
        criterion[chosen] = -np.inf
    return np.array(chosen)


def gain_ratio(samples: Samples, keep: int) -> Columns:
    """Information gain over the feature's own entropy. Quinlan, in Oliveira et al."""
    bins = binned(samples.rows)
    return best(
        information(bins, samples.labels.astype(int)) / np.maximum(_entropies(bins), 1e-12), keep
    )


def correlation_based(samples: Samples, keep: int) -> Columns:
    """Adds features while the set's merit rises: like the class, and unlike each other.

    Hall's CFS, in Oliveira et al., with symmetrical uncertainty and a greedy forward search.
    """
    bins = _halved(samples)
    relevance = _uncertainty(bins, samples.labels.astype(int))
    chosen: list[int] = []
    shared, redundancy, merit = np.zeros(len(relevance)), 0.0, -1.0
    while len(chosen) < keep:
        merits = (relevance[chosen].sum() + relevance) / np.sqrt(
            len(chosen) + 1 + 2 * (redundancy + shared)
        )
        merits[chosen] = -1
        if merits.max() <= merit + 1e-9:
            break
        chosen.append(int(merits.round(9).argmax()))
        merit, redundancy = merits.max(), redundancy + shared[chosen[-1]]
        shared += _uncertainty(bins, bins[:, chosen[-1]])
    return np.array(chosen)


def fast_correlation_based(samples: Samples, keep: int) -> Columns:
    """Takes features by relevance, and drops those that a taken one predicts better than the class.

    Yu and Liu's FCBF, in Oliveira et al., with a threshold of 0.
    """
    bins = _halved(samples)
    relevance = _uncertainty(bins, samples.labels.astype(int))
    waiting = best(relevance, len(relevance))
    chosen: list[int] = []
    while len(waiting) and len(chosen) < keep:
        chosen.append(waiting[0])
        waiting = waiting[_uncertainty(bins[:, waiting], bins[:, waiting[0]]) < relevance[waiting]]
        waiting = waiting[waiting != chosen[-1]]
    return np.array(chosen)
