"""Examples with their pixels in memory, where forked loader processes share them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from dermalens.models.views import Extent, frame_extent, measure_extent
from dermalens.segment.outline import choose_lesion
from dermalens.types import Box, Pixels
from training.dataset import Example


@dataclass(frozen=True, eq=False)
class LoadedExample:
    example: Example
    image: Pixels
    mask: Pixels | None
    """In 0..255: the published mask, or else the teacher's prediction if there is one."""
    extent: Extent

    @property
    def view(self) -> Box:
        return frame_extent(self.extent, self.image.shape[1], self.image.shape[0])

    @property
    def bounds(self) -> Box:
        return (0.0, 0.0, float(self.image.shape[1]), float(self.image.shape[0]))


def get_predicted_mask_path(mask_directory: Path, example: Example) -> Path:
    return mask_directory / f"{example.name}.png"


def _load_example(example: Example, mask_directory: Path) -> LoadedExample:
    image, mask = example.image(), example.mask()
    if mask is None and (path := get_predicted_mask_path(mask_directory, example)).exists():
        with Image.open(path) as predicted:
            mask = np.asarray(predicted.resize(image.shape[1::-1], Image.Resampling.BILINEAR))
    lesion = np.zeros(image.shape[:2], bool) if mask is None else choose_lesion(mask > 127)[0]
    return LoadedExample(example, image, mask, measure_extent(lesion))


def load_examples(examples: list[Example], mask_directory: Path) -> list[LoadedExample]:
    """Takes about 0.45 MB of memory for each example."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(partial(_load_example, mask_directory=mask_directory), examples))
