import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector

from dermalens.study.workbench.samples import Samples
from dermalens.study.workbench.selection import MIN_AUC_GAIN, SEARCH_FOLDS, sequential
from dermalens.study.workbench.validation import split_k_fold


@pytest.mark.parametrize("seed", range(3))
def test_forward_search_chooses_what_scikit_learn_chooses(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(150) < 0.3
    rows = rng.normal(size=(150, 8)) + np.outer(labels, [1, 0.8, 0.6, 0, 0, 0, 0, 0])
    samples = Samples(list("abcdefgh"), rows, labels, np.arange(150).astype(str))
    reference = SequentialFeatureSelector(
        LinearDiscriminantAnalysis(),
        tol=MIN_AUC_GAIN,
        scoring="roc_auc",
        cv=split_k_fold(samples, SEARCH_FOLDS),
    ).fit(rows, labels)
    assert sorted(sequential(samples, 8)) == reference.get_support(indices=True).tolist()
    assert len(sequential(samples, 2)) == 2
