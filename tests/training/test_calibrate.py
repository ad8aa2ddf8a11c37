from pathlib import Path

import numpy as np
import pytest

from dermalens.classify.verdict import softmax
from training.calibrate import fit_scaling
from training.dataset import Example, fold_of
from training.limits import fit_bands, fit_conformal_limit
from training.sampling import compute_sampling_probabilities

RNG = np.random.default_rng(0)
LOGITS = RNG.normal(0, 2.5, (5000, 8))
LABELS = np.array([RNG.multinomial(1, row) for row in softmax(LOGITS)], bool)


def test_a_known_distortion_is_undone():
    shift = np.array([1.0, -1, 0, 0, 0.5, 0, -0.5, 0])
    temperature, bias = fit_scaling((LOGITS - shift) * 2, LABELS, np.zeros(8))
    assert temperature == pytest.approx(2, rel=0.06)
    assert bias == pytest.approx(shift, abs=0.2)


def test_the_conformal_limit_bounds_the_expected_miss_rate():
    """For uniform scores, the probability of falling under a limit is the limit itself."""
    limits = [fit_conformal_limit(RNG.random(45), 0.05) for _ in range(4000)]
    assert np.mean(limits) == pytest.approx(2 / 46, abs=0.002)
    assert fit_conformal_limit(RNG.random(18), 0.05) == np.inf


def test_low_is_fitted_to_the_worst_source_and_not_to_the_pool():
    probabilities, is_melanoma = softmax(LOGITS), LABELS[:, 0]
    is_hard = (probabilities[:, 0] < 0.2) & (np.arange(len(LABELS)) % 2 == 0)
    sources = np.where(is_hard, "hard", "easy")
    bands = fit_bands(
        probabilities, LABELS, sources, is_barred=np.zeros(len(LABELS), bool), false_alarm_rate=0.1
    )
    is_low = probabilities[:, 0] < bands.low_melanoma
    assert bands.low_melanoma > 0
    assert is_low[is_melanoma & is_hard].mean() <= 0.05
    assert is_low[is_melanoma].mean() < 0.01


def test_nothing_outside_train_is_fitted_to():
    assert {fold_of(split, str(group)) for group in range(99) for split in ("val", "test")} == {
        "val"
    }
    assert {fold_of("train", str(group)) for group in range(99)} == {"fit", "calibration"}


def test_a_diagnosis_a_hundred_times_commoner_is_seen_ten_times_as_often():
    names = ["DF"] * 5 + ["BKL"] * 500
    examples = [Example("", "fit", "", "", name, Path(), None) for name in names]
    assert compute_sampling_probabilities(examples)[:5].sum() == pytest.approx(1 / 11)
