"""`dermalens train`: a table of features and one of diagnoses in; a report and a model out."""

import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from dermalens.hosts.cli import outputs
from dermalens.hosts.cli.pairing import report_names
from dermalens.hosts.native.tables import read_table
from dermalens.study.settings import Settings
from dermalens.study.truth import read_image_ids, read_truth
from dermalens.study.workbench.comparison import compare_recipes
from dermalens.study.workbench.results import build_results
from dermalens.study.workbench.samples import choose_target, join_tables
from dermalens.version import __version__

OUTPUT_NAMES = (outputs.FIGURES_NAME, "report.html", "model.onnx")


def train(
    features: Path,
    *,
    truth: Path,
    split: str | None,
    settings: Settings,
    target: str | None,
    out: Path,
    overwrite: bool,
) -> None:
    """Writes `report.html`, `figures.json`, and `model.onnx`: the best recipe, on all rows.

    `target` replaces that of `settings`. If it is None, the labels decide.
    """
    outputs.check_output_directory(out)
    outputs.check_inputs_preserved([out / name for name in OUTPUT_NAMES], [features, truth])
    table, labels = read_table(features), read_table(truth)
    truths = read_truth(labels, split=split)
    settings = replace(settings, target=target or choose_target(truths))
    dataset = join_tables(table, truths, settings, other_ids=read_image_ids(labels))
    samples, left_out = dataset.samples, dataset.left_out
    digest = outputs.compute_digest((asdict(settings), split, __version__), [features, truth])
    if not overwrite:
        outputs.check_same_study(out, OUTPUT_NAMES, digest)
    report_names("No features for {} rows", left_out.unmatched)
    report_names("Refused or failed for {} rows", left_out.unmeasured)
    report_names("No row for {} images", left_out.unlabelled)
    report_names("Melanoma or not is unknown for {} rows", left_out.unspecified)
    report_names("Grouped as near-duplicates: {} images", dataset.near_duplicates or [])

    trials = compare_recipes(samples, settings, partial(tqdm, unit="fold"))
    results = build_results(trials, dataset, settings)
    summary = results.summary | {outputs.DIGEST_KEY: digest}
    files = {
        "report.html": results.report_html.encode(),
        "figures.json": json.dumps(summary, indent=1).encode(),
        "model.onnx": results.model_onnx,
    }
    outputs.write_outputs({out / name: files[name] for name in OUTPUT_NAMES}, overwrite=True)
    print(f"{len(samples.labels)} images, {samples.labels.sum()} with {settings.target}")
    print(f"Best: {results.best_title}, AUC {results.best_auc.value:.3f}")
    print(f"The report is {out / 'report.html'}")
