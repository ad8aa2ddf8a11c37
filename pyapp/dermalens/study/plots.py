"""The plots of the reports, as SVG."""

import io
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix, roc_curve

from dermalens.study import measures
from dermalens.study.cases import Case
from dermalens.types import Points

SCORES = {"melanoma": "Melanoma", "malignant": "Any skin cancer"}


def _roc(axes: Axes, cases: Sequence[Case]) -> None:
    axes.set(xlabel="1 - specificity", ylabel="Sensitivity")
    axes.plot([0, 1], [0, 1], ":", color="grey", label="Chance")
    for name, title in SCORES.items():
        labels, scores = measures.labels_and_scores(measures.select_labelled(cases, name), name)
        if labels.any() and not labels.all():
            axes.plot(*roc_curve(labels, scores)[:2], label=title)
    axes.legend()


def _calibration(axes: Axes, cases: Sequence[Case]) -> None:
    axes.set(xlabel="Probability given", ylabel="Share that were so")
    axes.plot([0, 1], [0, 1], ":", color="grey", label="Perfect")
    for name, title in SCORES.items():
        if not measures.is_fully_labelled(cases, name):
            continue
        labels, scores = measures.labels_and_scores(cases, name)
        bins = measures.calibration_bins(scores)
        bins = bins[bins.any(1)]
        axes.plot(bins @ scores / bins.sum(1), bins @ labels / bins.sum(1), "o-", label=title)
    axes.legend()


def draw_confusion(axes: Axes, counts: Points, names: Sequence[str]) -> None:
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    axes.pcolormesh(*[np.arange(len(names))] * 2, shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(ylabel="True", aspect=1, ylim=(len(names) - 0.5, -0.5))
    axes.set_xticks(range(len(names)), names, fontsize=8)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, str(count), ha="center", va="center", color=ink, fontsize=8)


def _confusion(axes: Axes, cases: Sequence[Case]) -> None:
    names = measures.SEVEN_CLASSES
    truths, predictions = measures.seven_class_labels([c for c in cases if c.truth.is_specific])
    if truths:
        draw_confusion(axes, confusion_matrix(truths, predictions, labels=range(len(names))), names)
        axes.set(xlabel="Predicted, under equal priors")


def svg(title: str, draw: Callable[[Axes], None]) -> bytes:
    figure, buffer = Figure((4.2, 4.2), layout="constrained"), io.BytesIO()
    draw(figure.add_subplot(title=title))
    figure.savefig(buffer, format="svg")
    return buffer.getvalue()


def plots(cases: Sequence[Case]) -> dict[str, bytes]:
    answered = [case for case in cases if case.classifier]
    drawings = {"ROC": _roc, "Calibration": _calibration, "Confusion": _confusion}
    return {title: svg(title, partial(draw, cases=answered)) for title, draw in drawings.items()}
