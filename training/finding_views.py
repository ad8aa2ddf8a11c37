"""What the frozen backbone sees in the photos that train the detectors, cached on disk.

A photo has several variants. Variant 0 is the photo itself. Each other one is turned or mirrored
before it is outlined, and each even one also imitates another camera.
"""

import pickle
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from dermalens import pipeline
from dermalens.hosts.native import runtime
from dermalens.models.views import CLASSIFIER_SIDE, square
from dermalens.options import Options
from dermalens.segment.location import Located
from dermalens.types import Pixels, Plane, Refusal
from training import augment
from training.calibrate import OPEN_GATE
from training.dataset import Example
from training.loop import DEVICE
from training.networks import FORK_DEPTH, Classifier, pool_layers

DERMOSCOPIC = Options(modality="dermoscopic")


@dataclass(frozen=True, eq=False)
class EncodedView:
    located: Located
    tokens: NDArray[np.float16]
    """The class token and each patch's, in the blocks that a descriptor pools."""
    descriptor: Plane
    shared_tokens: NDArray[np.float16]
    """The input of the fine-tuned branch, so that the cache does not depend on its weights."""


def render_variant(example: Example, variant: int) -> Pixels:
    image, seed = example.image(), zlib.crc32(example.name.encode())
    if not variant:
        return image
    symmetry = 1 + int(np.random.default_rng(seed).permutation(7)[(variant - 1) % 7])
    turned = np.ascontiguousarray(np.rot90(image[:, ::-1] if symmetry > 3 else image, symmetry))
    if variant % 2:
        return turned
    return augment.simulate_camera(turned, np.random.default_rng([seed, variant]), strength=0.7)


@dataclass(frozen=True)
class ViewCache:
    """A cached view keeps its own outline, so it stays valid when the outline network changes."""

    classifier: Classifier
    models_directory: Path
    cache_directory: Path

    def get_view(self, example: Example, variant: int) -> EncodedView | None:
        """None for a photo that an analysis refuses."""
        path = self.cache_directory / f"{example.name}-{variant}.pickle"
        if not path.exists():
            self.cache_directory.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(self._encode_view(render_variant(example, variant))))
        view: EncodedView | None = pickle.loads(path.read_bytes())
        return view

    @torch.no_grad()
    def _encode_view(self, image: Pixels) -> EncodedView | None:
        host = runtime.create_host(OPEN_GATE, self.models_directory)
        try:
            located = runtime.run_synchronously(pipeline.locate(image, DERMOSCOPIC, host))
        except Refusal:
            return None
        # Not `start_classifier`, which would undo the turn.
        pixels = square(located.photo.pixels, CLASSIFIER_SIDE, located.view)[None]
        classifier = self.classifier.to(DEVICE).eval()
        layers = classifier.encoder(torch.tensor(pixels).to(DEVICE))
        normalised = classifier.normalise_layers(layers)
        return EncodedView(
            located,
            tokens=torch.cat(normalised, 2)[0].half().cpu().numpy(),
            descriptor=pool_layers(normalised)[0].cpu().numpy(),
            shared_tokens=layers[FORK_DEPTH - 1][0].half().cpu().numpy(),
        )
