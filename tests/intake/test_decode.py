import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dermalens.intake.decode import decode_image
from dermalens.intake.limits import MAX_BYTES
from dermalens.intake.photo import open_picture
from dermalens.types import Refusal
from tests.drawing import disc, painted, saved

UPRIGHT = Image.fromarray(painted((disc(40, -120, -80), "black"), (disc(30, 100, -60), "red")))
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
# What a camera stores for each EXIF orientation: the inverse of what a viewer then does.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def code_for(data):
    with pytest.raises(Refusal) as refused:
        decode(data, long_side=384)
    return refused.value.code, refused.value.message


def decode(data, *, long_side):
    decoded = decode_image(data, None, long_side=long_side)
    return decoded.image, decoded.original_size


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(file_format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(UPRIGHT.transpose(STORED[orientation]), file_format, exif=exif)
    image, size = decode(data, long_side=384)
    assert size == UPRIGHT.size
    assert np.abs(np.asarray(image, float) - np.asarray(UPRIGHT)).mean() < 2


def test_a_large_jpeg_is_reduced_but_keeps_its_original_size():
    image, size = decode(saved(UPRIGHT.resize((3200, 2400)), "JPEG"), long_side=768)
    assert (image.size, size) == ((800, 600), (3200, 2400))


def test_a_nearly_square_jpeg_keeps_its_sides_apart_when_reduced():
    assert decode(saved(UPRIGHT.resize((1602, 1601)), "JPEG"), long_side=384)[1] == (1602, 1601)


@pytest.mark.parametrize("size", [(384, 288), (383, 287)])
def test_a_jpeg_with_half_size_colour_looks_as_the_library_shows_it(size):
    data = saved(UPRIGHT.resize(size), "JPEG", subsampling="4:2:0")
    shown = np.asarray(Image.open(io.BytesIO(data)), float)
    assert np.abs(np.asarray(decode(data, long_side=384)[0]) - shown).max() <= 4


def test_a_phone_jpeg_with_a_second_frame_gives_its_first():
    data = saved(UPRIGHT, "MPO", save_all=True, append_images=[Image.new("RGB", (200, 200))])
    assert decode(data, long_side=384)[1] == UPRIGHT.size


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_file_cut_short_is_refused(file_format):
    data = saved(UPRIGHT, file_format)
    assert code_for(data[: len(data) * 2 // 3])[0] == "damaged_file"


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"%PDF-1.7 ...", "PDF"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (b'<?xml version="1.0"?>\n<svg>', "SVG"),
        (b"hello", "not an image"),
        (b"", "empty"),
    ],
)
def test_another_kind_of_file_is_named(data, named):
    assert named in code_for(data)[1]


def test_size_is_judged_from_the_header():
    data = saved(UPRIGHT, "PNG")
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    forged = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    assert code_for(forged)[0] == "too_large"
    assert code_for(bytes(MAX_BYTES + 1))[0] == "too_large"
    assert code_for(saved(UPRIGHT.resize((300, 127)), "PNG"))[0] == "too_small"


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=300)
@given(
    st.sampled_from(FORMATS), st.dictionaries(st.integers(0, 220), st.integers(0, 255), max_size=4)
)
def test_damaged_bytes_give_a_photo_or_a_refusal(file_format, damage):
    data = bytearray(saved(UPRIGHT, file_format))
    for position, byte in damage.items():
        data[position] = byte
    with suppress(Refusal):
        assert max(open_picture(bytes(data)).photo().pixels.shape) == 384


@pytest.mark.parametrize(
    "data",
    [
        saved(UPRIGHT, "TIFF", tiffinfo={50706: b"\x01\x04\x00\x00"}),
        saved(UPRIGHT, "TIFF", tiffinfo={254: 1, 330: 8}),
        b"II*\x00\x10\x00\x00\x00CR\x02\x00",
        b"\x00\x00\x00\x18ftypcrx ",
        b"FUJIFILMCCD-RAW ",
    ],
    ids=["dng", "nef", "cr2", "cr3", "raf"],
)
def test_raw_file_is_refused_with_what_to_do(data):
    with pytest.raises(Refusal, match=r"raw file.*Export it as a JPEG"):
        open_picture(data)


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "TIFF", "BMP"])
def test_non_square_pixels_are_refused(image_format):
    with pytest.raises(Refusal, match="not square"):
        open_picture(saved(UPRIGHT, image_format, dpi=(300, 150)))
    assert open_picture(saved(UPRIGHT, image_format, dpi=(300, 299))).original_size == UPRIGHT.size


def test_tiff_photo_after_its_thumbnail_is_chosen():
    data = saved(UPRIGHT.resize((64, 48)), "TIFF", save_all=True, append_images=[UPRIGHT])
    assert open_picture(data).original_size == UPRIGHT.size


@pytest.mark.parametrize("child_count", [0, 1], ids=["next page", "sub-directory"])
def test_sensor_data_behind_an_unflagged_preview_marks_a_raw_file(child_count):
    with tifffile.TiffWriter(stream := io.BytesIO()) as writer:
        writer.write(np.asarray(UPRIGHT), subifds=child_count or None)
        writer.write(np.zeros((200, 200), np.uint16), photometric="cfa")
    with pytest.raises(Refusal, match="raw file"):
        open_picture(stream.getvalue())


def test_png_with_half_of_its_rows_is_damaged():
    whole, half = saved(UPRIGHT, "PNG"), saved(UPRIGHT.crop((0, 0, UPRIGHT.width, 150)), "PNG")
    header_length = 33  # the signature and IHDR
    assert code_for(whole[:header_length] + half[header_length:])[0] == "damaged_file"
