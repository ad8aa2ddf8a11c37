"""Aligns a later photo of a lesion with an earlier one, whatever the rotation, zoom and light.

Keypoints, and log-polar correlation about the two lesions' centres, propose transforms. Block
matching refines each proposal, and the one with the most evidence wins.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dermalens.findings.measurement import Measured
from dermalens.followup.blocks import match_blocks
from dermalens.followup.keypoints import detect_keypoints, propose_from_keypoints
from dermalens.followup.pyramid import Level, build_pyramid, compute_density, select_levels
from dermalens.followup.transform import (
    Affine,
    find_inliers,
    fit_affine,
    sample_mask,
    sample_plane,
    warp_mask,
)
from dermalens.imaging.sampling import mean_within
from dermalens.imaging.windows import dilate_mask, erode_mask
from dermalens.preprocess.hair import remove_hair
from dermalens.segment.outline import choose_lesion, trace
from dermalens.segment.overlap import Overlap
from dermalens.types import Mask, Outline, Pixels, Plane

SPOKE_COUNT, RING_COUNT = 128, 64
RING_STEP = 2 * np.pi / SPOKE_COUNT  # in log radius, so that the grid's cells are square
ZOOM_RING_COUNT = 9  # either side of the zoom that makes the lesions equally large
TOLERANCE = 1.5  # in a level's pixels: skin stretches a little under a dermatoscope
MIN_BLOCK_COUNT = 5
SMALL_CORRECTION_JACCARD = 0.72
MAX_ZOOM, MAX_SHEAR = 6, 0.25
LIKENESS_WEIGHT, SAME_LESION_SCORE = 10, 9.5  # set on pairs from `train`


@dataclass(frozen=True, eq=False)
class View:
    """One photo, prepared for registration. Everything is in its working pixels."""

    pixels: Pixels
    """Without hair, which moves between visits."""
    visible: Mask
    outline: Outline
    pyramid: list[Level]
    pigment: Plane
    """Log brightness, band-passed at the scale of the lesion."""

    @property
    def centre(self) -> complex:
        return complex(*self.outline.centre)


@dataclass(frozen=True)
class Registration:
    transform: Affine
    """From the earlier photo's working pixels to the later one's."""
    evidence: float
    """How many independent blocks agree with it, beyond those that would by chance."""
    likeness: float

    @property
    def is_same_lesion(self) -> bool:
        return self.evidence + LIKENESS_WEIGHT * self.likeness >= SAME_LESION_SCORE


def _select_outline(measured: Measured) -> Outline:
    """The network's own, unless a correction has changed which skin counts as the lesion.

    The border is matched over a band, so a small correction adds nothing but a difference between
    the two photos.
    """
    located = measured.located
    if measured.options.outline_corrected and located.photo is located.screened.photo:
        automatic, _ = choose_lesion(located.screened.segmentation.mask & located.visible)
        if Overlap.between(automatic, located.outline.mask).jaccard >= SMALL_CORRECTION_JACCARD:
            return trace(automatic)
    return located.outline


def prepare_view(measured: Measured) -> View:
    located, outline = measured.located, _select_outline(measured)
    pixels, visible = remove_hair(located.photo.pixels, measured.hair), located.visible
    density, inner = compute_density(pixels), erode_mask(visible, 5)
    width = max(outline.radius / 30, 1)
    pigment = mean_within(density, inner, 3.5 * width) - mean_within(density, inner, 16 * width)
    return View(pixels, visible, outline, build_pyramid(density, inner), pigment * inner)


def _propose_from_pigment(before: View, after: View, *, count: int) -> list[Affine]:
    """For lesions with too little texture for keypoints."""
    radii = 1.4 * np.exp(-RING_STEP * np.arange(RING_COUNT))[:, None]
    grid = radii * np.exp(1j * RING_STEP * np.arange(SPOKE_COUNT))
    spectra = []
    for view in (before, after):
        polar = sample_plane(view.pigment, view.centre + view.outline.radius * grid)
        polar = (polar - polar.mean(1, keepdims=True)) * np.sqrt(radii)
        spectra.append(np.fft.rfft2(polar, (RING_COUNT + ZOOM_RING_COUNT, SPOKE_COUNT)))
    steps = np.arange(-ZOOM_RING_COUNT, ZOOM_RING_COUNT + 1)
    shape = (RING_COUNT + ZOOM_RING_COUNT, SPOKE_COUNT)
    match = np.fft.irfft2(spectra[0].conj() * spectra[1], shape)[steps]
    peaks = np.where(match == ndimage.maximum_filter(match, 7, mode="wrap"), match, -np.inf)
    rings, turns = np.unravel_index(np.argsort(-peaks, axis=None)[:count], match.shape)
    zoom = after.outline.radius / before.outline.radius
    factors = zoom * np.exp(RING_STEP * (1j * turns - steps[rings]))
    return [Affine.from_anchor(before.centre, after.centre, complex(each)) for each in factors]


def compute_likeness(before: View, after: View, transform: Affine) -> float:
    """The correlation of pigment over the lesion, without what any round lesion would share."""
    radii = np.linspace(0.1, 1.2, 32)[:, None] * before.outline.radius
    grid = before.centre + radii * np.exp(1j * RING_STEP * np.arange(SPOKE_COUNT))
    shared = sample_mask(before.visible, grid) & sample_mask(after.visible, transform(grid))
    counts = np.maximum(shared.sum(1, keepdims=True), 1)
    first, second = (
        (polar - (polar * shared).sum(1, keepdims=True) / counts) * shared * np.sqrt(radii)
        for polar in (
            sample_plane(before.pigment, grid),
            sample_plane(after.pigment, transform(grid)),
        )
    )
    norm = np.linalg.norm(first) * np.linalg.norm(second)
    return float((first * second).sum() / (norm + 1e-9) * math.sqrt(shared.mean()))


def _is_plausible(before: View, after: View, transform: Affine) -> bool:
    """It also has to lay one lesion on the other: a neighbour has the same skin around it."""
    if not 1 / MAX_ZOOM < transform.zoom < MAX_ZOOM:
        return False
    if abs(transform.shear) > MAX_SHEAR * abs(transform.factor):
        return False
    earlier = before.outline.mask
    overlap = np.count_nonzero(earlier & warp_mask(after.outline.mask, transform, earlier.shape))
    return bool(
        overlap > 0.3 * min(before.outline.area, after.outline.area / transform.determinant)
    )


def _refine(
    before: View, after: View, start: Affine, region: Mask, *, reduction: int
) -> tuple[Affine, float]:
    levels = select_levels(before.pyramid, after.pyramid, start.zoom, reduction=reduction)
    matches = match_blocks(levels, start, (region, after.visible), max_count=120)
    inliers = find_inliers(matches.source, matches.target, tolerance=TOLERANCE * matches.pixel_size)
    if inliers.sum() < MIN_BLOCK_COUNT:
        return start, 0
    transform = start @ fit_affine(matches.source[inliers], matches.target[inliers])
    if not _is_plausible(before, after, transform):
        return start, 0
    return transform, float(inliers.sum() - 0.05 * matches.tried_count) / matches.overlap


def register_lesion(before: View, after: View) -> Registration:
    proposals = propose_from_keypoints(
        detect_keypoints(before.pyramid), detect_keypoints(after.pyramid), count=2
    )
    proposals = [each for each in proposals if _is_plausible(before, after, each)]
    proposals += _propose_from_pigment(before, after, count=2)
    candidates = []
    for start in proposals:
        transform, evidence = _refine(before, after, start, before.visible, reduction=2)
        candidates.append(
            Registration(transform, evidence, compute_likeness(before, after, transform))
        )
    best = max(candidates, key=lambda each: each.evidence + LIKENESS_WEIGHT * each.likeness)
    _, fine = _refine(before, after, best.transform, before.visible, reduction=0)
    region = dilate_mask(before.outline.mask, 15)
    transform, _ = _refine(before, after, best.transform, region, reduction=0)
    return Registration(
        transform, max(best.evidence, fine), compute_likeness(before, after, transform)
    )
