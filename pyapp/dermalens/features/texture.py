"""Lines and spots in a lesion's lightness, from Gaussian derivatives. Units are L*."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy import ndimage

from dermalens.imaging.sampling import mean_within, sample
from dermalens.imaging.windows import dilate_mask, remove_rim, window_count, window_sum
from dermalens.types import Lesion, Mask, Plane, Points

FINE_SIGMA = 1.1  # working pixels: the width of a line of pigment network
BORDER_GAP = 2  # the border is itself an edge, and no structure
NEIGHBOURHOOD, MESH_WINDOW = 15, 23
# Both were set against the experts' labels of pigment network in `train`.
MESH_COHERENCE = 0.5  # at most: 0 for lines in all directions, and 1 for parallel ones
HOLE_SHARE = 0.5  # the curvature of light spots over that of dark ones, at least
RING_POINTS = 16
COMPLETENESS = 0.52  # the share of a spot's contrast that its ring must reach at every point


@dataclass(frozen=True, eq=False)
class Curvature:
    """The eigenvalues of the Hessian, times sigma squared. Positive means darker than around.

    A dark line has only `across` positive, a dark spot has both, a light spot has both negative.
    """

    across: Plane
    along: Plane
    xy: Plane
    half_difference: Plane

    def normal_angle(self, where: Mask) -> Plane:
        """The direction of `across`, in radians from the x axis."""
        return np.asarray(np.arctan2(self.xy[where], self.half_difference[where]) / 2)


@dataclass(frozen=True, eq=False)
class Texture:
    readable: Mask
    """Lesion that is neither at the border nor under hair."""
    fine: Curvature
    energy: Plane
    """The local mean of fine detail of any kind."""

    def dense(self, lines: Mask, share: float) -> Mask:
        """Where the lines are more than this share of what is readable nearby."""
        return window_count(lines & self.readable, NEIGHBOURHOOD) > share * self._readable_nearby

    @cached_property
    def is_meshed(self) -> Mask:
        """Where lines run in all directions round light holes.

        An edge, a hair or ridges have one direction, and globules are dark spots in a light ground.
        """
        fine = self.fine
        sign = np.sign(fine.across + fine.along)  # the two sides of an edge share its direction
        planes = [sign * fine.half_difference, sign * fine.xy, (fine.across - fine.along) / 2]
        planes.append(np.maximum(-fine.across, 0) - HOLE_SHARE * np.maximum(fine.along, 0))
        cosine, sine, strength, holes = window_sum(np.array(planes) * self.readable, MESH_WINDOW)
        return np.asarray((cosine**2 + sine**2 < (MESH_COHERENCE * strength) ** 2) & (holes > 0))

    @cached_property
    def _readable_nearby(self) -> Plane:
        return window_count(self.readable, NEIGHBOURHOOD).astype(np.float32)


def curvature(lightness: Plane, sigma: float) -> Curvature:
    smooth = np.pad(ndimage.gaussian_filter(lightness, sigma) * np.float32(sigma**2), 1, "edge")
    middle = smooth[1:-1, 1:-1]
    xx = smooth[1:-1, 2:] + smooth[1:-1, :-2] - 2 * middle
    yy = smooth[2:, 1:-1] + smooth[:-2, 1:-1] - 2 * middle
    xy = (smooth[2:, 2:] + smooth[:-2, :-2] - smooth[2:, :-2] - smooth[:-2, 2:]) / 4
    mean, half_difference = (xx + yy) / 2, (xx - yy) / 2
    spread = np.sqrt(half_difference**2 + xy**2)
    return Curvature(mean + spread, mean - spread, xy, half_difference)


def texture_of(lesion: Lesion) -> Texture:
    inner = remove_rim(lesion.body, BORDER_GAP)
    readable = inner & ~dilate_mask(lesion.hair, 3)
    fine = curvature(lesion.lab[0], FINE_SIGMA)
    detail = np.abs(fine.across) + np.abs(fine.along)
    energy = mean_within(detail, readable, NEIGHBOURHOOD)
    return Texture(readable, fine, energy)


def dark_spots(lightness: Plane, within: Mask, *, radius: float, contrast: float) -> Mask:
    """The centres of spots that are darker than every point of a ring around them.

    A knot in a network is no spot, because lines lead out of it through the ring. Nor
    is the middle of something wider than the ring.
    """
    smooth = ndimage.gaussian_filter(lightness, 0.3 * radius)
    padded: Plane = np.pad(smooth, 1, "edge")
    in_column: Plane = reduce(np.minimum, (padded[:-2], padded[1:-1], padded[2:]))
    lowest: Plane = reduce(np.minimum, (in_column[:, :-2], in_column[:, 1:-1], in_column[:, 2:]))
    is_lowest = smooth <= lowest
    rows, columns = np.divmod(np.flatnonzero(is_lowest & within), smooth.shape[1])
    angles = np.arange(RING_POINTS) * 2 * np.pi / RING_POINTS
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles)])

    def rises(offsets: Points) -> Plane:
        middles = np.column_stack([columns, rows])[:, None] + 0.5
        return np.asarray(sample(smooth, middles + offsets) - smooth[rows, columns, None])

    promising = rises(ring[:: RING_POINTS // 2]).min(1) > contrast  # two points rule most out
    rows, columns = rows[promising], columns[promising]
    near, far = rises(ring), rises(1.6 * ring)
    surroundings = np.maximum(near.mean(1), far.mean(1))
    centres = np.zeros(smooth.shape, bool)
    centres[rows, columns] = near.min(1) > np.maximum(contrast, COMPLETENESS * surroundings)
    return centres
