"""Writes the trained networks as ONNX, with small weights.

The classifier's blocks compute in integers (see `quantisation`), and all else in float32.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxscript import optimizer
from torch import Tensor, nn
from torch.nn import functional

from dermalens.models.request import METADATA_KEY
from dermalens.models.views import CLASSIFIER_SIDE, OUTLINE_SIDE
from training.attribution import compute_patch_votes, share_head_matrix
from training.detectors import Probes
from training.finding_samples import summarise_view
from training.networks import (
    FORK_DEPTH,
    PATCH_SIDE,
    WIDTH,
    Classifier,
    OutlineNetwork,
    draw_checkerboard,
    draw_disc,
    find_nearest_disc_patches,
    pool_layers,
)

SMALLEST_PACKED = 4096  # values; biases, norms and the heads stay exact
Weights = NDArray[np.float32]
Packed = tuple[list[onnx.TensorProto], list[onnx.NodeProto]]


class _ExportedOutline(nn.Module):
    def __init__(self, network: OutlineNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        lesion, scene = self.network(pixels)
        return lesion, scene.softmax(1)


class _ExportedClassifier(nn.Module):
    """Averages the two branches, and adds the other outputs.

    `patches` has both branches' votes, over the whole square: a patch that a branch skips gets the
    votes of its neighbours. `novelty` is the cosine distance to the nearest of some training
    images. `embedding` is the last frozen block's pooled tokens. `findings` has each detector's
    score for the whole view, and `finding_patches` what each patch adds to it.
    """

    def __init__(
        self, network: Classifier, known_embeddings: Tensor, probes: Probes | None
    ) -> None:
        super().__init__()
        self.network = network
        share_head_matrix(network.frozen_head)
        for block in (*network.encoder.backbone.blocks, *network.tuned_branch.blocks):
            block.attn.fused_attn = False  # one product scales the queries, instead of two
            block.mlp.act = nn.GELU("tanh")  # within 0.0005, in half the time of WebAssembly's erf
        arrays: list[Weights] = []
        if probes:
            columns = (np.column_stack(each) for each in (probes.weights, probes.patch_weights))
            arrays = [np.asarray(a, np.float32) for a in (probes.mean, probes.spread, *columns)]
        self.probes = nn.ParameterList(map(torch.from_numpy, arrays))
        self.nearest_patches = nn.Buffer(1 + find_nearest_disc_patches())
        self.known = nn.Parameter(known_embeddings.T.contiguous())
        side = CLASSIFIER_SIDE // PATCH_SIDE
        centres = torch.cartesian_prod(torch.arange(side), torch.arange(side)).float()
        is_near = torch.cdist(centres, centres[draw_checkerboard(CLASSIFIER_SIDE)]) < 1.1
        is_near[~draw_disc(CLASSIFIER_SIDE)] = True
        self.interpolation = nn.Parameter(is_near / is_near.sum(1, keepdim=True))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        network = self.network
        layers = network.encoder(pixels)
        normalised = network.normalise_layers(layers)
        descriptor = pool_layers(normalised)
        logits, patches, clinical, tokens = network.run_branches(descriptor, layers[FORK_DEPTH - 1])
        novelty = 1 - (get_embeddings(descriptor) @ self.known).amax(1)
        embedding = descriptor[:, -3 * WIDTH :]
        votes = compute_patch_votes(network.frozen_head, descriptor, normalised)
        patches = self.interpolation @ patches + votes[self.nearest_patches - 1] / 2
        outputs = (logits, patches, novelty, clinical, embedding)
        if not self.probes:
            return outputs
        mean, spread, weights, patch_weights = self.probes
        by_patch = (torch.cat(normalised, 2) @ patch_weights)[:, self.nearest_patches]
        summary = summarise_view(descriptor, tokens, logits)
        return *outputs, (summary - mean) / spread @ weights, by_patch


def get_embeddings(descriptors: Tensor) -> Tensor:
    """The frozen backbone's last class token, at unit length."""
    return functional.normalize(descriptors[:, -3 * WIDTH : -2 * WIDTH])


def _stored_as(name: str, weights: NDArray[np.generic]) -> Packed:
    stored = numpy_helper.from_array(weights, f"{name}.stored")
    return [stored], [helper.make_node("Cast", [stored.name], [name], to=TensorProto.FLOAT)]


def _in_int8(product: onnx.NodeProto, name: str, weights: Weights) -> Packed:
    """A matrix product whose operand `name` is `weights`, with one scale for each of its columns.

    The scales multiply the activations and not the weights, which a browser widens on every run.
    """
    (left, right), [output] = product.input, product.output
    step = np.maximum(np.abs(weights).max(0), 1e-12) / 127
    stored = numpy_helper.from_array(np.rint(weights / step).astype(np.int8), f"{name}.stored")
    widened, partial = f"{output}.weights", f"{output}.steps"
    nodes = [helper.make_node("Cast", [stored.name], [widened], to=TensorProto.FLOAT)]
    if name == right:
        scales = numpy_helper.from_array(step, f"{name}.step")
        nodes.append(helper.make_node("MatMul", [left, widened], [partial]))
        nodes.append(helper.make_node("Mul", [partial, scales.name], [output]))
    else:
        scales = numpy_helper.from_array(step[:, None], f"{name}.row_step")
        nodes.append(helper.make_node("Mul", [right, scales.name], [partial]))
        nodes.append(helper.make_node("MatMul", [widened, partial], [output]))
    return [stored, scales], nodes


def _packed(graph: onnx.GraphProto) -> Packed:
    """Large matrices in int8, and other large weights in float16."""
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    large = {
        name: weights
        for name, weights in arrays.items()
        if weights.dtype == np.float32 and weights.size >= SMALLEST_PACKED
    }
    parts: list[Packed] = [([each for each in graph.initializer if each.name not in large], [])]
    for node in graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the machine that trained it
        names = [name for name in node.input if name in large]
        if node.op_type == "MatMul" and names:
            parts.append(_in_int8(node, names[0], large[names[0]]))
        else:
            parts += [_stored_as(name, large.pop(name).astype(np.float16)) for name in names]
            parts.append(([], [node]))
    tensors = {tensor.name: tensor for part_tensors, _ in parts for tensor in part_tensors}
    nodes = [node for _, part_nodes in parts for node in part_nodes]
    # ONNX Runtime runs the earliest nodes last, as each is needed: one matrix is wide at a time.
    return [*tensors.values()], sorted(
        nodes, key=lambda node: not node.input[0].endswith(".stored")
    )


def _write(
    network: nn.Module,
    shape: tuple[int, ...],
    outputs: list[str],
    path: Path,
    about: str = "",
) -> None:
    example = torch.zeros(shape, dtype=torch.uint8)
    program = torch.onnx.export(
        network.eval(),
        (example,),
        input_names=["pixels"],
        output_names=outputs,
        opset_version=20,
        verbose=False,
        optimize=False,
    )
    assert program is not None
    # A larger limit would store `IntegerLinear`'s means once for each token.
    optimizer.optimize_ir(program.model, output_size_limit=SMALLEST_PACKED)
    model = program.model_proto
    graph = model.graph
    tensors, nodes = _packed(graph)
    packed = helper.make_graph(nodes, path.stem, graph.input, graph.output, tensors)
    for value in (*packed.input, *packed.output, *packed.initializer):
        del value.metadata_props[:]
    path.parent.mkdir(parents=True, exist_ok=True)
    model = helper.make_model(packed, opset_imports=model.opset_import, ir_version=10)
    helper.set_model_props(model, {METADATA_KEY: about} if about else {})
    onnx.save(model, path)


def export_outline(network: OutlineNetwork, path: Path) -> None:
    shape = (2, OUTLINE_SIDE, OUTLINE_SIDE, 3)
    _write(_ExportedOutline(network), shape, ["lesion", "scene"], path)


def export_classifier(
    network: Classifier, known_embeddings: Tensor, probes: Probes | None, path: Path
) -> None:
    """The numbers that turn `findings` into answers go with it, for `calibrate` to copy."""
    shape = (1, CLASSIFIER_SIDE, CLASSIFIER_SIDE, 3)
    exported = _ExportedClassifier(network, known_embeddings, probes)
    outputs, about = ["logits", "patches", "novelty", "clinical", "embedding"], ""
    if probes:
        outputs += ["findings", "finding_patches"]
        about = json.dumps({"detectors": probes.detectors, "trust": probes.trust}, default=asdict)
    _write(exported, shape, outputs, path, about)
