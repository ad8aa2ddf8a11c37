"""Affine transforms of the plane, and resampling through them. Points are complex, x + iy."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dermalens.imaging.sampling import sample
from dermalens.types import Mask, Pixels, Plane, Points

type Positions = NDArray[np.complex128]
type Values = NDArray[np.float64]
type Indices = NDArray[np.intp]

HYPOTHESIS_COUNT = 200
SHEAR_RIDGE = 30.0  # pixels: matches that span less than this along an axis imply no shear


def to_positions(points: Points) -> Positions:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def to_points(positions: Positions) -> Points:
    return np.stack([positions.real, positions.imag], -1)


def get_pixel_centres(shape: tuple[int, ...]) -> Positions:
    return np.asarray(np.arange(shape[1]) + 0.5 + 1j * (np.arange(shape[0])[:, None] + 0.5))


def sample_plane(plane: Plane | Mask, positions: Positions) -> Plane:
    """Bilinear values, and 0 beyond the plane."""
    return sample(np.pad(plane.astype(np.float32), 1), to_points(positions + 1 + 1j))


def sample_mask(mask: Mask, positions: Positions) -> Mask:
    """The value of the pixel under each position, and False beyond the mask."""
    rows = np.clip(positions.imag + 1, 0, mask.shape[0] + 1).astype(np.intp)
    columns = np.clip(positions.real + 1, 0, mask.shape[1] + 1).astype(np.intp)
    return np.asarray(np.pad(mask, 1)[rows, columns])


@dataclass(frozen=True)
class Affine:
    """z -> factor z + shear conj(z) + shift. With no shear it is a similarity."""

    factor: complex
    """Its modulus is the zoom, and its argument the rotation, clockwise on screen."""
    shift: complex = 0
    shear: complex = 0

    def __call__(self, positions: Positions) -> Positions:
        return self.factor * positions + self.shear * positions.conj() + self.shift

    def __matmul__(self, first: Affine) -> Affine:
        return Affine(
            self.factor * first.factor + self.shear * first.shear.conjugate(),
            self.map_point(first.shift),
            self.factor * first.shear + self.shear * first.factor.conjugate(),
        )

    def map_point(self, position: complex) -> complex:
        return complex(self(np.asarray(position)))

    @property
    def determinant(self) -> float:
        """The ratio of areas."""
        return abs(self.factor) ** 2 - abs(self.shear) ** 2

    @property
    def zoom(self) -> float:
        return math.sqrt(abs(self.determinant))

    def invert(self) -> Affine:
        factor, shear = self.factor.conjugate() / self.determinant, -self.shear / self.determinant
        return Affine(factor, -Affine(factor, 0, shear).map_point(self.shift), shear)

    @classmethod
    def from_anchor(cls, source: complex, target: complex, factor: complex) -> Affine:
        """The similarity with this factor that maps `source` to `target`."""
        return cls(factor, target - factor * source)


def fit_affine(source: Positions, target: Positions) -> Affine:
    """By least squares, with a ridge on the shear."""
    centre = complex(source.mean())
    offsets = source - centre
    terms = np.column_stack([offsets, offsets.conj()])
    normal = terms.conj().T @ terms + np.diag([1e-9, SHEAR_RIDGE**2])
    factor, shear = np.linalg.solve(normal, terms.conj().T @ target).tolist()
    return Affine(factor, complex(target.mean()), shear) @ Affine(1, -centre)


def find_inliers(source: Positions, target: Positions, *, tolerance: float) -> Mask:
    """The largest set of matches that one transform explains (RANSAC, with a fixed seed)."""
    if len(source) < 3:
        return np.zeros(len(source), bool)
    rng = np.random.default_rng(0)
    first = rng.integers(len(source), size=(HYPOTHESIS_COUNT, 1))
    second = (first + rng.integers(1, len(source), size=first.shape)) % len(source)
    factor = (target[second] - target[first]) / (source[second] - source[first] + 1e-9)
    agrees = np.abs(factor * (source - source[first]) + target[first] - target) < tolerance
    inliers: Mask = agrees[agrees.sum(1).argmax()]
    for _ in range(2 if inliers.sum() > 3 else 0):
        refined = np.abs(fit_affine(source[inliers], target[inliers])(source) - target) < tolerance
        inliers = refined if refined.sum() > inliers.sum() else inliers
    return inliers


def _warp_image(
    image: Image.Image, transform: Affine, shape: tuple[int, ...], resampling: Image.Resampling
) -> Image.Image:
    x, y = transform.factor + transform.shear, 1j * (transform.factor - transform.shear)
    matrix = (x.real, y.real, transform.shift.real, x.imag, y.imag, transform.shift.imag)
    return image.transform((shape[1], shape[0]), Image.Transform.AFFINE, matrix, resampling)


def warp_pixels(pixels: Pixels, transform: Affine, shape: tuple[int, ...]) -> Pixels:
    """An image of this shape, whose every pixel is read where `transform` maps it."""
    image = Image.fromarray(pixels)
    return np.asarray(_warp_image(image, transform, shape, Image.Resampling.BICUBIC))


def warp_plane(plane: Plane, transform: Affine, shape: tuple[int, ...]) -> Plane:
    image = Image.fromarray(plane)
    return np.asarray(_warp_image(image, transform, shape, Image.Resampling.BILINEAR))


def warp_mask(mask: Mask, transform: Affine, shape: tuple[int, ...]) -> Mask:
    image = Image.fromarray(mask.view(np.uint8))
    return np.asarray(_warp_image(image, transform, shape, Image.Resampling.NEAREST)) > 0
