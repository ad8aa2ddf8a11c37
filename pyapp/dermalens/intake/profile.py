"""Finds how a photo's colours are encoded, and converts them to sRGB.

LittleCMS applies ICC profiles on both hosts. Pyodide's Pillow lacks it, so the browser supplies
its WebAssembly build through `set_icc_engine`.
"""

import io
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image

from dermalens.intake import colour_spaces
from dermalens.intake.colour_spaces import ColourSpace
from dermalens.intake.limits import DECODER_ERRORS
from dermalens.types import Pixels, Refusal

Profile = bytes | ColourSpace
"""An ICC profile, or a named colour space."""
IccEngine = Callable[[Pixels, bytes], Pixels | None]
"""From RGB or CMYK pixels and their profile to sRGB. None if the profile is unusable."""

PROFILE_KEY = "dermalens_profile"
"""In `Image.info`: what a decoder found that Pillow does not report."""
ICC_SPACE = slice(16, 20)
EXIF_SRGB, EXIF_ADOBE_RGB = 1, 2  # the second is not in the standard, but some cameras write it
DCF_ADOBE_RGB = "R03"  # CIPA DC-009: the interoperability index of an option file
SRGB_PNG_GAMMA = 1 / 2.2
TIFF_GAMMA = 2.2  # the default of TransferFunction: TIFF 6.0, section 20
MAX_CONVERTED_SIDE = 3072  # of a CMYK or CIELAB image, which is converted whole
BAND_VALUES = 500_000  # are converted at a time, each with some 30 bytes of floats


def _apply_with_pillow(pixels: Pixels, profile: bytes) -> Pixels | None:
    from PIL import ImageCms  # noqa: PLC0415 (only CPython has it)

    height, width, channel_count = pixels.shape
    image = Image.frombytes({3: "RGB", 4: "CMYK"}[channel_count], (width, height), pixels.tobytes())
    try:
        converted = ImageCms.profileToProfile(
            image,
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            ImageCms.Intent.PERCEPTUAL,
            "RGB",
            flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except ImageCms.PyCMSError, UnicodeError:
        return None
    return np.array(converted)


_icc_engine: IccEngine = _apply_with_pillow


def set_icc_engine(engine: IccEngine) -> None:
    global _icc_engine  # noqa: PLW0603 (one host for each process)
    _icc_engine = engine


def _read_exif_space(image: Image.Image) -> ColourSpace | None:
    with suppress(*DECODER_ERRORS):
        exif = image.getexif()
        code = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace)
        if code == EXIF_ADOBE_RGB or (
            code != EXIF_SRGB
            and exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
            == DCF_ADOBE_RGB
        ):
            return colour_spaces.ADOBE_RGB
    return None


def _create_space(chromaticities: Sequence[float]) -> ColourSpace | None:
    """From x and y of the white, red, green and blue. None unless they span a colour space."""
    if len(chromaticities) != 8 or not all(0 < value < 1 for value in chromaticities):
        return None
    white, *primaries = zip(chromaticities[::2], chromaticities[1::2], strict=True)
    is_triangle = abs(np.linalg.det(np.c_[primaries, np.ones(3)])) > 0.01
    return ColourSpace(tuple(primaries), white) if is_triangle else None


def _has_srgb_primaries(space: ColourSpace) -> bool:
    return np.allclose(space.primaries, colour_spaces.SRGB.primaries, atol=0.005)


def _read_exif_primaries(image: Image.Image) -> ColourSpace | None:
    """From the tags WhitePoint, PrimaryChromaticities and Gamma, which ColorSpace 1 overrules."""
    with suppress(*DECODER_ERRORS):
        exif = image.getexif()
        details = exif.get_ifd(ExifTags.IFD.Exif)
        values = (*exif[ExifTags.Base.WhitePoint], *exif[ExifTags.Base.PrimaryChromaticities])
        space = _create_space([*map(float, values)])
        is_srgb = details.get(ExifTags.Base.ColorSpace) == EXIF_SRGB
        if space and not is_srgb and not _has_srgb_primaries(space):
            gamma = float(details.get(ExifTags.Base.Gamma, TIFF_GAMMA))
            return replace(space, gamma=gamma if 0.1 < gamma < 10 else TIFF_GAMMA)
    return None


def _read_png_space(image: Image.Image) -> ColourSpace | None:
    """From the chunks cHRM and gAMA, which the chunk sRGB overrules."""
    if "srgb" in image.info or not {"chromaticity", "gamma"} & image.info.keys():
        return None
    space = _create_space(image.info.get("chromaticity", ())) or colour_spaces.SRGB
    exponent = image.info.get("gamma", SRGB_PNG_GAMMA)
    # Encoders write 1/2.2 beside sRGB's primaries as a stand-in for sRGB's own curve.
    if _has_srgb_primaries(space) and math.isclose(exponent, SRGB_PNG_GAMMA, rel_tol=0.01):
        return None
    return replace(space, gamma=1 / exponent) if 0.1 < exponent < 10 else space


def find_profile(image: Image.Image) -> Profile | None:
    """None stands for sRGB."""
    profile = image.info.get(PROFILE_KEY) or image.info.get("icc_profile")
    if profile and isinstance(profile, bytes | ColourSpace):
        return profile
    return _read_exif_space(image) or _read_exif_primaries(image) or _read_png_space(image)


def _convert_in_bands(pixels: Pixels, convert: Callable[[Pixels], Pixels]) -> Pixels:
    bands = np.array_split(pixels, math.ceil(pixels.size / BAND_VALUES))
    return np.vstack([convert(band) for band in bands])


def convert_to_srgb(pixels: Pixels, profile: Profile) -> Pixels:
    """Like a viewer, it takes pixels under a damaged or non-RGB profile to be sRGB."""
    if isinstance(profile, ColourSpace):
        return _convert_in_bands(
            pixels, lambda band: colour_spaces.convert_from_space(band, profile)
        )
    converted = _icc_engine(pixels, profile) if profile[ICC_SPACE] == b"RGB " else None
    return pixels if converted is None else converted


def convert_non_rgb_image(
    image: Image.Image, profile: Profile | None
) -> tuple[Image.Image, Profile | None]:
    """Converts CIELAB, and CMYK with its profile, to sRGB. Returns the profile left to apply."""
    has_inks = image.mode == "CMYK" and isinstance(profile, bytes) and profile[ICC_SPACE] == b"CMYK"
    if not has_inks and image.mode != "LAB":
        return image, None if image.mode == "CMYK" else profile
    factor = math.ceil(max(image.size) / MAX_CONVERTED_SIDE)
    pixels = np.dstack([np.asarray(channel.reduce(factor)) for channel in image.split()])
    if not (has_inks and isinstance(profile, bytes)):
        return Image.fromarray(_convert_in_bands(pixels, colour_spaces.convert_from_lab)), None
    if (converted := _icc_engine(pixels, profile)) is None:
        raise Refusal(
            "unsupported_format",
            "Its print colours (CMYK) cannot be converted. Use the original photo.",
        )
    return Image.fromarray(converted), None
