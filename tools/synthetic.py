"""Draws a dermoscopic photo of a lesion that nobody has: the page's example, and the tests'.

    python -m tools.synthetic example.jpg

Pigments are laid down as optical densities, so that they mix as they do in skin.
"""

import sys

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

Field = NDArray[np.float64]

FAIR_SKIN = (224, 184, 172)
# Absorption of red, green and blue.
MELANIN = np.array([0.42, 0.72, 0.98])
DEEP_MELANIN = np.array([0.75, 0.55, 0.32])
BLOOD = np.array([0.04, 0.3, 0.22])


def _clouds(rng: Generator, shape: tuple[int, ...], scale: float) -> Field:
    """Noise of unit spread whose features are about `scale` pixels across."""
    coarse = rng.standard_normal([max(round(side / scale), 2) for side in shape], np.float32)
    field = np.asarray(
        Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BICUBIC), float
    )
    return np.asarray((field - field.mean()) / field.std())


def _step(distance: Field, softness: float | Field) -> Field:
    return np.asarray((1 + np.tanh(distance / softness)) / 2)


def _hair(rng: Generator, size: tuple[int, int], count: int) -> Field:
    strands = Image.new("L", (2 * size[0], 2 * size[1]))
    along = np.linspace(0, 1, 60)[:, None]
    for _ in range(count):
        start, bend, end = rng.random((3, 2)) * [(0.5, 1), (1, 1), (0.5, 1)]
        start[0], end[0] = start[0] - 0.2, end[0] + 0.7
        curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end
        ImageDraw.Draw(strands).line((curve * strands.size).ravel().tolist(), 255, size[0] // 150)
    return ndimage.gaussian_filter(np.asarray(strands.reduce(2)) / 255, size[0] / 1200)


def draw_lesion(
    *,
    size: tuple[int, int] = (800, 600),
    radius_share: float = 0.23,
    irregularity: float = 1.0,
    hairs: int = 2,
    skin: tuple[int, int, int] = FAIR_SKIN,
    seed: int = 0,
) -> tuple[Image.Image, NDArray[np.bool_]]:
    """The photo and the true mask. At `irregularity` 0 the lesion is an even, oval naevus."""
    rng, shape, unit = np.random.default_rng(seed), size[::-1], size[0] / 800
    y, x = (np.indices(shape) - np.reshape(shape, (2, 1, 1)) / 2) / (radius_share * size[0])

    def clouds(scale: float) -> Field:
        return _clouds(rng, shape, scale * unit)

    depth = 1 - np.hypot(x / 1.1, y / 0.9) + 0.02 * clouds(14) + 0.012 * clouds(6)
    depth += irregularity * (0.09 * clouds(130) + 0.04 * clouds(45))
    lesion = _step(depth, 0.12 - irregularity * 0.08 * _step(x, 0.4))

    seeds = rng.random(shape) < 1 / (10 * unit) ** 2
    mesh = np.minimum(ndimage.distance_transform_edt(~seeds) / (6 * unit), 1.2) ** 1.5
    mesh = ndimage.gaussian_filter(mesh, unit) * _step(clouds(70) + 1.2, 0.8)
    specks = rng.random(shape) < irregularity * 1.6e-4 / unit**2
    globules = np.minimum(ndimage.gaussian_filter(specks * 150.0 * unit**2, 3.4 * unit), 1.2)
    blotch = irregularity * _step(0.42 - np.hypot(x - 0.42, y + 0.2) + 0.08 * clouds(36), 0.18)
    veil = irregularity * _step(0.24 - np.hypot(x - 0.36, y + 0.12) + 0.05 * clouds(24), 0.12)

    pigment = 0.5 + 0.55 * _step(depth - 0.4, 0.3) + 0.5 * mesh + 0.6 * globules + 1.3 * blotch
    pigment *= 1 + 0.05 * clouds(9) + (0.04 + 0.1 * irregularity) * clouds(42)
    melanin = lesion * pigment * (1 - 0.62 * veil) + 0.014 * (clouds(5) + clouds(14) + clouds(60))
    melanin += 1.3 * _hair(rng, size, hairs)
    capillaries = np.exp(-((clouds(26) * 5) ** 2)) * _step(clouds(60) - 0.5, 0.5)
    blood = 0.16 * capillaries + 0.05 * clouds(40) + 0.04 * clouds(10) + 0.2 * _step(depth, 0.35)

    density = melanin[..., None] * MELANIN + blood[..., None] * BLOOD
    density += (0.42 * veil * lesion)[..., None] * DEEP_MELANIN
    density += 0.02 * (x**2 + y**2)[..., None] * (radius_share / 0.23) ** 2  # the lamp falls off
    pixels = skin * np.exp(-density) + rng.normal(0, 1.2, (*shape, 3))
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8)), depth > 0


if __name__ == "__main__":
    example, _ = draw_lesion(seed=4)
    for path in sys.argv[1:]:
        example.save(path)
