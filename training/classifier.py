"""Trains both branches of the classifier, and the large teacher that they are distilled from."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from dermalens.models.views import CLASSIFIER_SIDE
from training.classifier_samples import ClassifierSampler, ViewSettings
from training.images import LoadedExample
from training.loop import DEVICE, Schedule, compile_blocks, enable_autocast, train_network
from training.networks import (
    FORK_DEPTH,
    PATCH_SIDE,
    WIDTH,
    Classifier,
    draw_checkerboard,
    draw_disc,
)
from training.teachers import TEACHER_SIDE, ClassifierTeacher, compute_layer_rate

LABEL_SMOOTHING = 0.02
TEMPERATURE = 2.0
BRANCH_RATE, HEAD_RATE = 8e-4, 2e-4
TEACHER_VIEW = ViewSettings(TEACHER_SIDE, artefact_probability=0.13, crop_probability=0.15)
CLEAN_VIEW = ViewSettings(TEACHER_SIDE, artefact_probability=0.03, crop_probability=0.05)
ALTERED_VIEW = ViewSettings(CLASSIFIER_SIDE, artefact_probability=0.2, crop_probability=0.35)

# The weights of the loss terms.
DISTILLED_LABEL_WEIGHT = 0.25
CONSISTENCY_WEIGHT = 2.0
PATCH_WEIGHT = 0.05
TOKEN_WEIGHT = 0.7


class Labels(NamedTuple):
    allowed: Tensor
    """For each class, whether the label allows it."""
    source_offsets: Tensor
    own_shares: Tensor
    """Mixup: each image's weight in a blend with the one before it in the batch."""

    def mix_images(self, images: Tensor) -> Tensor:
        images = images.float()
        return torch.lerp(images.roll(1, 0), images, self.own_shares[:, None, None, None])

    def compute_diagnosis_loss(self, logits: Tensor) -> Tensor:
        """The negative log likelihood of the allowed classes, for logits (..., image, class)."""
        losses = []
        for shift in (1, 0):
            log_probabilities = (logits + self.source_offsets.roll(shift, 0)).log_softmax(-1)
            excluded = ~self.allowed.roll(shift, 0)
            likelihood = log_probabilities.masked_fill(excluded, -torch.inf).logsumexp(-1)
            losses.append(-torch.lerp(likelihood, log_probabilities.mean(-1), LABEL_SMOOTHING))
        return torch.lerp(*losses, self.own_shares).mean()


def compute_divergence(logits: Tensor, target_logits: Tensor) -> Tensor:
    """Kullback-Leibler, at `TEMPERATURE` and scaled as in Hinton et al., arXiv:1503.02531."""
    actual, target = ((each / TEMPERATURE).log_softmax(-1) for each in (logits, target_logits))
    return TEMPERATURE**2 * (target.exp() * (target - actual)).sum(-1).mean()


def train_classifier_teacher(
    teacher: ClassifierTeacher, examples: list[LoadedExample], schedule: Schedule
) -> None:
    def compute_loss(*batch: Tensor) -> Tensor:
        labels = Labels(*batch[:-1])
        with enable_autocast():
            logits = teacher(labels.mix_images(batch[-1]))[0]
        return labels.compute_diagnosis_loss(logits.float())

    blocks, sampler = teacher.encoder.backbone.blocks, ClassifierSampler(examples)
    compile_blocks(blocks)
    train_network(
        teacher,
        schedule,
        get_peak_rate=partial(compute_layer_rate, top_rate=4e-5, block_count=len(blocks)),
        draw_batch=partial(sampler.draw_batch, size=schedule.batch_size, views=[TEACHER_VIEW]),
        compute_loss=compute_loss,
        average_share=0.2,
    )


def _resize_images(images: Tensor, side: int) -> Tensor:
    planes = images.permute(0, 3, 1, 2)
    return functional.interpolate(planes, side, mode="bicubic", antialias=True).permute(0, 2, 3, 1)


class _Distillation(nn.Module):
    """Compares the student's tokens, through a projection each, with the teacher's."""

    def __init__(self, teacher: ClassifierTeacher) -> None:
        super().__init__()
        width = teacher.encoder.backbone.embed_dim
        self.class_projection, self.patch_projection = (nn.Linear(WIDTH, width) for _ in range(2))
        # Bilinear weights from the teacher's patches to the student's.
        grid_side, disc = TEACHER_SIDE // PATCH_SIDE, draw_disc(TEACHER_SIDE)
        basis = torch.eye(grid_side**2)[disc].reshape(1, -1, grid_side, grid_side)
        resampled = functional.interpolate(basis, CLASSIFIER_SIDE // PATCH_SIDE, mode="bilinear")
        weights = resampled[0].flatten(1)[:, draw_checkerboard(CLASSIFIER_SIDE)].T.contiguous()
        self.resampling = nn.Buffer(weights)

    def forward(self, tokens: Tensor, class_target: Tensor, patch_targets: Tensor) -> Tensor:
        """`tokens` is shaped (view, image, token, width). Only view 0 has the teacher's layout."""
        pairs = (
            (self.class_projection(tokens[:, :, 0]), class_target[None]),
            (self.patch_projection(tokens[0, :, 1:]), self.resampling @ patch_targets),
        )
        return sum(1 - functional.cosine_similarity(*pair, -1).mean() for pair in pairs)


def get_trained_modules(classifier: Classifier) -> nn.ModuleDict:
    """The modules that `train_classifier` changes, under their keys in the saved state."""
    return nn.ModuleDict(
        {"branch": classifier.tuned_branch, "head": classifier.frozen_head.diagnosis}
    )


def train_classifier(
    classifier: Classifier,
    examples: list[LoadedExample],
    teacher: ClassifierTeacher | None,
    schedule: Schedule,
) -> None:
    """From the labels, and from the teacher if there is one.

    Every image is seen in two views that must agree, so that a turn, a zoom or an artefact does
    not move the verdict. Each branch has its own loss, so that neither cancels the other.
    Without a teacher the head stays as `fit_head` left it, and only the shared blocks are run.
    """
    encoder, trained = classifier.to(DEVICE).encoder, get_trained_modules(classifier)
    compile_blocks([*encoder.backbone.blocks, *classifier.tuned_branch.blocks])
    if teacher:
        trained["distillation"] = _Distillation(teacher)
        teacher.to(DEVICE).requires_grad_(requires_grad=False)
        compile_blocks(teacher.encoder.backbone.blocks)

    def compute_loss(*batch: Tensor) -> Tensor:
        labels = Labels(*batch[:-2])
        clean, altered = map(labels.mix_images, batch[-2:])
        images = torch.cat([_resize_images(clean, CLASSIFIER_SIDE), altered])
        with enable_autocast():
            layers = encoder(images, None if teacher else FORK_DEPTH)
            outputs = trained["branch"](layers[FORK_DEPTH - 1])
        tuned_logits, patch_logits, tokens = (
            each.float().unflatten(0, (2, -1)) for each in outputs
        )
        logits = tuned_logits[:, None]  # view, branch, image, class
        if teacher:
            scores = classifier.frozen_head.standardise(classifier.compute_descriptors(layers))
            logits = torch.cat([logits, trained["head"](scores).unflatten(0, (2, 1, -1))], 1)
        # The patches must carry the verdict alone too, or their heat map would explain nothing.
        patch_verdict = 2 * patch_logits.mean(2)
        loss = CONSISTENCY_WEIGHT * compute_divergence(logits, logits.mean(0))
        label_loss = labels.compute_diagnosis_loss(logits)
        if not teacher:
            return loss + label_loss + PATCH_WEIGHT * labels.compute_diagnosis_loss(patch_verdict)
        with enable_autocast():
            target_logits, *target_tokens = teacher(clean)
            token_loss = trained["distillation"](tokens, *target_tokens)
        loss += compute_divergence(logits, target_logits.float())
        loss += PATCH_WEIGHT * compute_divergence(patch_verdict, target_logits.float())
        return loss + DISTILLED_LABEL_WEIGHT * label_loss + TOKEN_WEIGHT * token_loss

    sampler, views = ClassifierSampler(examples), [CLEAN_VIEW, ALTERED_VIEW]
    train_network(
        trained,
        schedule,
        get_peak_rate=lambda name: HEAD_RATE if name.startswith("head") else BRANCH_RATE,
        draw_batch=partial(sampler.draw_batch, size=schedule.batch_size, views=views),
        compute_loss=compute_loss,
        average_share=0.15,
    )
