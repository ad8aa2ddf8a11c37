"""Decodes a JPEG alike on both hosts, and detects the truncation that libjpeg only warns of."""

import io
import math
import re
from collections.abc import Iterator

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile, get_sampling

MARKER_PATTERN = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # not stuffing, nor a restart
END_OF_IMAGE, START_OF_SCAN = b"\xff\xd9", b"\xff\xda"
COEFFICIENT_COUNT = 64
MID_GREY, MID_GREY_TOLERANCE = 128, 2
HALF_WIDTH_CHROMA, HALF_CHROMA = 1, 2  # 4:2:2 and 4:2:0, as Pillow numbers them
PROBE_DATA = b"".join(bytes(range(1, 255)) + bytes([0xFF, 0xD0 + index]) for index in range(8))
"""Arbitrary entropy-coded data, with each restart marker."""


def _iterate_segments(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The offset, marker and content of each segment, up to the end of the first image."""
    offset = 0
    while match := MARKER_PATTERN.search(data, offset):
        start = match.end()
        offset = start + max(int.from_bytes(data[start : start + 2]), 2)
        yield match.start(), match[0], data[start + 2 : offset]
        if match[0] == END_OF_IMAGE:
            return


def _find_end_marker(data: bytes, header: JpegImageFile) -> int | None:
    """Raises EOFError unless the scans cover every coefficient (ITU-T T.81, B.2.3 and G.1.1)."""
    finished: set[tuple[int, int]] = set()
    end_offset, sequential_count = None, 0
    for offset, marker, content in _iterate_segments(data):
        if marker == END_OF_IMAGE:
            end_offset = offset
        elif marker == START_OF_SCAN and not header.info.get("progressive"):
            sequential_count += COEFFICIENT_COUNT * content[0]
        elif marker == START_OF_SCAN and content[-1] & 0x0F == 0:
            indices = range(content[-3], content[-2] + 1)
            finished |= {(component, index) for component in content[1:-3:2] for index in indices}
    if len(finished) + sequential_count < COEFFICIENT_COUNT * len(header.getbands()):
        raise EOFError("The JPEG lacks some of its scans.")
    return end_offset


def _ends_in_mid_grey(image: Image.Image) -> bool:
    """That is the colour which libjpeg gives to missing blocks."""
    corner = image.crop((image.width - 1, image.height - 1, *image.size)).tobytes()
    return all(abs(level - MID_GREY) <= MID_GREY_TOLERANCE for level in corner)


def _upsample_chroma(data: bytes, header: Image.Image) -> Image.Image:
    """A JPEG whose colour is stored at half size, with that colour enlarged here.

    The two hosts' JPEG libraries enlarge it differently, by enough to move a probability by
    0.06. Asked for half the size, both return it as it is stored.
    """
    width, height = header.size
    full, half = (JpegImageFile(io.BytesIO(data)) for _ in range(2))
    full.draft("YCbCr", None)
    half.draft("YCbCr", (width // 2, height // 2))
    enlarged = half.resize(header.size, Image.Resampling.BILINEAR, (0, 0, width / 2, height / 2))
    image = Image.merge("YCbCr", (full.getchannel("Y"), *enlarged.split()[1:])).convert("RGB")
    image.info = header.info
    return image


def _decode_scaled(data: bytes, long_side: int) -> Image.Image:
    header = JpegImageFile(io.BytesIO(data))
    width, height = header.size
    # The hosts reduce 4:2:2 colour differently. At twice the size, that averages out.
    oversampling = 2 if get_sampling(header) == HALF_WIDTH_CHROMA else 1
    share = oversampling * long_side / max(width, height)
    header.draft(None, (math.ceil(width * share), math.ceil(height * share)))
    if header.size == (width, height) and get_sampling(header) == HALF_CHROMA:
        return _upsample_chroma(data, header)
    header.load()
    return header


def load_jpeg(data: bytes, header: JpegImageFile, *, long_side: int) -> Image.Image:
    """A large one is reduced, though never to under `long_side`. The end marker may be missing."""
    if (end_offset := _find_end_marker(data, header)) is None:
        # An interrupted copy can leave zeros, which would decode as stripes. Two may be data.
        # Erased flash memory reads as 0xFF, which is never the last byte of data.
        data = data[: len(data.rstrip(b"\0")) + 2].rstrip(b"\xff") + END_OF_IMAGE
    image = _decode_scaled(data, long_side)
    # In a progressive file, earlier scans have already coloured any missing blocks.
    if end_offset is None or header.info.get("progressive") or _ends_in_mid_grey(image):
        # The decoder ignores data after a complete scan, and makes pixels of it after a cut one.
        scans = data[: end_offset or -len(END_OF_IMAGE)].rstrip(b"\xff")  # without fill bytes
        if (
            _decode_scaled(scans + PROBE_DATA + END_OF_IMAGE, long_side).tobytes()
            != image.tobytes()
        ):
            raise EOFError("The JPEG's last scan ends before its last block.")
    return image
