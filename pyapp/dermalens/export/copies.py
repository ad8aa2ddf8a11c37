"""The copy of a photo that a record holds."""

from base64 import b64encode

from PIL import Image, ImageOps

from dermalens.export import pictures
from dermalens.intake.photo import Kept, Source, open_picture
from dermalens.record.entries import decode_image
from dermalens.schema.record import Original, PhotoRecord
from dermalens.types import Refusal

THUMBNAIL_SIDE = 72


def encode_copy(source: Source) -> tuple[bytes, Original]:
    """A JPEG of the whole photo as the analysis decodes it: upright sRGB, without metadata."""
    picture = pictures.open_preview(source)
    image = pictures.render_preview(picture)
    width, height = picture.original_size
    original = Original(width=width, height=height, mm_per_pixel=picture.mm_per_pixel)
    return pictures.encoded(image, "JPEG", **pictures.QUALITIES["JPEG"]), original


def encode_thumbnail(source: Source) -> str:
    """A `data:` URL of about a kilobyte, because a list holds one for each lesion."""
    pixels = open_picture(source, long_side=2 * THUMBNAIL_SIDE).whole(2 * THUMBNAIL_SIDE).pixels
    square = ImageOps.fit(Image.fromarray(pixels), (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    jpeg = pictures.encoded(square, "JPEG", quality=70, optimize=True)
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


def restore_source(jpeg: bytes, original: Original | None) -> Source:
    """The copy, counting pixels as its original did."""
    if original is None:
        return jpeg
    return Kept(jpeg, (original["width"], original["height"]), original["mm_per_pixel"])


def get_source(photo: PhotoRecord) -> Source:
    if photo["image"] is None:
        raise Refusal("no_image", "This case does not hold the photo.")
    return restore_source(decode_image(photo["image"]), photo["original"])
