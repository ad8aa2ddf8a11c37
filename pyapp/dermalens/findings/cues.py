"""The measurements of the pixel rules that the detectors read beside the classifier's features.

None depends on the lesion's orientation.
"""

import math

import numpy as np

from dermalens.features.asymmetry import AXES, MirrorDifferences
from dermalens.findings.dermoscopy import Dermoscopy
from dermalens.findings.symmetry import LIMITS, compute_excess

# Added before the logarithm, so that a few pixels more or less barely change a cue.
AREA_FLOOR, COLOUR_FLOOR, EXCESS_FLOOR = 0.002, 0.01, 0.1


def _summarise_asymmetry(mirror: MirrorDifferences) -> dict[str, float]:
    """Minima and means over the axes, which vary continuously, unlike the choice of an axis."""
    excess = compute_excess(mirror)
    summary: dict[str, float] = {}
    for respect, values in zip(LIMITS, excess, strict=True):
        summary |= {f"{respect}_min": values.min(), f"{respect}_mean": values.mean()}
    for name, values in (("sum", excess.sum(0)), ("max", excess.max(0))):
        summary[f"{name}_best_axis"] = values.min()
        summary[f"{name}_best_pair"] = values.reshape(2, AXES // 2).max(0).min()
    return summary


def compute_cues(dermoscopy: Dermoscopy) -> dict[str, float]:
    """Natural logarithms, named `group.measurement`."""
    area = max(dermoscopy.area, 1)
    shares = {name: np.count_nonzero(mask) / area for name, mask in dermoscopy.candidates.items()}
    groups = (
        ("area", shares, AREA_FLOOR),
        ("colour", dermoscopy.colours.shares, COLOUR_FLOOR),
        ("asymmetry", _summarise_asymmetry(dermoscopy.mirror), EXCESS_FLOOR),
    )
    return {
        f"{group}.{name}": math.log(value + floor)
        for group, values, floor in groups
        for name, value in values.items()
    }
