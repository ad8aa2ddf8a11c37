"""The large networks that the shipped ones are distilled from."""

import timm
import torch
from timm.layers import DropPath
from torch import Tensor, nn

from dermalens.models.views import DIAGNOSES
from training.networks import DiscEncoder, Standardise

TEACHER_SIDE = 224  # 16 patches
RATE_DECAY_PER_BLOCK = 0.92
HEAD_RATE = 4e-4


def _set_drop_path(backbone: nn.Module, probability: float) -> None:
    """One probability in every block, so that they share a compiled graph."""
    for block in backbone.blocks:
        block.drop_path1 = block.drop_path2 = DropPath(probability)


def compute_layer_rate(name: str, *, top_rate: float, block_count: int) -> float:
    """The peak learning rate of parameter `name`: it decays from the last block to the first."""
    _, is_backbone, path = name.partition("backbone.")
    if not is_backbone:
        return HEAD_RATE
    part, *rest = path.split(".")
    depth = int(rest[0]) + 1 if part == "blocks" else block_count * (part == "norm")
    return top_rate * RATE_DECAY_PER_BLOCK ** (block_count - depth)


class OutlineTeacher(nn.Module):
    """Lesion logits, at 4 x 4 positions in each patch, from four blocks of a DINOv2."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.standardise = Standardise()
        self.backbone = timm.create_model(name, pretrained=True, img_size=TEACHER_SIDE)
        _set_drop_path(self.backbone, 0.05)
        self.decoder = nn.Sequential(
            *(nn.Conv2d(4 * self.backbone.embed_dim, 384, 1), nn.GELU()),
            *(nn.ConvTranspose2d(384, 128, 2, stride=2), nn.GroupNorm(8, 128), nn.GELU()),
            *(nn.Conv2d(128, 128, 3, padding=1), nn.GELU()),
            *(nn.ConvTranspose2d(128, 64, 2, stride=2), nn.GroupNorm(8, 64), nn.GELU()),
            nn.Conv2d(64, 1, 3, padding=1),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        stride = len(self.backbone.blocks) // 4
        indices = list(range(stride - 1, 4 * stride, stride))
        maps = self.backbone.forward_intermediates(
            self.standardise(pixels), indices, norm=True, intermediates_only=True
        )
        return self.decoder(torch.cat(maps, 1))[:, 0]


class ClassifierTeacher(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = DiscEncoder(name, TEACHER_SIDE)
        _set_drop_path(self.encoder.backbone, 0.15)
        self.head = nn.Linear(2 * self.encoder.backbone.embed_dim, len(DIAGNOSES))
        nn.init.zeros_(self.head.weight)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the class token and the patch tokens."""
        tokens = self.encoder.backbone.norm(self.encoder(pixels)[-1])
        class_token, patch_tokens = tokens[:, 0], tokens[:, self.encoder.prefix_count :]
        logits = self.head(torch.cat([class_token, patch_tokens.mean(1)], 1))
        return logits, class_token, patch_tokens
