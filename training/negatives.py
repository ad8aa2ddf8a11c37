"""Pictures that the gate must refuse: other subjects, drawn pages, and spoilt lesion photos."""

import math
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from dermalens.intake.photo import WORKING_SIDE
from dermalens.types import Pixels, Plane

SMALLEST_PICTURE = 96
SKIN_TONE = np.array([205, 160, 140])


def read_pictures(folders: list[Path]) -> list[Pixels]:
    """Every JPEG, PNG and WebP under the folders, as RGBA."""
    pictures = []
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix in {".jpg", ".png", ".webp"} and not path.is_symlink():
            with Image.open(path) as picture:
                if min(picture.size) >= SMALLEST_PICTURE:
                    picture.thumbnail((2 * WORKING_SIDE, 2 * WORKING_SIDE))
                    pictures.append(np.asarray(picture.convert("RGBA")))
    return pictures


def _colour(rng: Generator) -> list[int]:
    plain = np.clip(rng.choice([20, 128, 240, 240]) + rng.normal(0, 10, 3), 0, 255)
    return [int(level) for level in (plain if rng.random() < 0.6 else rng.integers(0, 256, 3))]


def draw_texture(side: int, rng: Generator) -> Pixels:
    """Anything from a blank through clouds to white noise."""
    cells = int(rng.choice([1, 2, 4, 12, 40, side, side]))
    noise = rng.normal(0, rng.uniform(2, 90), (cells, cells, rng.choice([1, 3])))
    tone = SKIN_TONE * rng.uniform(0.5, 1.15) if rng.random() < 0.25 else _colour(rng)
    coarse = np.clip(noise + tone, 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC))


def draw_page(side: int, rng: Generator) -> Pixels:
    """A document or a screen: panels and lines of text."""
    size = side * 3
    page = np.full((size, size, 3), _colour(rng), np.uint8)
    for _ in range(rng.choice([0, 0, 3, 9])):
        corner, opposite = rng.integers(0, size, (2, 2)).tolist()
        cv2.rectangle(page, corner, opposite, _colour(rng), int(rng.choice([-1, 1, 2])))
    ink, pitch = [255 - level for level in page[0, 0].tolist()], int(rng.integers(7, 50))
    for baseline in range(pitch, int(size * rng.uniform(0.3, 1)), pitch):
        letters = rng.choice(list("etaoinshrdlu   ABC019.,"), rng.integers(0, 110))
        origin = (size // 12, baseline)
        cv2.putText(page, "".join(letters), origin, 0, pitch / 45, ink, 1, cv2.LINE_AA)
    return np.asarray(cv2.resize(page, (side, side), interpolation=cv2.INTER_AREA))


def draw_other_subject(pictures: list[Pixels], side: int, rng: Generator) -> Pixels:
    """A part of one picture, often with a cut-out object laid on it."""
    scene = Image.fromarray(draw_texture(side, rng))
    for _ in range(rng.integers(1, 3)):
        picture = Image.fromarray(pictures[rng.integers(len(pictures))])
        if picture.getchannel("A").getextrema()[0] == 255:
            extent = np.array(picture.size) * rng.uniform(0.3, 1)
            corner = rng.random(2) * (picture.size - extent)
            scene.paste(picture.resize((side, side), box=(*corner, *(corner + extent))))
        else:
            size = round(side * rng.uniform(0.45, 1.6))
            cut_out = picture.resize((size, size))
            scene.paste(cut_out, ((side - size) // 2,) * 2, cut_out)
    return np.array(scene)


def _shake(length: float, rng: Generator) -> Plane:
    """The path of a moving camera, as a blur kernel: a slightly bent line in any direction."""
    along = np.linspace(-0.5, 0.5, 200)
    angles = rng.uniform(0, np.pi) + rng.normal(0, 0.5) * along
    reach = math.ceil(length / 2) + 0.5
    x, y = length * along * [np.cos(angles), np.sin(angles)]
    path = np.histogram2d(x, y, round(2 * reach), [(-reach, reach)] * 2)[0]
    return np.asarray(path / path.sum(), np.float32)


def spoil(image: Pixels, fault: str, rng: Generator) -> Pixels:
    """A lesion photo made unreadable: `blurred`, `too_dark` or `glare`."""
    side = len(image)
    if fault == "blurred":
        if rng.random() < 0.55:
            return np.asarray(cv2.GaussianBlur(image, (0, 0), rng.uniform(0.016, 0.06) * side))
        return np.asarray(cv2.filter2D(image, -1, _shake(rng.uniform(0.08, 0.22) * side, rng)))
    if fault == "too_dark":
        noise = rng.normal(0, rng.uniform(0, 3), image.shape)
        dimmed = image * (rng.uniform(4, 34) / image.mean()) + noise
        return np.asarray(np.clip(dimmed, 0, 255), np.uint8)
    if rng.random() < 0.4:
        return np.asarray(
            np.clip(image * rng.uniform(1.6, 3) + rng.uniform(50, 110), 0, 255), np.uint8
        )
    offsets = np.moveaxis(np.indices((side, side)), 0, -1) / side - rng.normal(0.5, 0.07, 2)
    spread = ((offsets / rng.uniform(0.22, 0.5, 2)) ** 2).sum(-1, keepdims=True)
    flash = rng.uniform(280, 600) * np.exp(-(spread ** rng.uniform(1, 4)))
    return np.asarray(np.clip(image + flash, 0, 255), np.uint8)
