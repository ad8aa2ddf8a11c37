import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dermalens.models.views import DIAGNOSES
from dermalens.study import measures
from dermalens.study.cases import Case, Overlap
from dermalens.study.figures import subgroups, summarise
from dermalens.study.truth import Truth
from tests.drawing import disc


def case(diagnosis, score, group, band="high", **about):
    probabilities = dict.fromkeys(DIAGNOSES, 0.0) | {"MEL": score, "NV": 1 - score}
    priors = dict.fromkeys(DIAGNOSES, 0.05) | {"NV": 0.65}
    classifier = {
        "melanoma": score,
        "malignant": score,
        "probabilities": probabilities,
        "priors": priors,
    }
    return Case(Truth(str(group), diagnosis, str(group), **about), band, classifier=classifier)


def calibrated(count):
    scores, chance = np.random.default_rng(0).random((2, count))
    return [case("MEL" if chance[i] < scores[i] else "NV", scores[i], i) for i in range(count)]


def test_auc_agrees_with_scikit_learn_and_lies_in_its_interval():
    figure = measures.area_under_roc(cases := calibrated(200), "melanoma")
    assert figure.value == pytest.approx(
        roc_auc_score(*measures.labels_and_scores(cases, "melanoma"))
    )
    assert figure.low < figure.value < figure.high


def test_more_photos_of_the_same_lesions_do_not_narrow_the_interval():
    once, five_times = (measures.area_under_roc(calibrated(100) * n, "melanoma") for n in (1, 5))
    assert (five_times.low, five_times.high) == pytest.approx((once.low, once.high))


def test_calibration_error_is_the_gap_between_probability_and_frequency():
    overconfident = [case("MEL" if i < 60 else "NV", 0.9, i) for i in range(100)]
    assert measures.calibration_error(overconfident, "melanoma").value == pytest.approx(0.3)
    assert measures.calibration_error(calibrated(3000), "melanoma").value < 0.03


def test_balanced_accuracy_takes_the_priors_out():
    cases = [case("MEL", 0.2, 0), case("NV", 0.2, 1), *(case("NV", 0.01, i) for i in (2, 3, 4))]
    assert measures.balanced_accuracy(cases).value == pytest.approx((1 + 3 / 4) / 2)


def test_overlap_of_nested_discs():
    overlap = Overlap.between(disc(100), disc(50))
    assert (overlap.jaccard, overlap.border_error) == pytest.approx((0.25, 3), rel=0.01)


def test_a_refusal_is_counted_as_a_referral():
    cases = [case("MEL", 0.5, i, "low" if i < 5 else "high") for i in range(20)]
    cases += [case("NV", 0.1, i, "low") for i in range(20, 50)]
    cases += [Case(Truth(str(i), "NV", str(i)), "refused") for i in range(50, 60)]
    figures = {name: figure and figure.value for name, figure in summarise(cases).figures.items()}
    assert (figures["sensitivity"], figures["specificity"]) == (0.75, 0.75)
    assert (figures["melanoma_auc"], figures["melanoma_auc_with_refusals"]) == (1, 0.75)


def test_sources_count_towards_their_collection_and_their_pool():
    cases = [case("NV", 0, 0, source=source) for source in ("a/x", "a/y", "b", "c")]
    sizes = {name: len(members) for name, members in subgroups(cases, [["b", "c"]]).items()}
    assert (sizes["Source: a"], sizes["Source: a/x"], sizes["Source: b + c"]) == (2, 1, 2)
