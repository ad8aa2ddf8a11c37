"""BD-DBSCAN, reconstructed from the abstract and introduction of Mete, Kockara and Aydin, 2011.

The paper's method section was not at hand. Those parts say that a cluster is at all times one or
more simple polygons, and that it is expanded only at their boundary. Here each region query adds
the convex hull of the points that it finds, and a point inside the union is never queried.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from dermalens.literature.preprocess.grey import hsl_lightness
from dermalens.literature.preprocess.threshold import intermeans_level
from dermalens.types import Mask, Pixels

RADIUS = 5
FEWEST_NEIGHBOURS = 40  # of the 81 pixels within the radius, the point itself among them

_DOWN, _ACROSS = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
DISC = np.hypot(_DOWN, _ACROSS) <= RADIUS
_DIRECTIONS = np.array([[np.cos(a), np.sin(a)] for a in (np.arange(24) + 0.5) * np.pi / 12]).T
Point = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: NDArray[np.integer]
    """From 1 inside each cluster's polygons, and 0 elsewhere."""
    queries: int
    """Plain DBSCAN makes one for every point."""


def _hull(found: Mask) -> Mask:
    """The convex polygon around a query's points, whose corners are extreme in some direction."""
    points = np.argwhere(found)[:, ::-1]
    polygon = Image.new("1", found.shape)
    corners = points[(points @ _DIRECTIONS).argmax(0)]
    ImageDraw.Draw(polygon).polygon(corners.ravel().tolist(), fill=1)
    return np.asarray(found | np.asarray(polygon))


class _Search:
    def __init__(self, points: Mask) -> None:
        self.points = np.pad(points, RADIUS)
        self.queried = np.zeros_like(self.points)
        self.covered = np.zeros_like(self.points)

    def _is_inside(self, point: Point) -> bool:
        row, column = point
        return bool(self.covered[row - 1 : row + 2, column - 1 : column + 2].all())

    def expand(self, seed: Point) -> None:
        waiting = [seed]
        while waiting:
            row, column = point = waiting.pop()
            if self.queried[point] or self._is_inside(point):
                continue
            self.queried[point] = True
            window = np.s_[row - RADIUS : row + RADIUS + 1, column - RADIUS : column + RADIUS + 1]
            found = self.points[window] & DISC
            if np.count_nonzero(found) < FEWEST_NEIGHBOURS:
                continue
            gained = ~self.covered[window]
            self.covered[window] |= DISC if np.array_equal(found, DISC) else _hull(found)
            offsets = np.argwhere(found & gained) - RADIUS
            outermost_last = offsets[np.hypot(*offsets.T).argsort()] + point
            waiting += map(tuple, outermost_last.tolist())


def boundary_driven_dbscan(points: Mask) -> Clusters:
    """Clusters the set pixels. Polygons that meet are one cluster."""
    search = _Search(points)
    for row, column in np.argwhere(search.points).tolist():
        if not search.covered[row, column]:
            search.expand((row, column))
    labels, _ = ndimage.label(search.covered[RADIUS:-RADIUS, RADIUS:-RADIUS])
    return Clusters(labels, int(search.queried.sum()))


def dark_pixels(pixels: Pixels) -> Mask:
    lightness = hsl_lightness(pixels)
    return np.asarray(lightness < intermeans_level(lightness))


def bd_dbscan(pixels: Pixels) -> Mask:
    """Thresholds HSL lightness by intermeans, then clusters by density. It finds several lesions.

    Mete et al., reconstructed from their abstract and introduction: DBSCAN that expands a cluster
    only at the boundary of its polygons. The radius, 5 pixels, and the 40 neighbours are ours.
    """
    return np.asarray(boundary_driven_dbscan(dark_pixels(pixels)).labels > 0)
