"""The labelled folder: `index.csv`, `images/` and `masks/`."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from dermalens.intake.photo import WORKING_SIDE
from dermalens.models.views import DIAGNOSES
from dermalens.study.truth import SEXES, parse_age, parse_site
from dermalens.types import Pixels

Fold = Literal["fit", "calibration", "val"]

CALIBRATION_EVERY = 10  # one group in ten of `train` sets thresholds and fits no weight

NOT_CANCER = ("NV", "BKL", "DF", "VASC")
VAGUE_LABELS = {
    "BEN_UNSPEC": NOT_CANCER,
    "BEN_OTH": NOT_CANCER,
    "INF": NOT_CANCER,
    "MAL_OTH": ("MEL", "BCC", "SCC"),
}


@dataclass(frozen=True)
class Example:
    """One row of the index."""

    name: str
    fold: Fold
    source: str
    modality: str
    diagnosis: str
    image_path: Path
    mask_path: Path | None
    group: str = ""
    lesion: str = ""
    """Shared by the photos of one lesion, where the source says so."""
    age_years: float | None = None
    sex: str | None = None
    site: str | None = None

    def image(self) -> Pixels:
        with Image.open(self.image_path) as image:
            image.thumbnail((WORKING_SIDE, WORKING_SIDE))
            return np.asarray(image.convert("RGB"))

    def mask(self) -> Pixels | None:
        """0 or 255, at the size of `image()`."""
        if self.mask_path is None:
            return None
        with Image.open(self.mask_path) as mask:
            mask.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.NEAREST)
            return (np.asarray(mask.convert("L")) > 0).astype(np.uint8) * np.uint8(255)


def possible_diagnoses(label: str) -> list[bool]:
    """Which of the eight classes a label allows. A vague label allows several."""
    allowed = VAGUE_LABELS.get(label, (label,))
    return [diagnosis in allowed for diagnosis in DIAGNOSES]


def fold_of(split: str, group: str) -> Fold:
    if split != "train":
        return "val"
    return "calibration" if zlib.crc32(group.encode()) % CALIBRATION_EVERY == 0 else "fit"


def read_examples(folder: Path, fold: Fold) -> list[Example]:
    images = {path.stem: path for path in (folder / "images").iterdir()}
    masks = {path.stem: path for path in (folder / "masks").iterdir()}
    with (folder / "index.csv").open(encoding="utf-8-sig", newline="") as index:
        return [
            Example(
                name=row["image_id"],
                fold=fold,
                source=row["source"],
                modality=row["modality"],
                diagnosis=row["diagnosis"],
                image_path=images[row["image_id"]],
                mask_path=masks.get(row["image_id"]),
                group=row["group"],
                lesion=row.get("lesion_id", ""),
                age_years=parse_age(row.get("age", "")),
                sex=SEXES.get(row.get("sex", "").lower()),
                site=parse_site(row.get("site", "")),
            )
            for row in csv.DictReader(index)
            if fold_of(row["split"], row["group"]) == fold
        ]
