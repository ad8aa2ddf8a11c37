"""A comparison of recipes as one self-contained HTML page."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix, roc_curve

from dermalens.export.html import render
from dermalens.options import PATIENT
from dermalens.study import measures, plots
from dermalens.study.measures import Figure
from dermalens.study.settings import PATIENT_FACTS, Settings
from dermalens.study.workbench.comparison import Trial
from dermalens.study.workbench.samples import Dataset, Samples
from dermalens.types import Mask, Points
from dermalens.version import __version__

THRESHOLD = 0.5
CURVES, BARS, FEATURES_SHOWN = 5, 16, 20


def _compute_weighted_auc(labels: Mask, ranks: NDArray[np.intp], weights: Points) -> float:
    """Mann and Whitney's. `roc_curve` would check and sort its input again for every resample."""
    positives, negatives = (np.bincount(ranks, weights * side) for side in (labels, ~labels))
    pair_count = positives.sum() * negatives.sum()
    ordered_count = positives @ (negatives.cumsum() - negatives / 2)
    return float(ordered_count / pair_count) if pair_count else np.nan


def compute_figures(trial: Trial, samples: Samples) -> dict[str, Figure]:
    labels, groups, called = samples.labels, samples.groups, trial.scores >= THRESHOLD
    ranks = np.unique(trial.scores, return_inverse=True)[1]
    return {
        "auc": measures.bootstrap(groups, partial(_compute_weighted_auc, labels, ranks)),
        "sensitivity": measures.share(groups[labels], called[labels]),
        "specificity": measures.share(groups[~labels], ~called[~labels]),
        "accuracy": measures.share(groups, called == labels),
    }


def _curves(axes: Axes, trials: Sequence[Trial], samples: Samples) -> None:
    axes.set(xlabel="1 - specificity", ylabel="Sensitivity")
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for trial in trials[:CURVES]:
        axes.plot(*roc_curve(samples.labels, trial.scores)[:2], label=trial.title)
    axes.legend(fontsize=7, loc="lower right")


def _intervals(axes: Axes, figures: dict[str, dict[str, Figure]]) -> None:
    shown = {title: each["auc"] for title, each in list(figures.items())[:BARS]}
    for row, area in enumerate(shown.values()):
        axes.plot([area.low, area.high], [row, row], color="C0")
        axes.plot(area.value, row, "o", color="C0")
    axes.set_yticks(
        range(len(shown)), [title.replace(" on ", "\non ") for title in shown], fontsize=6
    )
    axes.set(xlabel="AUC, with its 95% interval", ylim=(len(shown) - 0.5, -0.5))


def _confusion(axes: Axes, trial: Trial, samples: Samples, target: str) -> None:
    counts = confusion_matrix(samples.labels, trial.scores >= THRESHOLD)
    plots.draw_confusion(axes, counts, ("other", target))
    axes.set(xlabel="Predicted")


def _count_missing_facts(samples: Samples) -> dict[str, int]:
    """For each of the patient's facts that some images lack, how many do."""
    counts = {
        fact: int(np.isnan(samples.rows[:, column]).sum())
        for column, name in enumerate(samples.names)
        for fact in PATIENT_FACTS
        if name.startswith(f"{PATIENT}.{fact}")
    }
    return {fact: count for fact, count in counts.items() if count}


def render_report(
    trials: Sequence[Trial],
    figures: dict[str, dict[str, Figure]],
    dataset: Dataset,
    settings: Settings,
    model_sha256: str,
) -> str:
    """`trials` come best first, and `figures` has `compute_figures` of each by its title."""
    best, samples = trials[0], dataset.samples
    drawings = {
        "ROC": partial(_curves, trials=trials, samples=samples),
        "Recipes": partial(_intervals, figures=figures),
        "Confusion of the best": partial(
            _confusion, trial=best, samples=samples, target=settings.target
        ),
    }
    selects = best.selector not in {"all", "pca", "lda-projection"}
    return render(
        "comparison.html.jinja",
        settings=settings,
        images=len(samples.labels),
        positives=int(samples.labels.sum()),
        groups=len({*samples.groups}),
        features=len(samples.names),
        too_few=samples.labels.sum() < measures.FEWEST_CANCERS,
        figures=figures,
        plots={title: plots.svg(title, draw) for title, draw in drawings.items()},
        best=best,
        chosen=best.chosen.most_common(FEATURES_SHOWN) if selects else [],
        dataset=dataset,
        incomplete_facts=_count_missing_facts(samples),
        model_sha256=model_sha256,
        version=__version__,
    )
