import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dermalens.followup.transform import (
    Affine,
    find_inliers,
    fit_affine,
    get_pixel_centres,
    warp_plane,
)

POSITIONS = np.random.default_rng(0).uniform(0, 400, (60, 2)) @ [1, 1j]
TRANSFORMS = st.builds(
    Affine,
    st.complex_numbers(min_magnitude=0.5, max_magnitude=2),
    st.complex_numbers(max_magnitude=100),
    st.complex_numbers(max_magnitude=0.1),
)


@given(TRANSFORMS, TRANSFORMS)
def test_composition_and_inverse_agree_with_applying_in_turn(first, second):
    assert (second @ first)(POSITIONS) == pytest.approx(second(first(POSITIONS)))
    assert first.invert()(first(POSITIONS)) == pytest.approx(POSITIONS)


@given(TRANSFORMS)
def test_a_fit_recovers_the_transform(transform):
    assert fit_affine(POSITIONS, transform(POSITIONS))(POSITIONS) == pytest.approx(
        transform(POSITIONS), abs=0.1
    )


def test_half_of_the_matches_may_be_wrong():
    target = Affine(0.8 + 0.5j, 30)(POSITIONS)
    target[30:] = target[:29:-1]
    assert find_inliers(POSITIONS, target, tolerance=1).tolist() == [True] * 30 + [False] * 30


def test_a_warp_reads_each_pixel_where_the_transform_maps_it():
    transform, centres = Affine(0.9 + 0.2j, 20 + 10j, 0.05 - 0.03j), get_pixel_centres((100, 100))
    warped = warp_plane((centres.real + 2 * centres.imag).astype(np.float32), transform, (20, 30))
    expected = transform(get_pixel_centres((20, 30)))
    assert warped == pytest.approx(expected.real + 2 * expected.imag, abs=0.01)
