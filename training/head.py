"""Fits the classifier's head on the frozen backbone: diagnosis, and the kind of photo."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from dermalens.models.views import CLASSIFIER_SIDE, square
from dermalens.types import Pixels
from training.classifier import compute_divergence
from training.classifier_samples import SOURCE_ADJUSTMENT, ViewSettings, draw_view
from training.dataset import Example
from training.images import LoadedExample
from training.loop import DEVICE
from training.networks import Classifier, FrozenHead
from training.sampling import (
    SMALLEST_SOURCE,
    WeightedPool,
    compute_sampling_probabilities,
    compute_source_offsets,
    compute_source_weights,
    get_allowed_classes,
)

AUGMENTED_VIEW = ViewSettings(CLASSIFIER_SIDE, artefact_probability=0.22, crop_probability=0.25)
CLINICAL_SHARE = 0.25  # of the augmented views, evenly by source: phone photos are rare
STEP_COUNT, BATCH_SIZE = 4000, 128  # pairs of views
CONSISTENCY_WEIGHT, WEIGHT_DECAY = 1.5, 0.6


@torch.no_grad()
def compute_descriptors(classifier: Classifier, views: Iterable[Pixels]) -> Tensor:
    classifier.to(DEVICE).eval()
    batches = (torch.from_numpy(np.stack(batch)) for batch in batched(views, 8, strict=False))
    layers = (classifier.encoder(batch.to(DEVICE)) for batch in batches)
    return torch.cat([classifier.compute_descriptors(each).half().cpu() for each in layers])


def describe_plain_views(classifier: Classifier, examples: list[LoadedExample], path: Path) -> None:
    """Saves the name and the descriptor of each example, in the view that an analysis takes."""
    views = (square(each.image, CLASSIFIER_SIDE, each.view) for each in examples)
    torch.save(
        ([each.example.name for each in examples], compute_descriptors(classifier, views)), path
    )


def describe_augmented_views(
    classifier: Classifier, examples: list[LoadedExample], path: Path, *, count: int, seed: int
) -> None:
    """Saves the same for `count` random views."""
    rows = [each.example for each in examples]
    sizes = Counter(row.source for row in rows if row.modality == "clinical")
    clinical = np.array(
        [(row.modality == "clinical") / max(sizes[row.source], SMALLEST_SOURCE) for row in rows]
    )
    weights = (1 - CLINICAL_SHARE) * compute_sampling_probabilities(rows)
    weights += CLINICAL_SHARE * clinical / (clinical.sum() or 1)
    rng, pool = np.random.default_rng(seed), WeightedPool(examples, weights)
    drawn = [pool.draw(rng) for _ in range(count)]
    views = (draw_view(each, AUGMENTED_VIEW, rng) for each in drawn)
    torch.save(
        ([each.example.name for each in drawn], compute_descriptors(classifier, views)), path
    )


def read_descriptors(paths: list[Path], examples: list[Example]) -> tuple[list[Example], Tensor]:
    """The saved descriptors of `examples`, and the example that each is of."""
    by_name, found, parts = {example.name: example for example in examples}, [], []
    for names, descriptors in map(torch.load, paths):
        found += [by_name[name] for name in names if name in by_name]
        parts.append(descriptors[torch.tensor([name in by_name for name in names])])
    return found, torch.cat(parts).float()


def _draw_view_pairs(view_rows: list[list[int]], indices: Tensor, rng: Generator) -> Tensor:
    """Two random rows of each image in `indices`, shaped (view, image). They may be the same."""
    return torch.tensor(np.array([rng.choice(view_rows[index], 2) for index in indices])).T


def fit_head(head: FrozenHead, view_examples: list[Example], descriptors: Tensor) -> None:
    """`view_examples` has an entry for each row of `descriptors`, and so may repeat an image.

    Two views of an image must agree, so that a turn or a hair moves the verdict less.
    """
    rows_by_example = defaultdict(list)
    for row, example in enumerate(view_examples):
        rows_by_example[example].append(row)
    examples, view_rows = [*rows_by_example], [*rows_by_example.values()]
    head.cpu().train()
    head.mean, head.deviation = descriptors.mean(0), descriptors.std(0) + 1e-3
    scores = head.standardise(descriptors)
    probabilities = compute_sampling_probabilities(examples)
    offsets = torch.tensor(SOURCE_ADJUSTMENT * compute_source_offsets(examples, probabilities))
    excluded = torch.tensor(~get_allowed_classes(examples))
    is_clinical = torch.tensor([float(each.modality == "clinical") for each in examples])
    source_weights = torch.tensor(compute_source_weights(examples)).float()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-4, STEP_COUNT, pct_start=0.1)
    rng = np.random.default_rng(0)
    for _ in range(STEP_COUNT):
        indices = torch.multinomial(torch.tensor(probabilities), BATCH_SIZE, replacement=True)
        logits, clinical_logits = head(scores[_draw_view_pairs(view_rows, indices, rng)])
        log_probabilities = (logits + offsets[indices]).log_softmax(2)
        loss = -log_probabilities.masked_fill(excluded[indices], -torch.inf).logsumexp(2).mean()
        loss += CONSISTENCY_WEIGHT * compute_divergence(logits, logits.mean(0))
        loss += functional.binary_cross_entropy_with_logits(
            clinical_logits, is_clinical[indices].expand(2, -1), source_weights[indices]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        rates.step()
    head.eval()
