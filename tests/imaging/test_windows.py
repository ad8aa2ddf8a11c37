import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from dermalens.imaging.windows import dilate_mask, erode_mask, window_count, window_sum

masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=24))
widths = st.integers(0, 20).map(lambda reach: 2 * reach + 1)


@given(masks, widths)
def test_growing_and_shrinking_are_scipys_filters(mask, width):
    assert np.array_equal(dilate_mask(mask, width), ndimage.maximum_filter(mask, width))
    assert np.array_equal(erode_mask(mask, width), ndimage.minimum_filter(mask, width))


@given(masks, widths)
def test_counts_do_not_overflow(mask, width):
    expected = ndimage.uniform_filter(mask.astype(float), width, mode="constant") * width**2
    assert np.array_equal(window_count(mask, width), np.rint(expected))


@given(widths)
def test_the_planes_of_a_stack_do_not_bleed_into_each_other(width):
    planes = np.random.default_rng(width).random((3, 9, 14), np.float32)
    expected = ndimage.uniform_filter(planes, (0, width, width), mode="constant") * width**2
    assert np.allclose(window_sum(planes, width), expected, rtol=1e-5)
