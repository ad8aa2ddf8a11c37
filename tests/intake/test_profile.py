import io
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, PngImagePlugin
from pydicom.encaps import encapsulate

from dermalens.intake.photo import open_picture
from dermalens.intake.profile import convert_to_srgb
from dermalens.types import Refusal
from tests.drawing import as_dicom, saved
from tools.synthetic import draw_lesion

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
P3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
ADOBE = [(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)]
PIXELS = np.random.default_rng(0).integers(30, 230, (384, 384, 3), np.uint8)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def parametric(kind, *numbers):
    return b"para" + struct.pack(">IHH", 0, kind, 0) + fixed(*numbers)


def table(*entries):
    return b"curv" + struct.pack(f">II{len(entries)}H", 0, len(entries), *entries)


def profile_of(colourants, curve):
    tags = {}
    for channel, colourant in zip("rgb", colourants, strict=True):
        tags[f"{channel}XYZ"] = b"XYZ " + bytes(4) + fixed(*colourant)
        tags[f"{channel}TRC"] = curve + bytes(-len(curve) % 4)
    start, listing, body = 132 + 12 * len(tags), b"", b""
    for name, tag in tags.items():
        listing += struct.pack(">4sII", name.encode(), start + len(body), len(tag))
        body += tag
    size = struct.pack(">I", start + len(body))
    return size + SRGB[4:128] + struct.pack(">I", len(tags)) + listing + body


DISPLAY_P3 = profile_of(P3, parametric(3, 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045))


ADOBE_RGB = profile_of(ADOBE, table(563))
PHOTO = draw_lesion(size=(384, 288))[0]


def convert_photo(profile):
    return ImageCms.profileToProfile(PHOTO, io.BytesIO(SRGB), io.BytesIO(profile))


def save_png_with_chunks(image, **chunks):
    data = saved(image, "PNG", icc_profile=None)
    header_length = 33
    inserted = io.BytesIO()
    for name, content in chunks.items():
        PngImagePlugin.putchunk(inserted, name.encode(), content)
    return data[:header_length] + inserted.getvalue() + data[header_length:]


def create_adobe_exif():
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 0xFFFF, ExifTags.IFD.Interop: {1: "R03"}}
    return exif


IN_P3, IN_ADOBE = convert_photo(DISPLAY_P3), convert_photo(ADOBE_RGB)
ADOBE_CHROMATICITIES = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
LOSSLESS = {"quality": 100, "subsampling": 0}
TAGGED_FILES = {
    "icc.png": saved(IN_P3, "PNG", icc_profile=DISPLAY_P3),
    "cicp.png": save_png_with_chunks(IN_P3, cICP=bytes([12, 13, 0, 1])),
    "chrm.png": save_png_with_chunks(
        IN_ADOBE, cHRM=ADOBE_CHROMATICITIES, gAMA=struct.pack(">I", 45471)
    ),
    "exif.jpg": saved(IN_ADOBE, "JPEG", exif=create_adobe_exif(), icc_profile=None, **LOSSLESS),
    "primaries.tif": saved(
        IN_ADOBE, "TIFF", tiffinfo={318: (0.3127, 0.329), 319: (0.64, 0.33, 0.21, 0.71, 0.15, 0.06)}
    ),
    "spaced-name.dcm": as_dicom(IN_ADOBE, ColorSpace="ADOBE RGB"),
    "adobe.dcm": as_dicom(IN_ADOBE, ColorSpace="ADOBERGB"),
    "p3.dcm": as_dicom(IN_P3, ColorSpace="DISPLAYP3"),
    "inner-profile.dcm": as_dicom(
        PHOTO,
        coding="JPEG",
        PixelData=encapsulate([saved(IN_P3, "JPEG", icc_profile=DISPLAY_P3, **LOSSLESS)]),
    ),
    "lab.tif": saved(PHOTO.convert("LAB"), "TIFF"),
}


@pytest.mark.parametrize("name", TAGGED_FILES)
def test_tagged_colour_space_is_converted_to_srgb(name):
    expected = np.asarray(PHOTO, float)
    assert np.abs(open_picture(TAGGED_FILES[name]).photo().pixels - expected).mean() < 0.8
    assert min(np.abs(image - expected).mean() for image in (IN_P3, IN_ADOBE)) > 2


def test_high_dynamic_range_png_is_refused():
    with pytest.raises(Refusal, match="high dynamic range"):
        open_picture(save_png_with_chunks(PHOTO, cICP=bytes([9, 16, 0, 1])))


def test_srgb_profile_changes_nothing():
    assert np.array_equal(convert_to_srgb(PIXELS, SRGB), PIXELS)


@given(st.dictionaries(st.integers(128, len(DISPLAY_P3) - 1), st.integers(0, 255), max_size=5))
def test_a_damaged_profile_still_gives_pixels(damage):
    profile = bytearray(DISPLAY_P3)
    for position, byte in damage.items():
        profile[position] = byte
    assert convert_to_srgb(PIXELS[:4], bytes(profile)).shape == PIXELS[:4].shape
