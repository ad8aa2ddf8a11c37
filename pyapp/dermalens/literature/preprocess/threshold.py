"""Levels that split a grey image into two classes. scikit-image's own need compiled code."""

import numpy as np

from dermalens.types import Plane, Points

BINS = 256


def _splits(values: Plane) -> tuple[Points, Points, Points, Points]:
    """For a cut after each bin: its level, the share below it, and the two classes' means."""
    counts, edges = np.histogram(values, BINS)
    levels = (edges[:-1] + edges[1:]) / 2
    below, mass = counts.cumsum()[:-1], (counts * levels).cumsum()
    lower = mass[:-1] / np.maximum(below, 1)
    upper = (mass[-1] - mass[:-1]) / np.maximum(values.size - below, 1)
    return levels[:-1].astype(float), below / values.size, lower, upper


def _between_class_variance(values: Plane) -> tuple[Points, Points]:
    levels, share, lower, upper = _splits(values)
    return levels, share * (1 - share) * (upper - lower) ** 2


def otsu_level(values: Plane) -> float:
    """The level with the most variance between the classes. Otsu, 1979."""
    levels, variance = _between_class_variance(values)
    return float(levels[variance.argmax()])


def separability(values: Plane) -> float:
    """The share of all variance that lies between Otsu's classes: 1 for two flat greys."""
    return float(_between_class_variance(values)[1].max() / max(float(values.var()), 1e-12))


def intermeans_level(values: Plane) -> float:
    """The lowest level that lies midway between the classes' means. Ridler and Calvard, 1978."""
    levels, _, lower, upper = _splits(values)
    return float(levels[((lower + upper) / 2 - levels < levels[1] - levels[0]).argmax()])
