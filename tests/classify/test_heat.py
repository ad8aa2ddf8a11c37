from dataclasses import replace

import numpy as np

from dermalens.classify.heat import compute_heat
from dermalens.classify.verdict import Verdict
from dermalens.models.views import GRID_SIDE, lesion_view
from tests.drawing import X, disc, lesion_of, painted

MASK = disc(110)


def compute_hottest(pixels, *, patch=(6, 9), has_hair=False):
    votes = np.zeros((GRID_SIDE, GRID_SIDE), np.float32)
    votes[patch] = 1
    verdict = Verdict(np.ones(8), np.ones(8), False, votes, lesion_view(MASK))
    lesion = lesion_of(pixels, MASK)
    if has_hair:
        lesion = replace(lesion, hair=lesion.hair | (np.arange(lesion.hair.shape[1]) > 150))
    return compute_heat(verdict, lesion).max()


def test_normal_skin_within_the_outline_has_no_heat():
    assert compute_hottest(painted((MASK, "dark_brown"))) > 0.9
    assert compute_hottest(painted((MASK & (X < 20), "dark_brown"))) == 0


def test_the_rim_and_hair_have_no_heat():
    pixels = painted((MASK, "dark_brown"))
    assert compute_hottest(pixels, patch=(8, 10)) == 0
    assert compute_hottest(pixels, has_hair=True) == 0
