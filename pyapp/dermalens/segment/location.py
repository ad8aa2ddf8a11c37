"""Finds the lesion in a photo: by the network, a click, another segmenter or a drawn outline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from dermalens.intake.photo import WORKING_SIDE, Source, open_picture
from dermalens.models.request import Infer
from dermalens.models.views import lesion_view
from dermalens.options import Options
from dermalens.preprocess.frame import field_of_view
from dermalens.screen import gate, quality
from dermalens.screen.modality import judge_modality
from dermalens.segment.closer import closer_region, square_around
from dermalens.segment.corrections import lesion_at, redrawn
from dermalens.segment.network import SegmentationOutput, predict_segmentation
from dermalens.segment.outline import choose_lesion, trace
from dermalens.segment.overlap import Overlap
from dermalens.types import (
    Box,
    Mask,
    Modality,
    Note,
    Outline,
    Photo,
    Pixels,
)

CLICKED_SHARE = 0.45  # of the short side: the view of a lesion that the first look passed over

Segment = Callable[[str, Pixels, Mask], Mask]
"""From a segmenter's name, a photo and its visible pixels to a mask."""


@dataclass(frozen=True, eq=False)
class Screened:
    """A whole photo that passed the gate."""

    source: Source
    photo: Photo
    segmentation: SegmentationOutput
    visible: Mask
    rival_panel_count: int = 0
    """The other panels of the original that may show a lesion."""

    @cached_property
    def black_level(self) -> float:
        return quality.measure_black_level(self.photo.pixels, self.visible)


@dataclass(frozen=True, eq=False)
class Located:
    """The lesion in a photo. A small one has a `photo` of its own, cut from the original."""

    screened: Screened
    photo: Photo
    modality: Modality
    """Provisional until the classifier, which judges it too, has answered."""
    visible: Mask
    outline: Outline
    view: Box
    """What the classifier sees. A segmenter or a small correction leaves it where it is."""
    warnings: list[Note]


async def screen_photo(source: Source, photo: Photo, infer: Infer) -> Screened:
    seen = await predict_segmentation(photo, infer)
    return Screened(source, photo, seen, field_of_view(photo.pixels) & photo.opaque)


def _choose_lesion_in(found: Mask, look: Screened, options: Options) -> tuple[Mask, int]:
    found = found & look.visible
    return choose_lesion(lesion_at(found, look.photo, options.point) if options.point else found)


def _find_closer_region(photo: Photo, mask: Mask, options: Options) -> Box | None:
    if options.point and not mask.any() and not options.outline:
        side = CLICKED_SHARE * min(mask.shape)
        return square_around(photo, photo.from_original(options.point), side)
    return closer_region(photo, redrawn(mask, photo, options))


async def locate_lesion(
    whole: Screened, options: Options, infer: Infer, segment: Segment
) -> Located:
    look = whole
    mask, rivals = _choose_lesion_in(whole.segmentation.mask, whole, options)
    if region := _find_closer_region(whole.photo, mask, options):
        needed = WORKING_SIDE * max(whole.photo.original_size) / (region[2] - region[0])
        picture = open_picture(whole.source, long_side=round(needed))
        look = await screen_photo(whole.source, picture.view(region, long_side=WORKING_SIDE), infer)
        mask = _choose_lesion_in(look.segmentation.mask, look, options)[0]
    photo, viewed, by_hand = look.photo, mask, options.outline_corrected
    if not by_hand:
        (gate.check_correction if options.point else gate.check_lesion)(mask)
    warnings = quality.outline_warnings(
        rivals=(0 if options.outline else rivals) + whole.rival_panel_count,
        certainty=1 if by_hand else look.segmentation.certainty,
    )
    if options.segmenter != "network" and not options.outline:
        mask = _choose_lesion_in(
            segment(options.segmenter, photo.pixels, look.visible), look, options
        )[0]
        gate.check_segmenter(options.segmenter, mask)
        warnings += quality.segmenter_warnings(Overlap.between(mask, viewed).jaccard)
    if by_hand:
        mask, apart = choose_lesion(redrawn(mask, photo, options) & look.visible)
        gate.check_correction(mask)
        warnings = warnings or quality.outline_warnings(rivals=apart, certainty=1)
        if not viewed.any() or Overlap.between(mask, viewed).jaccard < quality.AGREEING_OUTLINES:
            viewed = mask
    scenes = whole.segmentation.scenes
    warnings += quality.find_scene_warnings(gate.unreadable_probability(scenes), whole.black_level)
    modality = options.modality or judge_modality(scenes, {}).modality
    return Located(
        whole,
        photo,
        modality,
        look.visible,
        trace(mask),
        lesion_view(viewed),
        [*warnings, *whole.photo.warnings],
    )
