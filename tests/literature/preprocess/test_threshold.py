import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import filters

from dermalens.literature.preprocess.threshold import intermeans_level, otsu_level, separability


@given(st.integers(0, 999), st.floats(0.5, 6), st.integers(200, 3000))
def test_levels_are_scikit_images(seed, gap, count):
    rng = np.random.default_rng(seed)
    values = np.r_[rng.normal(0, 1, 2000), rng.normal(gap, 0.7, count)]
    assert otsu_level(values) == pytest.approx(filters.threshold_otsu(values))
    assert intermeans_level(values) == pytest.approx(filters.threshold_isodata(values))


def test_separability_is_one_for_two_greys_and_three_quarters_for_a_ramp():
    assert separability(np.repeat([0.2, 0.9], [70, 30])) == pytest.approx(1, abs=0.02)
    assert separability(np.linspace(0, 1, 5000)) == pytest.approx(0.75, abs=0.01)
