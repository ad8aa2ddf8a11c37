"""Reduces many colours to a few, with no part left to chance."""

import numpy as np
from scipy.cluster.vq import kmeans

from dermalens.types import Plane


def spread_centres(rows: Plane, count: int) -> Plane:
    """Rows at even steps of the first column, from nearly its lowest to nearly its highest."""
    lowest, highest = np.quantile(rows[:, 0], [0.01, 0.95]).tolist()
    return np.asarray(rows[np.abs(rows[:, :1] - np.linspace(lowest, highest, count)).argmin(0)])


def k_means(rows: Plane, count: int) -> Plane:
    """The centres, by their first column. There are fewer if the rows have fewer colours."""
    centres = kmeans(rows, spread_centres(rows, count), thresh=1e-2)[0]
    return np.asarray(centres[centres[:, 0].argsort()], np.float32)
