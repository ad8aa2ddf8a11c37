"""Maps between a lesion's pixels and the patches of the classifier's view."""

from dataclasses import dataclass

import numpy as np

from dermalens.models.views import GRID_SIDE
from dermalens.types import Box, Lesion, Mask, Plane, Points


def _compute_axis_weights(pixel_count: int, start: float, end: float) -> Plane:
    """Linear interpolation from patches to pixels, shaped (pixels, patches). Rows sum to 1."""
    positions: Points = (np.arange(pixel_count) + 0.5 - start) / (end - start) * GRID_SIDE - 0.5
    distances = np.clip(positions, 0, GRID_SIDE - 1)[:, None] - np.arange(GRID_SIDE)
    return np.asarray(np.maximum(1 - np.abs(distances), 0), np.float32)


@dataclass(frozen=True, eq=False)
class PatchGrid:
    """The two methods are adjoint: `upsample(v)[mask].sum() == (v * count_pixels(mask)).sum()`."""

    row_weights: Plane
    column_weights: Plane

    @classmethod
    def from_view(cls, lesion: Lesion, view: Box) -> PatchGrid:
        """`view` is in the photo's pixels."""
        (height, width), (x, y) = lesion.visible.shape, lesion.origin
        return cls(
            _compute_axis_weights(height, view[1] - y, view[3] - y),
            _compute_axis_weights(width, view[0] - x, view[2] - x),
        )

    def upsample(self, values: Plane) -> Plane:
        """From a value for each patch to one for each pixel."""
        grid = values.reshape(GRID_SIDE, GRID_SIDE)
        return np.asarray(self.row_weights @ grid @ self.column_weights.T, np.float32)

    def count_pixels(self, mask: Mask) -> Plane:
        """How many pixels of `mask` belong to each patch, row by row."""
        if not mask.any():
            return np.zeros(GRID_SIDE**2, np.float32)
        counts = self.row_weights.T @ mask.astype(np.float32) @ self.column_weights
        return np.asarray(counts.ravel())
