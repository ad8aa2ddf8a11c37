"""How often each training image is drawn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from dermalens.models.views import DIAGNOSES
from dermalens.types import Mask, Points
from training.dataset import Example, possible_diagnoses

SMALLEST_CELL = 400  # images of one diagnosis from one source; smaller cells get no extra weight
SMALLEST_SOURCE = 100  # images; smaller sources get no extra weight
EMPHASIS = {"MEL": 1.7, "NV": 1.25, "BCC": 0.8}
UNSPECIFIED_EMPHASIS = 0.45
PRIOR_SMOOTHING = 0.1  # the pool's share in a source's prior, so that no class has zero


class WeightedPool[Item]:
    """Draws items with replacement, in proportion to their weights."""

    def __init__(self, items: Sequence[Item], weights: Points) -> None:
        self.items, self.cumulative_weights = items, weights.cumsum()

    def draw(self, rng: Generator) -> Item:
        position = rng.random() * self.cumulative_weights[-1]
        return self.items[int(self.cumulative_weights.searchsorted(position))]


def compute_source_weights(examples: list[Example]) -> Points:
    """Weights with mean 1 that give each collection and modality the square root of its size."""
    keys = [(example.source.partition("/")[0], example.modality) for example in examples]
    sizes = Counter(keys)
    weights = np.array([max(sizes[key], SMALLEST_SOURCE) ** -0.5 for key in keys])
    return np.asarray(weights / weights.mean())


def compute_sampling_probabilities(examples: list[Example]) -> Points:
    """Each diagnosis gets the square root of its size, and within it no source dominates."""
    cells = Counter((e.diagnosis, e.source, e.modality) for e in examples)
    within = np.array(
        [max(cells[e.diagnosis, e.source, e.modality], SMALLEST_CELL) ** -0.5 for e in examples]
    )
    diagnoses = np.array([example.diagnosis for example in examples])
    for name, count in Counter(diagnoses.tolist()).items():
        emphasis = EMPHASIS.get(name, 1.0) if name in DIAGNOSES else UNSPECIFIED_EMPHASIS
        within[diagnoses == name] *= emphasis * count**0.5 / within[diagnoses == name].sum()
    return np.asarray(within / within.sum())


def get_allowed_classes(examples: list[Example]) -> Mask:
    return np.array([possible_diagnoses(example.diagnosis) for example in examples])


def compute_class_prior(allowed: Mask, weights: Points) -> Points:
    """The weighted share of each class. A vague label is divided as the definite ones are."""
    shares = allowed * (allowed[allowed.sum(1) == 1].sum(0) + 1.0)
    totals = weights @ (shares / shares.sum(1, keepdims=True)) + weights.mean()
    return np.asarray(totals / totals.sum())


def compute_source_offsets(examples: list[Example], weights: Points) -> Points:
    """For each example, log p(class | source, modality) - log p(class | modality).

    Added to the logits in training, they remove the gain from recognising the clinic
    (logit adjustment: Menon et al., arXiv:2007.07314).
    """
    allowed = get_allowed_classes(examples)
    sources, modalities = np.array([(each.source, each.modality) for each in examples]).T
    offsets = np.zeros(allowed.shape)
    for source, modality in set(zip(sources, modalities, strict=True)):
        pooled_rows = modalities == modality
        rows = pooled_rows & (sources == source)
        own, pooled = (compute_class_prior(allowed[r], weights[r]) for r in (rows, pooled_rows))
        offsets[rows] = np.log((1 - PRIOR_SMOOTHING) * own / pooled + PRIOR_SMOOTHING)
    return offsets
