"""Fits the palettes and the pixel classifiers that some of the literature's features need.

python -m training.small_models DATA --out pyapp/dermalens/models/small
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator, is_classifier
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from dermalens import pipeline
from dermalens.findings.colours import COLOURS, colours_of
from dermalens.findings.dermoscopy import examine
from dermalens.findings.measurement import measure_lesion
from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.literature.feature_rows import specimen_of
from dermalens.literature.features.words import describe_patches
from dermalens.literature.findings import naming, region_detectors, veil_methods
from dermalens.options import Options
from dermalens.study.workbench.onnx_graph import OPSETS
from dermalens.types import Plane, Points, Refusal
from training.dataset import Example, read_examples

IMAGES = {"MEL": 220, "NV": 220, "BCC": 40, "BKL": 40, "VASC": 15}
ROWS_AN_IMAGE = 150
SHADES = (16, 16, 17, 17, 16, 16)  # of each of `COLOURS`: Seidenari's 98 in all
UNSURE = -1
REGION_FINDINGS = {"regression_regions": "regression", "pigmentation_regions": "irregular_blotches"}
Labelled = tuple[Plane, Points]


def _veil_labels(blue_grey: Plane | Points, agreed: Plane | Points) -> Points:
    return np.select([agreed > 0.7, blue_grey < 0.1], [1, 0], UNSURE)


def _rows(example: Example) -> dict[str, Labelled]:
    """For each model, some rows of this lesion and their labels."""
    options = Options(modality="clinical")  # which skips the ABCD rule
    try:
        located = runtime.run_synchronously(
            pipeline.locate(example.image(), options, runtime.get_host(None))
        )
    except Refusal:
        return {}
    specimen = specimen_of(measure_lesion(located, options))
    names = colours_of(specimen.lesion).map
    blue_grey = (names == COLOURS.index("blue_grey")).astype(np.float32)
    veil = (blue_grey, blue_grey * veil_methods.celebi_pixels(specimen))

    patches, colours = naming.describe_colour_patches(specimen)
    named = patches.cut(names.astype(np.float32))
    agreed = np.where(
        (np.ptp(named, axis=1) == 0) & (named[:, 0] < len(COLOURS)), named[:, 0], UNSURE
    )
    squares, histograms = veil_methods.describe_veil_patches(specimen)
    regions, statistics = region_detectors.describe_regions(specimen)
    areas, words = np.bincount(regions), describe_patches(specimen)[1]
    by_region = _veil_labels(*(np.bincount(regions, each[specimen.mask]) / areas for each in veil))
    diagnosis = {"MEL": 1, "NV": 0}.get(example.diagnosis, UNSURE)
    rows = {
        "palette": (specimen.colours, np.zeros(len(specimen.colours))),
        "words": (words, np.zeros(len(words))),
        "shades": (colours, agreed),
        "mixtures": (naming.hsv_and_lab(colours), agreed),
        "melanoma_colours": (
            naming.chen_bins(specimen, specimen.colours),
            np.full(len(specimen.colours), diagnosis),
        ),
        "veil_patches": (histograms, _veil_labels(*(squares.cut(each).mean(1) for each in veil))),
        "veil_regions": (statistics, np.where(areas >= 20, by_region, UNSURE)),
    }
    places = examine(specimen.lesion).candidates
    for model, finding in REGION_FINDINGS.items():
        cover = np.bincount(regions, places[finding][specimen.mask]) / areas
        labels = np.select([areas < 20, cover > 0.5, cover < 0.1], [UNSURE, 1, 0], UNSURE)
        rows[model] = (statistics, labels)
    rng = np.random.default_rng(0)
    chosen = {
        k: rng.permutation(np.flatnonzero(v[1] != UNSURE))[:ROWS_AN_IMAGE] for k, v in rows.items()
    }
    return {name: (rows[name][0][some], rows[name][1][some]) for name, some in chosen.items()}


def _darkest_first(rows: Plane, count: int) -> KMeans:
    clusters = KMeans(count, random_state=0).fit(rows)
    clusters.cluster_centers_ = clusters.cluster_centers_[clusters.cluster_centers_[:, 0].argsort()]
    return clusters


def _words(rows: Plane, _: Points) -> BaseEstimator:
    scaler = StandardScaler().fit(rows)
    return make_pipeline(scaler, _darkest_first(scaler.transform(rows), 48))


def _shades(rows: Plane, labels: Points) -> BaseEstimator:
    shades = [
        _darkest_first(rows[labels == i], count).cluster_centers_ for i, count in enumerate(SHADES)
    ]
    return KNeighborsClassifier(1).fit(np.vstack(shades), np.repeat(range(len(SHADES)), SHADES))


def _mixtures(rows: Plane, labels: Points) -> BaseEstimator:
    """One mixture that holds each colour's four Gaussians in turn, the colours equally likely."""
    parts = [
        GaussianMixture(4, reg_covar=0.5, random_state=0).fit(rows[labels == index].astype(float))
        for index in range(len(COLOURS))
    ]
    whole = GaussianMixture(4 * len(parts))
    for field in ("weights_", "means_", "covariances_", "precisions_cholesky_"):
        setattr(whole, field, np.concatenate([getattr(part, field) for part in parts]))
    whole.weights_ /= len(parts)
    return whole


FITS: dict[str, Callable[[Plane, Points], BaseEstimator]] = {
    "palette": lambda rows, _: _darkest_first(rows, 16),
    "words": _words,
    "shades": _shades,
    "mixtures": _mixtures,
    "melanoma_colours": DecisionTreeClassifier(
        max_leaf_nodes=256, min_samples_leaf=40, class_weight="balanced", random_state=0
    ).fit,
    "veil_patches": LinearSVC(C=0.1).fit,
    **{
        name: DecisionTreeClassifier(max_depth=5, min_samples_leaf=10, random_state=0).fit
        for name in ("veil_regions", "pigmentation_regions")
    },
    # About one region in seventy is regression; the weight keeps the tree from ignoring it.
    "regression_regions": DecisionTreeClassifier(
        max_depth=6, min_samples_leaf=10, class_weight={0: 1, 1: 10}, random_state=0
    ).fit,
}


def convert_model(model: BaseEstimator, column_count: int) -> onnx.ModelProto:
    """`scores` are a classifier's probabilities or margins, or a clustering's distances."""
    last = model[-1] if hasattr(model, "steps") else model
    has_probabilities = is_classifier(last) and hasattr(last, "predict_proba")
    converted = to_onnx(
        model,
        name="dermalens",
        initial_types=[("rows", FloatTensorType([None, column_count]))],
        options={id(last): {"zipmap": False}} if has_probabilities else None,
        target_opset=OPSETS,
    )
    graph = converted.graph
    if (output := graph.output[-1].name) != "scores":
        graph.node.append(onnx.helper.make_node("Identity", [output], ["scores"]))
    del graph.output[:]
    graph.output.append(
        onnx.helper.make_tensor_value_info("scores", onnx.TensorProto.FLOAT, [None, None])
    )
    return converted


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.small_models", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=FITS,
        default=FITS,
        help="refitting a shipped model changes its features, and so the scores of users' models",
    )
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    known = [e for e in read_examples(arguments.data, "fit") if e.modality == "dermoscopic"]
    known = [known[index] for index in np.random.default_rng(0).permutation(len(known))]
    examples = [
        e
        for name, count in IMAGES.items()
        for e in [e for e in known if e.diagnosis == name][:count]
    ]
    lesions = [rows for rows in map_with_progress(_rows, examples, jobs=arguments.jobs) if rows]
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        rows = np.concatenate([lesion[name][0] for lesion in lesions]).astype(np.float32)
        labels = np.concatenate([lesion[name][1] for lesion in lesions]).astype(int)
        model = convert_model(FITS[name](rows, labels), rows.shape[1])
        (arguments.out / f"{name}.onnx").write_bytes(model.SerializeToString())
        print(f"{name}: rows by label {np.bincount(labels)}")


if __name__ == "__main__":
    main()
