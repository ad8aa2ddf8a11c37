"""Draws the classifier's training views, and their labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from dermalens.models.views import MARGIN, fit_square
from dermalens.types import Pixels
from training import augment
from training.images import LoadedExample
from training.sampling import (
    WeightedPool,
    compute_sampling_probabilities,
    compute_source_offsets,
    get_allowed_classes,
)

UNIFORM_SHARE = 0.25  # of the draws, so that the many easy naevi are seen too
SOURCE_ADJUSTMENT = 0.5  # of `compute_source_offsets`; a clinic's case mix is partly real signal
MIXUP_SHARE, MIXUP_ALPHA = 0.35, 0.7


class ViewSettings(NamedTuple):
    side: int
    artefact_probability: float
    """Of each of ink, hair, a ruler and a lens frame."""
    crop_probability: float
    """That the photo was taken from closer, which may cut the lesion off."""


def draw_view(loaded: LoadedExample, settings: ViewSettings, rng: Generator) -> Pixels:
    image, bounds = loaded.image.copy(), loaded.bounds
    augment.clutter(image, rng, chance=settings.artefact_probability)
    short_side = min(image.shape[:2])
    if rng.random() < settings.crop_probability:
        inset = rng.uniform(0.05, 0.17) * short_side
        bounds = (inset, inset, bounds[2] - inset, bounds[3] - inset)
    side = max(MARGIN * loaded.extent.long_axis, rng.uniform(0.28, 0.55) * short_side)
    view = fit_square(loaded.extent, side, bounds)
    box = augment.jitter_box(view, rng, zoom=(0.84, 1.18), shift=0.035)
    [image] = augment.take_view([image], box, settings.side, rng, turn=0.5)
    return augment.simulate_camera(image, rng, strength=1.3)


class ClassifierSampler:
    def __init__(self, examples: list[LoadedExample]) -> None:
        self.examples = examples
        rows = [loaded.example for loaded in examples]
        weights = (1 - UNIFORM_SHARE) * compute_sampling_probabilities(rows)
        weights += UNIFORM_SHARE / len(rows)
        self.indices = WeightedPool(range(len(rows)), weights)
        self.labels = [
            get_allowed_classes(rows),
            (SOURCE_ADJUSTMENT * compute_source_offsets(rows, weights)).astype(np.float32),
        ]

    def draw_batch(
        self, rng: Generator, *, size: int, views: Sequence[ViewSettings]
    ) -> list[NDArray[Any]]:
        """The fields of `training.classifier.Labels`, and then an array for each of `views`."""
        indices = [self.indices.draw(rng) for _ in range(size)]
        mixing = 0.5 + np.abs(rng.beta(MIXUP_ALPHA, MIXUP_ALPHA, size) - 0.5)
        own_shares = np.where(rng.random(size) < MIXUP_SHARE, mixing, 1).astype(np.float32)
        images = [
            np.stack([draw_view(self.examples[index], settings, rng) for index in indices])
            for settings in views
        ]
        return [*(np.take(column, indices, 0) for column in self.labels), own_shares, *images]
