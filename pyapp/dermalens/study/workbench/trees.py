"""Decision trees that scikit-learn lacks, or fits differently from one release to the next."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, xlogy
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from dermalens.types import Mask, Points

CONFIDENCE, MIN_LEAF_ROWS = 0.25, 2  # C4.5's defaults
MAX_DEPTH = 40


class BootstrapForest:
    """The mean of trees that are each fitted to a sample drawn in proportion to the weights.

    scikit-learn's forests draw by weight from 1.9 on, and uniformly in the page's 1.8.
    """

    def __init__(self, prototype: DecisionTreeClassifier, tree_count: int) -> None:
        self.trees = [clone(prototype).set_params(random_state=seed) for seed in range(tree_count)]

    def fit(self, rows: Points, labels: Mask, sample_weight: Points) -> Self:
        rng, rows32 = np.random.default_rng(0), np.ascontiguousarray(rows, np.float32)
        for tree in self.trees:
            drawn = rng.choice(len(rows), len(rows), p=sample_weight / sample_weight.sum())
            counts = np.bincount(drawn.astype(np.intp), minlength=len(rows)).astype(float)
            tree.fit(rows32, labels, counts, check_input=False)
        return self

    def predict_proba(self, rows: Points) -> Points:
        rows32 = np.ascontiguousarray(rows, np.float32)
        return np.asarray(np.mean([tree.predict_proba(rows32, False) for tree in self.trees], 0))


@dataclass(frozen=True)
class Split:
    column: int
    threshold: float
    """A value up to and including it takes the lower branch."""


@dataclass(frozen=True)
class Node:
    score: float
    estimated_errors: float
    branches: tuple[Split, Node, Node] | None = None


def estimate_error_rate(error_count: float, row_count: float) -> float:
    """C4.5's pessimistic estimate: the upper binomial limit at a confidence of 25%."""
    return float(betaincinv(error_count + 1, row_count - error_count, 1 - CONFIDENCE))


def _compute_total_entropy(part: Points, total: Points) -> Points:
    """`total` times the entropy in bits of its division into `part` and the rest."""
    rest = np.maximum(total - part, 0)
    return np.asarray((xlogy(total, total) - xlogy(part, part) - xlogy(rest, rest)) / math.log(2))


def find_split(rows: Points, labels: Mask, weights: Points) -> Split | None:
    """The highest gain ratio among the columns whose best threshold has at least average gain.

    As in release 8 of C4.5, a column's gain is reduced by the bits that name its threshold.
    """
    order = rows.argsort(0, kind="stable")
    values = np.take_along_axis(rows, order, 0)
    totals, positives = weights[order].cumsum(0), (weights * labels)[order].cumsum(0)
    total, positive = totals[-1], positives[-1]
    remaining = _compute_total_entropy(positives, totals)
    remaining += _compute_total_entropy(np.maximum(positive - positives, 0), total - totals)
    gains = ((_compute_total_entropy(positive, total) - remaining) / total)[:-1].round(9)
    allowed = np.diff(values, axis=0) > 1e-6
    allowed[: MIN_LEAF_ROWS - 1] = allowed[len(rows) - MIN_LEAF_ROWS :] = False
    cuts, columns = np.where(allowed, gains, -1).argmax(0), np.arange(rows.shape[1])
    gain = gains[cuts, columns] - np.log2(np.maximum(allowed.sum(0), 1)) / len(rows)
    if not (useful := allowed.any(0) & (gain > 0)).any():
        return None
    ratios = gain * total / _compute_total_entropy(totals[cuts, columns], total)
    candidates = useful & (gain >= gain[useful].mean() - 1e-9)
    column = int(np.where(candidates, ratios.round(9), -1).argmax())
    return Split(column, float(values[cuts[column] : cuts[column] + 2, column].mean()))


def grow_tree(rows: Points, labels: Mask, weights: Points, depth: int = 0) -> Node:
    """Grows and prunes: a split stays only if it lowers the estimated errors."""
    total, positive = float(weights.sum()), float(weights @ labels)
    error_rate = estimate_error_rate(max(min(positive, total - positive), 0), total)
    leaf = Node((positive + 1) / (total + 2), total * error_rate)
    divisible = depth < MAX_DEPTH and 0 < labels.sum() < len(labels)
    if not divisible or (split := find_split(rows, labels, weights)) is None:
        return leaf
    below = rows[:, split.column] <= split.threshold
    lower, upper = (grow_tree(rows[s], labels[s], weights[s], depth + 1) for s in (below, ~below))
    errors = lower.estimated_errors + upper.estimated_errors
    return (
        Node(leaf.score, errors, (split, lower, upper)) if errors < leaf.estimated_errors else leaf
    )


def _score_rows(node: Node, rows: Points) -> NDArray[np.float64]:
    scores = np.full(len(rows), node.score)
    if node.branches:
        split, lower, upper = node.branches
        below = rows[:, split.column] <= split.threshold
        scores[below], scores[~below] = (
            _score_rows(lower, rows[below]),
            _score_rows(upper, rows[~below]),
        )
    return scores


class GainRatioTree:
    root: Node

    def fit(self, rows: Points, labels: Mask, sample_weight: Points) -> Self:
        self.root = grow_tree(rows, labels, sample_weight)
        return self

    def predict_proba(self, rows: Points) -> Points:
        scores = _score_rows(self.root, rows)
        return np.column_stack([1 - scores, scores])
