import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from dermalens.intake.photo import open_picture
from dermalens.types import Refusal
from tests.drawing import saved
from tests.intake.test_profile import SRGB, fixed

INKS = Image.frombytes("CMYK", (200, 200), np.random.default_rng(0).integers(0, 140, 160_000, "u1"))


def press_profile(kind):
    """Of a press whose dots spread, and whose full coverage is black."""
    c, m, y, k = np.indices([9] * 4).reshape(4, -1) / 8
    light = (1 - 0.3 * c) * (1 - 0.4 * m) * (1 - 0.1 * y) * (1 - k)
    lab = np.column_stack([light, 0.5 + (m - c) * (1 - k) / 6, 0.5 + (y - c / 2) * (1 - k) / 6])
    ramp = np.linspace(0, 1, 256)
    numbers = np.r_[np.tile(ramp**0.8, 4), lab.ravel(), np.tile(ramp, 3)]
    tag = kind + bytes([0, 0, 0, 0, 4, 3, 9, 0]) + fixed(*np.eye(3).ravel())
    if kind == b"mft1":
        tag += np.rint(numbers * 255).astype("u1").tobytes()
    else:
        tag += struct.pack(">HH", 256, 256) + np.rint(numbers * 65535).astype(">u2").tobytes()
    return profile_with(tag, b"prtrCMYKLab ", version=2)


def profile_with(tag, spaces, version):
    header = struct.pack(">I4xB3x12s", 144 + len(tag), version, spaces) + SRGB[24:128]
    return header + struct.pack(">I4sII", 1, b"A2B0", 144, len(tag)) + tag


@pytest.mark.parametrize("kind", [b"mft1", b"mft2"])
def test_cmyk_is_converted_through_its_profile(kind):
    profile = press_profile(kind)
    theirs = ImageCms.profileToProfile(
        INKS, io.BytesIO(profile), io.BytesIO(SRGB), outputMode="RGB"
    )
    ours = open_picture(saved(INKS, "TIFF", icc_profile=profile)).image
    assert np.abs(np.asarray(ours, float) - theirs).mean() < 1.5
    assert np.abs(np.asarray(INKS.convert("RGB"), float) - theirs).mean() > 10


def test_inks_that_cannot_be_converted_are_not_guessed():
    with pytest.raises(Refusal, match="CMYK"):
        open_picture(saved(INKS, "TIFF", icc_profile=press_profile(b"mAB ")))
