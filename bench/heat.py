"""Whether the heat map explains: hiding its hottest tenth, against hiding a random tenth.

python -m bench.heat DATA

Whole patches of the classifier's view are hidden, by the lesion's mean colour. The hottest are
those that weigh most for the verdict given, cancer or not.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

import dermalens
from bench.findings import sample_by_diagnosis
from dermalens.classify.heat import compute_heat
from dermalens.classify.verdict import create_classifier_request, read_verdict
from dermalens.findings.patches import PatchGrid
from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.imaging.orientation import find_orientation
from dermalens.models.views import CLASSIFIER_SIDE, GRID_SIDE
from dermalens.types import Plane
from training.dataset import Example, read_examples

SAMPLE_SIZES = {"NV": 30, "MEL": 30, "BCC": 10, "BKL": 10}


def _measure_shifts(example: Example) -> list[float]:
    """In log odds of skin cancer, away from the verdict: by the hottest and a random tenth."""
    try:
        analysis = dermalens.analyse(example.image_path, modality="dermoscopic").analysis
    except dermalens.Refusal:
        return []
    verdict, lesion, located = analysis.verdict, analysis.measured.lesion, analysis.measured.located
    side, grid = 1 if verdict.malignant > 0.5 else -1, PatchGrid.from_view(lesion, verdict.view)
    counts, orientation = grid.count_pixels(lesion.body), find_orientation(located.photo.pixels)
    request = create_classifier_request(located.photo, verdict.view, orientation)
    inside = np.flatnonzero(counts > counts.max() / 2)
    heat: Plane = compute_heat(verdict, lesion)
    by_patch: Plane = (grid.row_weights.T @ heat @ grid.column_weights).ravel()

    def hide_first_tenth(patches: NDArray[np.intp]) -> float:
        is_hidden = np.isin(np.arange(GRID_SIDE**2), patches[: max(round(len(patches) / 10), 1)])
        block = np.ones((CLASSIFIER_SIDE // GRID_SIDE,) * 2, bool)
        pixels = request.tensor.copy()
        oriented = orientation.apply(is_hidden.reshape(GRID_SIDE, -1))
        pixels[0, np.kron(oriented, block)] = lesion.pixels[lesion.body].mean(0)
        outputs = runtime.run_synchronously(
            runtime.get_host(None).infer(replace(request, tensor=pixels))
        )
        after = read_verdict(outputs, verdict.view, analysis.calibration.modalities["dermoscopic"])
        return side * float(logit(verdict.malignant) - logit(after.malignant))

    shuffled = np.random.default_rng([*example.name.encode()]).permutation(inside)
    return [*map(hide_first_tenth, (inside[np.argsort(-side * by_patch[inside])], shuffled))]


def main(data: Path) -> None:
    examples = sample_by_diagnosis(read_examples(data, "val"), SAMPLE_SIZES)
    shifts = np.array([s for s in map_with_progress(_measure_shifts, examples, jobs=None) if s])
    for title, values in (("Away from the verdict", shifts), ("Either way", np.abs(shifts))):
        hottest, random = values.mean(0)
        print(f"{title}, {len(values)} photos: hottest tenth {hottest:.2f}, random {random:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
