"""Finds the photos inside a screenshot, a scan or a figure: what its plain bars enclose."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from dermalens.intake.seams import Corners, split_at_seams
from dermalens.types import Mask, Pixels

BLACK_BELOW, WHITE_ABOVE = 24, 240
LEAST_FILLED = 0.01  # of a row or column; a bar may hold that much of a JPEG's ringing
RINGING_PIXELS = 8  # a JPEG's block
STRAIGHT_SHARE = 0.8  # of the fullest row or column, which a straight edge reaches at once
PANEL_SHARE = 0.15  # of the largest panel's side; anything smaller is a caption or a button
PANEL_DENSITY = 0.5  # the filled share of its box, which a block of text does not reach
BACKGROUND_SHARE = 0.9  # of an edge of the picture, in one colour
BACKGROUND_TOLERANCE = 20  # grey levels, for a JPEG's ringing beside the photo
DARK_BACKGROUND_BELOW = 64  # grey levels; such a background merges with a lens frame
MAX_BACKGROUND_COUNT = 3  # nested: a status bar, a toolbar and a chat's wallpaper

type Window = tuple[slice, slice]


def _find_runs(filled: Mask, axis: int, *, straight_edges: bool) -> list[slice]:
    """The stretches of rows or columns that hold something.

    With `straight_edges`, a gap divides only where the content beside it begins abruptly.
    """
    shares = filled.view(np.uint8).sum(axis, np.uint32) / filled.shape[axis]
    is_filled = shares > LEAST_FILLED
    edges = np.flatnonzero(np.diff(is_filled, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return [slice(0, len(shares))]
    runs = set()
    for start, stop in edges.tolist():
        length = stop - start
        if straight_edges:
            inside = shares[start:stop]
            first, last = np.flatnonzero(inside >= STRAIGHT_SHARE * inside.max())[[0, -1]].tolist()
            runs.add(
                (
                    start + first if first <= RINGING_PIXELS else 0,
                    start + last + 1 if length - last <= RINGING_PIXELS else len(shares),
                    length,
                )
            )
        else:
            runs.add((start, stop, length))
    longest = max(length for *_, length in runs)
    kept = {(start, stop) for start, stop, length in runs if length >= PANEL_SHARE * longest}
    return [slice(start, stop) for start, stop in sorted(kept)]


def _offset(inner: slice, outer: slice) -> slice:
    return slice(outer.start + inner.start, outer.start + inner.stop)


def _split_window(filled: Mask, window: Window, *, straight_edges: bool) -> Iterator[Window]:
    for run in _find_runs(filled[window], 1, straight_edges=straight_edges):
        rows = _offset(run, window[0])
        column_runs = _find_runs(filled[rows, window[1]], 0, straight_edges=straight_edges)
        for columns in (_offset(each, window[1]) for each in column_runs):
            if len(column_runs) == 1:
                yield rows, columns
                continue
            # Panels that stand side by side may differ in height.
            for inner in _find_runs(filled[rows, columns], 1, straight_edges=straight_edges):
                yield _offset(inner, rows), columns


def _select_panels(filled: Mask, windows: list[Window]) -> list[Window]:
    """The window that holds the most, and then the other large and dense ones."""
    counted = sorted(((np.count_nonzero(filled[w]), w) for w in windows), key=lambda pair: -pair[0])
    (most, first), *others = counted
    return [first] + [
        window
        for count, window in others
        if count >= max(PANEL_SHARE**2 * most, PANEL_DENSITY * filled[window].size)
    ]


def _find_foreground(image: Image.Image, grey: Pixels, window: Window) -> Mask | None:
    """False where a pixel has the flat colour of an app's or a slide's background, if any."""
    rows, columns = window
    inset = 0 if grey[window].shape == grey.shape else RINGING_PIXELS
    if min(grey[window].shape) <= 2 * inset:
        return None
    for side in (
        (rows.start + inset, columns),
        (rows.stop - 1 - inset, columns),
        (rows, columns.start + inset),
        (rows, columns.stop - 1 - inset),
    ):
        edge = grey[side]
        level = np.bincount(edge).argmax()
        if BLACK_BELOW <= level <= WHITE_ABOVE and (edge == level).mean() >= BACKGROUND_SHARE:
            pixels = np.asarray(image.convert("RGB"), np.int16)
            colour = pixels[side][edge == level][0]
            return np.asarray((np.abs(pixels - colour) > BACKGROUND_TOLERANCE).any(2))
    return None


def _split_windows(filled: Mask, windows: list[Window], *, straight_edges: bool) -> list[Window]:
    parts = (_split_window(filled, window, straight_edges=straight_edges) for window in windows)
    return _select_panels(filled, [window for part in parts for window in part])


def find_panels(image: Image.Image) -> list[Corners]:
    """Left, top, right and bottom of each photo, the fullest first.

    A dark bar always ends a photo, as a lens frame does. Any other plain area without a straight
    edge is burnt-out skin, not a bar.
    """
    grey = np.asarray(image.convert("L"))
    lit = grey >= BLACK_BELOW
    if image.mode == "RGBA":
        lit &= np.asarray(image.getchannel("A")) > 127
    windows = [(slice(0, image.height), slice(0, image.width))]
    for _ in range(MAX_BACKGROUND_COUNT):
        if (foreground := _find_foreground(image, grey, windows[0])) is None:
            break
        is_light = grey[~foreground].mean() >= DARK_BACKGROUND_BELOW
        windows = _split_windows(foreground, windows, straight_edges=is_light)
    windows = _split_windows(grey <= WHITE_ABOVE, windows, straight_edges=True)
    windows = _split_windows(lit, windows, straight_edges=False)
    enclosed = [(xs.start, ys.start, xs.stop, ys.stop) for ys, xs in windows]
    return [panel for corners in enclosed for panel in split_at_seams(image, corners)]
