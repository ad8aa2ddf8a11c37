"""The ways in which another clinic's camera would have taken the same photo."""

import cv2
import numpy as np
from numpy.random import Generator

from dermalens.types import Box, Pixels
from training import artefacts

DARK_SKIN_GAIN = np.array([0.68, 0.56, 0.48])  # of red, green and blue: darker and browner


def take_view(
    layers: list[Pixels], box: Box, side: int, rng: Generator, *, turn: float
) -> list[Pixels]:
    """The box of each layer as a square, mirrored and turned at random.

    Quarter turns are always drawn; `turn` is the chance of any other angle.
    """
    left, top, right, bottom = box
    # Warping does not average pixels, so it is done at the source's scale and then reduced.
    size = max(side, min(2 * side, round(max(right - left, bottom - top))))
    angle = rng.integers(4) * np.pi / 2 + (rng.random() < turn) * rng.uniform(-np.pi, np.pi)
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = np.diag([right - left, bottom - top]) / size @ rotation * [rng.choice([-1, 1]), 1]
    offset = np.array([left + right - 1, top + bottom - 1]) / 2 - linear.sum(1) * (size - 1) / 2
    views = []
    for layer in layers:
        warped = cv2.warpAffine(
            layer,
            np.c_[linear, offset],
            (size, size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REFLECT,
        )
        views.append(np.asarray(cv2.resize(warped, (side, side), interpolation=cv2.INTER_AREA)))
    return views


def jitter_box(box: Box, rng: Generator, *, zoom: tuple[float, float], shift: float) -> Box:
    left, top, right, bottom = box
    half = np.array([right - left, bottom - top]) / 2
    centre = np.array([left, top]) + half + rng.normal(0, shift, 2) * 2 * half
    half *= np.exp(rng.uniform(*np.log(zoom)) + rng.normal(0, 0.04, 2))
    left, top, right, bottom = np.r_[centre - half, centre + half].tolist()
    return (left, top, right, bottom)


def recolour(image: Pixels, rng: Generator, *, strength: float) -> Pixels:
    """Another white balance, exposure, tone curve and saturation."""
    levels = np.linspace(0, 1, 256)[:, None]
    gain = np.exp(strength * (rng.normal(-0.03, 0.12) + rng.normal(0, 0.06, 3)))
    gamma = np.exp(strength * (rng.normal(0, 0.14) + rng.normal(0, 0.03, 3)))
    contrast = np.exp(strength * rng.normal(0, 0.13))
    curve = (0.6 + (levels**gamma - 0.6) * contrast) * gain
    toned = cv2.LUT(image, np.rint(np.clip(curve, 0, 1) * 255).astype(np.uint8)[:, None])
    saturation = np.exp(strength * rng.normal(0, 0.16))
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.299, 0.587, 0.114])
    return np.asarray(cv2.transform(toned, mix))


def degrade(image: Pixels, rng: Generator) -> Pixels:
    """Another lens, sensor and JPEG encoder."""
    if rng.random() < 0.35:
        soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.1))
        detail = rng.choice([0.0, rng.uniform(1.3, 2.0)])  # none blurs, over 1 sharpens
        image = np.asarray(cv2.addWeighted(image, detail, soft, 1 - detail, 0))
    if rng.random() < 0.25:
        grain = rng.standard_normal((*image.shape[:2], 1), np.float32) * rng.uniform(0.5, 4)
        image = np.clip(image + grain + 0.5, 0, 255).astype(np.uint8)
    if rng.random() < 0.25:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))]
        image = np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR))
    return image


def simulate_camera(image: Pixels, rng: Generator, *, strength: float) -> Pixels:
    """Random colour, illumination, skin tone and resolution, and then `degrade`."""
    size = image.shape[1::-1]
    image = recolour(image, rng, strength=strength * rng.uniform(0.15, 1))
    if rng.random() < 0.09:  # the data holds little dark skin
        image = np.asarray(cv2.transform(image, np.diag(DARK_SKIN_GAIN ** rng.uniform(0.4, 1.5))))
    if rng.random() < 0.2:
        gains = np.clip(rng.normal(235, 18, (3, 3, 1)), 0, 255).astype(np.uint8).repeat(3, 2)
        image = np.asarray(cv2.multiply(image, cv2.resize(gains, size), scale=1 / 235))
    if rng.random() < 0.12:
        scale = rng.uniform(0.45, 0.8)
        reduced = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        image = np.asarray(cv2.resize(reduced, size, interpolation=cv2.INTER_CUBIC))
    return degrade(image, rng)


def clutter(image: Pixels, rng: Generator, *, chance: float) -> Pixels:
    """Paints each artefact with the given chance. Returns what a frame now hides."""
    for paint in (artefacts.paint_ink, artefacts.paint_hair, artefacts.paint_ruler):
        if rng.random() < chance:
            paint(image, rng)
    if rng.random() < chance:
        return artefacts.paint_frame(image, rng)
    return np.zeros(image.shape[:2], np.uint8)
