"""Which parts of the lesion weigh for skin cancer in the verdict, and which against."""

import numpy as np

from dermalens.classify.verdict import Verdict
from dermalens.findings.patches import PatchGrid
from dermalens.imaging.windows import remove_rim
from dermalens.preprocess.lesion import REFERENCE_LAB
from dermalens.types import Lesion, Plane

INSIDE_SHARE = 0.7  # of a patch; one with less of the lesion votes as skin does
RIM_SHARE = 0.08  # of the radius: an outline often takes in some skin or lens frame
SKIN_DISTANCE = 8  # CIE76: a pixel within the outline that is nearer to the skin's colour is skin


def compute_heat(verdict: Verdict, lesion: Lesion) -> Plane:
    """For each pixel of the lesion's cut, its patch's vote; 0 outside the lesion.

    A vote is the patch's effect on the log odds, times the number of patches.
    Attention spreads the verdict over every patch, skin and lens frame too. So a vote counts
    only by how far it lies outside the range from the skin's median vote to the lesion's.
    """
    grid, votes = PatchGrid.from_view(lesion, verdict.view), verdict.heat.ravel()
    differences: Plane = lesion.smooth_lab - REFERENCE_LAB[:, None, None]
    is_lesion = lesion.body & ~lesion.hair & ((differences**2).sum(0) > SKIN_DISTANCE**2)
    is_lesion &= remove_rim(lesion.body, RIM_SHARE * lesion.outline.radius)
    counts = grid.count_pixels(is_lesion)
    is_inside = counts > INSIDE_SHARE * counts.max()
    if not is_inside.any():
        return np.zeros(lesion.body.shape, np.float32)
    medians = [np.median(votes[part]) for part in (is_inside, ~is_inside) if part.any()]
    heat = grid.upsample((votes - np.clip(votes, min(medians), max(medians))) * is_inside)
    return np.asarray(heat * lesion.body, np.float32)
