"""Things that lie on skin or on the lens and say nothing of the diagnosis.

They are painted on benign and malignant images alike, so that no network learns them as a
shortcut. Each function changes `image` in place.
"""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from dermalens.types import Pixels


def _blend(image: Pixels, cover: Pixels, colour: NDArray[np.float64], opacity: float) -> None:
    weight = cover.astype(np.float32) * np.float32(opacity / 255)
    paint = np.tile(np.clip(colour, 0, 255).astype(np.uint8), (*cover.shape, 1))
    image[:] = cv2.blendLinear(paint, image, weight, 1 - weight)


def _stroke(cover: Pixels, points: NDArray[np.float64], thickness: int) -> None:
    sixteenths = np.rint(points * 16).astype(np.int32)
    cv2.polylines(cover, [sixteenths], False, (255,), thickness, cv2.LINE_AA, 4)


def paint_hair(image: Pixels, rng: Generator) -> None:
    side = max(image.shape)
    cover = np.zeros(image.shape[:2], np.uint8)
    along = np.linspace(0, 1, 16)[:, None]
    for _ in range(rng.integers(2, 22)):
        start, bend, end = rng.uniform(-0.3, 1.3, (3, 2)) * side
        _stroke(
            cover, (1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end, 1
        )
    shade = rng.uniform(10, 90) if rng.random() < 0.85 else rng.uniform(170, 220)
    _blend(image, cover, shade * np.array([1.15, 0.95, 0.8]), rng.uniform(0.35, 0.9))


def paint_ink(image: Pixels, rng: Generator) -> None:
    """Dots and dashes of a surgical marker, around the middle of the picture."""
    height, width = image.shape[:2]
    cover = np.zeros((height, width), np.uint8)
    for _ in range(rng.integers(1, 6)):
        angles = rng.uniform(0, 2 * np.pi) + np.linspace(0, rng.choice([0.05, 0.4, 1.0]), 6)
        radii = rng.uniform(0.38, 0.58) + rng.normal(0, 0.008, 6)
        points = (0.5 + radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]) * (width, height)
        _stroke(cover, points, max(2, round(rng.uniform(0.03, 0.11) * width)))
    cover[:] = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.004, 0.015) * width)
    inks = np.array([[105, 50, 160], [120, 70, 170], [50, 60, 150], [45, 35, 70]])
    _blend(image, cover, rng.choice(inks) + rng.normal(0, 12, 3), rng.uniform(0.45, 0.9))


def paint_ruler(image: Pixels, rng: Generator) -> None:
    height, width = image.shape[:2]
    cover = np.zeros((height, width), np.uint8)
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    middle = (0.5 + across * rng.uniform(0.28, 0.46)) * (width, height)
    pitch, reach = rng.uniform(0.015, 0.07) * width, int(rng.integers(5, 16))
    for tick in range(-reach, reach + 1):
        foot = middle + along * tick * pitch
        length = width * (0.06 if tick % 5 == 0 else 0.035)
        _stroke(cover, np.array([foot, foot + across * length]), 1)
    if rng.random() < 0.5:
        _stroke(cover, middle + np.outer([-reach, reach], along * pitch), 1)
    shade = 25.0 if rng.random() < 0.85 else 240.0
    _blend(image, cover, np.full(3, shade), rng.uniform(0.5, 1))


def paint_frame(image: Pixels, rng: Generator) -> Pixels:
    """The dark tube of a dermatoscope, or bars. Returns the cover: 255 where nothing shows."""
    height, width = image.shape[:2]
    cover = np.full((height, width), 255, np.uint8)
    if rng.random() < 0.8:
        centre = np.rint((0.5 + rng.normal(0, 0.02, 2)) * (width, height)).astype(int).tolist()
        radius = rng.uniform(0.38, 0.68)
        axes = (round(radius * width), round(radius * height * rng.uniform(1, 1.3)))
        cv2.ellipse(cover, centre, axes, 0, 0, 360, (0,), -1)
        cover[:] = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.003, 0.025) * width)
    else:
        bar_x, bar_y = (rng.uniform(0, 0.1, 2) * rng.integers(0, 2, 2) * (width, height)).astype(
            int
        )
        cover[bar_y : height - bar_y, bar_x : width - bar_x] = 0
    shade = rng.uniform(0, 25) if rng.random() < 0.9 else 255.0
    _blend(image, cover, np.full(3, shade), 1)
    return cover
