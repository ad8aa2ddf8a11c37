"""Fits recipes, and scores them on images that no step of the fit has seen."""

import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from sklearn import config_context
from sklearn.base import TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import roc_auc_score

from dermalens.study.settings import Settings
from dermalens.study.workbench.fitting import Model
from dermalens.study.workbench.information import Columns
from dermalens.study.workbench.registry import BALANCERS, CLASSIFIERS, SELECTORS, VALIDATIONS
from dermalens.study.workbench.samples import Samples
from dermalens.study.workbench.standardisation import Standardisation
from dermalens.study.workbench.validation import Fold
from dermalens.types import Points


@dataclass(frozen=True, eq=False)
class Selection:
    columns: Columns
    standardisation: Standardisation
    """Of those columns."""
    projections: list[TransformerMixin]

    def transform_rows(self, rows: Points) -> Points:
        rows = self.standardisation.transform_rows(rows[:, self.columns])
        for projection in self.projections:
            rows = projection.transform(rows)
        return rows


@dataclass(frozen=True, eq=False)
class FittedRecipe:
    selection: Selection
    model: Model

    def score_rows(self, rows: Points) -> Points:
        return np.asarray(self.model.predict_proba(self.selection.transform_rows(rows))[:, 1])


@contextmanager
def _configure_fitting() -> Generator[None]:
    """`mlp` and the lasso stop early by design. The estimators' parameters are constants."""
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(skip_parameter_validation=True),
    ):
        yield


def fit_selector(samples: Samples, selector: str, keep: int) -> tuple[Selection, Samples]:
    """The selection, and `samples` as it transforms them."""
    rows = samples.rows
    varying = np.flatnonzero(np.fmax.reduce(rows) > np.fmin.reduce(rows))
    if not len(varying):
        raise ValueError("no feature differs between the images")
    standardisation = Standardisation(rows[:, varying])
    z_scores = standardisation.transform_rows(standardisation.training_rows)
    with _configure_fitting():
        chosen = SELECTORS[selector](replace(samples, rows=z_scores), keep)
    if isinstance(chosen, np.ndarray):
        selection = Selection(varying[chosen], Standardisation(rows[:, varying[chosen]]), [])
        return selection, replace(samples, rows=z_scores[:, chosen])
    for projection in chosen:
        z_scores = projection.fit_transform(z_scores, samples.labels)
    return Selection(varying, standardisation, chosen), replace(samples, rows=z_scores)


def fit_classifier(selected: Samples, classifier: str, balancer: str) -> Model:
    """`selected` has the rows that a `Selection` gives."""
    with _configure_fitting():
        try:
            return CLASSIFIERS[classifier](selected, BALANCERS[balancer])
        except ValueError as error:
            raise ValueError(f"{classifier} cannot be fitted to these images: {error}") from error


def fit_recipe(
    samples: Samples, selector: str, classifier: str, *, keep: int, balancer: str = "weights"
) -> FittedRecipe:
    selection, selected = fit_selector(samples, selector, keep)
    return FittedRecipe(selection, fit_classifier(selected, classifier, balancer))


@dataclass(frozen=True, eq=False)
class Trial:
    selector: str
    classifier: str
    scores: Points
    """For each image, from the fold that held it out."""
    chosen: Counter[str] = field(default_factory=Counter)
    """In how many folds each feature was used."""

    @property
    def title(self) -> str:
        return f"{self.classifier} on {self.selector}"


class Comparison:
    """A host calls `score_fold` with each of `folds`, and can show progress or stop in between."""

    def __init__(self, samples: Samples, settings: Settings) -> None:
        self._samples, self._settings = samples, settings
        self.folds: list[Fold] = VALIDATIONS[settings.validation](samples, settings.folds)
        recipes = dict.fromkeys(product(settings.selectors, settings.classifiers))
        self._trials = [Trial(*recipe, np.zeros(len(samples.labels))) for recipe in recipes]

    def score_fold(self, fold: Fold) -> None:
        settings, (training, test) = self._settings, (self._samples[indices] for indices in fold)
        if min(training.count_groups()) < 2:
            raise ValueError("a fold has under two groups of one class to fit on: use more lesions")
        for selector in dict.fromkeys(settings.selectors):
            selection, selected = fit_selector(training, selector, settings.keep)
            test_rows = selection.transform_rows(test.rows)
            for trial in (trial for trial in self._trials if trial.selector == selector):
                model = fit_classifier(selected, trial.classifier, settings.balancer)
                # Rounded, so that scores that tie on one platform tie on every other.
                trial.scores[fold[1]] = model.predict_proba(test_rows)[:, 1].round(12)
                trial.chosen.update(training.names[column] for column in selection.columns)

    def rank_trials(self) -> list[Trial]:
        """The highest AUC first."""
        labels = self._samples.labels
        return sorted(self._trials, key=lambda t: -round(roc_auc_score(labels, t.scores), 9))


def compare_recipes(
    samples: Samples, settings: Settings, progress: Callable[[list[Fold]], Iterable[Fold]] = iter
) -> list[Trial]:
    comparison = Comparison(samples, settings)
    for fold in progress(comparison.folds):
        comparison.score_fold(fold)
    return comparison.rank_trials()
