"""Finds copies of one photo among the rows of a table of features.

Most features ignore a turn, a flip, a crop and recompression, so a copy's row is far nearer to
the original's than other lesions' rows are.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors

from dermalens.types import Mask, Points

MIN_COLUMNS = 20  # with fewer, unrelated rows are often near by chance
NEIGHBOUR_COUNT = 8
MAX_DISTANCE_RATIO = 0.6  # set on altered copies and second photos of `train` lesions


def find_near_duplicates(rows: Points) -> NDArray[np.intp] | None:
    """Pairs of row indices, shaped (2, pairs). None if too few columns vary to tell.

    Each column is replaced by its ranks. Two rows are a pair if their distance is under 0.6 of
    either one's distance to its eighth neighbour.
    """
    rows = rows[:, np.fmax.reduce(rows) > np.fmin.reduce(rows)]
    if rows.shape[1] < MIN_COLUMNS:
        return None
    ranks = rankdata(np.where(np.isnan(rows), np.nanmedian(rows, 0), rows), axis=0)
    search = NearestNeighbors(n_neighbors=min(NEIGHBOUR_COUNT, len(rows) // 3), algorithm="brute")
    distances, neighbours = search.fit(ranks).kneighbors()
    scales = np.minimum(distances[:, -1:], distances[neighbours, -1])
    first, position = np.nonzero(distances <= MAX_DISTANCE_RATIO * scales)
    return np.array([first, neighbours[first, position]], np.intp)


def merge_groups(
    groups: NDArray[np.str_], pairs: NDArray[np.intp], is_identified: Mask
) -> NDArray[np.str_]:
    """Joins the groups of each pair, unless the labels identify the lesions of both rows."""
    names, indices = np.unique(groups, return_inverse=True)
    first, second = indices[pairs[:, ~is_identified[pairs].all(0)]]
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(names), len(names)))
    components = connected_components(links, directed=False)[1]
    return np.asarray(names[np.unique(components, return_index=True)[1]][components[indices]])
