import numpy as np
import pytest

from dermalens.classify.patient import encode_patient
from dermalens.classify.verdict import softmax
from training.corrections import fit_pair_weights, fit_patient_weights

RNG = np.random.default_rng(0)
LOGITS = RNG.normal(0, 1, (4000, 8))
MELANOMA_ONLY = np.eye(8)[0]


def draw_labels(logits):
    return np.array([RNG.multinomial(1, row) for row in softmax(logits)], bool)


@pytest.mark.parametrize("age_effect", [0, 1])
def test_age_counts_only_within_a_source(age_effect):
    """The clinic with the older patients also has more melanomas."""
    is_specialist = np.arange(len(LOGITS)) % 2
    ages = RNG.uniform(25, 55, len(LOGITS)) + 25 * is_specialist
    features = np.array([encode_patient(age, None, None) for age in ages])
    labels = draw_labels(
        LOGITS + np.outer(2 * is_specialist + age_effect * features[:, 0], MELANOMA_ONLY)
    )
    weights = fit_patient_weights(LOGITS, labels, features, is_specialist.astype(str))["age"]
    assert weights[0] - np.mean(weights[1:]) == pytest.approx(age_effect, abs=0.2)


def test_the_weights_of_a_pair_are_recovered():
    clinical = RNG.normal(0, 1, LOGITS.shape)
    labels = draw_labels(0.9 * LOGITS + 0.3 * clinical)
    weights = fit_pair_weights(LOGITS, clinical, np.full(8, 1 / 8), labels)
    assert weights == pytest.approx([0.9, 0.3], abs=0.06)
