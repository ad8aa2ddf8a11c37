"""Measures what artefacts do to the verdict, and what the gate lets through."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter, ImageOps
from scipy import ndimage
from sklearn.metrics import roc_auc_score

from dermalens.hosts.library import photos
from dermalens.hosts.native.processes import map_with_progress
from dermalens.types import Pixels, Refusal
from training import artefacts, negatives
from training.dataset import Example

Change = Callable[[Pixels, Generator], Pixels]
Answer = tuple[str, float]
"""The band, and the probability of melanoma. A refusal ranks highest."""

SKIN_GAP, SKIN_WIDTH = 12, 70  # pixels


def _painted(paint: Callable[[Pixels, Generator], object], image: Pixels, rng: Generator) -> Pixels:
    paint(image := image.copy(), rng)
    return image


def _streaked(image: Pixels, _: Generator) -> Pixels:
    copies = [np.roll(image, step, (0, 1)) for step in range(-16, 17)]
    return np.asarray(np.mean(copies, axis=0), np.uint8)


ARTEFACTS: dict[str, Change] = {
    "nothing": lambda image, _: image,
    "ink": partial(_painted, artefacts.paint_ink),
    "frame": partial(_painted, artefacts.paint_frame),
    "ruler": partial(_painted, artefacts.paint_ruler),
    "hair": partial(_painted, artefacts.paint_hair),
    "zoom": lambda image, _: np.asarray(
        ImageOps.crop(Image.fromarray(image), min(image.shape[:2]) // 7)
    ),
    "quarter turn": lambda image, _: np.rot90(image),
    "oblique turn": lambda image, _: ndimage.rotate(image, 30, reshape=False, mode="reflect"),
    "mirror": lambda image, _: np.fliplr(image),
}
# Made in other ways than the spoilt photos of training.
FAULTS: dict[str, Change] = {
    "out of focus": lambda image, _: np.asarray(
        Image.fromarray(image).filter(ImageFilter.BoxBlur(14))
    ),
    "shaken": _streaked,
    "dark": lambda image, _: ((image / 255) ** 1.5 * 30).astype(np.uint8),
    "burnt out": lambda image, _: 255 - (255 - image) // 9,
    "red and blue swapped": lambda image, _: image[..., ::-1],
}


def _answer(image: Pixels, models: Path | None) -> Answer:
    try:
        analysis = photos.analyse(image, models=models).analysis
    except Refusal:
        return "refused", 1.0
    return analysis.advice.band, analysis.verdict.melanoma


def _after_artefacts(numbered: tuple[int, Example], models: Path | None) -> list[Answer]:
    rng, image = np.random.default_rng(numbered[0]), numbered[1].image()
    return [_answer(change(image, rng), models) for change in ARTEFACTS.values()]


def measure_artefacts(
    examples: list[Example], models: Path | None
) -> dict[str, tuple[float, float]]:
    """For each of `ARTEFACTS`: the share of changed bands, and the melanoma AUC."""
    work = partial(_after_artefacts, models=models)
    answers = list(map_with_progress(work, list(enumerate(examples)), jobs=None))
    bands = np.array([[band for band, _ in row] for row in answers])
    scores = np.array([[score for _, score in row] for row in answers])
    truth = [example.diagnosis == "MEL" for example in examples]
    return {
        name: (
            float((bands[:, i] != bands[:, 0]).mean()),
            float(roc_auc_score(truth, scores[:, i])),
        )
        for i, name in enumerate(ARTEFACTS)
    }


def _bare_skin(example: Example) -> Pixels:
    """A strip beside the lesion, or nothing if there is no room for one."""
    image, mask = example.image(), example.mask()
    clear = 0 if mask is None else int(mask.any(0).argmax()) - SKIN_GAP
    return (
        image[: 2 * clear, :clear].repeat(2, 0).repeat(2, 1) if clear >= SKIN_WIDTH else image[:0]
    )


def measure_gate(
    examples: list[Example], directories: list[Path], models: Path | None
) -> dict[str, list[str]]:
    """The band, or `refused`, of each picture of each kind that should be refused."""
    rng, photos = np.random.default_rng(0), [example.image() for example in examples]
    kinds = {name: [spoil(photo, rng) for photo in photos] for name, spoil in FAULTS.items()}
    kinds["bare skin"] = [piece for piece in map(_bare_skin, examples) if piece.size]
    if directories:
        kinds["other subjects"] = [each[..., :3] for each in negatives.read_pictures(directories)]
    work = partial(_answer, models=models)
    pictures = [picture for each in kinds.values() for picture in each]
    answers = map_with_progress(work, pictures, jobs=None)
    return {name: [band for band, _ in islice(answers, len(each))] for name, each in kinds.items()}
