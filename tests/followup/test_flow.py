from types import SimpleNamespace

import numpy as np
import pytest
from scipy import ndimage

from dermalens.followup.flow import compute_flow
from dermalens.followup.pyramid import build_pyramid
from dermalens.followup.transform import Affine, get_pixel_centres, sample_plane

SHAPE, CENTRE = (160, 200), 100 + 80j


def draw_texture(seed):
    noise = np.random.default_rng(seed).normal(size=SHAPE).astype(np.float32)
    return sum(0.1 * sigma * ndimage.gaussian_filter(noise, sigma) for sigma in (1, 3, 8))


def create_view(density):
    pyramid = build_pyramid(density, np.ones(SHAPE, bool))
    return SimpleNamespace(pyramid=pyramid, centre=CENTRE, outline=SimpleNamespace(radius=40))


@pytest.mark.parametrize("seed", range(3))
def test_flow_recovers_a_smooth_deformation_under_another_gain(seed):
    later = draw_texture(seed)
    amplitude = complex(*np.random.default_rng(seed).uniform(-4, 4, 2))

    def compute_shifts(positions):
        return amplitude * np.exp(-(np.abs(positions - CENTRE) ** 2) / 50**2)

    centres = get_pixel_centres(SHAPE)
    earlier = 0.7 * sample_plane(later, centres + compute_shifts(centres))
    flow = compute_flow(create_view(earlier), create_view(later), Affine(1))
    errors = np.abs(flow.shifts - compute_shifts(flow.centres))[flow.is_matched]
    assert flow.is_matched.mean() > 0.9
    assert np.quantile(errors, 0.95) < 0.3


def test_flow_matches_almost_no_cells_of_another_texture():
    flow = compute_flow(create_view(draw_texture(0)), create_view(draw_texture(1)), Affine(1))
    assert flow.is_matched.mean() < 0.05
