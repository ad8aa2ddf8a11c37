"""What the workbench is asked to compare. The command line reads it before NumPy is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from dermalens.options import check_choice
from dermalens.study import catalogue

TARGETS = ("melanoma", "cancer")
PATIENT_FACTS = ("age", "sex", "site")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every selector is tried with every classifier."""

    target: str = "melanoma"
    features: Sequence[str] = ()
    """Methods, or single columns. Empty means all."""
    patient: Sequence[str] = ()
    balancer: str = "weights"
    selectors: Sequence[str] = ("mutual-information", "pca")
    keep: int = 30
    classifiers: Sequence[str] = ("logistic", "knn", "svm", "random-forest")
    validation: str = "k-fold"
    folds: int = 5

    def __post_init__(self) -> None:
        check_choice("target", self.target, TARGETS)
        check_choice("balancer", self.balancer, catalogue.list_names("balancers"))
        check_choice("validation", self.validation, catalogue.list_names("validations"))
        for fact in self.patient:
            check_choice("patient", fact, PATIENT_FACTS)
        for selector in self.selectors or [""]:
            check_choice("selector", selector, catalogue.list_names("selectors"))
        for classifier in self.classifiers or [""]:
            check_choice("classifier", classifier, catalogue.list_names("classifiers"))
        if self.keep < 1 or self.folds < 2:
            raise ValueError(f"keep must be 1 or more, and folds 2; got {self.keep}, {self.folds}")
