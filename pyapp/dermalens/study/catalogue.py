"""Every method by name: those for photos, then the workbench's. It imports no NumPy.

`workbench/registry.py` binds the workbench's names to their functions.
"""

from dermalens.literature import catalogue as literature
from dermalens.literature.bibliography import MESSADI, OLIVEIRA
from dermalens.literature.catalogue import Family, Method


def _cite_methods(citation: str, *names: str) -> list[Method]:
    return [Method(name, citation) for name in names]


WORKBENCH_FAMILIES = (
    Family(
        "balancers",
        "Balancing",
        "weights",
        _cite_methods(
            OLIVEIRA.cite("Section 3"),
            *("weights", "oversample", "noisy-oversample", "undersample", "smote", "unbalanced"),
        ),
    ),
    Family(
        "selectors",
        "Selection",
        None,
        _cite_methods(
            OLIVEIRA.cite("Feature selection"),
            *("all", "cfs", "fcbf", "mutual-information", "mifs", "gain-ratio", "chi-squared"),
            *("relieff", "sequential", "stepwise", "lasso", "pca", "lda-projection"),
        ),
    ),
    Family(
        "classifiers",
        "Classification",
        None,
        [
            *_cite_methods(
                OLIVEIRA.cite("Section 3.1"),
                *(
                    "knn",
                    "knn-kolmogorov",
                    "knn-kullback-leibler",
                    "knn-bhattacharyya",
                    "tree",
                    "c45",
                ),
                *("naive-bayes", "logistic", "lda", "qda", "svm", "svm-linear", "svm-polynomial"),
                *("random-forest", "bagging", "boosting", "adaboost", "voting", "stacking", "mlp"),
            ),
            Method("backpropagation", MESSADI.cite("Section 5")),
        ],
    ),
    Family(
        "validations",
        "Validation",
        "k-fold",
        _cite_methods(
            OLIVEIRA.cite("Evaluating the classification"),
            "k-fold",
            "leave-one-out",
            "half-and-half",
        ),
    ),
)
FAMILIES = (*literature.FAMILIES, *WORKBENCH_FAMILIES)
FAMILY_OF = {name: family for family in FAMILIES for name in family.names}


def list_names(kind: str) -> tuple[str, ...]:
    return tuple(name for name, family in FAMILY_OF.items() if family.kind == kind)


def list_methods() -> dict[str, list[str]]:
    """The names of the methods, by kind."""
    return {family.kind: list(list_names(family.kind)) for family in FAMILIES}
