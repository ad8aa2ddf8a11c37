"""Shapes and lesions whose true measurements follow from geometry."""

import io

import numpy as np
import pydicom
from PIL import Image
from pydicom.encaps import encapsulate

from dermalens.hosts.native import runtime
from dermalens.imaging.colour import SRGB_TO_LINEAR
from dermalens.literature.feature_rows import read
from dermalens.literature.features.specimen import Specimen
from dermalens.preprocess.lesion import cut_out
from dermalens.segment.outline import trace
from dermalens.types import Photo
from tools.synthetic import draw_lesion

SHAPE = (288, 384)
Y, X = np.indices(SHAPE) + 0.5 - np.reshape(SHAPE, (2, 1, 1)) / 2
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)

SKIN = (212, 178, 166)
PAINTS = {
    "white": (226, 214, 210),
    "red": (190, 50, 65),
    "light_brown": (178, 126, 92),
    "dark_brown": (105, 58, 34),
    "blue_grey": (92, 104, 130),
    "black": (28, 22, 22),
}


def ellipse(long, short, degrees=0):
    along = RADIUS * np.cos(ANGLE - np.radians(degrees))
    across = RADIUS * np.sin(ANGLE - np.radians(degrees))
    return np.hypot(along / long, across / short) < 1


def disc(radius, x=0, y=0):
    return np.hypot(X - x, Y - y) < radius


def painted(*patches, skin=SKIN):
    pixels = np.full((*SHAPE, 3), skin, np.uint8)
    for mask, paint in patches:
        pixels[mask] = PAINTS.get(paint, paint)
    return pixels


def photo_of(pixels, scale=1):
    height, width = pixels.shape[:2]
    size = (width * scale, height * scale)
    return Photo(pixels, np.ones((height, width), bool), (0, 0, *size), size, "0" * 64)


def lesion_of(pixels, mask):
    nothing = np.zeros_like(mask)
    skin = SRGB_TO_LINEAR[pixels[-1, -1]]
    return cut_out(photo_of(pixels), trace(mask), visible=~nothing, hair=nothing, skin=skin)


def saved(image, file_format, **settings):
    buffer = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(buffer, file_format, **settings)
    return buffer.getvalue()


def jaccard(first, second):
    first, second = np.asarray(first) > 0, np.asarray(second) > 0
    return (first & second).sum() / (first | second).sum()


def specimen_of(pixels, mask, **scale):
    return Specimen(lesion_of(pixels, mask), pixels[-1, -1].astype(np.float32), **scale)


def reading_of(method, pixels, mask, **scale):
    specimen = specimen_of(pixels, mask, **scale)
    return runtime.run_synchronously(read(method, specimen, runtime.get_host(None).infer))


def draw_cohort(folder):
    """Six irregular "melanomas", six even "naevi" and a blank. Returns their labels as CSV."""
    folder.mkdir(parents=True)
    rows = ["image,diagnosis,age,sex", "blank,NV,,", "<b>lost</b>,NV,,"]
    Image.new("RGB", (300, 300), "white").save(folder / "blank.png")
    for seed in range(12):
        image, _ = draw_lesion(size=(384, 288), irregularity=seed % 2, radius_share=0.17, seed=seed)
        image.save(folder / f"mole-{seed}.png")
        rows.append(f"Mole-{seed},{('NV', 'MEL')[seed % 2]},{30 + 4 * seed},{'FM'[seed > 5]}")
    return "\n".join(rows)


def as_dicom(image, *, coding="RGB", **elements):
    dataset = pydicom.Dataset()
    dataset.SOPClassUID = pydicom.uid.DermoscopicPhotographyImageStorage
    pixels = np.asarray(image.convert("YCbCr") if coding == "YBR_FULL" else image)
    dataset.set_pixel_data(pixels, "RGB" if coding == "JPEG" else coding, 8 * pixels.itemsize)
    if coding == "JPEG":
        dataset.PixelData = encapsulate([saved(image, "JPEG", quality=95, subsampling=1)])
        dataset.PhotometricInterpretation = "YBR_FULL_422"
        dataset.file_meta.TransferSyntaxUID = pydicom.uid.JPEGBaseline8Bit
    dataset.update(elements)
    dataset.save_as(buffer := io.BytesIO(), enforce_file_format=True)
    return buffer.getvalue()


def draw_overview(centres, *, seed=0):
    """Shaded, grainy skin with a mole at each complex centre."""
    y, x = np.indices((900, 1200))
    shade = 1 - 0.25 * ((x - 500 - 200 * seed) / 1200) ** 2 - 0.1 * y / 900
    for index, centre in enumerate(centres):
        near = np.hypot(x - centre.real, y - centre.imag)
        shade *= 1 - 0.45 * np.clip(4 + index % 5 - near, 0, 1)
    grain = np.random.default_rng(seed).normal(1, 0.015, shade.shape)
    return (np.multiply.outer(shade * grain, SKIN)).astype(np.uint8)


def scattered_moles(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(11 * 8, 25, replace=False)
    return (
        200 + 170j + 75 * (cells % 11 + 1j * (cells // 11)) + rng.uniform(0, 45, (25, 2)) @ (1, 1j)
    )
