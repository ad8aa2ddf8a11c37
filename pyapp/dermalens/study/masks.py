"""Decodes a reference outline, however an annotation tool saved it."""

import io
import math

import numpy as np
from PIL import Image, ImageOps

from dermalens.intake.limits import DECODER_ERRORS
from dermalens.types import Mask

ASPECT_TOLERANCE = 0.03


def decode_mask(data: bytes, size: tuple[int, int]) -> Mask:
    """True inside the lesion, at `size`. Raises ValueError if it cannot be that photo's outline."""
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
        image.load()
    except (*DECODER_ERRORS, Image.DecompressionBombError) as error:
        raise ValueError("the mask is damaged, or is not an image") from error
    if not math.isclose(image.width / image.height, size[0] / size[1], rel_tol=ASPECT_TOLERANCE):
        raise ValueError(f"the mask must have the photo's proportions; got {image.size} for {size}")
    if image.mode in {"L", "I", "I;16", "I;16B", "F"}:
        levels = np.asarray(image.convert("F").resize(size, Image.Resampling.NEAREST))
    else:
        channels = np.asarray(image.convert("RGBA").resize(size, Image.Resampling.NEAREST))
        alpha = channels[..., 3]
        levels = alpha if alpha.min() < alpha.max() else channels[..., :3].max(axis=2)
    if levels.max() <= 0:
        raise ValueError("the mask is empty")
    return np.asarray(levels > levels.max() / 2)
