"""What a finished comparison gives, the same on the page and on the command line."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from dermalens.study.measures import Figure
from dermalens.study.settings import Settings
from dermalens.study.workbench.comparison import Trial, fit_recipe
from dermalens.study.workbench.onnx_model import export_model
from dermalens.study.workbench.report import compute_figures, render_report
from dermalens.study.workbench.samples import Dataset
from dermalens.types import Json


@dataclass(frozen=True)
class Results:
    report_html: str
    summary: Json
    """What `figures.json` holds."""
    model_onnx: bytes
    """The best recipe, fitted to every row."""
    best_title: str
    best_auc: Figure


def build_results(trials: Sequence[Trial], dataset: Dataset, settings: Settings) -> Results:
    """`trials` come best first."""
    best, samples = trials[0], dataset.samples
    fitted = fit_recipe(
        samples, best.selector, best.classifier, keep=settings.keep, balancer=settings.balancer
    )
    model = export_model(
        fitted, samples, title=best.title, target=settings.target, segmenter=dataset.segmenter
    )
    model_sha256 = hashlib.sha256(model).hexdigest()
    figures = {trial.title: compute_figures(trial, samples) for trial in trials}
    summary = {
        "settings": asdict(settings),
        "left_out": asdict(dataset.left_out),
        "near_duplicates": dataset.near_duplicates,
        "recipes": {
            title: {name: asdict(figure) for name, figure in each.items()}
            for title, each in figures.items()
        },
        "model_sha256": model_sha256,
    }
    return Results(
        render_report(trials, figures, dataset, settings, model_sha256),
        summary,
        model,
        best.title,
        figures[best.title]["auc"],
    )
