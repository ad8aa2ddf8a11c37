import numpy as np
import pytest

from training.ridge import damp_nuisance


@pytest.mark.parametrize("difference_count", [3, 12])
def test_damping_equals_the_explicit_inverse(difference_count):
    rng = np.random.default_rng(0)
    features, differences = (rng.random((rows, 6), np.float32) for rows in (4, difference_count))
    expected = features @ np.linalg.inv(np.eye(6) + differences.T @ differences)
    assert damp_nuisance(features, differences) == pytest.approx(expected, abs=1e-4)
