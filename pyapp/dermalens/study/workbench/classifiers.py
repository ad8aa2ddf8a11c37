"""The classifiers of Oliveira et al., section 3.1, with settings that suit z-scores."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from dermalens.study.workbench.balancing import Balancer, TrainingSet
from dermalens.study.workbench.fitting import Average, Model, fit_estimator, fit_stack
from dermalens.study.workbench.neighbours import Distance, NeighbourVote
from dermalens.study.workbench.perceptron import Perceptron
from dermalens.study.workbench.samples import Samples
from dermalens.study.workbench.trees import BootstrapForest, GainRatioTree
from dermalens.types import Mask, Points

CART = DecisionTreeClassifier(max_depth=5, min_weight_fraction_leaf=0.02, random_state=0)


def _fit_copy(prototype: BaseEstimator, samples: Samples, balance: Balancer) -> Model:
    model: Model = fit_estimator(clone(prototype), samples, balance)
    return model


def _fit_neighbours(distance: Distance, samples: Samples, balance: Balancer) -> Model:
    undersampled_count = 2 * int(np.bincount(samples.labels).min())
    neighbour_count = max(round(undersampled_count**0.5) - 1, 1)
    return fit_estimator(NeighbourVote(distance, neighbour_count), samples, balance)


def fit_knn(samples: Samples, balance: Balancer) -> Model:
    """The vote of the k nearest rows by Euclidean distance.

    k is near the root of twice the number of rows of the rarer class.
    """
    return _fit_neighbours("euclidean", samples, balance)


def fit_knn_kolmogorov(samples: Samples, balance: Balancer) -> Model:
    """The vote of the k nearest rows, by the largest gap between their cumulative histograms.

    Barata et al. compare histograms. Here a row becomes one, with two bins for each
    feature: the sigmoid of its z-score, and the rest.
    """
    return _fit_neighbours("kolmogorov", samples, balance)


def fit_knn_kullback_leibler(samples: Samples, balance: Balancer) -> Model:
    """The vote of the k nearest rows, by the Kullback-Leibler divergence of their histograms.

    Barata et al. compare histograms. Here a row becomes one, with two bins for each
    feature: the sigmoid of its z-score, and the rest.
    """
    return _fit_neighbours("kullback-leibler", samples, balance)


def fit_knn_bhattacharyya(samples: Samples, balance: Balancer) -> Model:
    """The vote of the k nearest rows, by the Bhattacharyya distance of their histograms.

    Rahman et al. compare distributions. Here a row becomes one, with two bins for each
    feature: the sigmoid of its z-score, and the rest.
    """
    return _fit_neighbours("bhattacharyya", samples, balance)


def fit_cart(samples: Samples, balance: Balancer) -> Model:
    """A CART decision tree, five levels deep, with 2% of the weight in each leaf."""
    return _fit_copy(CART, samples, balance)


def fit_c45(samples: Samples, balance: Balancer) -> Model:
    """A decision tree that splits by gain ratio and is pruned by estimated errors, as C4.5 is.

    The confidence is 25%, and a leaf has at least two rows. Unlike C4.5, it does not raise
    subtrees, and a leaf's score has Laplace's correction.
    """
    return fit_estimator(GainRatioTree(), samples, balance)


def fit_naive_bayes(samples: Samples, balance: Balancer) -> Model:
    """Independent Gaussians for each class."""
    return _fit_copy(GaussianNB(var_smoothing=1e-3), samples, balance)


def fit_logistic(samples: Samples, balance: Balancer) -> Model:
    """Logistic regression with a ridge penalty, C = 0.1."""

    # Scaling the weights equals setting `C`, which scikit-learn 1.10 deprecates for a parameter
    # that the page's 1.8 lacks.
    def scale_weights(rows: Points, labels: Mask) -> TrainingSet:
        training = balance(rows, labels)
        return replace(training, weights=0.1 * training.weights)

    return _fit_copy(LogisticRegression(max_iter=1000), samples, scale_weights)


def fit_linear_discriminant(samples: Samples, balance: Balancer) -> Model:
    """Gaussians with one covariance, shrunk by a tenth. Zortea et al. use it."""
    return _fit_copy(LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1), samples, balance)


def fit_quadratic_discriminant(samples: Samples, balance: Balancer) -> Model:
    """A Gaussian for each class, shrunk by a fifth. Zortea et al. use it."""
    prototype = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.2, tol=0)
    return _fit_copy(prototype, samples, balance)


def fit_mlp(samples: Samples, balance: Balancer) -> Model:
    """One hidden layer of 16 sigmoid units, fitted by 100 steps of L-BFGS on the log loss.

    For Messadi et al.'s back-propagation of squared error, choose `backpropagation`.
    """
    prototype = MLPClassifier(
        (16,), "logistic", solver="lbfgs", alpha=1, max_iter=100, random_state=0
    )
    return _fit_copy(prototype, samples, balance)


def fit_perceptron(
    samples: Samples, balance: Balancer, *, hidden_units: int = 4, seed: int = 0
) -> Model:
    """Four hidden sigmoid units, fitted by 100 epochs of back-propagation of squared error.

    Weights start between -1 and 1, as in the paper. The batches of 32 rows, the momentum of 0.9 and
    the learning rate, which falls from 0.5 to 0, are ours.
    """
    return fit_estimator(Perceptron(hidden_units, seed), samples, balance)


def fit_radial_svm(samples: Samples, balance: Balancer) -> Model:
    """A support vector machine with a radial kernel, and Platt's sigmoid on its margin."""
    return fit_stack([partial(_fit_copy, SVC())], samples, balance)


def fit_linear_svm(samples: Samples, balance: Balancer) -> Model:
    """A linear support vector machine, and Platt's sigmoid on its margin.

    The loss is the squared hinge, and C is 0.1.
    """
    return fit_stack([partial(_fit_copy, LinearSVC(C=0.1, dual=False))], samples, balance)


def fit_polynomial_svm(samples: Samples, balance: Balancer) -> Model:
    """A support vector machine with a cubic kernel, and Platt's sigmoid on its margin.

    The kernel has the terms of lower degree too. The review gives no degree.
    """
    return fit_stack([partial(_fit_copy, SVC(kernel="poly", coef0=1))], samples, balance)


def fit_random_forest(samples: Samples, balance: Balancer) -> Model:
    """Breiman's random forest: 100 trees, with at least three rows in each leaf."""
    prototype = DecisionTreeClassifier(max_features="sqrt", min_samples_leaf=3)
    return fit_estimator(BootstrapForest(prototype, 100), samples, balance)


def fit_bagging(samples: Samples, balance: Balancer) -> Model:
    """The mean of 25 CART trees, each fitted to a bootstrap sample."""
    return fit_estimator(BootstrapForest(CART, 25), samples, balance)


def fit_gradient_boosting(samples: Samples, balance: Balancer) -> Model:
    """Gradient boosting: 100 trees of two levels, each fitted to the errors of those before."""
    prototype = GradientBoostingClassifier(max_depth=2, max_features="sqrt", random_state=0)
    return _fit_copy(prototype, samples, balance)


def fit_adaboost(samples: Samples, balance: Balancer) -> Model:
    """AdaBoost: the weighted vote of 50 decision stumps, each stressing the last one's errors."""
    return _fit_copy(AdaBoostClassifier(random_state=0), samples, balance)


def fit_voting(samples: Samples, balance: Balancer) -> Model:
    """The mean of the scores of `logistic`, `svm` and `random-forest`."""
    learners = (fit_logistic, fit_radial_svm, fit_random_forest)
    return Average([learn(samples, balance) for learn in learners])


def fit_stacking(samples: Samples, balance: Balancer) -> Model:
    """Logistic regression on the held-out outputs of `logistic`, `svm` and `random-forest`."""
    return fit_stack([fit_logistic, partial(_fit_copy, SVC()), fit_random_forest], samples, balance)
