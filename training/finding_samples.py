"""What the detectors read in one view of a labelled photo, computed as an analysis computes it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dermalens.findings.colours import select_named_pixels
from dermalens.findings.cues import compute_cues
from dermalens.findings.detectors import compute_pooling_weights
from dermalens.findings.measurement import measure_lesion
from dermalens.findings.patches import PatchGrid
from dermalens.models.views import DIAGNOSES
from dermalens.types import Plane
from training.finding_views import DERMOSCOPIC, EncodedView
from training.loop import DEVICE
from training.networks import (
    DESCRIPTOR_SIZE,
    WIDTH,
    Classifier,
    find_nearest_disc_patches,
    pool_tokens,
)

COLOUR_PIXEL_COUNT = 500
SUMMARY_SIZES = {"descriptor": DESCRIPTOR_SIZE, "tuned": 3 * WIDTH, "logits": len(DIAGNOSES)}


@dataclass(frozen=True, eq=False)
class FindingSample:
    summary: Plane
    """From `summarise_view`."""
    pooled_tokens: dict[str, Plane]
    """The mean of the patch tokens under each of `compute_pooling_weights`."""
    cues: dict[str, float]
    """From `compute_cues`."""
    lab: Plane
    """`COLOUR_PIXEL_COUNT` of the pixels that the colour map names, shaped (3, count)."""


def summarise_view(descriptor: Tensor, tuned_tokens: Tensor, logits: Tensor) -> Tensor:
    """The features of the whole view, with the parts and sizes of `SUMMARY_SIZES`."""
    centred_logits = logits - logits.mean(1, keepdim=True)
    return torch.cat([descriptor, pool_tokens(tuned_tokens), centred_logits], 1)


def compute_summary(view: EncodedView, classifier: Classifier) -> Plane:
    classifier = classifier.to(DEVICE).eval()
    descriptor, shared_tokens = (
        torch.tensor(each, device=DEVICE).float()[None]
        for each in (view.descriptor, view.shared_tokens)
    )
    with torch.no_grad():
        outputs = classifier.run_branches(descriptor, shared_tokens)
    return np.asarray(summarise_view(descriptor, outputs.tuned_tokens, outputs.logits)[0].cpu())


def describe_sample(view: EncodedView, classifier: Classifier) -> FindingSample:
    measured = measure_lesion(view.located, DERMOSCOPIC)
    lesion, dermoscopy = measured.lesion, measured.dermoscopy
    assert dermoscopy is not None
    grid = PatchGrid.from_view(lesion, view.located.view)
    weights = compute_pooling_weights(dermoscopy, lesion, grid)
    tokens: Plane = view.tokens[1 + find_nearest_disc_patches().numpy()].astype(np.float32)
    lab: Plane = lesion.smooth_lab[:, select_named_pixels(lesion)]
    return FindingSample(
        summary=compute_summary(view, classifier),
        pooled_tokens=dict(zip(weights, np.array([*weights.values()]) @ tokens, strict=True)),
        cues=compute_cues(dermoscopy),
        lab=lab[:, np.random.default_rng(0).integers(lab.shape[1], size=COLOUR_PIXEL_COUNT)],
    )
