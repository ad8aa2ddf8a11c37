"""Stolz's five structures, from the lines and spots of a lesion. Contrasts are in L*."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from dermalens.features.texture import Texture, dark_spots
from dermalens.imaging.sampling import mean_within, sample
from dermalens.imaging.windows import dilate_mask, open_mask, remove_rim
from dermalens.preprocess.hair import long_strands
from dermalens.preprocess.lesion import REFERENCE_LAB
from dermalens.types import Finding, Lesion, Mask, Points

PIGMENTED_LIGHTNESS = float(REFERENCE_LAB[0]) - 6
BROWN_B_OVER_A = 0.45  # redder lines and spots are vessels

# Network, globules and streaks were set against the expert labels in `train`; the rest by eye.
NETWORK_LINE, NETWORK_HOLE = 0.45, 0.33
NETWORK_LINE_SHARE, NETWORK_HOLE_SHARE = 0.2, 0.05
NETWORK_FROM = 0.3  # of the lesion
STRUCTURELESS_ENERGY = 0.6
STRUCTURELESS_FROM = 0.1  # of the lesion: Stolz's own limit
DOT_RING, DOT_CONTRAST = 1.7, 4.0
GLOBULE_RING, GLOBULE_CONTRAST = 3.1, 2.8
STREAK_CONTRAST, STREAK_LENGTH = 0.8, 9
STREAK_ALIGNMENT = 0.8  # the cosine of a streak's angle to the radius
STREAK_REACH, STREAK_SPACING = 9, 22  # pixels: to the root and the tip; between neighbours
STREAK_ROOT_LIGHTNESS, STREAK_FADE = 42, 14  # the tip is so much lighter than the root
PERIPHERY_SHARE = 0.3  # of the radius
MORE_THAN_TWO = 3  # Stolz's limit for streaks and dots; fewer globules turn up by chance


@dataclass(frozen=True, eq=False)
class Structure:
    where: Mask
    amount: float
    unit: str
    """`share` of the lesion, or `count`."""
    counts_from: float

    @property
    def present(self) -> bool:
        return self.amount >= self.counts_from


def _area(where: Mask, texture: Texture, counts_from: float) -> Structure:
    where = open_mask(where, 5) & texture.readable
    share = np.count_nonzero(where) / max(int(np.count_nonzero(texture.readable)), 1)
    return Structure(where, float(share), "share", counts_from)


def _network(texture: Texture, pigmented: Mask) -> Mask:
    """Where dark lines and light holes are both dense."""
    lines = (texture.fine.across > NETWORK_LINE) & pigmented
    holes = texture.fine.across < -NETWORK_HOLE
    return texture.dense(lines, NETWORK_LINE_SHARE) & texture.dense(holes, NETWORK_HOLE_SHARE)


def _spots(centres: Mask, radius: float) -> Structure:
    reach = math.floor(radius)
    disc = np.argwhere(np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) <= radius)
    found = np.column_stack(np.divmod(np.flatnonzero(centres), centres.shape[1]))
    where = np.zeros(np.add(centres.shape, 2 * reach), bool)
    where[tuple((found[:, None] + disc).T)] = True
    return Structure(where[reach:-reach, reach:-reach], len(found), "count", MORE_THAN_TWO)


def _select_grouped(strands: Mask) -> tuple[Mask, int]:
    """The strands that have `MORE_THAN_TWO` within `STREAK_SPACING`, and their number."""
    labels, count = ndimage.label(strands, np.ones((3, 3)))
    centres: Points = np.reshape(
        ndimage.center_of_mass(strands, labels, range(1, count + 1)), (-1, 2)
    )
    is_near = np.linalg.norm(centres[:, None] - centres, axis=2) < STREAK_SPACING
    is_grouped = is_near[is_near.sum(1) >= MORE_THAN_TWO].any(0)
    return np.r_[False, is_grouped].take(labels), int(is_grouped.sum())


def _streaks(lesion: Lesion, texture: Texture, pigmented: Mask) -> Structure:
    """Dark lines in the periphery that run outwards from heavy pigment, several side by side."""
    outline, fine = lesion.outline, texture.fine
    core = remove_rim(outline.mask, PERIPHERY_SHARE * outline.radius)
    lines = (fine.across > STREAK_CONTRAST) & lesion.body & pigmented & ~core
    lines &= ~dilate_mask(lesion.hair, 3)
    points: Points = np.argwhere(lines)[:, ::-1] + 0.5
    angles, offsets = fine.normal_angle(lines), points - outline.centre
    along: Points = np.column_stack([-np.sin(angles), np.cos(angles)])
    alignments = (along * offsets).sum(1) / np.maximum(np.hypot(*offsets.T), 1)
    step: Points = STREAK_REACH * np.sign(alignments)[:, None] * along
    blurred = mean_within(lesion.lab[0], lesion.visible, STREAK_REACH)
    root, tip = sample(blurred, np.array([points - step, points + step]))
    lines[lines] = (
        (np.abs(alignments) > STREAK_ALIGNMENT)
        & (root < STREAK_ROOT_LIGHTNESS)
        & (tip > root + STREAK_FADE)
    )
    strands, _ = long_strands(lines, STREAK_LENGTH)
    return Structure(*_select_grouped(strands), "count", MORE_THAN_TWO)


def structures_of(lesion: Lesion, texture: Texture) -> dict[str, Structure]:
    lightness, a, b = lesion.lab
    pigmented = (lightness < PIGMENTED_LIGHTNESS) & ((b > BROWN_B_OVER_A * a) | (a < 14))
    network = _area(_network(texture, pigmented), texture, NETWORK_FROM)
    candidates = texture.readable & pigmented
    dots = dark_spots(lightness, candidates, radius=DOT_RING, contrast=DOT_CONTRAST)
    candidates &= ~dilate_mask(dots, 5)
    globules = dark_spots(lightness, candidates, radius=GLOBULE_RING, contrast=GLOBULE_CONTRAST)
    return {
        "network": network,
        "structureless": _area(texture.energy < STRUCTURELESS_ENERGY, texture, STRUCTURELESS_FROM),
        "streaks": _streaks(lesion, texture, pigmented),
        "dots": _spots(dots, 1.5),
        "globules": _spots(globules, 2.5),
    }


def measure_regions(
    structures: Mapping[str, Structure], findings: Mapping[str, Finding], area: int
) -> dict[str, Structure]:
    """Each structure as it is drawn. `area` is the lesion's, in pixels."""
    measured = {}
    for name, structure in structures.items():
        region, amount = findings[name].region, 0.0
        if region is None:
            region = np.zeros_like(structure.where)
        elif structure.unit == "share":
            amount = int(np.count_nonzero(region)) / max(area, 1)
        else:
            amount = ndimage.label(region, np.ones((3, 3)))[1]
        measured[name] = replace(structure, where=region, amount=amount)
    return measured
