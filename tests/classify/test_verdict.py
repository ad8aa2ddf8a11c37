import numpy as np
import pytest

from dermalens.classify.verdict import read_verdict
from dermalens.models.calibration import Bands, ModalityCalibration
from dermalens.models.views import DIAGNOSES, lesion_view
from tests.drawing import disc

CALIBRATION = ModalityCalibration(1.0, [0.0] * 8, [1 / 8] * 8, 0.5, Bands(0, 0, 1, 1))


def verdict(odds, patches=None, novelty=0.0):
    outputs = {
        "logits": np.log([[odds.get(name, 1) for name in DIAGNOSES]]),
        "patches": np.zeros((1, 4, 8)) if patches is None else patches,
        "novelty": np.array([novelty]),
    }
    return read_verdict(outputs, (0, 0, 1, 1), CALIBRATION)


def test_malignant_sums_all_four_cancers():
    read = verdict({"MEL": 5, "BCC": 9})
    assert (read.melanoma, read.malignant) == pytest.approx((5 / 20, 16 / 20))


def test_a_prevalence_moves_the_odds_by_bayes_rule():
    moved = verdict({"MEL": 13}).at_prevalence(0.1)  # a likelihood ratio of 4, at odds of 1 to 9
    assert (moved.malignant, moved.prevalence) == pytest.approx((4 / 13, 0.1))


def test_heat_is_positive_where_patches_vote_for_a_cancer():
    patches = np.zeros((1, 4, 8))
    patches[0, 1, DIAGNOSES.index("MEL")] = patches[0, 2, DIAGNOSES.index("NV")] = 1
    assert np.sign(verdict({}, patches).heat).tolist() == [[0, 1], [-1, 0]]


def test_a_distant_image_is_unfamiliar():
    assert [verdict({}, novelty=novelty).unfamiliar for novelty in (0.4, 0.6)] == [False, True]


def test_the_view_holds_the_lesion_and_stays_inside_the_photo():
    assert lesion_view(disc(80)) == pytest.approx((92, 44, 292, 244), abs=0.5)
    assert lesion_view(disc(10, -170, -120)) == (0, 0, 144, 144)
