import numpy as np
import pytest
from scipy import ndimage

from dermalens.imaging.sampling import sample


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (6, 1), (9, 13)])
def test_sampling_agrees_with_scipy_inside_and_beyond_the_plane(shape):
    rng = np.random.default_rng(0)
    plane, points = rng.random(shape, np.float32), rng.uniform(-3, 16, (40, 5, 2))
    coordinates = np.moveaxis(points[..., ::-1] - 0.5, -1, 0)
    expected = ndimage.map_coordinates(plane, coordinates, order=1, mode="nearest")
    np.testing.assert_allclose(sample(plane, points), expected, atol=1e-6, strict=True)
