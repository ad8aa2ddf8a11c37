"""Fits the limits between the bands of advice, on calibrated probabilities."""

import math

import numpy as np
from numpy.typing import NDArray

from dermalens.classify.verdict import IS_MALIGNANT, MELANOMA
from dermalens.models.calibration import Bands
from dermalens.models.views import DIAGNOSES
from dermalens.types import Mask, Points

SOURCE_MISS_RATE = 0.05  # of the melanomas, and of the cancers, of any one source
POOLED_MISS_RATE = 0.02
MAX_LOW_LIMIT = 0.1  # no probability of cancer above it is ever `low`
HIGH_LIMIT_RANGES = ((0.1, 0.25), (0.4, 0.8))  # the least, then the most, for both limits


def fit_conformal_limit(scores: Points, miss_rate: float) -> float:
    """The limit that a new case scores under with probability `miss_rate` at most.

    A new case that is exchangeable with the n `scores` falls under the k-th smallest of them with
    probability k / (n + 1) (conformal risk control: Angelopoulos et al., arXiv:2208.02814). The
    limit is infinite if n is too small for any k, because such a sample bounds nothing.
    """
    rank = math.floor(miss_rate * (len(scores) + 1))
    return float(np.sort(scores)[rank - 1]) if rank else math.inf


def fit_low_limit(scores: Points, sources: NDArray[np.str_]) -> float:
    """The strictest limit of the pool and of each source. `scores` are those of cancers."""
    limits = [fit_conformal_limit(scores[sources == s], SOURCE_MISS_RATE) for s in set(sources)]
    return min(fit_conformal_limit(scores, POOLED_MISS_RATE), *limits)


def fit_bands(
    probabilities: Points,
    allowed: Mask,
    sources: NDArray[np.str_],
    *,
    is_barred: Mask,
    false_alarm_rate: float,
) -> Bands:
    """`high` takes `false_alarm_rate` of the benign lesions, about equally by its two limits.

    A lesion that `is_barred` from `low` for another reason is no miss, whatever its probabilities.
    """
    melanoma, malignant = probabilities[:, MELANOMA], probabilities[:, IS_MALIGNANT].sum(1)
    is_cancer = ~allowed[:, ~IS_MALIGNANT].any(1)
    is_melanoma = allowed[:, MELANOMA] & (allowed.sum(1) == 1)
    if not is_melanoma.any() or is_cancer.all():
        raise ValueError("The calibration fold needs melanomas, and lesions that are not cancers.")
    urgent = melanoma + probabilities[:, DIAGNOSES.index("SCC")]
    benign_scores = np.column_stack([urgent, malignant])[~is_cancer]
    ranks = benign_scores.argsort(0).argsort(0) / len(benign_scores)
    quantile = np.quantile(ranks.max(1), 1 - false_alarm_rate)
    high = np.clip(np.quantile(benign_scores, quantile, axis=0), *HIGH_LIMIT_RANGES)
    scores = np.where(is_barred, 1, melanoma)
    low_melanoma = min(fit_low_limit(scores[is_melanoma], sources[is_melanoma]), MAX_LOW_LIMIT)
    scores = np.where(scores >= low_melanoma, 1, malignant)
    low_malignant = min(fit_low_limit(scores[is_cancer], sources[is_cancer]), MAX_LOW_LIMIT)
    return Bands(low_melanoma, low_malignant, *high.tolist())
