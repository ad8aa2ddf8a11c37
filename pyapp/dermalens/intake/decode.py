"""Opens an image file, or says why it cannot be analysed."""

import io
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass

from PIL import ExifTags, Image
from PIL.BmpImagePlugin import BmpImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import ChunkStream, PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from dermalens.intake import limits, tiff
from dermalens.intake.colour_spaces import ColourSpace, get_cicp_space
from dermalens.intake.jpeg import load_jpeg
from dermalens.intake.profile import PROFILE_KEY
from dermalens.types import Note, Refusal

# `Image.open` would judge size by a process-wide setting, and try formats that only one host has.
READERS: dict[bytes, Callable[[bytes], Image.Image]] = {
    rb"\xff\xd8\xff": lambda data: JpegImageFile(io.BytesIO(data)),
    rb"\x89PNG": lambda data: PngImageFile(io.BytesIO(data)),
    rb"RIFF....WEBP": lambda data: WebPImageFile(io.BytesIO(data)),
    rb"BM": lambda data: BmpImageFile(io.BytesIO(data)),
    tiff.SIGNATURE: tiff.open_tiff,
}
# Canon's three, Olympus, Panasonic, Fujifilm and Sigma. `tiff` recognises the others.
RAW_SIGNATURE = (
    rb"II\*\x00....CR\x02|....ftypcrx |II....HEAPCCDR|IIR[OS]|MMOR|IIU\x00|FUJIFILMCCD|FOVb"
)
OTHER_FORMATS = {
    rb"%PDF": "a PDF document",
    rb"....(ftyp|moov)|\x1aE\xdf\xa3|RIFF....AVI": "a video",
    rb"GIF8": "a GIF image",
    rb".{0,400}<svg": "an SVG drawing",
}
TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
QUARTER_TURNS = {turn for orientation, turn in TURNS.items() if orientation >= 5}
RESOLUTION_KEYS = ("dpi", "resolution", "aspect", "jfif_density")  # in `Image.info`
RESOLUTION_TOLERANCE = 0.05  # editors round each axis's resolution separately
PNG_SIGNATURE_LENGTH = 8
UNDECODED_COLOUR = (3, 251, 97)  # arbitrary: no photo or background has a whole row of it
USE_A_PHOTO = "Use a JPEG, HEIC, AVIF, PNG, WebP, BMP, TIFF or DICOM photo."


@dataclass(frozen=True, eq=False)
class Decoded:
    image: Image.Image
    """Upright, and perhaps reduced."""
    original_size: tuple[int, int]
    """Upright."""
    mm_per_pixel: float | None = None
    warnings: tuple[Note, ...] = ()


def _find_reader(data: bytes) -> Callable[[bytes], Image.Image]:
    if re.match(RAW_SIGNATURE, data, re.DOTALL):
        limits.raise_raw_file()
    for signature, reader in READERS.items():
        if re.match(signature, data, re.DOTALL):
            return reader
    for signature, name in OTHER_FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            raise Refusal("unsupported_format", f"This is {name}. {USE_A_PHOTO}")
    raise Refusal("unsupported_format", f"This file is not an image. {USE_A_PHOTO}")


def select_single_image(image: Image.Image) -> None:
    """Refuses a TIFF with several pages, or an animation. Thumbnails are not counted.

    A JPEG's further images are a phone's depth and gain maps, which `READERS` never opens.
    """
    if isinstance(image, TiffImageFile):
        tiff.seek_photo_page(image)
    elif image.format != "MPO" and (frame_count := getattr(image, "n_frames", 1)) > 1:
        limits.raise_several_images(frame_count)


def _read_png_cicp(data: bytes) -> ColourSpace | None:
    """Pillow skips this chunk, which overrules all other colour chunks (PNG 3, section 4.3)."""
    stream = io.BytesIO(data)
    stream.seek(PNG_SIGNATURE_LENGTH)
    chunks = ChunkStream(stream)
    while (chunk := chunks.read())[0] != b"IDAT":
        kind, offset, length = chunk
        if kind == b"cICP":
            return get_cicp_space(*struct.unpack_from("BB", data, offset))
        stream.seek(offset + length + 4)  # and its checksum
    return None


def open_header(data: bytes) -> Image.Image:
    """The image before its pixels are decoded. Refuses what the header alone rules out."""
    limits.check_byte_count(len(data))
    with limits.refuse_damage():
        image = _find_reader(data)(data)
        limit = limits.MAX_JPEG_MEGAPIXELS if image.format == "JPEG" else limits.MAX_MEGAPIXELS
        limits.check_size(*image.size, max_megapixels=limit)
        select_single_image(image)
        has_both_axes = not isinstance(image, TiffImageFile) or all(
            tag in image.tag_v2 for tag in (ExifTags.Base.XResolution, ExifTags.Base.YResolution)
        )
        for resolution in filter(
            None, map(image.info.get, RESOLUTION_KEYS if has_both_axes else ())
        ):
            limits.check_square_pixels(*map(float, resolution), tolerance=RESOLUTION_TOLERANCE)
        if image.format == "PNG":
            image.info[PROFILE_KEY] = _read_png_cicp(data)
    return image


def _load_png(image: PngImageFile) -> None:
    """Pillow accepts pixel data that ends early, and leaves the remaining rows as they were."""
    if image.mode not in {"RGB", "RGBA"}:
        return
    image.im = Image.new(image.mode, image.size, UNDECODED_COLOUR).im
    image.load()
    last_row = image.crop((0, image.height - 1, *image.size)).convert("RGB")
    if last_row.getcolors(1) == [(image.width, UNDECODED_COLOUR)]:
        raise EOFError("The PNG's pixel data ends before its last row.")


def decode_image(data: bytes, predecoded: Image.Image | None, *, long_side: int) -> Decoded:
    """A large JPEG comes out reduced, though never to under `long_side`.

    `predecoded` is what the host made of a TIFF that its Pillow cannot decode.
    """
    header = open_header(data)
    image = predecoded or header
    with limits.refuse_damage():
        width, height = image.size
        if isinstance(image, JpegImageFile):
            image = load_jpeg(data, image, long_side=long_side)
        elif isinstance(image, PngImageFile):
            _load_png(image)
        image.load()
    if (turn := get_pending_turn(image)) is None:
        return Decoded(image, (width, height))
    size = (height, width) if turn in QUARTER_TURNS else (width, height)
    return Decoded(image.transpose(turn), size)


def get_pending_turn(image: Image.Image) -> Image.Transpose | None:
    """What a viewer does to a loaded image. Like a viewer, it ignores damaged EXIF.

    `ImageOps.exif_transpose` also rewrites the EXIF, and fails on the odd tags of some cameras.
    """
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except limits.DECODER_ERRORS:
        return None
