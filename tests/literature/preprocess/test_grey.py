import numpy as np
import pytest
from sklearn.decomposition import PCA

from dermalens.literature import catalogue
from dermalens.literature.preprocess import grey
from dermalens.literature.preprocess.registry import PREPROCESSORS
from dermalens.literature.preprocess.threshold import separability
from tests.drawing import SHAPE, X, disc, painted

LESION = disc(80)
CONTRASTS = next(family for family in catalogue.FAMILIES if family.title == "Contrast")


@pytest.mark.parametrize("name", CONTRASTS.names)
def test_the_lesion_is_dark_and_the_plane_runs_from_zero_to_one(name, drawn):
    plane = PREPROCESSORS[name](np.asarray(drawn[0]))
    assert 0 <= plane.min() < plane.max() <= 1
    assert plane[drawn[1]].mean() < plane[~drawn[1]].mean() - 0.15


def test_karhunen_loeve_is_the_first_principal_component(mole):
    pixels = np.asarray(mole)
    reference = PCA(1).fit_transform(pixels.reshape(-1, 3).astype(float))[:, 0]
    assert abs(np.corrcoef(reference, grey.karhunen_loeve(pixels).ravel())[0, 1]) > 0.9999


def test_optimised_weights_choose_the_channel_that_holds_the_lesion():
    pixels = np.random.default_rng(0).integers(60, 200, (*SHAPE, 3), np.uint8)
    pixels[..., 1] = np.where(LESION, 70, 180)
    assert grey.optimised_grey(pixels) == pytest.approx(pixels[..., 1] / 255)


def test_pursuit_finds_a_lesion_that_shading_hides_from_the_first_component():
    faint = painted((LESION, (168, 140, 122)), skin=(160, 140, 130))
    noise = np.random.default_rng(0).normal(0, 1, faint.shape)
    pixels = (faint + X[..., None] * 0.35 + noise).astype(np.uint8)
    assert separability(grey.karhunen_loeve(pixels)) < 0.8
    assert abs(np.corrcoef(grey.histogram_pursuit(pixels).ravel(), LESION.ravel())[0, 1]) > 0.9
