"""Trains the small network that outlines the lesion and names the scene, and its teacher.

Most photos have no published mask, and no clinical photo has one. The teacher predicts theirs.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional

from dermalens.models.views import OUTLINE_SIDE, SCENES, square
from training import negatives
from training.images import LoadedExample, get_predicted_mask_path
from training.loop import DEVICE, Schedule, compile_blocks, enable_autocast, train_network
from training.networks import OutlineNetwork
from training.outline_samples import OutlineSampler
from training.teachers import TEACHER_SIDE, OutlineTeacher, compute_layer_rate

SCENE_LOSS_WEIGHT = 0.3
PREDICTION_BATCH_SIZE = 128


def _compute_mask_losses(logits: Tensor, masks: Tensor) -> Tensor:
    """Cross-entropy plus the soft Jaccard distance of each image, at half the size of `masks`."""
    expected = functional.avg_pool2d(masks[:, None] / 255, 2)
    logits = functional.interpolate(logits[:, None].float(), expected.shape[2:], mode="bilinear")
    overlap = (logits.sigmoid() * expected).sum((1, 2, 3))
    union = (logits.sigmoid() + expected).sum((1, 2, 3)) - overlap
    entropy = functional.binary_cross_entropy_with_logits(logits, expected, reduction="none")
    return entropy.mean((1, 2, 3)) + 1 - (overlap + 1) / (union + 1)


def train_outline_teacher(
    teacher: OutlineTeacher, examples: list[LoadedExample], schedule: Schedule
) -> None:
    sampler = OutlineSampler(examples, [], TEACHER_SIDE)

    def draw_batch(rng: Generator) -> list[NDArray[Any]]:
        samples = [sampler.draw_for_teacher(rng) for _ in range(schedule.batch_size)]
        return [np.array([getattr(each, part) for each in samples]) for part in ("image", "mask")]

    def compute_loss(images: Tensor, masks: Tensor) -> Tensor:
        with enable_autocast():
            logits = teacher(images)
        return _compute_mask_losses(logits, masks).mean()

    blocks = teacher.backbone.blocks
    compile_blocks(blocks)
    train_network(
        teacher,
        schedule,
        get_peak_rate=partial(compute_layer_rate, top_rate=3e-5, block_count=len(blocks)),
        draw_batch=draw_batch,
        compute_loss=compute_loss,
        average_share=0.12,
    )


@torch.no_grad()
@torch.compiler.set_stance("force_eager")
def predict_masks(teacher: OutlineTeacher, examples: list[LoadedExample], directory: Path) -> None:
    """Writes soft masks, from the mean of the logits of each photo and of its half turn."""
    directory.mkdir(exist_ok=True)
    teacher.to(DEVICE)

    def save_mask(loaded: LoadedExample, mask: NDArray[np.uint8]) -> None:
        Image.fromarray(mask).save(get_predicted_mask_path(directory, loaded.example))

    with ThreadPoolExecutor() as pool:
        for batch in batched(examples, PREDICTION_BATCH_SIZE, strict=False):
            views = pool.map(lambda loaded: square(loaded.image, TEACHER_SIDE), batch)
            images = torch.from_numpy(np.stack(list(views))).to(DEVICE)
            with enable_autocast():
                logits = teacher(images) + teacher(images.flip(1, 2)).flip(1, 2)
            logits = functional.interpolate(logits[:, None].float(), scale_factor=2, mode="bicubic")
            masks = (255 * logits[:, 0].sigmoid()).round().byte().cpu().numpy()
            list(pool.map(save_mask, batch, masks))


def train_outline(
    network: OutlineNetwork,
    examples: list[LoadedExample],
    negative_directories: list[Path],
    schedule: Schedule,
) -> None:
    sampler = OutlineSampler(examples, negatives.read_pictures(negative_directories), OUTLINE_SIDE)
    network.to(memory_format=torch.channels_last)
    no_mask = np.zeros((OUTLINE_SIDE, OUTLINE_SIDE), np.uint8)

    def draw_batch(rng: Generator) -> list[NDArray[Any]]:
        samples = [sampler.draw_for_student(rng) for _ in range(schedule.batch_size)]
        return [
            np.stack([sample.image for sample in samples]),
            np.stack([no_mask if sample.mask is None else sample.mask for sample in samples]),
            np.array([sample.mask is not None for sample in samples]),
            np.array([[scene in sample.scenes for scene in SCENES] for sample in samples]),
        ]

    def compute_loss(images: Tensor, masks: Tensor, has_mask: Tensor, allowed: Tensor) -> Tensor:
        with enable_autocast():
            lesion, scene = network(images)
        mask_loss = (_compute_mask_losses(lesion, masks) * has_mask).mean()
        likelihood = scene.float().log_softmax(1).masked_fill(~allowed, -torch.inf).logsumexp(1)
        return mask_loss - SCENE_LOSS_WEIGHT * likelihood.mean()

    train_network(
        network,
        schedule,
        get_peak_rate=lambda _: 2e-3,
        draw_batch=draw_batch,
        compute_loss=compute_loss,
        average_share=0.04,
    )
