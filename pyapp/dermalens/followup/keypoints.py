"""Proposes transforms between two photos from their keypoints, without using any outline.

The scheme is Lowe's (2004): extrema of a band-pass pyramid, descriptors normalised for rotation,
nearest neighbours, and a vote among the similarities that single matches imply.
"""

from dataclasses import dataclass

import numpy as np

from dermalens.followup.pyramid import Level
from dermalens.followup.transform import Affine, Positions, find_inliers, fit_affine
from dermalens.imaging.windows import erode_mask
from dermalens.types import Mask, Plane

KEYPOINTS_PER_LEVEL = 220
RING_RADII = np.array([2.0, 4.0, 6.5, 9.0, 11.5, 14.0])  # in a level's pixels
SPOKE_COUNT, ORIENTATION_COUNT, MARGIN = 20, 60, 15
PATTERNS = np.round(
    np.exp(2j * np.pi * np.arange(ORIENTATION_COUNT) / ORIENTATION_COUNT)[:, None]
    * np.outer(RING_RADII, np.exp(2j * np.pi * np.arange(SPOKE_COUNT) / SPOKE_COUNT)).ravel()
)
"""For each orientation, the offsets of the pixels that a descriptor reads."""
MATCH_COUNT = 300
FACTOR_TOLERANCE = 0.3  # in log zoom and in radians: how well one match knows them
POSITION_TOLERANCE = 4.0  # working pixels of the coarser photo
MIN_MATCH_COUNT = 4


@dataclass(frozen=True, eq=False)
class Keypoints:
    positions: Positions
    """In working pixels."""
    frames: Positions
    """Each one's size as the modulus, and its orientation as the argument."""
    descriptors: Plane


def _detect_in_level(level: Level) -> Keypoints:
    strength = np.pad(np.abs(level.band * level.detail), MARGIN)
    rows_maximum = np.maximum(np.maximum(strength[:-2], strength[2:]), strength[1:-1])
    maximum = np.maximum(
        np.maximum(rows_maximum[:, :-2], rows_maximum[:, 2:]), rows_maximum[:, 1:-1]
    )
    inner = erode_mask(np.pad(level.visible, MARGIN), 11)
    [indices] = np.nonzero(((strength == np.pad(maximum, 1)) & inner).ravel())
    indices = indices[np.argsort(-strength.take(indices))[:KEYPOINTS_PER_LEVEL]]
    stride = strength.shape[1]
    steps = (PATTERNS.imag * stride + PATTERNS.real).astype(np.intp)
    near = slice(SPOKE_COUNT, 4 * SPOKE_COUNT)
    around = np.pad(level.band, MARGIN).take(indices[:, None] + steps[0, near])
    angles = np.angle((around * PATTERNS[0, near] / np.abs(PATTERNS[0, near])).sum(1))
    orientations = np.rint(angles / (2 * np.pi) * ORIENTATION_COUNT).astype(np.intp)
    patches = np.pad(level.detail, MARGIN).take(indices[:, None] + steps[orientations])
    patches -= patches.mean(1, keepdims=True)
    patches /= np.linalg.norm(patches, axis=1, keepdims=True) + 1e-6
    rows, columns = np.divmod(indices, stride)
    centres = columns + 1j * rows + (0.5 - MARGIN) * (1 + 1j)
    return Keypoints(centres / level.scale, np.exp(1j * angles) / level.scale, patches)


def detect_keypoints(pyramid: list[Level]) -> Keypoints:
    found = [_detect_in_level(level) for level in pyramid]
    return Keypoints(
        np.concatenate([each.positions for each in found]),
        np.concatenate([each.frames for each in found]),
        np.concatenate([each.descriptors for each in found]),
    )


def propose_from_keypoints(before: Keypoints, after: Keypoints, *, count: int) -> list[Affine]:
    """At most `count` transforms, the best supported first."""
    if min(len(before.positions), len(after.positions)) < MIN_MATCH_COUNT:
        return []
    similarity = before.descriptors @ after.descriptors.T
    nearest = similarity.argmax(1)
    # Edges resemble many keypoints, so a match counts by how far it stands out from the others.
    spreads = similarity[:, ::4].std(1), similarity[::4].std(0)
    margin = similarity.max(1) - 2 * spreads[0] - spreads[1][nearest]
    kept = np.argsort(-margin)[:MATCH_COUNT]
    source, target = before.positions[kept], after.positions[nearest[kept]]
    factors = after.frames[nearest[kept]] / before.frames[kept]
    spans = factors[:, None] * (source - source[:, None])
    errors = np.abs(spans - (target - target[:, None]))
    agrees: Mask = np.abs(factors / factors[:, None] - 1) < FACTOR_TOLERANCE
    agrees &= errors < FACTOR_TOLERANCE * np.abs(spans)  # so a repeated keypoint has no vote
    proposals = []
    for _ in range(count):
        best = agrees.sum(1).argmax()
        [members] = np.nonzero(agrees[best] | (np.arange(len(kept)) == best))
        agrees[members], agrees[:, members] = False, False
        tolerance = POSITION_TOLERANCE * max(abs(factors[best]), 1)
        inliers = members[find_inliers(source[members], target[members], tolerance=tolerance)]
        if len(inliers) >= MIN_MATCH_COUNT:
            proposals.append(fit_affine(source[inliers], target[inliers]))
    return proposals
