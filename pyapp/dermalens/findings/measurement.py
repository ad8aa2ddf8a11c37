"""Measures a located lesion: all that needs no classifier."""

import math
from dataclasses import dataclass

from dermalens.features.shape import compactness, fractal_dimension, longest_chord
from dermalens.findings.dermoscopy import Dermoscopy, examine
from dermalens.options import Options
from dermalens.preprocess.hair import find_hair
from dermalens.preprocess.lesion import cut_out, lightest_colour, surrounding_skin
from dermalens.screen import quality
from dermalens.segment.location import Located
from dermalens.types import (
    Lesion,
    Mask,
    Note,
    Plane,
    Points,
)


@dataclass(frozen=True, eq=False)
class Measured:
    """All that is known without the large network. A clinical photo has no `dermoscopy`."""

    located: Located
    hair: Mask
    skin: Plane
    lesion: Lesion
    dermoscopy: Dermoscopy | None
    chord: Points
    """The ends of the greatest diameter, in the original."""
    shape: dict[str, float]
    warnings: list[Note]
    options: Options

    @property
    def mm_per_pixel(self) -> float | None:
        return self.options.mm_per_pixel or self.located.photo.mm_per_pixel

    @property
    def diameter_mm(self) -> float | None:
        return self.mm_per_pixel and round(math.dist(*self.chord.tolist()) * self.mm_per_pixel, 2)


def measure_lesion(located: Located, options: Options) -> Measured:
    photo, visible, outline = located.photo, located.visible, located.outline
    warnings = list(located.warnings)
    hair = find_hair(photo.pixels) & visible
    skin = surrounding_skin(photo.pixels, outline.mask, visible & ~hair)
    if skin is None:
        skin = lightest_colour(photo.pixels[visible], share=0.1)
        warnings.append(quality.NO_SKIN)
    lesion = cut_out(photo, outline, visible=visible, hair=hair, skin=skin)
    warnings += quality.quality_warnings(lesion)
    dermoscopy = examine(lesion) if located.modality == "dermoscopic" else None
    chord = photo.to_original(longest_chord(outline))
    shape = {"compactness": compactness(outline), "fractal_dimension": fractal_dimension(outline)}
    return Measured(located, hair, skin, lesion, dermoscopy, chord, shape, warnings, options)
