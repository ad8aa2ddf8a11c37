import io
import struct

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from dermalens.intake.photo import open_picture
from dermalens.types import Refusal
from tests.drawing import as_dicom, saved
from tests.intake.test_profile import DISPLAY_P3, SRGB
from tools.synthetic import draw_lesion

SMALL = draw_lesion(size=(200, 150))[0]


def coded(image, codec, orientation=1, **choices):
    exif = Image.Exif()
    exif[0x0112] = orientation
    if codec == "avif":
        return saved(image, "AVIF", quality=95, speed=10, exif=exif, **choices)
    heif = pillow_heif.from_pillow(image)
    heif.save(buffer := io.BytesIO(), quality=90, exif=exif.tobytes(), **choices)
    return buffer.getvalue()


def in_p3(image):
    return ImageCms.profileToProfile(image, io.BytesIO(SRGB), io.BytesIO(DISPLAY_P3))


def distance(data, image):
    return np.abs(open_picture(data).whole(200).pixels - np.asarray(image, float)).mean()


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("codec", ["heic", "avif"])
def test_it_is_turned_once(codec, orientation):
    tagged = SMALL.copy()
    tagged.getexif()[0x0112] = orientation
    assert distance(coded(SMALL, codec, orientation), ImageOps.exif_transpose(tagged)) < 2


@pytest.mark.parametrize(
    ("codec", "choices"),
    [
        ("avif", {"icc_profile": DISPLAY_P3}),
        ("heic", {"icc_profile": DISPLAY_P3}),
        ("heic", {"icc_profile": None, "color_primaries": 12}),
    ],
)
def test_display_p3_is_converted(codec, choices):
    assert distance(coded(in_p3(SMALL), codec, **choices), SMALL) < 2
    assert distance(np.asarray(in_p3(SMALL)), SMALL) > 2.5


@pytest.mark.parametrize("codec", ["heic", "avif"])
def test_a_cut_or_huge_file_is_refused_from_its_header(codec):
    data = coded(SMALL, codec)
    at = data.index(b"ispe") + 8
    huge = data[:at] + struct.pack(">II", 9000, 9000) + data[at + 8 :]
    for spoilt, message in ((data[:-50], "cut short"), (huge, "over the limit")):
        with pytest.raises(Refusal, match=message):
            open_picture(spoilt)


def test_high_dynamic_range_is_refused():
    with pytest.raises(Refusal, match="high dynamic range"):
        open_picture(coded(SMALL, "heic", transfer_characteristics=16))


@pytest.mark.filterwarnings("ignore::UserWarning")  # pydicom names what it finds odd
@settings(max_examples=200)
@given(
    st.sampled_from(
        [coded(SMALL, "heic"), coded(SMALL, "avif"), as_dicom(SMALL, SOPInstanceUID="1.2")]
    ),
    st.dictionaries(st.integers(0, 700), st.integers(0, 255), min_size=1, max_size=4),
)
def test_damaged_bytes_give_a_photo_or_a_refusal(whole, damage):
    data = bytearray(whole)
    for place, value in damage.items():
        data[place] = value
    try:
        photo = open_picture(bytes(data)).photo()
    except Refusal:
        return
    assert max(photo.pixels.shape) == 384


@pytest.mark.parametrize("codec", ["heic", "avif"])
@pytest.mark.parametrize("trailer", [bytes(4), bytes(4096), b"\xff" * 9, b"a maker's trailer"])
def test_bytes_after_the_container_are_ignored(codec, trailer):
    assert distance(coded(SMALL, codec) + trailer, SMALL) < 2


def test_large_heic_is_halved_and_keeps_its_original_size(monkeypatch):
    monkeypatch.setattr("dermalens.intake.heif.MAX_UNREDUCED_PIXELS", 1000)
    monkeypatch.setattr("dermalens.intake.heif.MAX_REDUCED_PIXELS", 10_000)
    picture = open_picture(coded(SMALL.resize((201, 151)), "heic", orientation=6))
    assert (picture.original_size, picture.image.size) == ((151, 201), (76, 101))
