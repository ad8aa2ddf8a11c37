"""Which of a finding's scoring pixels are drawn. The limits were set on `train` images."""

import math

import numpy as np
from scipy import ndimage

from dermalens.findings.colours import BROWN_INDICES, COLOURS, UNNAMED, Colours
from dermalens.findings.structures import MORE_THAN_TWO
from dermalens.imaging.windows import window_count
from dermalens.types import Mask

MIN_MARK_COUNTS = {
    **dict.fromkeys(("streaks", "irregular_streaks"), MORE_THAN_TWO),
    **dict.fromkeys(("dots", "globules", "irregular_dots_globules"), MORE_THAN_TWO),
    **dict.fromkeys(("vessels", "atypical_vessels"), 6),  # fewer are mostly chance lines
    "milia_like_cysts": 2,
    "arborising_vessels": 1,
}
"""The findings that are drawn as lines or spots. With fewer marks, one is not localised."""
MIN_PART_SHARE = 0.02  # of the lesion: a smaller connected part of an area is not drawn
MIN_TOTAL_SHARES = dict.fromkeys(("network", "hypopigmentation", "regression"), 0.08)
"""Of the lesion. Any texture passes for a few meshes, and any bay of skin for a small pale area."""
DENSE_PATTERNS = {
    "network": 0.5,
    "atypical_network": 0.5,
    "structureless": 0.25,
    "blue_white_veil": 0.25,
}
"""Each is drawn only where it fills half of a window, which specks and the band of an edge do not.

The value is the window's width, over the lesion's radius.
"""
_LINES = ("network", "atypical_network", "streaks", "irregular_streaks")
_SPOTS = ("dots", "globules", "irregular_dots_globules", "milia_like_cysts")
CONFOUNDED_BY = {
    "ulceration": (*_LINES, *_SPOTS, "irregular_blotches", "atypical_vessels"),
    "keratin": _SPOTS,
    "lacunae": ("vessels", "atypical_vessels", "irregular_blotches"),
    "parallel": _LINES,
}
"""Where the key is present, it passes the pixel rules of these findings: they are not localised."""

_BROWN_OR_UNNAMED = (*BROWN_INDICES, UNNAMED)
ALLOWED_COLOURS = {
    "blue_white_veil": (COLOURS.index("blue_grey"),),
    "network": _BROWN_OR_UNNAMED,
    "atypical_network": _BROWN_OR_UNNAMED,
    "irregular_blotches": tuple(map(COLOURS.index, ("black", "dark_brown", "blue_grey"))),
    # An unnamed pixel has the colour of the skin.
    **dict.fromkeys(("structureless", "milia_like_cysts"), tuple(range(len(COLOURS)))),
}
"""The values of the colour map over which each finding may be drawn."""


def select_drawn_region(name: str, pixels: Mask, colours: Colours, area: int) -> Mask | None:
    """None if the finding is not localised. `area` is the lesion's, in pixels."""
    if name in ALLOWED_COLOURS:
        pixels = pixels & np.isin(np.arange(UNNAMED + 1), ALLOWED_COLOURS[name]).take(colours.map)
    if name in DENSE_PATTERNS:
        width = 2 * round(DENSE_PATTERNS[name] * math.sqrt(area / math.pi) / 2) + 1
        pixels = pixels & (window_count(pixels, width) > width**2 // 2)
    if np.count_nonzero(pixels) <= MIN_TOTAL_SHARES.get(name, 0) * area:
        return None
    parts, part_count = ndimage.label(pixels, np.ones((3, 3)))
    if name in MIN_MARK_COUNTS:
        return pixels if part_count >= MIN_MARK_COUNTS[name] else None
    is_large = np.bincount(parts[pixels]) > MIN_PART_SHARE * area
    return np.asarray(is_large.take(parts)) if is_large.any() else None
