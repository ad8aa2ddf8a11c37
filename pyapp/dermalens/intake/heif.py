"""HEIC and AVIF: what their shared container says (ISO/IEC 23008-12), and native decoding.

Pyodide has neither codec, so a browser hands over the pixels, and both hosts read the rest here.
"""

import io
import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from PIL import Image

from dermalens.intake import limits
from dermalens.intake.colour_spaces import get_cicp_space
from dermalens.intake.decode import QUARTER_TURNS, RESOLUTION_TOLERANCE, Decoded
from dermalens.intake.profile import PROFILE_KEY, Profile

# A larger HEIC is reduced by a whole factor on both hosts, which bounds a browser's memory.
MAX_UNREDUCED_PIXELS, MAX_REDUCED_PIXELS = 13_000_000, 6_500_000
ESSENTIAL_BOXES = (b"meta", b"mdat")
TURNS = (None, Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270)
FLIPS = (Image.Transpose.FLIP_TOP_BOTTOM, Image.Transpose.FLIP_LEFT_RIGHT)

Codec = Literal["avif", "heic"]
Box = tuple[bytes, bytes]


@dataclass(frozen=True)
class Header:
    byte_count: int
    """Of the container, without any padding or maker's trailer after it."""
    crop: tuple[int, int, int, int]
    """The clean aperture in the coded image: left, top, right and bottom."""
    turns: list[Image.Transpose]
    reduction: int
    profile: Profile | None


def get_codec(data: bytes) -> Codec | None:
    brands = data[8 : min(int.from_bytes(data[:4]), 256)] if data.startswith(b"ftyp", 4) else b""
    if re.search(rb"avi[fs]", brands):
        return "avif"
    return "heic" if re.search(rb"hei[cxms]|hev[cx]", brands) else None


def _iterate_boxes(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """The type of each box, and its content's start and end. It stops at what is not a box."""
    start = 0
    while start + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        header = 16 if size == 1 else 8
        size = (
            int.from_bytes(data[start + 8 : start + 16]) if size == 1 else size or len(data) - start
        )
        if not (header <= size <= len(data) - start and re.fullmatch(rb"[ -~]{4}", kind)):
            if kind in ESSENTIAL_BOXES:
                raise EOFError(f"The box {kind!r} ends after the file does.")
            return
        yield kind, start + header, start + size
        start += size


def _read_boxes(data: bytes) -> list[Box]:
    return [(kind, data[start:end]) for kind, start, end in _iterate_boxes(data) if kind != b"mdat"]


def _read_properties(data: bytes) -> tuple[list[Box], list[Box]]:
    """The primary image's, in their order, and those of every image and tile."""
    meta = dict(_read_boxes(dict(_read_boxes(data))[b"meta"][4:]))
    parts = dict(_read_boxes(meta[b"iprp"]))
    every, links = _read_boxes(parts[b"ipco"]), io.BytesIO(parts[b"ipma"])
    version, flags, count = struct.unpack(">BxxBI", links.read(8))
    width = 2 if flags & 1 else 1
    for _ in range(count):
        item = int.from_bytes(links.read(4 if version else 2))
        indices = [int.from_bytes(links.read(width)) for _ in range(links.read(1)[0])]
        if item == int.from_bytes(meta[b"pitm"][4:]):
            essential = 1 << (8 * width - 1)
            return [every[(index & ~essential) - 1] for index in indices if index], every
    raise KeyError("the primary image")


def _find_profile(own: list[Box], every: list[Box]) -> Profile | None:
    """An ICC profile comes before coded primaries. A grid may leave either to its tiles."""
    colours = [b for kind, b in own if kind == b"colr"] or [
        b for kind, b in every if kind == b"colr"
    ][:1]
    for box in colours:
        if box.startswith((b"prof", b"rICC")):
            return box[4:]
    return get_cicp_space(*struct.unpack_from(">HH", colours[0], 4)) if colours else None


def _read_crop(
    properties: dict[bytes, bytes], width: int, height: int
) -> tuple[int, int, int, int]:
    """ISO/IEC 14496-12, section 12.1.4: fractions for the size, then for the centre's offset."""
    if b"clap" not in properties:
        return 0, 0, width, height
    numbers = struct.unpack_from(">IIIIiIiI", properties[b"clap"])
    crop_width, crop_height, x, y = (numbers[i] / numbers[i + 1] for i in range(0, 8, 2))
    left, top = int(x + (width - crop_width) / 2), int(y + (height - crop_height) / 2)
    right, bottom = min(left + round(crop_width), width), min(top + round(crop_height), height)
    return max(left, 0), max(top, 0), right, bottom


def read_header(data: bytes) -> Header:
    """Refuses, before any decoding, a file that is too large or cut short."""
    limits.check_byte_count(len(data))
    with limits.refuse_damage():
        own, every = _read_properties(data)
        properties = dict(own)
        width, height = struct.unpack_from(">II", properties[b"ispe"], 4)
        limits.check_size(width, height)
        left, top, right, bottom = crop = _read_crop(properties, width, height)
        limits.check_size(right - left, bottom - top)
        if b"pasp" in properties:
            sides = struct.unpack_from(">II", properties[b"pasp"])
            limits.check_square_pixels(*sides, tolerance=RESOLUTION_TOLERANCE)
        turns = [
            TURNS[box[0] & 3] if kind == b"irot" else FLIPS[box[0] & 1]
            for kind, box in own
            if kind in (b"irot", b"imir")
        ]
        is_large_heic = get_codec(data) == "heic" and width * height > MAX_UNREDUCED_PIXELS
        return Header(
            byte_count=max(end for _, _, end in _iterate_boxes(data)),
            crop=crop,
            turns=[turn for turn in turns if turn is not None],
            reduction=math.ceil(math.sqrt(width * height / MAX_REDUCED_PIXELS))
            if is_large_heic
            else 1,
            profile=_find_profile(own, every),
        )


def _transform_image(image: Image.Image, header: Header) -> Image.Image:
    """Crops and turns the coded image, which has been reduced already."""
    left, top, right, bottom = (math.ceil(edge / header.reduction) for edge in header.crop)
    if (right - left, bottom - top) != image.size:
        image = image.crop((left, top, right, bottom))
    for turn in header.turns:
        image = image.transpose(turn)
    return image


def _decode_natively(data: bytes, header: Header) -> Image.Image:
    if get_codec(data) == "avif":
        from PIL import AvifImagePlugin  # noqa: PLC0415 (only CPython has these two)

        return _transform_image(AvifImagePlugin.AvifImageFile(io.BytesIO(data)).copy(), header)
    import pillow_heif  # noqa: PLC0415

    image: Image.Image = pillow_heif.open_heif(data).to_pillow()  # cropped and turned by libheif
    return image.reduce(header.reduction) if header.reduction > 1 else image


def decode_heif(data: bytes, predecoded: Image.Image | None) -> Decoded:
    """The container turns the picture, so EXIF's orientation is not applied.

    `predecoded` is the coded image, reduced by `Header.reduction`.
    """
    header = read_header(data)
    with limits.refuse_damage(RuntimeError):
        if predecoded is None:
            image = _decode_natively(data[: header.byte_count], header)
        else:
            image = _transform_image(predecoded, header)
    image.info = {PROFILE_KEY: header.profile}
    left, top, right, bottom = header.crop
    size = (right - left, bottom - top)
    is_sideways = sum(turn in QUARTER_TURNS for turn in header.turns) % 2
    return Decoded(image, size[::-1] if is_sideways else size)
