"""Converts to sRGB from a colour space that a file names without embedding an ICC profile."""

from dataclasses import dataclass, replace

import numpy as np

from dermalens.imaging.colour import SRGB_TO_LINEAR, linear_to_srgb
from dermalens.types import Pixels, Points, Refusal

Chromaticity = tuple[float, float]

D65, D50 = (0.3127, 0.3290), (0.3457, 0.3585)
BRADFORD = np.array(  # ICC.1:2022, annex E
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


@dataclass(frozen=True)
class ColourSpace:
    primaries: tuple[Chromaticity, ...]
    """Red, green and blue."""
    white: Chromaticity = D65
    gamma: float | None = None
    """None stands for sRGB's tone curve."""


SRGB = ColourSpace(((0.64, 0.33), (0.30, 0.60), (0.15, 0.06)))
DISPLAY_P3 = ColourSpace(((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)))
ADOBE_RGB = ColourSpace(((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)), gamma=563 / 256)
ROMM_RGB = ColourSpace(((0.7347, 0.2653), (0.1596, 0.8404), (0.0366, 0.0001)), D50, 1.8)

# ITU-T H.273, tables 2 and 3. Viewers show the other standard-range curves as sRGB's.
CICP_PRIMARIES = {
    5: ColourSpace(((0.64, 0.33), (0.29, 0.60), (0.15, 0.06))),
    **dict.fromkeys((6, 7), ColourSpace(((0.630, 0.340), (0.310, 0.595), (0.155, 0.070)))),
    9: ColourSpace(((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))),
    11: replace(DISPLAY_P3, white=(0.314, 0.351)),
    12: DISPLAY_P3,
}
CICP_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
CICP_HIGH_DYNAMIC_RANGE = (16, 18)  # PQ and HLG


def get_cicp_space(primaries: int, transfer: int) -> ColourSpace:
    if transfer in CICP_HIGH_DYNAMIC_RANGE:
        raise Refusal(
            "unsupported_format",
            "This photo is coded in high dynamic range, so its colours cannot be judged. "
            "Export it as an ordinary JPEG.",
        )
    return replace(CICP_PRIMARIES.get(primaries, SRGB), gamma=CICP_GAMMAS.get(transfer))


def _compute_xyz(chromaticity: Chromaticity) -> Points:
    x, y = chromaticity
    return np.array([x / y, 1, (1 - x - y) / y])


def _compute_cone_matrix(space: ColourSpace) -> Points:
    """From linear RGB to cone responses, relative to those of the space's white."""
    primaries = np.array([(x, y, 1 - x - y) for x, y in space.primaries]).T
    white = _compute_xyz(space.white)
    to_xyz = primaries * np.linalg.solve(primaries, white)
    return np.asarray(BRADFORD @ to_xyz / (BRADFORD @ white)[:, None])


def convert_from_space(pixels: Pixels, space: ColourSpace) -> Pixels:
    if space == SRGB:
        return pixels
    curve = SRGB_TO_LINEAR if space.gamma is None else np.linspace(0, 1, 256) ** space.gamma
    matrix = np.linalg.solve(_compute_cone_matrix(SRGB), _compute_cone_matrix(space))
    return linear_to_srgb(curve.astype(np.float32)[pixels] @ matrix.T.astype(np.float32))


def convert_from_lab(pixels: Pixels) -> Pixels:
    """From 8-bit CIELAB under D50, with a* and b* offset by 128."""
    lab = pixels * np.float32([100 / 255, 1, 1]) - np.float32([0, 128, 128])
    roots = (lab[..., :1] + 16) / 116 + lab[..., [1, 0, 2]] * np.float32([1 / 500, 0, -1 / 200])
    relative_xyz = np.where(roots > 6 / 29, roots**3, (roots - 4 / 29) * 108 / 841)
    white = _compute_xyz(D50)
    to_cones = BRADFORD * white / (BRADFORD @ white)[:, None]
    matrix = np.linalg.solve(_compute_cone_matrix(SRGB), to_cones)
    return linear_to_srgb(relative_xyz @ matrix.T.astype(np.float32))
