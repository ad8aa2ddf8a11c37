"""Colours and structures that a lesion has gained, and where they are.

Each photo's own list of colours and structures flickers with the light and the focus. So a
candidate counts only if the aligned pictures also differ in the same region.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from dermalens.findings.colours import COLOURS, COUNTS_FROM, RIM_SHARE, name_pixels
from dermalens.findings.measurement import Measured
from dermalens.findings.structures import MORE_THAN_TWO
from dermalens.followup.pyramid import rescale_transform, select_levels
from dermalens.followup.registration import View
from dermalens.followup.transform import Affine, warp_mask, warp_pixels, warp_plane
from dermalens.imaging.colour import linear_to_lab
from dermalens.imaging.sampling import mean_within
from dermalens.imaging.windows import erode_mask, open_mask, remove_rim
from dermalens.preprocess.lesion import on_reference_skin
from dermalens.types import Mask, Pixels, Plane

# Set on real pairs from `train`, so that light, polarisation and focus seldom exceed them.
MIN_COLOUR_DIFFERENCE = 14  # CIE76
MIN_TEXTURE_RATIO = 2.0  # of local contrast, beyond the ratio for the whole lesion
ABSENT_SHARE = COUNTS_FROM / 4
MIN_SHARES = {"network": 0.05, "structureless": 0.1}  # of the lesion; the others are counted


@dataclass(frozen=True, eq=False)
class Appearance:
    """Regions by name, in the later photo's working pixels."""

    colours: dict[str, Mask]
    structures: dict[str, Mask]


def relight_pixels(pixels: Pixels, source: Pixels, target: Pixels) -> Pixels:
    """Gives each channel the gain and offset that best map the colours `source` to `target`.

    Both list the same points of the skin. The fit is repeated without the points that changed most.
    """
    if not len(source):
        return pixels
    own, other = source[::5].astype(np.float32), target[::5].astype(np.float32)
    kept = np.ones(len(own), bool)
    for _ in range(3):
        gain = (other[kept].std(0) + 1) / (own[kept].std(0) + 1)
        offset = other[kept].mean(0) - gain * own[kept].mean(0)
        errors = np.abs(own * gain + offset - other).sum(1)
        kept = errors <= np.quantile(errors, 0.8)
    return np.asarray(np.clip(pixels * gain + offset + 0.5, 0, 255), np.uint8)


def _find_new_colours(labs: tuple[Plane, Plane], body: Mask) -> dict[str, Mask]:
    earlier, later = (name_pixels(lab, {}) for lab in labs)
    is_changed = body & (np.linalg.norm(labs[1] - labs[0], axis=0) > MIN_COLOUR_DIFFERENCE)
    area, found = np.count_nonzero(body), {}
    for index, name in enumerate(COLOURS):
        region = open_mask(is_changed & (later == index), 3)
        was_absent = np.count_nonzero(body & (earlier == index)) < ABSENT_SHARE * area
        if was_absent and np.count_nonzero(region) >= COUNTS_FROM * area:
            found[name] = region
    return found


def _compute_texture_ratio(before: View, after: View, lesion: Affine, body: Mask) -> Plane:
    """The later photo's local contrast over the earlier one's, 1 at the median of `body`."""
    first, second = select_levels(before.pyramid, after.pyramid, lesion.zoom)
    backwards = rescale_transform(lesion, (first, second)).invert()
    bands = np.array([warp_plane(first.band, backwards, second.band.shape), second.band])
    earlier, later = mean_within(np.abs(bands), second.visible, 11) + 0.004
    ratio = np.asarray(Image.fromarray(later / earlier).resize(body.shape[::-1]))
    return np.asarray(ratio / np.median(ratio[body]))


def _find_new_structures(
    before: Measured, after: Measured, ratio: Plane, body: Mask
) -> dict[str, Mask]:
    if before.dermoscopy is None or after.dermoscopy is None:
        return {}
    found = {}
    for name, structure in after.dermoscopy.structures.items():
        region = warp_mask(structure.where, Affine(1, -complex(*after.lesion.origin)), body.shape)
        region &= body & ((1 / ratio if name == "structureless" else ratio) > MIN_TEXTURE_RATIO)
        if name in MIN_SHARES:
            is_new = np.count_nonzero(region) >= MIN_SHARES[name] * np.count_nonzero(body)
        else:
            is_new = ndimage.label(region, np.ones((3, 3)))[1] >= MORE_THAN_TWO
        if is_new and structure.amount > 1.5 * before.dermoscopy.structures[name].amount:
            found[name] = region
    return found


def compare_appearance(
    measured: tuple[Measured, Measured], views: tuple[View, View], lesion: Affine
) -> Appearance:
    """`lesion` lays the earlier lesion on the later one."""
    (before, after), backwards = views, lesion.invert()
    shape = after.visible.shape
    shared = erode_mask(after.visible & warp_mask(before.visible, backwards, shape), 5)
    body = shared & remove_rim(after.outline.mask, RIM_SHARE * after.outline.radius)
    if not body.any():
        return Appearance({}, {})
    earlier = warp_pixels(before.pixels, backwards, shape)
    earlier = relight_pixels(earlier, earlier[shared], after.pixels[shared])
    rows, columns = np.nonzero(body)
    cut = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    first, second = (
        mean_within(linear_to_lab(on_reference_skin(each[cut], measured[1].skin)), shared[cut], 5)
        for each in (earlier, after.pixels)
    )
    origin = Affine(1, -complex(columns.min(), rows.min()))
    colours = _find_new_colours((first, second), body[cut])
    ratio = _compute_texture_ratio(before, after, lesion, body)
    return Appearance(
        {name: warp_mask(region, origin, shape) for name, region in colours.items()},
        _find_new_structures(*measured, ratio, body),
    )
