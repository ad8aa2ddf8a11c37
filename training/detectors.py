"""Fits a detector for each finding that has labels.

A logistic regression weighs the held-out scores of the finding's probe and, for a kind of
structure, of a probe of the experts' labels for that structure. A sign of melanoma then gets a
fixed share of the melanoma probe.
"""

from dataclasses import dataclass, field

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from dermalens.findings.colours import COUNTS_FROM
from dermalens.findings.detectors import AXIS_DETECTORS, OFFSET_DETECTORS
from dermalens.models.calibration import Detector, Trust
from dermalens.types import Mask, Plane, Points
from dermalens.vocabulary import COLOURS, SEVEN_POINT_CRITERIA, STRUCTURES
from training.colour_offsets import fit_colour_offsets
from training.dataset import Example
from training.finding_samples import describe_sample
from training.finding_views import ViewCache
from training.labels import EXPERT_COLUMNS, EXPERT_PARENTS, Labels, infer_negatives
from training.probes import NUISANCE_WEIGHTS, DetectorData, Probe, ProbeFitter, combine_probes

FEWEST_POSITIVES = 15
MELANOMA_WEIGHTS = {
    **dict.fromkeys(AXIS_DETECTORS, 1.0),
    **dict.fromkeys((*SEVEN_POINT_CRITERIA, "white", "red", "blue_grey", "black"), 0.7),
    **dict.fromkeys(("light_brown", "dark_brown", "dots"), 0.4),
    **dict.fromkeys(("network", "negative_network", "streaks", "globules"), 0.25),
}
"""Of the melanoma probe beside a finding's own score, both at unit variance. On `fit`, they raise
each cross-validated AUC against the experts, and cost at most 0.03 against the other labels."""


@dataclass(frozen=True, eq=False)
class Probes:
    """Scores are `(summary - mean) / spread @ weights`, plus `tokens @ patch_weights`."""

    mean: Plane
    spread: Plane
    weights: list[Points] = field(default_factory=list)
    patch_weights: list[Points] = field(default_factory=list)
    detectors: dict[str, Detector] = field(default_factory=dict)
    trust: dict[str, Trust] = field(default_factory=dict)


def select_learnable(labels: Labels, examples: list[Example]) -> Labels:
    """The labels of these images, for the findings that have enough of them."""
    images = {example.name for example in examples}
    own = {n: {i: v for i, v in each.items() if i in images} for n, each in labels.items()}
    return {
        name: each
        for name, each in own.items()
        if FEWEST_POSITIVES <= sum(each.values()) <= len(each) - FEWEST_POSITIVES
    }


def collect_data(examples: list[Example], labels: Labels, views: ViewCache) -> DetectorData:
    """The labelled photos that an analysis accepts. One stands in for its own refused variants."""
    data = DetectorData([], [[] for _ in range(1 + len(NUISANCE_WEIGHTS))])
    for example in examples:
        if any(example.name in each for each in labels.values()) and (
            plain := views.get_view(example, 0)
        ):
            data.examples.append(example)
            for variant, samples in enumerate(data.variants):
                view = (variant and views.get_view(example, variant)) or plain
                samples.append(describe_sample(view, views.classifier))
    return data


def _measure_trust(name: str, truth: Points, scores: Points, called: Mask) -> Trust:
    trust = Trust(
        auc=round(float(roc_auc_score(truth, scores)), 3),
        labels="expert" if name in EXPERT_COLUMNS else "model",
        positives=int(truth.sum()),
    )
    print(name, trust, f"balanced accuracy {balanced_accuracy_score(truth, called):.2f}")
    return trust


def _fit_logistic(inputs: list[Points], truth: Points) -> tuple[list[float], float]:
    """The factors and the intercept, at even priors."""
    is_known = ~np.isnan(truth)
    model = LogisticRegression(C=10, class_weight="balanced")
    model.fit(np.column_stack(inputs)[is_known], truth[is_known])
    return model.coef_[0].tolist(), float(model.intercept_[0])


class _DetectorFitter:
    def __init__(self, data: DetectorData, labels: Labels) -> None:
        self.data, self.fitter = data, ProbeFitter(data)
        self.summary_size = len(data.variants[0][0].summary)
        size = self.summary_size
        self.probes = Probes(self.fitter.mean[:size], self.fitter.spread[:size])
        self.melanoma = self.fitter.fit_melanoma_probe()
        self.truth: dict[str, Points] = {
            name: np.array([known.get(each.name, np.nan) for each in data.examples], float)
            for name, known in labels.items()
        }

    def _fit_probe(self, name: str, *, reads_patches: bool = True) -> Probe:
        truth = infer_negatives(name, self.truth, self.data.examples)
        return self.fitter.fit_probe(truth, name if reads_patches else None)

    def _add_melanoma(self, name: str, probe: Probe) -> Probe:
        ratio = float(probe.scores.std() / self.melanoma.scores.std())
        return combine_probes([probe, self.melanoma], [1, MELANOMA_WEIGHTS.get(name, 0) * ratio])

    def _store_detector(
        self, name: str, probe: Probe, *, factor: float, bias: float, limit: float = 0.5
    ) -> None:
        """The detector's log odds are `factor * probe.scores + bias`."""
        size, fitter = self.summary_size, self.fitter
        cue_weights: Points = np.round(factor * probe.weights[size:] / fitter.spread[size:], 5)
        bias -= float(cue_weights @ fitter.mean[size:])
        by_cue = dict(zip(fitter.cue_names, cue_weights.tolist(), strict=True))
        self.probes.weights.append(probe.weights[:size])
        self.probes.patch_weights.append(probe.patch_weights)
        self.probes.detectors[name] = Detector(factor, 0, bias, limit, by_cue)

    def add_finding(self, name: str) -> None:
        truth, parts = self.truth[name], [self._fit_probe(name)]
        if (parent := EXPERT_PARENTS.get(name)) in self.truth:
            parts.append(self._fit_probe(parent, reads_patches=False))
        factors, _ = _fit_logistic([each.scores for each in parts], truth)
        probe = self._add_melanoma(name, combine_probes(parts, np.maximum(factors, 0.01).tolist()))
        [factor], bias = _fit_logistic([probe.scores], truth)
        known: Points = truth[~np.isnan(truth)]
        scores: Points = 1 / (1 + np.exp(-factor * probe.scores[~np.isnan(truth)] - bias))
        # A rare finding that was called at even odds would mostly be called wrongly, so it is
        # called no more often than the labels have it. A checklist's item should seldom be missed.
        as_often = float(np.quantile(scores, 1 - known.mean()))
        is_item = name in STRUCTURES or name in SEVEN_POINT_CRITERIA
        limit = (0.5 + as_often) / 2 if is_item else max(0.5, as_often)
        self._store_detector(name, probe, factor=factor, bias=bias, limit=limit)
        self.probes.trust[name] = _measure_trust(name, known, scores, scores >= limit)

    def add_colours(self, names: list[str]) -> None:
        own = {name: self._add_melanoma(name, self._fit_probe(name)) for name in names}
        rows = np.flatnonzero(~np.isnan(np.stack([self.truth[name] for name in names])).all(0))
        lines, shares = fit_colour_offsets(
            np.stack([self.data.variants[0][row].lab for row in rows], 1),
            {name: own[name].scores[rows] for name in names},
            {name: self.truth[name][rows] for name in names},
        )
        for key, name in OFFSET_DETECTORS.items():
            if name in own:
                self._store_detector(key, own[name], factor=lines[name][0], bias=lines[name][1])
                is_known = ~np.isnan(labels := self.truth[name][rows])
                known = shares[name][is_known]
                trust = _measure_trust(name, labels[is_known], known, known >= COUNTS_FROM)
                self.probes.trust[name] = trust


def fit_probes(data: DetectorData, labels: Labels) -> Probes:
    fitter = _DetectorFitter(data, labels)
    if colours := [name for name in COLOURS if name in labels]:
        fitter.add_colours(colours)
    for name in labels:
        if name not in COLOURS:
            fitter.add_finding(name)
    return fitter.probes
