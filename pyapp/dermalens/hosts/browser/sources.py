"""Reads the page's blobs. What Pyodide's Pillow lacks is done by decoders that load on demand."""

import io
import re
from functools import partial

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import TiffImageFile

from dermalens.hosts.browser.bridge import JavaScript, to_js
from dermalens.intake import heif, tiff
from dermalens.intake.decode import open_header
from dermalens.intake.limits import check_byte_count, refuse_damage
from dermalens.intake.photo import Predecoded, Source, is_dicom
from dermalens.intake.profile import set_icc_engine
from dermalens.types import Pixels, Refusal

ICC_MARKS = (b"acsp", b"iCCP")  # in every profile's header; and PNG's chunk, which is compressed


def _import_decoders() -> JavaScript:
    import decoders  # noqa: PLC0415 (`workers/python.ts` supplies it)

    return decoders


async def read_bytes(blob: JavaScript) -> bytes:
    check_byte_count(blob.size)
    return bytes((await blob.arrayBuffer()).to_bytes())


def _apply_profile(engine: JavaScript, pixels: Pixels, profile: bytes) -> Pixels | None:
    if not (converted := engine(to_js(pixels.tobytes()), pixels.shape[2], to_js(profile))):
        return None
    return np.frombuffer(converted.to_memoryview(), np.uint8).reshape(*pixels.shape[:2], 3)


async def _read_photo_bytes(blob: JavaScript) -> bytes:
    """Loads the colour engine if the file may need it, because decoding cannot wait for it."""
    data = await read_bytes(blob)
    if any(mark in data for mark in ICC_MARKS):
        set_icc_engine(partial(_apply_profile, await _import_decoders().loadIccEngine()))
    return data


async def _decode_heif(blob: JavaScript, data: bytes, codec: heif.Codec) -> Image.Image:
    header = heif.read_header(data)
    container = blob.slice(0, header.byte_count)
    decoded = await _import_decoders().decode(codec, container, header.reduction)
    with refuse_damage(AttributeError):
        size, pixels = (decoded.width, decoded.height), decoded.data.to_memoryview()
        if hasattr(decoded.data.buffer, "transfer"):  # frees JavaScript's copy before a collection
            decoded.data.buffer.transfer(0)
        mode = "RGBX" if np.frombuffer(pixels, np.uint8)[3::4].min() == 255 else "RGBA"
        return Image.frombuffer(mode, size, pixels)


async def _transcode_image(image_format: str, data: bytes, page_index: int = 0) -> Image.Image:
    plain = await _import_decoders().transcode(image_format, to_js(data), page_index)
    if not plain:
        raise Refusal(
            "unsupported_format",
            "This image is damaged, or is compressed in a way that this page cannot read. "
            "Export it as a JPEG or PNG.",
        )
    with refuse_damage():
        return TiffImageFile(io.BytesIO(plain.to_bytes()))


async def _predecode_image(blob: JavaScript, data: bytes) -> Image.Image | None:
    if is_dicom(data):
        from dermalens.intake.dicom import extract_jpeg_2000  # noqa: PLC0415 (it loads pydicom)

        codestream = extract_jpeg_2000(data)
        if codestream is None:
            return None
        return await _transcode_image("J2K" if codestream[0] == 0xFF else "JP2", codestream)
    if codec := heif.get_codec(data):
        return await _decode_heif(blob, data, codec)
    header = open_header(data) if re.match(tiff.SIGNATURE, data) else None
    if isinstance(header, TiffImageFile) and not tiff.is_plain(header):
        return await _transcode_image("TIFF", data, header.tell())
    return None


async def read_source(photo: JavaScript) -> Source:
    image = await _predecode_image(photo, data := await _read_photo_bytes(photo))
    return data if image is None else Predecoded(data, image)
