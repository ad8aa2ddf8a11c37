"""Replaces the frozen linear layers of the classifier with products of 8-bit integers.

Two hosts round the activations differently, so the rounding noise must stay far below what moves
a verdict. Each layer's input is therefore conditioned, and its weights take the inverse:

1. Subtract the mean. The class token has a mean of its own, because it varies little around it.
2. Scale each channel (SmoothQuant: Xiao et al., arXiv:2211.10438).
3. Mix groups of channels with a Hadamard matrix, which spreads outliers (QuaRot: Ashkboos et al.,
   arXiv:2404.00456).
4. Divide each token by its largest value, so that an unusual photo is never clipped.
"""

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from training.networks import FORK_DEPTH, AdaptedLinear, Classifier

LARGEST_INTEGER = 104  # of at most 127; fewer levels compress better, for the download's limit
GROUP_SIZE = 32  # channels
HADAMARD = torch.tensor(hadamard(GROUP_SIZE) / GROUP_SIZE**0.5).float()
LEAST_DEVIATION_SHARE = 0.03  # of the median, so that a constant channel gets a finite gain
LEAST_TOKEN_SCALE = 1e-3  # the first block's class token equals its mean


def mix_channels(rows: Tensor) -> Tensor:
    """An orthogonal transform of the last axis, which is its own inverse."""
    return (rows.reshape(-1, GROUP_SIZE) @ HADAMARD).reshape(rows.shape)


def round_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The int8 matrix, shaped (input, output), and the step of each of its columns.

    Without VNNI, x86 adds two adjacent products of uint8 and int8 in a saturating int16
    (VPMADDUBSW). So two adjacent weights of one sign sum to at most 128, and every processor
    computes the same integers.
    """
    pairs = weight.unflatten(1, (-1, 2))
    largest_sum = torch.maximum(pairs.relu().sum(2), (-pairs).relu().sum(2)).amax(1)
    step = largest_sum.clamp(min=1e-12) / LARGEST_INTEGER
    return (weight.T / step).round().to(torch.int8).contiguous(), step


class IntegerLinear(nn.Module):
    """`layer` as ONNX Runtime's DynamicQuantizeMatMul. It computes only once it is exported."""

    def __init__(self, layer: nn.Linear, inputs: Tensor) -> None:
        """`inputs` are the layer's for some training views, shaped (view, token, channel)."""
        super().__init__()
        means = torch.stack([inputs[:, 0].mean(0), inputs[:, 1:].mean((0, 1))])
        deviations = inputs[:, 1:].std((0, 1))
        deviations += LEAST_DEVIATION_SHARE * deviations.median()
        gains = (layer.weight.norm(dim=0) / deviations).sqrt()
        integers, step = round_weights(mix_channels(layer.weight / gains))
        self.means, self.biases = nn.Buffer(means), nn.Buffer(means @ layer.weight.T + layer.bias)
        self.gains, self.integers, self.step = map(nn.Buffer, (gains, integers, step))

    def forward(self, tokens: Tensor) -> Tensor:
        is_patch = torch.arange(tokens.shape[1]).clamp(max=1)
        mixed = mix_channels((tokens - self.means.index_select(0, is_patch)) * self.gains)
        scales = mixed.amax(2, keepdim=True).clamp(min=LEAST_TOKEN_SCALE)
        product = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (mixed * scales.reciprocal(), self.integers, self.step),
            dtype=tokens.dtype,
            shape=(*tokens.shape[:2], len(self.step)),
            version=1,
        )
        return product * scales + self.biases.index_select(0, is_patch)


class _AdaptedIntegerLinear(nn.Module):
    """`AdaptedLinear` on the frozen branch's own integers, which are thus stored once."""

    def __init__(self, frozen: IntegerLinear, frozen_bias: Tensor, adapted: AdaptedLinear) -> None:
        super().__init__()
        self.frozen, self.down, self.up = frozen, adapted.down, adapted.up
        self.up.bias -= frozen_bias

    def forward(self, tokens: Tensor) -> Tensor:
        return self.frozen(tokens) + self.up(self.down(tokens))


@torch.no_grad()
def quantise_blocks(classifier: Classifier, views: Tensor) -> None:
    """Changes `classifier` in place. `views` is a batch of training views."""
    integer_layers = {}

    def convert_layer(layer: nn.Module, arguments: tuple[Tensor], _output: Tensor) -> None:
        if isinstance(layer, nn.Linear):
            integer_layers[layer] = IntegerLinear(layer, arguments[0])

    with nn.modules.module.register_module_forward_hook(convert_layer):
        classifier.eval().encoder(views)
    tuned_blocks = [None] * FORK_DEPTH + [*classifier.tuned_branch.blocks]
    for block, tuned_block in zip(classifier.encoder.backbone.blocks, tuned_blocks, strict=True):
        for name, layer in [*block.named_modules()]:
            if frozen := integer_layers.get(layer):
                block.set_submodule(name, frozen)
                if tuned_block:
                    adapted = _AdaptedIntegerLinear(
                        frozen, layer.bias, tuned_block.get_submodule(name)
                    )
                    tuned_block.set_submodule(name, adapted)
