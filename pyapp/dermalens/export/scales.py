"""The scales that a photo offers, each with a picture by which a person can confirm it."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from dermalens.export.pictures import data_url
from dermalens.followup.references import SEARCH_SIDE, Reference, find_disc, find_ruler
from dermalens.followup.transform import to_points
from dermalens.intake.photo import Source, open_picture
from dermalens.schema.change import ScaleProposal
from dermalens.types import Pixels

PICTURE_MARGIN = 120
RULER_PITCHES_MM = (1, 0.5, 0.1)
TYPICAL_FIELD_MM = 20  # the long side of a dermoscopic photo


def _draw_reference(pixels: Pixels, reference: Reference) -> str:
    picture = Image.fromarray(pixels)
    for point in reference.points:
        ImageDraw.Draw(picture).circle((point.real, point.imag), 5, outline="#00c8ff", width=2)
    left, top = to_points(reference.points).min(0) - PICTURE_MARGIN
    right, bottom = to_points(reference.points).max(0) + PICTURE_MARGIN
    box = (max(left, 0), max(top, 0), min(right, picture.width), min(bottom, picture.height))
    return data_url(picture.crop(box), "JPEG")


def build_scale_proposals(source: Source, lesion_centre: Sequence[float]) -> list[ScaleProposal]:
    """`lesion_centre` is in the original's pixels. A disc that covers it is the lesion itself."""
    photo = open_picture(source, long_side=SEARCH_SIDE).whole(SEARCH_SIDE)
    pixels, scale, proposals = photo.pixels, float(photo.scale.mean()), []
    if ruler := find_ruler(pixels):
        mark_count = SEARCH_SIDE / ruler.length
        pitch = min(
            RULER_PITCHES_MM, key=lambda each: abs(math.log(each * mark_count / TYPICAL_FIELD_MM))
        )
        picture = _draw_reference(pixels, ruler)
        proposals.append(
            ScaleProposal(
                kind="ruler", pixels=ruler.length * scale, millimetres=pitch, picture=picture
            )
        )
    if disc := find_disc(pixels, complex(*photo.from_original(lesion_centre))):
        picture = _draw_reference(pixels, disc)
        proposals.append(
            ScaleProposal(
                kind="disc", pixels=disc.length * scale, millimetres=None, picture=picture
            )
        )
    return proposals
