"""Makes the benchmarks' inputs: from real photos if `DERMALENS_DATA` has them, else drawn."""

import os
import shutil
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image

import dermalens
from dermalens.literature.preprocess.constancy import CHECKER
from tools.revisit import revisit
from tools.shell import CACHE
from tools.synthetic import draw_lesion

FOLDER = CACHE / "bench"
SMALL, LARGE, HUGE = (600, 450), (4000, 3000), (8000, 6000)
SMALL_PHOTOS = 21
GRAIN = 3  # grey levels; without it a 12-megapixel JPEG is far smaller than a phone's


def small_photos() -> list[Path]:
    return [FOLDER / f"small-{number}.jpg" for number in range(SMALL_PHOTOS)]


def _real_photos() -> list[Path]:
    if not (data := os.environ.get("DERMALENS_DATA")):
        return []
    paths = [
        path for path in sorted(Path(data).glob("originals/*")) if Image.open(path).size == SMALL
    ]
    outcomes = zip(paths, dermalens.analyse_many(paths), strict=True)
    return [path for path, outcome in outcomes if isinstance(outcome, dermalens.Result)]


def _save_enlarged(image: Image.Image, size: tuple[int, int], name: str) -> None:
    grain = np.random.default_rng(0).standard_normal((*size[::-1], 1), np.float32) * GRAIN
    pixels = np.clip(np.asarray(image.resize(size)) + grain, 0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(FOLDER / name, quality=92)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    real = _real_photos()
    for number, path in enumerate(small_photos()):
        if number < len(real):
            shutil.copyfile(real[number], path)
        else:
            draw_lesion(size=SMALL, hairs=number % 5, seed=number)[0].save(path, quality=92)
    print(f"{min(len(real), SMALL_PHOTOS)} of the {SMALL_PHOTOS} photos are real")

    first = Image.open(shutil.copyfile(small_photos()[0], FOLDER / "small.jpg"))
    mask = np.asarray(dermalens.analyse(first).mask()) > 0
    later = Image.fromarray(revisit(first, mask, growth=1.2, zoom=1.05, degrees=30))
    later.save(FOLDER / "small-later.jpg", quality=92)
    _save_enlarged(first, LARGE, "large.jpg")
    _save_enlarged(later, LARGE, "large-later.jpg")
    _save_enlarged(first, HUGE, "huge.jpg")
    chart = Image.fromarray(CHECKER.repeat(40, 0).repeat(40, 1))
    huge = pillow_heif.from_pillow(Image.open(FOLDER / "huge.jpg"))
    for name, tile_size in (("huge.heic", 512), ("huge-untiled.heic", 0)):  # a phone writes tiles
        huge.save(FOLDER / name, tile_size=tile_size, enc_params={"preset": "ultrafast"})
    for name, size in (("small", SMALL), ("large", LARGE)):
        case = dermalens.Case.of(dermalens.analyse(FOLDER / f"{name}.jpg"))
        case.save(FOLDER / f"{name}.dermalens")
        Image.new("RGB", size, (230, 235, 240)).save(FOLDER / f"{name}-flat-field.jpg")
        chart.save(FOLDER / f"{name}-colour-checker.jpg")


if __name__ == "__main__":
    main()
