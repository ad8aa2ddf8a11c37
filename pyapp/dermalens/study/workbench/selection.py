"""Selectors that do not measure information, and projections. Oliveira et al., Feature selection.

A selector takes z-scores and the most features to keep. It returns their columns, or projections.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import fdtrc
from scipy.stats import rankdata
from sklearn.base import TransformerMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import chi2
from sklearn.linear_model import lars_path
from sklearn.neighbors import NearestNeighbors

from dermalens.study.workbench.information import Columns, best, binned, rank_by_information_gain
from dermalens.study.workbench.samples import Samples
from dermalens.study.workbench.validation import Fold, split_k_fold
from dermalens.types import Points

RELIEF_NEIGHBOURS, RELIEF_ROWS = 10, 300
SHORTLIST, SEARCH_FOLDS, MIN_AUC_GAIN = 40, 3, 1e-3
P_TO_ENTER, P_TO_REMOVE = 0.05, 0.10
MAX_COVARIANCE_SIDE = 200  # up to which an exact PCA is faster than a randomised one
COLLINEAR_BELOW = 1e-6  # of a z-score's variance, left unexplained by the chosen features


def everything(samples: Samples, _keep: int) -> Columns:
    """No selection: every feature that varies."""
    return np.arange(samples.rows.shape[1])


def chi_squared(samples: Samples, keep: int) -> Columns:
    """Ranks by the chi-squared statistic of class against up to eight bins. Oliveira et al."""
    bins = binned(samples.rows)
    statistic = sum(
        np.nan_to_num(chi2(bins == level, samples.labels)[0]) for level in np.unique(bins)
    )
    return best(np.asarray(statistic), keep)


def relieff(samples: Samples, keep: int) -> Columns:
    """Ranks by how a feature differs at a row's ten nearest misses, less its ten nearest hits.

    Kononenko's ReliefF, in Oliveira et al., by Manhattan distance from up to 300 rows a class.
    """
    rows = samples.rows / np.ptp(samples.rows, axis=0)
    classes = [rows[samples.labels == kind] for kind in (True, False)]
    scores = np.zeros(rows.shape[1])
    for own, other in (classes, classes[::-1]):
        probes = own[:: -(-len(own) // RELIEF_ROWS)]
        for pool, skipped, sign in ((own, 1, -1), (other, 0, 1)):  # a row is its own nearest hit
            count = min(RELIEF_NEIGHBOURS + skipped, len(pool))
            nearest = NearestNeighbors(n_neighbors=count, p=1).fit(pool).kneighbors(probes)[1]
            scores += sign * np.abs(pool[nearest[:, skipped:]] - probes[:, None]).mean((0, 1))
    return best(scores, keep)


def _create_subset_scorer(samples: Samples, fold: Fold) -> Callable[[Columns], Points]:
    """For each row of column indices, the AUC of a linear discriminant on the fold's test rows.

    All subsets share one covariance matrix, where `SequentialFeatureSelector` fits each afresh.
    """
    (rows, labels), (test_rows, test_labels) = ((samples.rows[i], samples.labels[i]) for i in fold)
    means = np.array([rows[~labels].mean(0), rows[labels].mean(0)])
    residuals = rows - means[labels.astype(int)]
    covariance = residuals.T @ residuals / len(rows) + COLLINEAR_BELOW * np.eye(rows.shape[1])

    def score_subsets(subsets: Columns) -> Points:
        blocks = covariance[subsets[:, :, None], subsets[:, None]]
        weights = np.linalg.solve(blocks, (means[1] - means[0])[subsets, None])[..., 0]
        ranks = rankdata((test_rows[:, subsets] * weights).sum(2), axis=0)
        return np.asarray(
            (ranks[test_labels].mean(0) - (test_labels.sum() + 1) / 2) / (~test_labels).sum()
        )

    return score_subsets


def sequential(samples: Samples, keep: int) -> Columns:
    """Forward search with a linear discriminant, for as long as its AUC by group rises.

    Zortea et al., in Oliveira et al. It starts from the 40 features with the most information.
    """
    shortlist = rank_by_information_gain(samples, max(SHORTLIST, keep))
    if len(shortlist) < 2 or min(samples.count_groups()) < SEARCH_FOLDS:
        return shortlist[:keep]
    shortened = replace(samples, rows=samples.rows[:, shortlist])
    scorers = [
        _create_subset_scorer(shortened, fold)
        for fold in split_k_fold(samples, SEARCH_FOLDS)
        if np.unique(samples.labels[fold[1]]).size == 2
    ]
    chosen: list[int] = []
    best_auc = -np.inf
    while scorers and len(chosen) < min(keep, len(shortlist)):
        subsets = np.array([[*chosen, i] for i in range(len(shortlist)) if i not in chosen])
        aucs = np.mean([score_subsets(subsets) for score_subsets in scorers], 0)
        if aucs.max() < best_auc + MIN_AUC_GAIN:
            break
        chosen, best_auc = subsets[aucs.argmax()].tolist(), aucs.max()
    return np.asarray(shortlist[chosen] if chosen else shortlist[:keep])


def compute_partial_f(samples: Samples, chosen: list[int]) -> tuple[Points, Points]:
    """Each column's F statistic and p-value for joining `chosen` in a regression on the class.

    For two classes it equals the test of Wilks' lambda in stepwise discriminant analysis.
    """
    row_count = len(samples.labels)
    basis = np.linalg.qr(np.c_[np.ones(row_count), samples.rows[:, chosen]])[0]
    rows, target = (
        each - basis @ (basis.T @ each) for each in (samples.rows, 1.0 * samples.labels)
    )
    norms, freedom = (rows**2).sum(0), row_count - len(chosen) - 2
    explained = (target @ rows) ** 2 / np.where(norms > COLLINEAR_BELOW * row_count, norms, np.inf)
    statistics = explained * freedom / np.maximum(target @ target - explained, 1e-9)
    return statistics, np.asarray(fdtrc(1, freedom, statistics))


def select_stepwise(samples: Samples, keep: int) -> Columns:
    """Adds the feature with the largest partial F, and removes any that has become redundant.

    Iyatomi et al.'s incremental stepwise selection. The review gives no limits: a feature enters
    at p < 0.05 and leaves at p > 0.10. The first always enters.
    """
    chosen: list[int] = []
    while len(chosen) < min(keep, len(samples.labels) - 2):
        statistics, p_values = compute_partial_f(samples, chosen)
        entering = int(best(statistics, 1)[0])
        if chosen and p_values[entering] >= P_TO_ENTER:
            break
        chosen.append(entering)
        for column in chosen[:-1]:
            others = [other for other in chosen if other != column]
            candidate = replace(samples, rows=samples.rows[:, [*others, column]])
            if compute_partial_f(candidate, list(range(len(others))))[1][-1] > P_TO_REMOVE:
                chosen = others
    return np.array(chosen)


def lasso(samples: Samples, keep: int) -> Columns:
    """The features on the lasso's path when it first holds as many as are to be kept.

    An embedded selector, in Oliveira et al.'s terms. It is least squares on the class, by LARS.
    """
    centred = samples.labels - samples.labels.mean()
    path = lars_path(samples.rows, centred, method="lasso", max_iter=4 * keep)[2] != 0
    return np.flatnonzero(path[:, np.minimum(path.sum(0), keep).argmax()])


def principal_components(samples: Samples, keep: int) -> list[TransformerMixin]:
    """The first principal components of the z-scores. Oliveira et al."""
    row_count, column_count = samples.rows.shape
    solver = "covariance_eigh" if column_count <= min(row_count, MAX_COVARIANCE_SIDE) else "auto"
    return [PCA(min(keep, row_count - 1, column_count), svd_solver=solver, random_state=0)]


def discriminant(samples: Samples, keep: int) -> list[TransformerMixin]:
    """Fisher's one direction that best parts two classes, among the first principal components.

    Oliveira et al. Without those, more features than images would part any two classes.
    """
    return [*principal_components(samples, keep), LinearDiscriminantAnalysis()]
