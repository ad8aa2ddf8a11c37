"""From any segmenter's mask to one lesion with a smooth border."""

import numpy as np
from scipy import ndimage

from dermalens.types import Mask, Outline, Points

SMOOTHING_STEPS = 2.0  # along the border: removes the pixels' staircase and no more
POINT_SPACING = 1.5
FEWEST_POINTS = 32
OFF_CENTRE_SPREAD = 0.35  # of the picture; people aim at the lesion that they mean
RIVAL_SHARE = 0.25  # of the chosen lesion's area


def choose_lesion(mask: Mask) -> tuple[Mask, int]:
    """The region that is large and central, its holes filled, and how many others rival it."""
    regions, count = ndimage.label(mask)
    if count == 0:
        return mask, 0
    rivals = 0
    if count > 1:
        down, across = (np.linspace(-0.5, 0.5, side) / OFF_CENTRE_SPREAD for side in mask.shape)
        centrality = np.outer(np.exp(-(down**2)), np.exp(-(across**2)))
        chosen = int(np.bincount(regions[mask], centrality[mask]).argmax())
        areas = np.bincount(regions[mask])
        rivals = int(np.count_nonzero(areas >= RIVAL_SHARE * areas[chosen])) - 1
        mask = regions == chosen
    outside, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    return np.asarray(outside[1:-1, 1:-1] != outside[0, 0]), rivals


def _pixel_corners(mask: Mask) -> Points:
    """Walks clockwise along the pixels' edges, with the region on the right."""
    inside = np.pad(mask, 1).data  # a memoryview reads single values fastest
    y, x = divmod(int(mask.argmax()), mask.shape[1])
    start, (dx, dy) = (x, y), (1, 0)
    corners = []
    while True:
        corners.append((x, y))
        x, y = x + dx, y + dy
        if (x, y) == start:
            return np.array(corners, float)
        ahead_right = inside[y + (dy + dx + 1) // 2, x + (dx - dy + 1) // 2]
        ahead_left = inside[y + (dy - dx + 1) // 2, x + (dx + dy + 1) // 2]
        if not ahead_right:
            dx, dy = -dy, dx
        elif ahead_left:
            dx, dy = dy, -dx


def trace(mask: Mask) -> Outline:
    """The outline of a mask that holds one region."""
    corners = _pixel_corners(mask)
    sigma = min(SMOOTHING_STEPS, len(corners) / 32)
    smooth = ndimage.gaussian_filter1d(corners, sigma, axis=0, mode="wrap")
    closed = np.vstack([smooth, smooth[:1]])
    along = np.r_[0, np.hypot(*np.diff(closed, axis=0).T).cumsum()]
    count = max(FEWEST_POINTS, round(along[-1] / POINT_SPACING))
    stops = np.linspace(0, along[-1], count, endpoint=False)
    return Outline(mask, np.column_stack([np.interp(stops, along, axis) for axis in closed.T]))
