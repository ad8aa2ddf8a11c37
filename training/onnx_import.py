"""Reads the trained weights of an exported classifier back, so that training can go on from it.

The frozen backbone is not read: it is the pretrained one.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from training.networks import FORK_DEPTH, AdaptedLinear, Classifier

PARAMETER_PREFIX = "network."  # of the initialisers that keep their names in the ONNX file


class _Graph:
    """The exporter renames a matrix but not its bias, so each matrix is found from its bias."""

    def __init__(self, path: Path) -> None:
        graph = onnx.load(path).graph
        self.nodes = list(graph.node)
        self.producers = {name: node for node in graph.node for name in node.output}
        self.arrays = {each.name: numpy_helper.to_array(each) for each in graph.initializer}

    def get_constant(self, name: str) -> Tensor:
        """An initialiser in float32, or the one that a Cast widens to `name`."""
        stored = name if name in self.arrays else self.producers[name].input[0]
        return torch.from_numpy(self.arrays[stored].astype(np.float32))

    def get_matrix(self, output: str) -> tuple[Tensor, str]:
        """The matrix, as `nn.Linear` holds it, whose product is `output`; and its input's name."""
        node, scales = self.producers[output], torch.ones(1)
        if node.op_type == "Mul":  # int8, with one scale a column
            node, scales = self.producers[node.input[0]], self.get_constant(node.input[1])
        return (self.get_constant(node.input[1]) * scales).T, node.input[0]

    def load_linear(self, layer: nn.Linear, name: str) -> str:
        """Returns the name of the layer's input."""
        [node] = [each for each in self.nodes if f"{name}.bias" in each.input]
        layer.bias.copy_(self.get_constant(f"{name}.bias"))
        if node.op_type == "Gemm":
            matrix, source = self.get_constant(node.input[1]), node.input[0]
        else:
            matrix, source = self.get_matrix(node.input[0])
        layer.weight.copy_(matrix)
        return str(source)


def _add_frozen_biases(classifier: Classifier) -> None:
    """The file holds only each `AdaptedLinear`'s change to the bias of its frozen layer."""
    frozen_blocks = classifier.encoder.backbone.blocks[FORK_DEPTH:]
    for frozen, tuned in zip(frozen_blocks, classifier.tuned_branch.blocks, strict=True):
        for name, layer in tuned.named_modules():
            if isinstance(layer, AdaptedLinear):
                layer.up.bias += frozen.get_submodule(name).bias


@torch.no_grad()
def import_classifier(path: Path) -> tuple[Classifier, Tensor]:
    """The classifier, and the embeddings of the training images that `novelty` is measured from."""
    graph, classifier = _Graph(path), Classifier()
    adapted = [each for each in classifier.modules() if isinstance(each, AdaptedLinear)]
    down_layers = {layer.up: layer.down for layer in adapted}
    for part in ("tuned_branch", "frozen_head"):
        modules = classifier.get_submodule(part).named_modules(prefix=PARAMETER_PREFIX + part)
        for name, module in modules:
            if isinstance(module, nn.Linear):
                if module not in down_layers.values():
                    source = graph.load_linear(module, name)
                    if module in down_layers:
                        down_layers[module].weight.copy_(graph.get_matrix(source)[0])
            elif not isinstance(module, AdaptedLinear):
                for key, value in module.state_dict().items():
                    if "." not in key:
                        value.copy_(graph.get_constant(f"{name}.{key}"))
    _add_frozen_biases(classifier)
    nearest = graph.producers[graph.producers["novelty"].input[1]]
    return classifier.eval(), graph.get_matrix(nearest.input[0])[0]
