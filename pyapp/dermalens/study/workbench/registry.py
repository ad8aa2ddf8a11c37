"""The function behind each of the workbench's names. Importing it loads scikit-learn."""

from collections.abc import Callable, Mapping

from sklearn.base import TransformerMixin

from dermalens.study.workbench import balancing, classifiers, information, selection, validation
from dermalens.study.workbench.fitting import Learner
from dermalens.study.workbench.samples import Samples

Selector = Callable[[Samples, int], information.Columns | list[TransformerMixin]]

BALANCERS: Mapping[str, balancing.Balancer] = {
    "weights": balancing.weight_classes,
    "oversample": balancing.oversample_rows,
    "noisy-oversample": balancing.oversample_with_noise,
    "undersample": balancing.undersample_rows,
    "smote": balancing.synthesise_rows,
    "unbalanced": balancing.keep_class_ratio,
}
SELECTORS: Mapping[str, Selector] = {
    "all": selection.everything,
    "cfs": information.correlation_based,
    "fcbf": information.fast_correlation_based,
    "mutual-information": information.rank_by_information_gain,
    "mifs": information.select_by_mifs,
    "gain-ratio": information.gain_ratio,
    "chi-squared": selection.chi_squared,
    "relieff": selection.relieff,
    "sequential": selection.sequential,
    "stepwise": selection.select_stepwise,
    "lasso": selection.lasso,
    "pca": selection.principal_components,
    "lda-projection": selection.discriminant,
}
CLASSIFIERS: Mapping[str, Learner] = {
    "knn": classifiers.fit_knn,
    "knn-kolmogorov": classifiers.fit_knn_kolmogorov,
    "knn-kullback-leibler": classifiers.fit_knn_kullback_leibler,
    "knn-bhattacharyya": classifiers.fit_knn_bhattacharyya,
    "tree": classifiers.fit_cart,
    "c45": classifiers.fit_c45,
    "naive-bayes": classifiers.fit_naive_bayes,
    "logistic": classifiers.fit_logistic,
    "lda": classifiers.fit_linear_discriminant,
    "qda": classifiers.fit_quadratic_discriminant,
    "mlp": classifiers.fit_mlp,
    "backpropagation": classifiers.fit_perceptron,
    "svm": classifiers.fit_radial_svm,
    "svm-linear": classifiers.fit_linear_svm,
    "svm-polynomial": classifiers.fit_polynomial_svm,
    "random-forest": classifiers.fit_random_forest,
    "bagging": classifiers.fit_bagging,
    "boosting": classifiers.fit_gradient_boosting,
    "adaboost": classifiers.fit_adaboost,
    "voting": classifiers.fit_voting,
    "stacking": classifiers.fit_stacking,
}
VALIDATIONS: Mapping[str, Callable[[Samples, int], list[validation.Fold]]] = {
    "k-fold": validation.split_k_fold,
    "leave-one-out": validation.split_leave_one_out,
    "half-and-half": validation.split_in_half,
}
