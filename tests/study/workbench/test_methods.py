"""Each method against a textbook's example, a formula or another library."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.spatial import distance
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier

from dermalens.study.workbench import classifiers, information, neighbours, perceptron, trees
from dermalens.study.workbench.balancing import keep_class_ratio, oversample_with_noise
from dermalens.study.workbench.comparison import fit_selector
from dermalens.study.workbench.selection import compute_partial_f, select_stepwise
from tests.study.workbench.tables import COPY, OTHER, SIGNAL, create_samples, draw_signal

TRAIN = draw_signal()
RNG_ROWS = np.random.default_rng(0).normal(size=(200, 5))
XOR = create_samples(RNG_ROWS[:, :2], RNG_ROWS[:, 0] * RNG_ROWS[:, 1] > 0)


def compute_accuracy(model, samples):
    return ((model.predict_proba(samples.rows)[:, 1] > 0.5) == samples.labels).mean()


@pytest.mark.parametrize("selector", ["cfs", "fcbf", "mifs", "stepwise"])
def test_a_redundant_copy_is_not_chosen_before_new_information(selector):
    assert {*fit_selector(TRAIN, selector, 2)[0].columns} in ({SIGNAL, OTHER}, {COPY, OTHER})


def test_information_is_scikit_learns():
    bins, labels = information.binned(TRAIN.rows[:, 2:6]), TRAIN.labels.astype(int)
    expected = [mutual_info_score(column, labels) / np.log(2) for column in bins.T]
    assert information.information(bins, labels) == pytest.approx(expected)


def test_mifs_follows_battitis_formula_on_binary_features():
    rng = np.random.default_rng(1)
    labels = rng.random(400) < 0.5
    bits = labels[:, None] ^ (rng.random((400, 6)) < np.linspace(0.1, 0.4, 6))
    bits[:, 1] = bits[:, 0] ^ (rng.random(400) < 0.02)
    expected = []
    for _ in range(4):
        criteria = {
            column: mutual_info_score(bits[:, column], labels)
            - 0.5 * sum(mutual_info_score(bits[:, column], bits[:, other]) for other in expected)
            for column in range(6)
            if column not in expected
        }
        expected.append(max(criteria, key=criteria.get))
    assert information.select_by_mifs(create_samples(bits, labels), 4).tolist() == expected


def test_the_first_partial_f_is_the_analysis_of_variance():
    samples = create_samples(RNG_ROWS, RNG_ROWS[:, 0] + RNG_ROWS[:, 1] > 0.5)
    expected = stats.f_oneway(samples.rows[samples.labels], samples.rows[~samples.labels])
    statistics, p_values = compute_partial_f(samples, [])
    assert statistics == pytest.approx(expected.statistic)
    assert p_values == pytest.approx(expected.pvalue)


def test_stepwise_removes_a_noisy_sum_once_both_terms_have_entered():
    first, second, noise = np.random.default_rng(0).normal(size=(3, 1000))
    samples = create_samples(np.c_[first + second + 0.7 * noise, first, second], first + second > 0)
    assert select_stepwise(samples, 1).tolist() == [0]
    assert sorted(select_stepwise(samples, 3)) == [1, 2]


def test_noisy_oversampling_gives_baratas_151_distinct_melanomas_from_25():
    rows, labels = RNG_ROWS[:176], np.arange(176) < 25
    balanced = oversample_with_noise(rows, labels)
    assert np.bincount(balanced.labels).tolist() == [151, 151]
    assert len(np.unique(balanced.rows, axis=0)) == 302
    assert (balanced.rows[:176] == rows).all()
    gaps = distance.cdist(balanced.rows[176:], rows[labels]).min(1)
    assert np.sqrt((gaps**2).mean()) == pytest.approx(
        0.1 * np.sqrt(rows[:25].var(0).sum()), rel=0.1
    )


def test_histogram_distances_follow_their_definitions():
    first, second = np.array([[0.5, 0.25, 0.25]]), np.array([[0.125, 0.125, 0.75]])
    samples = ([0] * 4 + [1, 1, 2, 2], [0, 1] + [2] * 6)
    expected = {
        "kolmogorov": stats.ks_2samp(*samples).statistic,
        "kullback-leibler": stats.entropy(first[0], second[0]),
        "bhattacharyya": -np.log(1 / 4 + 2**0.5 / 8 + 3**0.5 / 4),
    }
    for name, value in expected.items():
        assert neighbours.compute_distances(first, second, name) == pytest.approx(value)


def test_the_euclidean_vote_is_scikit_learns():
    rows, labels, queries = RNG_ROWS[:150], XOR.labels[:150], RNG_ROWS[150:]
    vote = neighbours.NeighbourVote("euclidean", 7).fit(rows, labels, np.ones(150))
    expected = KNeighborsClassifier(7).fit(rows, labels).predict_proba(queries)
    assert vote.predict_proba(queries) == pytest.approx(expected)


@pytest.mark.parametrize(("row_count", "expected"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_c45_estimates_the_errors_of_quinlans_voting_example(row_count, expected):
    assert trees.estimate_error_rate(0, row_count) == pytest.approx(expected, abs=5e-4)


def test_c45_splits_the_sunny_days_of_quinlans_golf_example_by_humidity():
    temperature, humidity = [75, 80, 85, 72, 69], [70, 90, 85, 95, 70]
    play = np.array([True, False, False, False, True])
    split = trees.find_split(np.array([temperature, humidity], float).T, play, np.ones(5))
    assert split == trees.Split(1, 77.5)


def test_c45_prefers_gain_ratio_where_information_gain_would_choose_otherwise():
    """Gains are 0.278, 0.236 and 0.010 bits, and their ratios 0.278, 0.327 and 0.010."""
    labels = np.arange(100) < 50
    even = np.r_[np.arange(50) < 40, np.arange(50) < 10]
    pure, weak = np.arange(100) < 20, np.r_[np.arange(50) < 28, np.arange(50) < 22]
    assert mutual_info_score(even, labels) > mutual_info_score(pure, labels)
    assert trees.find_split(1.0 * np.c_[even, pure, weak], labels, np.ones(100)).column == 1


def test_c45_prunes_a_split_that_changes_no_decision():
    rows, labels = 1.0 * (np.arange(100) < 50)[:, None], np.arange(100) < 10
    assert trees.find_split(rows, labels, np.ones(100)) is not None
    assert trees.grow_tree(rows, labels, np.ones(100)).branches is None


def test_back_propagation_gives_the_numerical_gradient_of_the_squared_error():
    flat, weights = np.random.default_rng(0).uniform(-1, 1, 17), np.linspace(0.5, 2, 200)

    def unpack_parameters(values):
        return [values[:8].reshape(2, 4), values[8:12], values[12:16], values[16:]]

    def compute_loss(values):
        output = perceptron.compute_activations(unpack_parameters(values), XOR.rows)[1]
        return (weights * (output - XOR.labels) ** 2).mean() / 2

    gradients = perceptron.compute_gradients(unpack_parameters(flat), XOR.rows, XOR.labels, weights)
    expected = optimize.approx_fprime(flat, compute_loss)
    assert np.concatenate([each.ravel() for each in gradients]) == pytest.approx(expected, abs=1e-6)


def test_exclusive_or_needs_a_hidden_layer_or_a_polynomial_kernel():
    learners = (classifiers.fit_perceptron, classifiers.fit_polynomial_svm)
    assert all(compute_accuracy(fit(XOR, keep_class_ratio), XOR) > 0.85 for fit in learners)
    assert compute_accuracy(classifiers.fit_linear_svm(XOR, keep_class_ratio), XOR) < 0.7


def test_the_linear_svm_ignores_rows_far_from_its_margin():
    """Classes at x = -1 and 1 are parted by x = 0, however far some positives lie."""
    rows = np.c_[np.repeat([-1, 1, 30], 100), np.repeat([0, 0, 30], 100)]
    model = classifiers.fit_linear_svm(create_samples(rows, rows[:, 0] > 0), keep_class_ratio)
    assert model.members[0].decision_function([[0, 0]]) == pytest.approx(0, abs=1e-3)


def test_adaboost_weights_its_first_stump_by_the_log_odds_of_its_error():
    """The best stump errs on three rows in ten, and the vote of many on none."""
    samples = create_samples(np.arange(10), [1, 1, 1, 0, 0, 0, 1, 1, 1, 0])
    model = classifiers.fit_adaboost(samples, keep_class_ratio)
    assert model.estimator_weights_[0] == pytest.approx(np.log(0.7 / 0.3))
    assert compute_accuracy(model, samples) == 1
