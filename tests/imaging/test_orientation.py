import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dermalens.imaging.orientation import find_orientation


@given(seed=st.integers(0, 99), width=st.sampled_from([20, 30]), symmetry=st.integers(0, 7))
def test_every_turn_and_mirror_gives_one_array(seed, width, symmetry):
    pixels = np.random.default_rng(seed).integers(256, size=(20, width, 3), dtype=np.uint8)
    turned = np.rot90(pixels[::-1] if symmetry > 3 else pixels, symmetry)
    orientation = find_orientation(turned)
    oriented = orientation.apply(turned)
    assert np.array_equal(oriented, find_orientation(pixels).apply(pixels))
    assert np.array_equal(orientation.undo(oriented), turned)
    size = {"width": turned.shape[1], "height": turned.shape[0]}
    left, top, right, bottom = orientation.apply_to_box((2, 3, 9, 15), **size)
    assert np.array_equal(oriented[top:bottom, left:right], orientation.apply(turned[3:15, 2:9]))
