"""The two shipped networks. Both take RGB in 0..255, channels last, as Pillow gives it."""

import copy
from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from dermalens.models.views import CLASSIFIER_SIDE, DIAGNOSES, SCENES

PATCH_SIDE = 14  # pixels, in every DINOv2
WIDTH = 384  # of DINOv2-small
FORK_DEPTH = 4  # the number of blocks that both branches of the classifier share
MIDDLE_BLOCK_INDICES = (3, 5, 7, 9)
TOKEN_SIZE = WIDTH * (
    len(MIDDLE_BLOCK_INDICES) + 1
)  # of one patch, in all the blocks that are read
DESCRIPTOR_SIZE = 3 * TOKEN_SIZE


class Standardise(nn.Module):
    """From Pillow's layout to the ImageNet z-scores, channels first, that the backbones expect."""

    def __init__(self) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.tensor([123.675, 116.28, 103.53]), persistent=False)
        self.deviation = nn.Buffer(torch.tensor([58.395, 57.12, 57.375]), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return ((pixels.float() - self.mean) / self.deviation).permute(0, 3, 1, 2)


def _create_convolution(input_count: int, output_count: int, kernel: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(input_count, output_count, kernel, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(output_count),
        nn.ReLU(inplace=True),
    )


class OutlineNetwork(nn.Module):
    """MobileNetV4 with a pyramid decoder: lesion logits at a quarter size, and the scene."""

    WIDTHS = (64, 48, 32, 16)  # of the decoder, from stride 32 to stride 4

    def __init__(self) -> None:
        super().__init__()
        self.standardise = Standardise()
        self.backbone = timm.create_model(
            "mobilenetv4_conv_small.e2400_r224_in1k",
            pretrained=True,
            features_only=True,
            out_indices=(1, 2, 3, 4),
        )
        channels, widths = (960, 96, 64, 32), self.WIDTHS
        self.context = nn.Linear(channels[0], widths[0])
        self.lateral = nn.ModuleList(
            map(_create_convolution, channels, widths, [1] * 4, strict=True)
        )
        self.merge = nn.ModuleList(
            map(_create_convolution, widths, (*widths[1:], 16), [3] * 4, strict=True)
        )
        self.lesion = nn.Conv2d(16, 1, 1)
        self.scene = nn.Sequential(nn.Dropout(0.1), nn.Linear(channels[0], len(SCENES)))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        levels = self.backbone(self.standardise(pixels))[::-1]
        pooled = levels[0].mean((2, 3))
        decoded = self.context(pooled)[:, :, None, None]
        for level, lateral, merge in zip(levels, self.lateral, self.merge, strict=True):
            decoded = functional.interpolate(decoded, level.shape[2:], mode="bilinear")
            decoded = merge(decoded + lateral(level))
        return self.lesion(decoded)[:, 0], self.scene(pooled)


def draw_disc(side: int) -> Tensor:
    """For each patch of a square view, row by row, whether it lies in the inscribed disc.

    The corners hold skin, ink and lens frames, not the lesion, and are a fifth of the work.
    """
    grid_side = side // PATCH_SIDE
    offsets = torch.arange(grid_side) - (grid_side - 1) / 2
    return (torch.hypot(offsets[:, None], offsets) <= grid_side / 2).flatten()


def find_nearest_disc_patches() -> Tensor:
    """For each patch of the classifier's square, the index of the nearest one within the disc."""
    steps = torch.arange(CLASSIFIER_SIDE // PATCH_SIDE).float()
    centres = torch.cartesian_prod(steps, steps)
    return torch.cdist(centres, centres[draw_disc(CLASSIFIER_SIDE)]).argmin(1)


class DiscEncoder(nn.Module):
    """A pretrained DINOv2 that reads only the patches of `draw_disc`."""

    def __init__(self, name: str, side: int) -> None:
        super().__init__()
        self.standardise = Standardise()
        self.backbone = timm.create_model(name, pretrained=True, img_size=side)
        self.prefix_count = self.backbone.num_prefix_tokens  # the class token, and any registers
        is_kept = functional.pad(draw_disc(side), (self.prefix_count, 0), value=True)
        self.token_indices = nn.Buffer(is_kept.nonzero()[:, 0], persistent=False)

    def forward(self, pixels: Tensor, depth: int | None = None) -> list[Tensor]:
        """The tokens after each of the first `depth` blocks, or of all."""
        tokens = self.backbone._pos_embed(self.backbone.patch_embed(self.standardise(pixels)))
        layers = [tokens[:, self.token_indices]]
        for block in self.backbone.blocks[:depth]:
            layers.append(block(layers[-1]))
        return layers[1:]


def pool_tokens(tokens: Tensor) -> Tensor:
    """The class token, and the mean and the standard deviation of the patch tokens."""
    return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1), tokens[:, 1:].std(1)], 1)


def pool_layers(normalised: list[Tensor]) -> Tensor:
    return torch.cat([pool_tokens(tokens) for tokens in normalised], 1)


class AdaptedLinear(nn.Module):
    """A frozen layer's weights plus a trained update of low rank (LoRA: arXiv:2106.09685)."""

    RANK = 48

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.weight = frozen.weight  # shared, and so stored once
        self.down = nn.Linear(frozen.in_features, self.RANK, bias=False)
        self.up = nn.Linear(self.RANK, frozen.out_features)
        nn.init.zeros_(self.up.weight)
        self.up.bias = nn.Parameter(frozen.bias.detach().clone())

    def forward(self, tokens: Tensor) -> Tensor:
        return functional.linear(tokens, self.weight) + self.up(self.down(tokens))


def _adapt_block(frozen: nn.Module) -> nn.Module:
    """A copy with trainable norms and scales, whose linear layers are `AdaptedLinear`."""
    block = copy.deepcopy(frozen).requires_grad_()
    for name, layer in frozen.named_modules():
        if isinstance(layer, nn.Linear):
            block.set_submodule(name, AdaptedLinear(layer))
    return block


def draw_checkerboard(side: int) -> Tensor:
    """Every other patch of `draw_disc`. With an odd grid, a turn or a mirror keeps the pattern."""
    return draw_disc(side) & (torch.arange((side // PATCH_SIDE) ** 2) % 2 == 0)


class TunedBranch(nn.Module):
    """Fine-tuned copies of the blocks from `FORK_DEPTH` on, which read every other patch."""

    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*map(_adapt_block, backbone.blocks[FORK_DEPTH:]))
        self.norm = copy.deepcopy(backbone.norm).requires_grad_()
        self.class_head, self.patch_head = (nn.Linear(WIDTH, len(DIAGNOSES)) for _ in range(2))
        nn.init.zeros_(self.class_head.weight)
        nn.init.zeros_(self.patch_head.weight)
        is_read = draw_checkerboard(CLASSIFIER_SIDE)[draw_disc(CLASSIFIER_SIDE)]
        indices = functional.pad(is_read, (1, 0), value=True).nonzero()[:, 0]
        self.token_indices = nn.Buffer(indices, persistent=False)

    def forward(self, shared_tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, each patch's part of them, and the last tokens."""
        tokens = self.norm(self.blocks(shared_tokens[:, self.token_indices]))
        patch_logits = self.patch_head(tokens[:, 1:])
        return self.class_head(tokens[:, 0]) + patch_logits.mean(1), patch_logits, tokens


class FrozenHead(nn.Module):
    """From the z-scores of a descriptor: the logits, and the log odds of a clinical photo."""

    def __init__(self) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.zeros(DESCRIPTOR_SIZE))
        self.deviation = nn.Buffer(torch.ones(DESCRIPTOR_SIZE))
        self.diagnosis = nn.Sequential(
            *(nn.Dropout(0.35), nn.Linear(DESCRIPTOR_SIZE, 128), nn.GELU()),
            *(nn.Dropout(0.3), nn.Linear(128, len(DIAGNOSES))),
        )
        self.modality = nn.Sequential(nn.Dropout(0.35), nn.Linear(DESCRIPTOR_SIZE, 1))

    def standardise(self, descriptors: Tensor) -> Tensor:
        return (descriptors - self.mean) / self.deviation

    def forward(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        return self.diagnosis(scores), self.modality(scores)[..., 0]


class BranchOutputs(NamedTuple):
    logits: Tensor
    """The mean of both branches."""
    patch_logits: Tensor
    """Each patch's part of them."""
    clinical_log_odds: Tensor
    tuned_tokens: Tensor


class Classifier(nn.Module):
    """A frozen DINOv2-small with two branches, whose logits are averaged.

    Pretrained features generalise better to other clinics, and fine-tuned ones fit dermoscopy
    better. So one branch is a small head on the frozen blocks, and the other is `TunedBranch`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.encoder = DiscEncoder("vit_small_patch14_dinov2.lvd142m", CLASSIFIER_SIDE)
        self.encoder.requires_grad_(requires_grad=False)
        self.tuned_branch = TunedBranch(self.encoder.backbone)
        self.frozen_head = FrozenHead()

    def normalise_layers(self, layers: list[Tensor]) -> list[Tensor]:
        """The tokens of every other frozen block. The last block's come last.

        Fine structures are plainer in the middle blocks than in the last.
        """
        middle = [functional.layer_norm(layers[index], [WIDTH]) for index in MIDDLE_BLOCK_INDICES]
        return [*middle, self.encoder.backbone.norm(layers[-1])]

    def compute_descriptors(self, layers: list[Tensor]) -> Tensor:
        return pool_layers(self.normalise_layers(layers))

    def run_branches(self, descriptors: Tensor, shared_tokens: Tensor) -> BranchOutputs:
        # With a third axis the head's matrix is exported as a MatMul, and so stored in int8.
        frozen, clinical = self.frozen_head(self.frozen_head.standardise(descriptors)[None])
        tuned, patch_logits, tokens = self.tuned_branch(shared_tokens)
        return BranchOutputs((frozen[0] + tuned) / 2, patch_logits / 2, clinical[0], tokens)
