"""The k nearest neighbours, under the four distances of Oliveira et al., section 3.1."""

from typing import Literal, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.utils import gen_batches

from dermalens.types import Mask, Points

Distance = Literal["euclidean", "kolmogorov", "kullback-leibler", "bhattacharyya"]
TIE_TOLERANCE = 1e-5
"""A row this close to the k-th distance also votes, so that rounding does not break ties."""
BATCH_ROWS = 256
MAX_Z_SCORE = 6  # beyond it, a bin would be too small for the ONNX file's 32-bit floats


def convert_to_histograms(rows: Points) -> Points:
    """Each z-score divides an equal share between two bins: its sigmoid, and the rest."""
    upper = expit(np.clip(rows, -MAX_Z_SCORE, MAX_Z_SCORE))
    return np.asarray(np.hstack([upper, 1 - upper]) / rows.shape[1])


def compute_distances(first: Points, second: Points, distance: Distance) -> Points:
    """From each row of `first` to each of `second`. All but `euclidean` take histograms.

    `euclidean` is the mean squared difference, which orders neighbours as its root does.
    """
    match distance:
        case "euclidean":
            return np.asarray(cdist(first, second, "sqeuclidean") / first.shape[1], float)
        case "kolmogorov":
            return np.asarray(cdist(first.cumsum(1), second.cumsum(1), "chebyshev"), float)
        case "kullback-leibler":
            own = (first * np.log(first)).sum(1, keepdims=True)
            return np.asarray(own - first @ np.log(second).T)
        case "bhattacharyya":
            return np.asarray(-np.log(np.sqrt(first) @ np.sqrt(second).T))


class NeighbourVote:
    """The weighted share of positives among the k nearest rows."""

    references: Points
    labels: Mask
    weights: Points

    def __init__(self, distance: Distance, neighbour_count: int) -> None:
        self.distance: Distance = distance
        self.neighbour_count = neighbour_count

    def _convert_rows(self, rows: Points) -> Points:
        return rows if self.distance == "euclidean" else convert_to_histograms(rows)

    def fit(self, rows: Points, labels: Mask, sample_weight: Points) -> Self:
        self.references, self.labels, self.weights = self._convert_rows(rows), labels, sample_weight
        return self

    def predict_proba(self, rows: Points) -> Points:
        scores, last = np.empty(len(rows)), self.neighbour_count - 1
        for batch in gen_batches(len(rows), BATCH_ROWS):
            queries = self._convert_rows(rows[batch])
            distances = compute_distances(queries, self.references, self.distance)
            voters = distances <= np.partition(distances, last)[:, [last]] + TIE_TOLERANCE
            scores[batch] = voters @ (self.weights * self.labels) / (voters @ self.weights)
        return np.column_stack([1 - scores, scores])
