"""Ridge regressions on the features of the labelled photos, penalised for nuisance responses."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from dermalens.findings.detectors import WHOLE_LESION
from dermalens.models.views import DIAGNOSES
from dermalens.types import Plane, Points
from training.dataset import NOT_CANCER, Example
from training.finding_samples import SUMMARY_SIZES, FindingSample
from training.networks import TOKEN_SIZE
from training.ridge import damp_nuisance, fit_dual

# All chosen by cross-validation on `fit`.
KERNEL_WEIGHTS = {"descriptor": 1, "tuned": 1, "logits": 0.3, "cues": 0.7, "patches": 0.7}
"""The total variance of each block of features."""
PENALTY, DISTILLATION_PENALTY = 1.5, 0.2
NUISANCE_WEIGHTS = (5.0, 2.0)
"""Of the squared change of a score under variant 1, a turn, and variant 2, another camera."""


@dataclass(frozen=True, eq=False)
class DetectorData:
    examples: list[Example]
    variants: list[list[FindingSample]]
    """By variant, then in the order of `examples`."""


@dataclass(frozen=True, eq=False)
class Probe:
    weights: Points
    """Of the standardised summary and cues."""
    patch_weights: Points
    scores: Points
    """For each photo. One that the probe was fitted to has its held-out score."""


def combine_probes(probes: list[Probe], factors: list[float]) -> Probe:
    vector: Points = np.array(factors)
    return Probe(
        vector @ [each.weights for each in probes],
        vector @ [each.patch_weights for each in probes],
        vector @ [each.scores for each in probes],
    )


def _damp_variants(features: Plane) -> Plane:
    """The damped mean over the first axis of `features`, shaped (variants, photos, features)."""
    weights: Plane = np.sqrt(np.array(NUISANCE_WEIGHTS, np.float32))[:, None, None]
    differences: Plane = weights * (features[1:] - features[0])
    return damp_nuisance(features.mean(0), np.concatenate(differences))


class ProbeFitter:
    """Standardised features are `(features - mean) / spread`: the summary's, then the cues'."""

    def __init__(self, data: DetectorData) -> None:
        self.data, self.cue_names = data, list(data.variants[0][0].cues)
        features: Plane = np.array(
            [[np.r_[s.summary, [*s.cues.values()]] for s in each] for each in data.variants],
            np.float32,
        )
        sizes = SUMMARY_SIZES | {"cues": len(self.cue_names)}
        scales = [np.full(size, size / KERNEL_WEIGHTS[name]) for name, size in sizes.items()]
        self.mean: Plane = features.mean((0, 1))
        variance: Plane = features.var((0, 1)) + np.float32(1e-4)
        self.spread: Plane = np.sqrt(variance * np.concatenate(scales), dtype=np.float32)
        standard: Plane = (features - self.mean) / self.spread
        self.damped = _damp_variants(standard)
        self.kernel: Plane = standard.mean(0) @ self.damped.T
        self._patch_blocks: dict[str, tuple[Plane, Plane]] = {}

    def _get_patch_block(self, name: str) -> tuple[Plane, Plane]:
        """Each photo's pooled tokens, and the basis in which their weights are fitted."""
        key = name if name in self.data.variants[0][0].pooled_tokens else WHOLE_LESION
        if key not in self._patch_blocks:
            tokens: Plane = np.array(
                [[s.pooled_tokens[key] for s in v] for v in self.data.variants]
            )
            variance: Plane = tokens.var((0, 1)) + np.float32(1e-6)
            spread: Plane = np.sqrt(variance * TOKEN_SIZE / KERNEL_WEIGHTS["patches"])
            damped = _damp_variants((tokens - tokens.mean((0, 1))) / spread)
            self._patch_blocks[key] = tokens.mean(0), damped / spread
        return self._patch_blocks[key]

    def fit_probe(self, truth: Points, name: str | None = None, penalty: float = PENALTY) -> Probe:
        """`truth` is NaN where it is unknown. With a finding's `name`, it reads patches too."""
        rows = np.flatnonzero(~np.isnan(truth))
        kernel: Plane = self.kernel[:, rows]
        patch_basis: Plane = np.zeros((len(truth), TOKEN_SIZE), np.float32)
        if name:
            tokens, patch_basis = self._get_patch_block(name)
            kernel = kernel + tokens @ patch_basis[rows].T
        groups = [self.data.examples[row].group for row in rows]
        fit = fit_dual(kernel[rows], truth[rows], groups, penalty=penalty)
        scores: Points = np.asarray(kernel @ fit.coefficients, float)
        scores[rows] = fit.held_out
        weights, patch_weights = (fit.coefficients @ x[rows] for x in (self.damped, patch_basis))
        return Probe(weights, patch_weights, scores)

    def fit_melanoma_probe(self) -> Probe:
        """The verdict's log odds of melanoma against benign, less their response to nuisances."""
        logits: Points = np.mean(
            [[s.summary[-len(DIAGNOSES) :] for s in each] for each in self.data.variants], 0, float
        )
        benign = logsumexp(logits[:, [DIAGNOSES.index(name) for name in NOT_CANCER]], 1)
        log_odds: Points = logits[:, DIAGNOSES.index("MEL")] - benign
        return self.fit_probe(log_odds, penalty=DISTILLATION_PENALTY)
