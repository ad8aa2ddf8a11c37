"""Finds objects of a known size in a photo: a ruler's marks, and a round coin or sticker."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dermalens.followup.transform import Positions, sample_plane
from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_lab
from dermalens.imaging.sampling import mean_within
from dermalens.imaging.windows import open_mask
from dermalens.types import Mask, Pixels, Plane

SEARCH_SIDE = 768
MARK_WINDOW, MARK_CONTRASTS = 11, (0.08, 0.16, 0.32)  # pixels; in log brightness
MIN_MARK_LENGTH, MAX_MARK_LENGTH, MIN_ELONGATION = 5, 90, 1.8
MAX_CANDIDATE_COUNT, MIN_MARK_COUNT = 250, 5
MIN_PITCH, MAX_PITCH, PITCH_TOLERANCE = 4, 130, 0.08
DISC_CONTRASTS = (10, 18, 30)  # CIE76, from the median colour
MIN_DISC_RADIUS, MIN_AXIS_RATIO, MAX_DISC_RESIDUAL = 14, 0.7, 0.012
RAYS = np.exp(2j * np.pi * np.arange(72) / 72)


@dataclass(frozen=True, eq=False)
class Reference:
    length: float
    """In pixels: from mark to mark, or the disc's longest diameter, which tilt preserves."""
    points: Positions
    """The marks, or the disc's rim."""


@dataclass(frozen=True, eq=False)
class _Regions:
    centres: Positions
    directions: Positions
    lengths: Plane
    widths: Plane
    """Like `lengths`, it is an axis of the ellipse with the same second moments."""
    areas: Plane


def _measure_regions(mask: Mask) -> _Regions:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    rows, columns = np.nonzero(mask)
    indices, positions = labels[rows, columns] - 1, columns + 0.5 + 1j * (rows + 0.5)
    areas = np.bincount(indices)

    def average(values: Positions) -> Positions:
        return np.asarray(
            (np.bincount(indices, values.real) + 1j * np.bincount(indices, values.imag)) / areas
        )

    centres = average(positions)
    offsets = positions - centres[indices]
    spread, anisotropy = average(offsets * offsets.conj()).real + 1 / 6, average(offsets**2)
    lengths, widths = (
        np.sqrt(8 * (spread + sign * np.abs(anisotropy))).astype(np.float32) for sign in (1, -1)
    )
    return _Regions(
        centres, np.exp(0.5j * np.angle(anisotropy)), lengths, widths, areas.astype(np.float32)
    )


def _find_longest_row(
    centres: Positions, directions: Positions, lengths: Plane
) -> Reference | None:
    """The most marks that are parallel, side by side and evenly spaced, with gaps of one."""
    best = None
    for centre, direction, length in zip(centres, directions, lengths, strict=True):
        offsets = (centres - centre) / (1j * direction)
        is_beside = np.abs(offsets.imag) < 0.5 * np.maximum(lengths, length) + 0.1 * np.abs(
            offsets.real
        )
        [beside] = np.nonzero(
            is_beside
            & (np.abs((directions / direction).imag) < 0.25)
            & (np.abs(np.log(lengths / length)) < 1.1)
        )
        for sign in (1, -1):
            ahead = beside[sign * offsets.real[beside] > MIN_PITCH]
            ahead = ahead[np.argsort(np.abs(offsets.real[ahead]))]
            along = np.abs(offsets.real[ahead])
            if len(ahead) < MIN_MARK_COUNT - 1 or along[0] > MAX_PITCH:
                continue
            steps, distances, marks = [0], [0.0], [centre]
            for index, distance in zip(ahead, along, strict=True):
                pitch = distances[-1] / steps[-1] if steps[-1] else distance
                gap = (distance - distances[-1]) / pitch
                if round(gap) in {1, 2} and abs(gap - round(gap)) < PITCH_TOLERANCE + 0.5 / pitch:
                    steps.append(steps[-1] + round(gap))
                    distances.append(distance)
                    marks.append(centres[index])
            is_dense = len(marks) >= max(
                MIN_MARK_COUNT + (steps[-1] + 1 - len(marks)),
                0.8 * np.count_nonzero(along <= distances[-1]),
            )
            if is_dense and (best is None or len(marks) > len(best.points)):
                centred = np.array(steps) - np.mean(steps)
                best = Reference(float(centred @ distances / (centred @ centred)), np.array(marks))
    return best


def find_ruler(pixels: Pixels) -> Reference | None:
    """Marks are dark in every channel, unlike vessels and brown lines, which pass red."""
    brightness = np.log(pixels.max(2).astype(np.float32) + 16)
    darkness = ndimage.grey_closing(brightness, (MARK_WINDOW, MARK_WINDOW)) - brightness
    rulers = []
    for contrast in MARK_CONTRASTS:
        found = _measure_regions(darkness > contrast)
        is_mark = (found.lengths > MIN_MARK_LENGTH) & (found.lengths < MAX_MARK_LENGTH)
        is_mark &= found.lengths > MIN_ELONGATION * found.widths
        is_mark &= found.areas > 0.6 * math.pi / 4 * found.lengths * found.widths
        kept = np.flatnonzero(is_mark)[np.argsort(-found.areas[is_mark])[:MAX_CANDIDATE_COUNT]]
        rulers.append(
            _find_longest_row(found.centres[kept], found.directions[kept], found.lengths[kept])
        )
    return max(filter(None, rulers), key=lambda each: len(each.points), default=None)


def _fit_rim(lab: Plane, centre: complex, radius: float) -> Reference | None:
    """An ellipse through the steepest colour step of each ray, if they lie on one."""
    radii = np.arange(0.7 * radius, 1.3 * radius, 0.5)
    profiles = np.array([sample_plane(plane, centre + RAYS[:, None] * radii) for plane in lab])
    steps = np.linalg.norm(
        ndimage.gaussian_filter1d(profiles, 2, axis=2, order=1, mode="nearest"), axis=0
    )
    rim = radii[steps.argmax(1)]
    # On a centred ellipse, 1 / r squared is a constant plus a second harmonic.
    terms = np.column_stack(
        [np.ones(len(RAYS)), RAYS.real, RAYS.imag, (RAYS**2).real, (RAYS**2).imag]
    )
    kept = np.ones(len(RAYS), bool)
    for _ in range(3):
        solution = np.linalg.lstsq(terms[kept], (radius / rim[kept]) ** 2)[0]
        fitted = radius / np.sqrt(np.maximum(terms @ solution, 1e-3))
        errors = np.abs(fitted - rim)
        kept = errors <= np.quantile(errors, 0.8)
    if errors[kept].max() > MAX_DISC_RESIDUAL * radius + 0.3:
        return None
    return Reference(
        float((fitted + np.roll(fitted, len(RAYS) // 2)).max()), centre + RAYS * fitted
    )


def find_disc(pixels: Pixels, lesion_centre: complex) -> Reference | None:
    """The largest sharp ellipse that differs from the skin, and does not cover `lesion_centre`."""
    lab = linear_to_lab(SRGB_TO_LINEAR[pixels])
    smooth = mean_within(lab, np.ones(pixels.shape[:2], bool), 3)
    offsets = smooth - np.median(smooth[:, ::4, ::4], axis=(1, 2))[:, None, None]
    offsets[0] *= 0.5  # shading changes the lightness of skin much more than its hue
    difference, discs = np.linalg.norm(offsets, axis=0), list[Reference | None]()
    for contrast in DISC_CONTRASTS:
        found = _measure_regions(open_mask(ndimage.binary_fill_holes(difference > contrast), 7))
        is_disc = (found.widths > 2 * MIN_DISC_RADIUS) & (
            found.widths > MIN_AXIS_RATIO * found.lengths
        )
        is_disc &= found.areas > 0.93 * math.pi / 4 * found.lengths * found.widths
        is_disc &= np.abs(found.centres - lesion_centre) > found.lengths / 2
        radii = np.sqrt(found.areas[is_disc] / math.pi)
        discs += (_fit_rim(lab, *each) for each in zip(found.centres[is_disc], radii, strict=True))
    return max(filter(None, discs), key=lambda each: each.length, default=None)
