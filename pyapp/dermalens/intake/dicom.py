"""Opens a DICOM photograph. Nothing but its pixels, colour space and scale is read."""

import io
import math
from collections.abc import Generator
from contextlib import contextmanager

import numpy as np
import pydicom
from PIL import Image, ImageStat
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile, get_sampling
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.errors import BytesLengthException, InvalidDicomError
from pydicom.pixels.processing import apply_color_lut, convert_color_space
from pydicom.pixels.utils import pixel_array

from dermalens.intake import colour_spaces, limits
from dermalens.intake.decode import Decoded
from dermalens.intake.jpeg import load_jpeg
from dermalens.intake.profile import PROFILE_KEY, Profile
from dermalens.types import Note, Refusal

META_BYTES = 4096
EXPORT_PLAINLY = "Export it uncompressed or as baseline JPEG."
ASPECT_ATTRIBUTES = (
    "PixelSpacing",
    "ImagerPixelSpacing",
    "NominalScannedPixelSpacing",
    "PixelAspectRatio",
)
SQUARE_TOLERANCE = 0.01
COLOUR_SPACES = {  # PS3.3, section C.11.15.1.2
    "ADOBERGB": colour_spaces.ADOBE_RGB,
    "ROMMRGB": colour_spaces.ROMM_RGB,
    "DISPLAYP3": colour_spaces.DISPLAY_P3,
}
MAX_PLAUSIBLE_MM_PER_PIXEL = 0.25  # about 100 dots an inch, where a lesion of 6 mm has 24 pixels
DEFAULT_DOTS_PER_INCH = (150, 180, 240, 300, 350)  # what cameras and converters write
MM_PER_INCH, DEFAULT_DPI_TOLERANCE = 25.4, 0.001
CHROMA_TO_LUMA_SPREAD = 0.55  # skin's Cb and Cr vary less than its Y; its G and B as much as its R
SKIN_MEAN_CB, SKIN_MEAN_CR = (90, 135), (120, 175)  # with the next, set on `train` photos
MIN_RED_EXCESS = 25  # levels by which skin's mean R exceeds its mean G


@contextmanager
def _refuse_damaged_dicom() -> Generator[None]:
    errors = (InvalidDicomError, BytesLengthException, AttributeError, RuntimeError)
    with limits.refuse_damage(*errors):
        yield


def _read_pair(dataset: pydicom.Dataset, keyword: str) -> tuple[float, float] | None:
    try:
        down, across = map(float, dataset.get(keyword))
    except TypeError, ValueError:
        return None
    return (down, across) if 0 < down < math.inf and 0 < across < math.inf else None


def _read_scale(dataset: pydicom.Dataset) -> tuple[float | None, tuple[Note, ...]]:
    """Pixel Spacing (0028,0030) alone allows measurement: PS3.3, section 10.7.1."""
    if (pair := _read_pair(dataset, "PixelSpacing")) is None:
        return None, ()
    spacing = pair[1]
    if spacing < MAX_PLAUSIBLE_MM_PER_PIXEL and not any(
        math.isclose(spacing, MM_PER_INCH / dpi, rel_tol=DEFAULT_DPI_TOLERANCE)
        for dpi in DEFAULT_DOTS_PER_INCH
    ):
        return spacing, ()
    message = (
        f"The file's own scale, {spacing:g} mm a pixel, is a placeholder and is not used. "
        "Sizes in millimetres need a scale that you set."
    )
    return None, (Note("placeholder_scale", message),)


def _read_dataset(data: bytes) -> pydicom.Dataset:
    """Refuses what the header alone rules out."""
    limits.check_byte_count(len(data))
    if uid.DeflatedExplicitVRLittleEndian.encode() in data[:META_BYTES]:  # unbounded when unpacked
        raise Refusal("unsupported_format", f"This DICOM file is deflated. {EXPORT_PLAINLY}")
    dataset = pydicom.dcmread(io.BytesIO(data))
    if "Rows" not in dataset:
        raise Refusal("unsupported_format", "This DICOM file holds no image. Use the photo's.")
    limits.check_size(dataset.Columns, dataset.Rows)
    if (frame_count := int(dataset.get("NumberOfFrames") or 1)) > 1:
        limits.raise_several_images(frame_count)
    for pair in filter(None, (_read_pair(dataset, name) for name in ASPECT_ATTRIBUTES)):
        limits.check_square_pixels(*pair, tolerance=SQUARE_TOLERANCE)
    return dataset


def _read_frame(dataset: pydicom.Dataset, reader: type[JpegImageFile | Jpeg2KImageFile]) -> bytes:
    frame = get_frame(dataset.PixelData, 0, number_of_frames=1)
    if reader(io.BytesIO(frame)).size != (dataset.Columns, dataset.Rows):
        raise ValueError("The frame's size differs from Rows and Columns.")
    return frame


def extract_jpeg_2000(data: bytes) -> bytes | None:
    """The codestream, for a host that decodes it itself. None for any other coding."""
    with _refuse_damaged_dicom():
        dataset = _read_dataset(data)
        is_jpeg_2000 = dataset.file_meta.TransferSyntaxUID in uid.JPEG2000TransferSyntaxes
        return _read_frame(dataset, Jpeg2KImageFile) if is_jpeg_2000 else None


def _has_flat_chroma(statistics: ImageStat.Stat) -> bool:
    return max(statistics.stddev[1:]) < CHROMA_TO_LUMA_SPREAD * statistics.stddev[0]


def _holds_ycbcr(image: Image.Image, *, is_labelled_ycbcr: bool) -> bool:
    """Tools that decompress a file often leave Photometric Interpretation stale, either way.

    The label is overruled only by channels whose spreads and means both contradict it.
    """
    statistics = ImageStat.Stat(image)
    first, cb, cr = statistics.mean
    if is_labelled_ycbcr:
        is_rgb_skin = first > cb + MIN_RED_EXCESS and cb > cr
        return _has_flat_chroma(statistics) or not is_rgb_skin
    is_in_range = SKIN_MEAN_CB[0] < cb < SKIN_MEAN_CB[1] and SKIN_MEAN_CR[0] < cr < SKIN_MEAN_CR[1]
    return _has_flat_chroma(statistics) and is_in_range and cb < cr


def _decode_jpeg_frame(dataset: pydicom.Dataset, long_side: int) -> Image.Image:
    """The stream knows its colour model better than the attribute, which converters leave stale."""
    frame = _read_frame(dataset, JpegImageFile)
    header = JpegImageFile(io.BytesIO(frame))
    is_marked = bool({"jfif", "adobe"} & header.info.keys()) or header.layer[0][0] == ord("R")
    image = load_jpeg(frame, header, long_side=long_side)
    if dataset.PhotometricInterpretation != "RGB" or is_marked or get_sampling(header) != 0:
        return image
    stored = JpegImageFile(io.BytesIO(frame))
    stored.draft("YCbCr", image.size)  # the channels as they are stored, unconverted
    if _has_flat_chroma(ImageStat.Stat(stored)):
        return image
    unconverted = Image.merge("RGB", stored.split())
    unconverted.info = image.info
    return unconverted


def _decode_with_pydicom(dataset: pydicom.Dataset) -> Image.Image:
    try:
        pixels = pixel_array(dataset, index=0, as_rgb=False)
    except RuntimeError as error:
        raise Refusal(
            "unsupported_format",
            f"This DICOM image's coding, {dataset.file_meta.TransferSyntaxUID.name}, is "
            f"damaged or cannot be read. {EXPORT_PLAINLY}",
        ) from error
    bits = dataset.BitsStored
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)
        bits = 8 * pixels.itemsize
    return Image.fromarray((pixels >> max(bits - 8, 0)).astype(np.uint8))


def _decode_pixels(
    dataset: pydicom.Dataset, predecoded: Image.Image | None, long_side: int
) -> Image.Image:
    syntax = dataset.file_meta.TransferSyntaxUID
    if syntax in (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit) and dataset.BitsStored == 8:
        return _decode_jpeg_frame(dataset, long_side)
    if syntax in uid.JPEG2000TransferSyntaxes:
        image = predecoded or Jpeg2KImageFile(io.BytesIO(_read_frame(dataset, Jpeg2KImageFile)))
    else:
        image = _decode_with_pydicom(dataset)
    image.load()
    # The JPEG 2000 codec has undone YBR_RCT and YBR_ICT.
    is_labelled_ycbcr = dataset.PhotometricInterpretation.startswith("YBR_FULL")
    if image.mode == "RGB" and _holds_ycbcr(image, is_labelled_ycbcr=is_labelled_ycbcr):
        return Image.fromarray(convert_color_space(np.asarray(image), "YBR_FULL", "RGB"))
    return image


def _find_profile(dataset: pydicom.Dataset, image: Image.Image) -> Profile | None:
    holders = [dataset, *dataset.get("OpticalPathSequence", [])]
    names = ("".join(filter(str.isalnum, str(each.get("ColorSpace")).upper())) for each in holders)
    profiles = [
        *(holder.get("ICCProfile") for holder in holders),
        image.info.get("icc_profile"),
        *(COLOUR_SPACES.get(name) for name in names),
    ]
    return next(filter(None, profiles), None)


def decode_dicom(data: bytes, predecoded: Image.Image | None, *, long_side: int) -> Decoded:
    """`predecoded` is what the host made of `extract_jpeg_2000`'s codestream."""
    with _refuse_damaged_dicom():
        dataset = _read_dataset(data)
        image = _decode_pixels(dataset, predecoded, long_side)
        image.info[PROFILE_KEY] = _find_profile(dataset, image)
        return Decoded(image, (dataset.Columns, dataset.Rows), *_read_scale(dataset))
