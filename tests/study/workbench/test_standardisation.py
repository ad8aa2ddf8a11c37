import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dermalens.study.workbench.standardisation import Standardisation


@pytest.mark.parametrize("seed", range(5))
def test_z_scores_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(60, 6)) * 10.0 ** rng.integers(-6, 6, 6) + rng.normal(size=6)
    rows[:, 0] = np.where(np.arange(60) % 2, 0.3, 0.1 + 0.2)  # varies only by rounding error
    rows[rng.random(rows.shape) < seed / 20] = np.nan
    training, test = rows[:40], rows[40:]
    test[0] = np.nan
    reference = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(training)

    actual = Standardisation(training).transform_rows(test)

    assert actual == pytest.approx(reference.transform(test), abs=1e-6)
