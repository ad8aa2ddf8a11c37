"""The size and form of an outline. Lengths are in the outline's own pixels."""

import math

import numpy as np

from dermalens.types import Outline, Points

DIRECTIONS = 180
BOXES_ACROSS = (6, 9, 14, 21, 32, 48)  # over the lesion's diameter; finer ones would count pixels
GRID_SHIFTS = 4


def longest_chord(outline: Outline) -> Points:
    """The two ends of the greatest diameter, as callipers would find it."""
    angles = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    reach = outline.points @ np.array([np.cos(angles), np.sin(angles)])
    widest = reach[:, np.ptp(reach, axis=0).argmax()]
    return outline.points[[widest.argmin(), widest.argmax()]]


def compactness(outline: Outline) -> float:
    """Perimeter squared over 4 pi area: 1 for a disc, larger as the border wanders.

    Independent of scale and rotation. Messadi et al., section 4.2.1.
    """
    return outline.perimeter**2 / (4 * math.pi * outline.area)


def fractal_dimension(outline: Outline) -> float:
    """The slope of log boxes touched against log boxes across: 1 for a smooth border, up to 2.

    Box counting, as in Messadi et al., section 4.2.2. The boxes scale with the lesion, and
    each count is the mean over a few placings of the grid.
    """
    closed = np.vstack([outline.points, outline.points[:1]]) - outline.points.min(0)
    stops = np.linspace(0, len(closed) - 1, 4096)
    dense = np.array([np.interp(stops, np.arange(len(closed)), axis) for axis in closed.T])
    dense /= 2 * outline.radius
    counts = np.zeros(len(BOXES_ACROSS))
    for index, across in enumerate(BOXES_ACROSS):
        for shift in (np.arange(GRID_SHIFTS) + 0.5) / GRID_SHIFTS:
            columns, rows = (dense * across + shift).astype(int)
            counts[index] += np.count_nonzero(np.bincount(rows * (columns.max() + 1) + columns))
    log_across = np.log(BOXES_ACROSS) - np.log(BOXES_ACROSS).mean()
    return float(np.clip(log_across @ np.log(counts) / (log_across @ log_across), 1, 2))
