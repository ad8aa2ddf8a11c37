"""Fits the three shipped models of features, and measures them and every feature on `val`.

python -m training.feature_models DATA --out pyapp/dermalens/models/small
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.metrics import auc, roc_auc_score
from sklearn.model_selection import GroupShuffleSplit

from dermalens.hosts.cli.method_batches import tabulate_features
from dermalens.hosts.native import runtime
from dermalens.hosts.native.tables import read_table
from dermalens.literature import catalogue
from dermalens.literature.opinion import About
from dermalens.models.request import scores_of
from dermalens.options import Options
from dermalens.study import measures
from dermalens.study.settings import Settings
from dermalens.study.truth import read_truth
from dermalens.study.workbench.balancing import weight_classes
from dermalens.study.workbench.classifiers import fit_perceptron
from dermalens.study.workbench.comparison import (
    FittedRecipe,
    compare_recipes,
    fit_recipe,
    fit_selector,
)
from dermalens.study.workbench.onnx_model import export_model
from dermalens.study.workbench.registry import CLASSIFIERS, SELECTORS
from dermalens.study.workbench.samples import Samples, join_tables
from dermalens.types import Points
from training.dataset import Example, read_examples

MELANOMAS, OTHERS = 1000, 2400
CLINIC_IMAGES = 300
MESSADI_INPUTS = (
    *("palette-colours.colours", "form.lengthening", "messadi-symmetry.rate"),
    *("box-counting.dimension", "form.compactness", "size.relative_diameter"),
)
MESSADI_UNITS, MESSADI_RUNS = 4, 20
VEIL_INPUTS = tuple(
    f"veil-shape.{name}"
    for name in (
        "veil_share",
        "veil_circularity",
        "veil_ellipticity",
        "lesion_circularity",
        "lesion_ellipticity",
    )
)
KEPT = (20, 40, 80, 120)
# A model that leans on the camera's resolution, or on an anonymous bin, explains nothing.
OPAQUE = ("size.area", "size.perimeter", "size.longest", "size.shortest", "size.equivalent")
OPAQUE_PARTS = (".word_", ".bin_", "palette-colours.share_", "embedding.")


def _is_ham(example: Example) -> bool:
    return example.source.startswith("ham10000")


def _chosen(data: Path, share: float, val_count: int | None) -> dict[str, list[Example]]:
    known = [e for e in read_examples(data, "fit") if e.modality == "dermoscopic"]
    known = [known[index] for index in np.random.default_rng(0).permutation(len(known))]
    melanomas, others = (
        [e for e in known if (e.diagnosis == "MEL") == kind] for kind in (True, False)
    )
    val = [example for example in read_examples(data, "val") if _is_ham(example)]
    return {
        "train": melanomas[: round(share * MELANOMAS)] + others[: round(share * OTHERS)],
        "val": [val[index] for index in np.random.default_rng(0).permutation(len(val))[:val_count]],
    }


def _samples(data: Path, work: Path, share: float, val_count: int | None) -> dict[str, Samples]:
    samples, truths = {}, read_truth(read_table(data / "index.csv"))
    for split, examples in _chosen(data, share, val_count).items():
        if not (table := work / f"features-{split}-{len(examples)}.csv").exists():
            paths, options = [e.image_path for e in examples], Options(modality="clinical")
            methods = catalogue.names("features")
            tabulate_features(
                paths, out=table, methods=methods, options=options, models=None, jobs=None
            )
        samples[split] = join_tables(read_table(table), truths, Settings()).samples
    return samples


def _only(samples: Samples, names: list[str]) -> Samples:
    return replace(samples, names=names, rows=samples.rows[:, [*map(samples.names.index, names)]])


def _format_figures(scores: Points, val: Samples) -> str:
    area, called = measures.from_roc(val.groups, val.labels, scores, auc), scores >= 0.5
    return (
        f"AUC {area.value:.3f} ({area.low:.3f} to {area.high:.3f}), "
        f"sensitivity {called[val.labels].mean():.1%}, "
        f"specificity {1 - called[~val.labels].mean():.1%}"
    )


def _report_model(path: Path, val: Samples) -> None:
    host = runtime.get_host(None)
    inputs = About.from_json(runtime.run_synchronously(host.describe(str(path)))).inputs
    rows = _only(val, inputs).rows.astype(np.float32)
    scores = runtime.run_synchronously(scores_of(host.infer, str(path), rows))[:, 1]
    print(f"{path.stem}, {len(inputs)} features: {_format_figures(scores.astype(float), val)}")


def _select_methods(samples: Samples, methods: Sequence[str]) -> Samples:
    return _only(samples, [name for name in samples.names if name.partition(".")[0] in methods])


def _report_recipe(
    title: str, train: Samples, val: Samples, selector: str, classifier: str
) -> None:
    fitted = fit_recipe(train, selector, classifier, keep=Settings().keep)
    figures = _format_figures(fitted.score_rows(_only(val, train.names).rows), val)
    print(
        f"{title}, {len(train.names)} features, {classifier} on {selector}: {figures}", flush=True
    )


def _report_families(train: Samples, val: Samples) -> None:
    families = {f.title: f.names for f in catalogue.FAMILIES if f.kind == "features"}
    for title, methods in (families | {"All hand-made": catalogue.HAND_MADE_FEATURES}).items():
        _report_recipe(title, _select_methods(train, methods), val, "all", "logistic")


def _report_embedding(train: Samples, val: Samples) -> None:
    """The embedding beside the hand-made features, from a clinic's few images and from many."""
    few = train[np.sort(np.random.default_rng(0).permutation(len(train.labels))[:CLINIC_IMAGES])]
    feature_sets = {
        "Hand-made": catalogue.HAND_MADE_FEATURES,
        "Embedding": [catalogue.EMBEDDING],
        "Both": catalogue.names("features"),
    }
    for samples, (title, methods) in product((few, train), feature_sets.items()):
        some, heading = _select_methods(samples, methods), f"{title}, {len(samples.labels)} images"
        for selector, classifier in (("pca", "logistic"), ("pca", "svm"), ("all", "svm")):
            _report_recipe(heading, some, val, selector, classifier)


def _report_workbench(train: Samples, val: Samples) -> None:
    hand_made = _select_methods(train, catalogue.HAND_MADE_FEATURES)
    for classifier in CLASSIFIERS:
        _report_recipe("Classifier", hand_made, val, "pca", classifier)
    for selector in SELECTORS:
        _report_recipe("Selector", hand_made, val, selector, "logistic")


def _perceptron(samples: Samples, units: int, seed: int = 0) -> FittedRecipe:
    selection, selected = fit_selector(samples, "all", 0)
    network = fit_perceptron(selected, weight_classes, hidden_units=units, seed=seed)
    return FittedRecipe(selection, network)


def _report_sweep(samples: Samples) -> None:
    """As in the paper's table 1: means over random starts. The splits are by group."""
    for share, units in product((0.5, 0.4), (1, 2, 4)):
        splits = GroupShuffleSplit(MESSADI_RUNS, train_size=share, random_state=0)
        rates = []
        for seed, (fitting, testing) in enumerate(
            splits.split(samples.rows, groups=samples.groups)
        ):
            called = (
                _perceptron(samples[fitting], units, seed).score_rows(samples.rows[testing]) >= 0.5
            )
            truth = samples.labels[testing]
            rates.append(
                [called[truth].mean(), 1 - called[~truth].mean(), (called == truth).mean()]
            )
        print(
            f"{share:.0%} to train, {units} units: sensitivity, specificity, accuracy",
            np.mean(rates, 0).round(3),
        )


def _interpretable(train: Samples) -> FittedRecipe:
    """The number of features is chosen by cross-validation on `train`."""
    areas = {}
    for keep in KEPT:
        [trial] = compare_recipes(
            train, Settings(selectors=("lasso",), classifiers=("logistic",), keep=keep)
        )
        areas[keep] = roc_auc_score(train.labels, trial.scores)
    print("Cross-validated AUC by number of features:", areas)
    keep = max(areas, key=areas.__getitem__)
    return fit_recipe(train, "lasso", "logistic", keep=keep)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.feature_models", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("runs"), help="keeps the feature tables")
    parser.add_argument("--share", type=float, default=1, help="of the 3,400 training images")
    parser.add_argument("--val-images", type=int, help="a seeded sample of this many")
    parser.add_argument("--models", nargs="*", help="refit only these")
    arguments = parser.parse_args()
    train, val = _samples(
        arguments.data, arguments.work, arguments.share, arguments.val_images
    ).values()

    plain = [n for n in train.names if not any(part in n for part in OPAQUE + OPAQUE_PARTS)]
    recipes: dict[str, tuple[Sequence[str], Callable[[Samples], FittedRecipe]]] = {
        "messadi-perceptron": (MESSADI_INPUTS, lambda some: _perceptron(some, MESSADI_UNITS)),
        "celebi-veil-tree": (VEIL_INPUTS, lambda some: fit_recipe(some, "all", "c45", keep=0)),
        "interpretable": (plain, _interpretable),
    }
    for name, (inputs, fit) in recipes.items():
        path = (arguments.out / f"{name}.onnx").resolve()
        if arguments.models is None or name in arguments.models:
            some = _only(train, [*inputs])
            path.write_bytes(export_model(fit(some), some, title=name, target="melanoma"))
        if path.exists():
            _report_model(path, val)
    _report_families(train, val)
    _report_embedding(train, val)
    _report_workbench(train, val)
    _report_sweep(_only(train, [*MESSADI_INPUTS]))


if __name__ == "__main__":
    main()
