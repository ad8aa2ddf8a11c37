"""How far the answer moves when one photo is saved in another form.

python -m bench.forms DATA
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

import dermalens
from dermalens.export.pictures import encoded
from dermalens.hosts.native.processes import map_with_progress
from dermalens.segment.overlap import Overlap

EVERY = 2  # of the originals


def _resized(image: Image.Image, megapixels: float) -> bytes:
    zoom = (megapixels * 1e6 / image.width / image.height) ** 0.5
    size = (round(image.width * zoom), round(image.height * zoom))
    return encoded(image.resize(size, Image.Resampling.BICUBIC), "JPEG", quality=92)


FORMS: dict[str, Callable[[Image.Image], bytes]] = {
    "0.3 megapixels": lambda image: _resized(image, 0.3),
    "48 megapixels": lambda image: _resized(image, 48),
    "CMYK JPEG": lambda image: encoded(image.convert("CMYK"), "JPEG", quality=95),
    "AVIF": lambda image: encoded(image, "AVIF", quality=90, speed=10),
    "WebP": lambda image: encoded(image, "WEBP", quality=90, method=0),
}


def _differences(path: Path) -> list[list[float]]:
    """For each form: the same band, the gap in melanoma probability, and the masks' Jaccard."""
    try:
        first = dermalens.analyse(path)
    except dermalens.Refusal:
        return []
    rows, mask = [], first.mask().reduce(2)
    for form in FORMS.values():
        try:
            other = dermalens.analyse(form(Image.open(path)))
        except dermalens.Refusal:
            rows.append([0.0, 1, 0])
            continue
        theirs = other.mask().resize(mask.size, Image.Resampling.NEAREST)
        rows.append(
            [
                other.analysis.advice.band == first.analysis.advice.band,
                abs(other.analysis.verdict.melanoma - first.analysis.verdict.melanoma),
                Overlap.between(np.asarray(theirs) > 127, np.asarray(mask) > 127).jaccard,
            ]
        )
    return rows


def main(data: Path) -> None:
    paths = sorted((data / "originals").iterdir())[::EVERY]
    table = np.array([rows for rows in map_with_progress(_differences, paths, jobs=None) if rows])
    for name, (bands, gaps, overlaps) in zip(FORMS, table.transpose(1, 2, 0), strict=True):
        print(
            f"{name}: of {len(bands)}, {bands.sum():.0f} in the same band, "
            f"{np.sum(gaps <= 0.03)} within 0.03, {np.sum(overlaps >= 0.97)} at Jaccard 0.97"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
