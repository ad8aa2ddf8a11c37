"""Chooses a TIFF file's photo among its pages, and recognises the raw files built on TIFF."""

import io
from itertools import count, islice

from PIL import ExifTags
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

from dermalens.intake.limits import MIN_SIDE, raise_raw_file, raise_several_images

Tag = ExifTags.Base

SIGNATURE = rb"II[*+]\x00|MM\x00[*+]"
REDUCED_OR_MASK = 0b101  # of NewSubfileType: TIFF 6.0, section 8
RAW_PHOTOMETRICS = (32803, 34892)  # colour filter array, and linear raw
PLAIN_COMPRESSIONS = (1, 5, 32773)  # none, LZW and PackBits
YCBCR_PHOTOMETRIC = 6
MAX_PAGE_COUNT = 100


def _check_not_raw(data: bytes) -> None:
    """Reads the directories itself, because Pillow opens no page of sensor data."""
    header, stream = data[: 16 if data[2] == ord("+") else 8], io.BytesIO(data)
    offsets = [ImageFileDirectory_v2(header).next]
    for offset in islice(offsets, MAX_PAGE_COUNT):  # the list grows while it is read
        tags = ImageFileDirectory_v2(header)
        stream.seek(offset)
        tags.load(stream)
        children = tags.get(Tag.SubIFDs, ())
        # Nikon's and Sony's files start with a preview, whose sub-directory has the sensor's data.
        is_reduced = tags.get(Tag.NewSubfileType, 0) & REDUCED_OR_MASK
        is_preview = offset == offsets[0] and children and is_reduced
        photometric = tags.get(Tag.PhotometricInterpretation)
        if Tag.DNGVersion in tags or is_preview or photometric in RAW_PHOTOMETRICS:
            raise_raw_file()
        linked = (tags.next, *(children if isinstance(children, tuple) else [children]))
        offsets += [each for each in linked if 0 < each < len(data) and each not in offsets]


def open_tiff(data: bytes) -> TiffImageFile:
    _check_not_raw(data)
    image = TiffImageFile(io.BytesIO(data))
    seek_photo_page(image)
    tags = image.tag_v2
    offsets = tags.get(Tag.StripOffsets) or tags.get(Tag.TileOffsets, ())
    lengths = tags.get(Tag.StripByteCounts) or tags.get(Tag.TileByteCounts, ())
    is_compressed = tags.get(Tag.Compression, 1) != 1
    if is_compressed and any(a + b > len(data) for a, b in zip(offsets, lengths, strict=False)):
        raise EOFError("The TIFF's pixel data ends after the file does.")
    return image


def seek_photo_page(image: TiffImageFile) -> None:
    """Moves to the only page that is not a thumbnail or a mask. Refuses several."""
    photo_indices = []
    for index in count():
        try:
            image.seek(index)
        except EOFError:
            break
        is_reduced = image.tag_v2.get(Tag.NewSubfileType, 0) & REDUCED_OR_MASK
        if not is_reduced and min(image.size) >= MIN_SIDE:
            photo_indices.append(index)
        if index == MAX_PAGE_COUNT:
            raise_several_images(index + 1)
    if len(photo_indices) > 1:
        raise_several_images(len(photo_indices))
    image.seek(next(iter(photo_indices), 0))


def is_plain(image: TiffImageFile) -> bool:
    """Whether Pyodide's Pillow decodes it: it lacks Deflate and JPEG, and misreads YCbCr."""
    tags = image.tag_v2
    is_interleaved = tags.get(Tag.PlanarConfiguration, 1) == 1
    is_ycbcr = tags.get(Tag.PhotometricInterpretation) == YCBCR_PHOTOMETRIC
    return is_interleaved and not is_ycbcr and tags.get(Tag.Compression, 1) in PLAIN_COMPRESSIONS
