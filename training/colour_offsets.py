"""Fits how far the classifier's score for each colour moves that colour's limit."""

from itertools import product

import numpy as np

from dermalens.findings.colours import COLOURS, COUNTS_FROM, limit_offset, name_pixels
from dermalens.types import Plane, Points

SLOPES = (0, 3, 5, 7)  # CIELAB units for one standard deviation of the score
BIASES = (-6, -4, -2, 0, 2, 4, 6)
SHRINKAGE = 2e-4  # of balanced accuracy, for a squared unit of bias: the rules' limits are a prior

Line = tuple[float, float]
"""The factor and the intercept that turn a score into an offset."""


def fit_colour_offsets(
    lab: Plane, scores: dict[str, Points], truth: dict[str, Points]
) -> tuple[dict[str, Line], dict[str, Points]]:
    """Each colour's line, and its share in each image under the fitted offsets.

    `lab` is (3, images, pixels). `scores` are held out, and `truth` is NaN where it is unknown.
    A search for the best balanced accuracy takes one colour at a time, twice over.
    """
    plain = name_pixels(lab, {})
    offsets: dict[str, Plane] = {}
    lines: dict[str, Line] = {}

    def compute_offsets(name: str, line: Line) -> Plane:
        values = line[0] * scores[name][:, None] + line[1]
        return limit_offset(values, (plain == COLOURS.index(name)).mean(1, keepdims=True))

    def compute_shares(name: str, line: Line) -> Points:
        names = name_pixels(lab, offsets | {name: compute_offsets(name, line)})
        return np.asarray((names == COLOURS.index(name)).mean(1))

    for name in [*scores] * 2:
        mean, deviation, costs = float(scores[name].mean()), float(scores[name].std()), {}
        for slope, bias in product(SLOPES, BIASES):
            line = (slope / deviation, bias - slope * mean / deviation)
            squares = compute_shares(name, line) ** 2
            called = squares / (squares + COUNTS_FROM**2)  # a soft step, which ranks more steadily
            errors = called[truth[name] == 0].mean() - called[truth[name] == 1].mean()
            costs[line] = errors / 2 + SHRINKAGE * bias**2
        lines[name] = min(costs, key=costs.__getitem__)
        offsets[name] = compute_offsets(name, lines[name])
    return lines, {name: compute_shares(name, each) for name, each in lines.items()}
