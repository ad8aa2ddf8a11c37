"""Everything that is named in a dermoscopic photo."""

from dataclasses import dataclass

import numpy as np

from dermalens.features.asymmetry import MirrorDifferences, mirror_differences
from dermalens.features.border import drop_by_eighth
from dermalens.features.texture import texture_of
from dermalens.findings.candidates import find_candidates
from dermalens.findings.colours import Colours, colours_of
from dermalens.findings.structures import Structure, structures_of
from dermalens.findings.symmetry import Axis, best_axes
from dermalens.types import Lesion, Mask

ABRUPT_DROP = 14.0  # L* in one step; about one eighth in five of `train` naevi is steeper


@dataclass(frozen=True, eq=False)
class Dermoscopy:
    mirror: MirrorDifferences
    axes: tuple[Axis, Axis]
    border_drops: list[float | None]
    colours: Colours
    """By the rules alone. An analysis names its colours from `Assessment.colours`."""
    structures: dict[str, Structure]
    candidates: dict[str, Mask]
    """The pixels that could show each finding that can be drawn."""
    area: int
    """The lesion's visible pixels."""

    @property
    def abrupt_eighths(self) -> list[bool | None]:
        """None for an eighth that is out of the picture."""
        return [None if drop is None else drop > ABRUPT_DROP for drop in self.border_drops]


def examine(lesion: Lesion) -> Dermoscopy:
    texture = texture_of(lesion)
    colours, structures = colours_of(lesion), structures_of(lesion, texture)
    mirror = mirror_differences(lesion, texture.energy)
    return Dermoscopy(
        mirror=mirror,
        axes=best_axes(mirror),
        border_drops=drop_by_eighth(lesion),
        colours=colours,
        structures=structures,
        candidates=find_candidates(lesion, texture, structures),
        area=int(np.count_nonzero(lesion.body)),
    )
