"""The colour spaces in which the literature measures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from skimage import color

from dermalens.literature.features.reading import LEVELS, SHARE
from dermalens.types import Plane


def _hsv(rgb: Plane) -> Plane:
    """Hue runs from -0.5 to 0.5 turns, so that the reds of skin do not lie on both ends."""
    hsv = np.asarray(color.rgb2hsv(rgb / 255))
    hsv[..., 0] -= hsv[..., 0] > 0.5
    return hsv


@dataclass(frozen=True)
class Space:
    channels: tuple[str, str, str]
    unit: str
    convert: Callable[[Plane], Plane]
    """From float RGB in 0..255, channels last."""


SPACES = {
    "rgb": Space(("red", "green", "blue"), LEVELS, lambda rgb: rgb),
    "normalised": Space(
        ("red", "green", "blue"), SHARE, lambda rgb: (rgb + 1) / (rgb + 1).sum(-1, keepdims=True)
    ),
    "hsv": Space(("hue", "saturation", "value"), SHARE, _hsv),
    "lab": Space(("l", "a", "b"), "CIELAB", lambda rgb: color.rgb2lab(rgb / 255)),
    "luv": Space(("l", "u", "v"), "CIELUV", lambda rgb: color.rgb2luv(rgb / 255)),
}


def in_space(rgb: Plane, space: str) -> Plane:
    return SPACES[space].convert(rgb)
