"""Attributes the logits of the classifier's frozen branch to the patches of its view."""

import math

import torch
from torch import Tensor, nn

from training.networks import WIDTH, FrozenHead


class _TransposedLinear(nn.Module):
    """`layer` with its matrix shaped (input, output). The product and its gradient share it."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.matrix, self.bias = nn.Parameter(layer.weight.detach().T.contiguous()), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs @ self.matrix + self.bias


def share_head_matrix(head: FrozenHead) -> None:
    """Changes `head` in place, so that an export stores its large matrix only once."""
    head.diagnosis[1] = _TransposedLinear(head.diagnosis[1])


def _compute_jacobian(head: FrozenHead, descriptor: Tensor) -> Tensor:
    """Of the logits with respect to one `descriptor`, by hand: ONNX has no autograd."""
    _, first, _, _, last = head.diagnosis
    hidden = first(head.standardise(descriptor)[None])[0].T
    density = torch.exp(-hidden * hidden / 2) / math.sqrt(math.tau)
    gelu_slopes = (1 + torch.erf(hidden / math.sqrt(2))) / 2 + hidden * density
    return first.matrix @ (gelu_slopes * last.weight.T) / head.deviation[:, None]


def compute_patch_votes(head: FrozenHead, descriptor: Tensor, normalised: list[Tensor]) -> Tensor:
    """For one view, shaped (patch, class). `head` has been through `share_head_matrix`.

    A vote is the number of patches times the first-order fall of the logits if that patch's tokens
    were the view's mean. It acts through the means and the standard deviations of `pool_tokens`.
    """
    _, means, deviations = descriptor.reshape(-1, 3, 1, WIDTH).unbind(1)
    jacobian = _compute_jacobian(head, descriptor).reshape(len(normalised), 3, WIDTH, -1)
    _, by_mean, by_deviation = jacobian.unbind(1)
    centred = torch.cat(normalised)[:, 1:] - means
    return (centred @ by_mean + (centred * centred) @ (by_deviation / (2 * deviations.mT))).sum(0)
