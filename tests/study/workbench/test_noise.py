"""Noise must score at chance: a leak raises the AUC, and a biased split lowers it.

One table's AUC varies too much to show either, so each test takes a mean over tables. By default
the combinations are covered in rotation; with DERMALENS_EXHAUSTIVE=1, every one is run.
"""

import os
from itertools import chain, cycle, product, repeat

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dermalens.study.settings import Settings
from dermalens.study.workbench.comparison import compare_recipes
from dermalens.study.workbench.registry import BALANCERS, CLASSIFIERS, SELECTORS, VALIDATIONS
from tests.study.workbench.tables import draw_noise, draw_signal


def compute_aucs(samples, **settings):
    trials = compare_recipes(samples, Settings(**settings))
    return {trial.title: roc_auc_score(samples.labels, trial.scores) for trial in trials}


def test_leave_one_out_does_not_punish_the_held_out_class():
    recipe = {"selectors": ["all"], "classifiers": ["logistic"], "balancer": "unbalanced"}
    tables = [draw_noise(12, seed, width=1) for seed in range(12)]
    aucs = [[*compute_aucs(t, validation="leave-one-out", **recipe).values()] for t in tables]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("classifier", ["svm", "stacking"])
def test_inner_folds_do_not_mistake_a_patients_other_photos_for_skill(classifier):
    """A model that knows that it knows nothing scores both classes near 0.5."""
    samples = draw_noise(120, seed=0)
    settings = Settings(selectors=["all"], classifiers=[classifier], balancer="oversample", folds=2)
    [trial] = compare_recipes(samples, settings)
    assert trial.scores.mean() == pytest.approx(0.5, abs=0.1)
    assert roc_auc_score(samples.labels, trial.scores) == pytest.approx(0.5, abs=0.15)


def test_selection_and_smote_learn_nothing_from_many_columns():
    """Either one, fitted before the folds are cut, would give an AUC over 0.85."""
    noise = draw_signal(count=120, width=1500, shift=0)
    recipe = {"selectors": ["mutual-information"], "classifiers": ["knn"], "balancer": "smote"}
    assert max(compute_aucs(noise, **recipe).values()) < 0.65


def test_every_method_scores_noise_at_chance():
    """Each classifier meets a selector, a balancer and a validation in rotation."""
    validations = chain(VALIDATIONS, VALIDATIONS, repeat("half-and-half"))  # the quickest
    rotation = zip(CLASSIFIERS, cycle(SELECTORS), cycle(BALANCERS), validations, strict=False)
    aucs = []
    for seed, (classifier, selector, balancer, validation) in enumerate(rotation):
        samples = draw_noise(20 if validation == "leave-one-out" else 120, seed)
        recipe = {"selectors": [selector], "classifiers": [classifier], "balancer": balancer}
        [auc] = compute_aucs(samples, validation=validation, keep=3, folds=3, **recipe).values()
        assert auc == pytest.approx(0.5, abs=0.4 if validation == "leave-one-out" else 0.2), recipe
        aucs.append(auc)
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.06)


@pytest.mark.skipif(not os.environ.get("DERMALENS_EXHAUSTIVE"), reason="it takes about an hour")
@pytest.mark.parametrize(("validation", "balancer"), [*product(VALIDATIONS, BALANCERS)])
def test_every_combination_scores_noise_at_chance(validation, balancer):
    """Each selector has a table of its own, so that a classifier's mean is over 13 tables."""
    patient_count = 24 if validation == "leave-one-out" else 120
    settings = {"validation": validation, "balancer": balancer, "keep": 3, "folds": 3}
    aucs = []
    for seed, selector in enumerate(SELECTORS):
        recipes = {"selectors": [selector], "classifiers": [*CLASSIFIERS]}
        by_title = compute_aucs(draw_noise(patient_count, seed), **recipes, **settings)
        aucs.append([by_title[f"{classifier} on {selector}"] for classifier in CLASSIFIERS])
    if patient_count > 100:
        assert np.array(aucs) == pytest.approx(0.5, abs=0.25)
    assert np.mean(aucs, 0) == pytest.approx(0.5, abs=0.15 if patient_count < 100 else 0.07)
