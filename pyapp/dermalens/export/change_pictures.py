"""A lesion's change as pictures, all in the frame of the earlier photo."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from dermalens.advice.wording import join_labels
from dermalens.followup.appearance import relight_pixels
from dermalens.followup.border import DIRECTIONS
from dermalens.followup.change import UNEVEN_ADVANCE, Alignment, Change
from dermalens.followup.transform import Affine, warp_mask, warp_pixels
from dermalens.imaging.windows import dilate_mask
from dermalens.intake.photo import Source, open_picture
from dermalens.types import Mask, Outline, Pixels

GROWN, WITHDRAWN, UNEVEN = "#ff3d6e", "#2f9bff", "#ffffff"
GAINED = ("#ffe600", "#3dff8a", "#c46bff", "#ff9a2f", "#3df0ff")
ENLARGEMENT = 2
FRAME_SIDE = 640


def _list_gains(alignment: Alignment) -> list[tuple[str, str, Mask]]:
    """The label, swatch and region of each new colour and structure."""
    kinds = {"colour": alignment.appearance.colours, "structure": alignment.appearance.structures}
    gains = [
        (f"New {kind}: {join_labels([name])}", region)
        for kind, regions in kinds.items()
        for name, region in regions.items()
    ]
    return [
        (label, GAINED[index % len(GAINED)], region) for index, (label, region) in enumerate(gains)
    ]


def build_legend(change: Change) -> dict[str, str]:
    """Of the change map: the swatch of each label."""
    if (alignment := change.alignment) is None:
        return {}
    legend = {"Grown into": GROWN, "Withdrawn from": WITHDRAWN} if change.outlines else {}
    legend |= {"Uneven growth": UNEVEN} if alignment.uneven_direction else {}
    return legend | {label: swatch for label, swatch, _ in _list_gains(alignment)}


def _fill_outline(outline: Outline, size: tuple[int, int]) -> Mask:
    image = Image.new("1", size)
    ImageDraw.Draw(image).polygon((ENLARGEMENT * outline.points).ravel().tolist(), fill=1)
    return np.asarray(image)


def _render_map(
    change: Change, alignment: Alignment, later: Image.Image, shared: Mask
) -> Image.Image:
    picture, onto_later = (
        later.convert("L").convert("RGB"),
        alignment.transform @ Affine(1 / ENLARGEMENT),
    )

    def tint_region(region: Mask, swatch: str, opacity: int) -> None:
        picture.paste(swatch, mask=Image.fromarray((region & shared) * np.uint8(opacity)))

    if change.outlines:
        first, second = (_fill_outline(each, picture.size) for each in change.outlines)
        tint_region(second & ~first, GROWN, 170)
        tint_region(first & ~second, WITHDRAWN, 170)
    for _, swatch, region in _list_gains(alignment):
        inner = dilate_mask(warp_mask(region, onto_later, shared.shape), 5)
        tint_region(inner, swatch, 70)
        tint_region(dilate_mask(inner, 5) & ~inner, swatch, 255)
    if direction := alignment.uneven_direction:
        border, advances = alignment.border, alignment.advances
        is_ahead = advances > np.median(advances) + UNEVEN_ADVANCE
        for index in np.flatnonzero(is_ahead & ((DIRECTIONS / direction).real > 0))[::3]:
            ends = border.centre + DIRECTIONS[index] * border.radii[index] * np.array(
                [1, 1 + advances[index]]
            )
            points = [(ENLARGEMENT * each.real, ENLARGEMENT * each.imag) for each in ends]
            ImageDraw.Draw(picture).line(points, UNEVEN, 3)
    return picture


def _enlarge_pixels(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    return image.resize((image.width * ENLARGEMENT, image.height * ENLARGEMENT))


def render_change_pictures(change: Change) -> dict[str, Image.Image]:
    """`before` and `after`; for one lesion, aligned and relit, with a `blend` and a `map`."""
    earlier, later = change.before.located, change.after.located
    before = _enlarge_pixels(earlier.photo.pixels)
    if (alignment := change.alignment) is None:
        return {"before": before, "after": _enlarge_pixels(later.photo.pixels)}
    shape = earlier.visible.shape
    both = earlier.visible & warp_mask(later.visible, alignment.lesion, shape)
    overlaid = warp_pixels(later.photo.pixels, alignment.lesion, shape)
    relit = relight_pixels(later.photo.pixels, overlaid[both], earlier.photo.pixels[both])
    shape, transform = (before.height, before.width), alignment.transform @ Affine(1 / ENLARGEMENT)
    shared = warp_mask(later.visible, transform, shape)
    after = Image.fromarray(warp_pixels(relit, transform, shape) * shared[..., None])
    blend = Image.composite(Image.blend(before, after, 0.5), before, Image.fromarray(shared))
    change_map = _render_map(change, alignment, after, shared)
    return {"before": before, "after": after, "blend": blend, "map": change_map}


def render_frame(source: Source, matrix: Sequence[float]) -> Image.Image:
    """A square picture of a photo. `matrix` maps the unit square into its original's pixels."""
    a, b, c, d, e, f = matrix
    side, picture = max(math.hypot(a, d), 1), open_picture(source)
    original_side = max(picture.original_size)
    long_side = min(round(FRAME_SIDE * original_side / side), original_side, 4 * FRAME_SIDE)
    photo = open_picture(source, long_side=long_side).whole(long_side)
    rows = np.array([[a, b, c], [d, e, f]]) / photo.scale[:, None] / [FRAME_SIDE, FRAME_SIDE, 1]
    return Image.fromarray(photo.pixels).transform(
        (FRAME_SIDE, FRAME_SIDE),
        Image.Transform.AFFINE,
        rows.ravel().tolist(),
        Image.Resampling.BICUBIC,
    )
