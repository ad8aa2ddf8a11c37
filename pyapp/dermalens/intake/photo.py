"""From a file, a Pillow image or an array to the photo that the stages work on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from dermalens.intake.bars import find_panels
from dermalens.intake.decode import Decoded, decode_image, get_pending_turn, select_single_image
from dermalens.intake.heif import decode_heif, get_codec
from dermalens.intake.limits import MIN_SIDE, check_size, refuse_damage
from dermalens.intake.profile import Profile, convert_non_rgb_image, convert_to_srgb, find_profile
from dermalens.types import Box, Note, Photo, Pixels, Refusal

WORKING_SIDE = 384  # the size of the images on which every weight and threshold was fitted
DETAIL_SIDE = 2 * WORKING_SIDE  # a JPEG decoded any smaller loses colour detail
REDUCING_GAP = 1.5  # so that the working size is a third at most, where a plain mean does no harm
SMALL_PANEL_SHARE = 0.6  # of the long side
MIN_PANEL_SIDE = MIN_SIDE // 2  # a smaller picture is an icon

DICOM_MARK, DICOM_PREAMBLE = b"DICM", 128


@dataclass(frozen=True)
class Kept:
    """A case's copy of a photo. It may be smaller than the original, whose pixels results count."""

    data: bytes
    original_size: tuple[int, int]
    mm_per_pixel: float | None


@dataclass(frozen=True, eq=False)
class Predecoded:
    """A file, with the pixels that the host's own codec made of it."""

    data: bytes
    image: Image.Image


Source = bytes | Image.Image | Pixels | Kept | Predecoded


@dataclass(frozen=True, eq=False)
class Picture:
    """A decoded, upright image, from which photos of any region can be taken."""

    image: Image.Image
    """RGB or RGBA, perhaps smaller than the original."""
    profile: Profile | None
    original_size: tuple[int, int]
    sha256: str
    mm_per_pixel: float | None
    warnings: tuple[Note, ...] = ()
    source: Source | None = None
    """What it was decoded from, if that has more pixels than `image`."""

    def view(self, region: Box, *, long_side: int) -> Photo:
        """A region of the original, in sRGB. Transparent pixels take the colour of the rest."""
        left, top, right, bottom = region
        share = long_side / max(right - left, bottom - top)
        size = (max(round((right - left) * share), 1), max(round((bottom - top) * share), 1))
        reduction = np.tile(np.divide(self.image.size, self.original_size), 2)
        box = np.clip(region * reduction, 0, self.image.size * 2).round(6)
        # Cut first, or the filter would reach out of the region and into a bar.
        start, end = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
        cut, corners = self.image, (*start.tolist(), *end.tolist())
        if corners != (0, 0, *cut.size):
            cut = cut.crop(corners)
        within = tuple((box - np.tile(start, 2)).tolist())
        if (size, within) != (cut.size, (0, 0, *size)):
            cut = cut.resize(size, Image.Resampling.LANCZOS, within, reducing_gap=3)
        resized = np.asarray(cut)
        pixels = np.ascontiguousarray(resized[..., :3])
        opaque = resized[..., 3] > 127 if cut.mode == "RGBA" else np.ones(size[::-1], bool)
        if opaque.any() and not opaque.all():
            pixels[~opaque] = np.median(pixels[opaque], axis=0)
        if self.profile:
            pixels = convert_to_srgb(pixels, self.profile)
        return Photo(
            pixels,
            opaque,
            region,
            self.original_size,
            self.sha256,
            self.mm_per_pixel,
            warnings=self.warnings,
        )

    def whole(self, long_side: int) -> Photo:
        return self.view((0, 0, *self.original_size), long_side=long_side)

    def photo(self, point: Sequence[float] | None = None) -> Photo:
        """The picture without the bars of a screenshot, at the working size.

        Of several panels it shows the one that holds `point`, or else the first.
        """
        enlargement = np.tile(np.divide(self.original_size, self.image.size), 2)
        boxes = (np.array(find_panels(self.image)) * enlargement).tolist()
        panels = [(left, top, right, bottom) for left, top, right, bottom in boxes]
        large = [box for box in panels if get_short_side(box) >= MIN_SIDE]
        pointed = [
            box
            for box in large
            if point and box[0] <= point[0] < box[2] and box[1] <= point[1] < box[3]
        ]
        if not large:
            return self.view_panel((0, 0, *self.original_size))
        region = (pointed or large)[0]
        others = [box for box in panels if box != region and get_short_side(box) >= MIN_PANEL_SIDE]
        return replace(self.view_panel(region), other_panels=tuple(others))

    def view_panel(self, region: Box) -> Photo:
        picture, region_side = self, max(region[2] - region[0], region[3] - region[1])
        # A small photo in a large screenshot needs the detail that it would have by itself.
        if self.source is not None and region_side < SMALL_PANEL_SHARE * max(self.original_size):
            long_side = round(DETAIL_SIDE * max(self.original_size) / region_side)
            picture = open_picture(self.source, long_side=long_side)
        return picture.view(region, long_side=WORKING_SIDE)


def get_short_side(box: Box) -> float:
    return min(box[2] - box[0], box[3] - box[1])


def is_dicom(data: bytes) -> bool:
    return data.startswith(DICOM_MARK, DICOM_PREAMBLE)


def _from_array(array: Pixels) -> Image.Image:
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] not in {3, 4}):
        raise ValueError(f"An array must be shaped (height, width, 3 or 4); got {array.shape}")
    check_size(array.shape[1], array.shape[0])
    if array.dtype == np.uint16:
        return Image.fromarray((array >> 8).astype(np.uint8))
    if array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        return Image.fromarray(np.rint(array * 255).astype(np.uint8))
    if array.dtype != np.uint8:
        raise ValueError(f"An array must hold uint8, uint16 or floats in 0..1; got {array.dtype}")
    return Image.fromarray(array)


def _decode_file(data: bytes, predecoded: Image.Image | None, long_side: int) -> Decoded:
    if is_dicom(data):
        from dermalens.intake.dicom import decode_dicom  # noqa: PLC0415 (no other needs pydicom)

        return decode_dicom(data, predecoded, long_side=long_side)
    if get_codec(data):
        return decode_heif(data, predecoded)
    return decode_image(data, predecoded, long_side=long_side)


def _load_image(image: Image.Image) -> Decoded:
    with refuse_damage():
        if image.tell() == 0:  # a caller who has moved to another frame has chosen it
            select_single_image(image)
        check_size(*image.size)
        image.load()
    if (turn := get_pending_turn(image)) is not None:
        image = image.transpose(turn)
    return Decoded(image, image.size)


def open_picture(source: Source, *, long_side: int = DETAIL_SIDE) -> Picture:
    """The hash is that of the file's bytes or, where there is no file, of the pixels."""
    if isinstance(source, Kept):
        copy = open_picture(source.data, long_side=long_side)
        return replace(
            copy,
            original_size=source.original_size,
            mm_per_pixel=source.mm_per_pixel,
            source=None if copy.source is None else source,
        )
    if isinstance(source, Predecoded):
        decoded, content = _decode_file(source.data, source.image, long_side), source.data
    elif isinstance(source, bytes):
        decoded, content = _decode_file(source, None, long_side), source
    else:
        decoded = _load_image(_from_array(source) if isinstance(source, np.ndarray) else source)
        content = decoded.image.tobytes()
    image, profile = convert_non_rgb_image(decoded.image, find_profile(decoded.image))
    if Image.getmodebase(image.mode) == "L" and image.mode not in {"P", "PA"}:
        raise greyscale_refusal()
    image = _reduce_image(image, "RGBA" if image.has_transparency_data else "RGB", long_side)
    return Picture(
        image,
        profile,
        decoded.original_size,
        hashlib.sha256(content).hexdigest(),
        decoded.mm_per_pixel,
        decoded.warnings,
        source if image.size != decoded.original_size else None,
    )


def _reduce_image(image: Image.Image, mode: str, long_side: int) -> Image.Image:
    """By a whole factor, as a JPEG is while it is decoded. It makes no copy at the full size."""
    if image.mode not in {mode, "RGBX"}:
        image = image.convert(mode)
    if (factor := int(max(image.size) / (REDUCING_GAP * long_side))) > 1:
        image = image.reduce(factor)
    return image if image.mode == mode else image.convert(mode)


def greyscale_refusal() -> Refusal:
    return Refusal(
        "greyscale",
        "This image is greyscale, and colour is the evidence. Use a colour photo of the lesion.",
    )
