"""The limits on an image file, and the refusals that every decoder shares."""

import math
import struct
import zlib
from collections.abc import Generator
from contextlib import contextmanager
from typing import NoReturn

from PIL import Image

from dermalens.types import Refusal

MIN_SIDE = 128
MAX_BYTES = 100_000_000
MAX_JPEG_MEGAPIXELS = 120  # a JPEG is reduced while it is decoded, so it may be larger
MAX_MEGAPIXELS = 50

DECODER_ERRORS = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    LookupError,
    TypeError,
    ArithmeticError,
    struct.error,
    zlib.error,
)
SAVE_SMALLER = "Crop it around the lesion or save a smaller copy."


def check_byte_count(count: int) -> None:
    if count == 0:
        raise Refusal("empty_file", "This file is empty. Copy or export the photo again.")
    if count > MAX_BYTES:
        raise Refusal(
            "too_large",
            f"This file is over {MAX_BYTES // 10**6} MB. Save the photo as a JPEG and use that.",
        )


def check_size(width: int, height: int, *, max_megapixels: int = MAX_MEGAPIXELS) -> None:
    if min(width, height) < MIN_SIDE:
        raise Refusal(
            "too_small",
            f"This image is {width} x {height} pixels. "
            f"Use the original photo, at least {MIN_SIDE} a side.",
        )
    if width * height > max_megapixels * 10**6:
        raise Refusal(
            "too_large",
            f"This image is {width} x {height} pixels, over the limit of {max_megapixels} "
            f"megapixels. {SAVE_SMALLER}",
        )


@contextmanager
def refuse_damage(*also: type[Exception]) -> Generator[None]:
    errors: tuple[type[Exception], ...] = (*DECODER_ERRORS, *also)
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise Refusal(
            "too_large",
            f"This image is over the limit of {MAX_MEGAPIXELS} megapixels. {SAVE_SMALLER}",
        ) from error
    except errors as error:
        raise Refusal(
            "damaged_file", "This image is damaged or cut short. Copy or export the photo again."
        ) from error


def raise_several_images(count: int) -> NoReturn:
    raise Refusal(
        "several_images",
        f"This file holds {count} images, and a lesion in any but the first would be missed. "
        "Save each as a file of its own.",
    )


def raise_raw_file() -> NoReturn:
    raise Refusal(
        "unsupported_format",
        "This is a camera's raw file, whose colours are not developed yet. "
        "Export it as a JPEG from the camera or a photo editor, and use that.",
    )


def check_square_pixels(first: float, second: float, *, tolerance: float) -> None:
    """Takes a pixel's two sides, or the resolution along each."""
    if first > 0 and second > 0 and not math.isclose(first, second, rel_tol=tolerance):
        raise Refusal(
            "unsupported_format",
            "This image's pixels are not square, so the lesion's shape would be wrong. "
            "Use the original photo.",
        )
