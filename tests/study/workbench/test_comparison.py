from dataclasses import astuple, replace

import numpy as np
import onnx
import onnxruntime
import pytest
from sklearn.metrics import auc, roc_auc_score

from dermalens.study import measures
from dermalens.study.settings import Settings
from dermalens.study.workbench.comparison import compare_recipes, fit_recipe
from dermalens.study.workbench.onnx_model import export_model
from dermalens.study.workbench.registry import BALANCERS, CLASSIFIERS, SELECTORS, VALIDATIONS
from dermalens.study.workbench.report import compute_figures
from tests.study.workbench.tables import OTHER, create_samples, draw_noise, draw_signal

TRAIN, TEST = draw_signal(), draw_signal(seed=1)


def check_exported_scores(fitted):
    model = export_model(fitted, TRAIN, title="", target="melanoma")
    onnx.checker.check_model(model, full_check=True)
    rows = TEST.rows[:, fitted.selection.columns].astype(np.float32)
    scores = onnxruntime.InferenceSession(model).run(["scores"], {"rows": rows})[0]
    assert scores[:, 1] == pytest.approx(fitted.score_rows(TEST.rows), abs=1e-4)
    assert scores.sum(1) == pytest.approx(1)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_classifier_learns_and_its_onnx_file_gives_its_scores(classifier):
    fitted = fit_recipe(TRAIN, "mutual-information", classifier, keep=4)
    assert roc_auc_score(TEST.labels, fitted.score_rows(TEST.rows)) > 0.8
    check_exported_scores(fitted)


@pytest.mark.parametrize("selector", SELECTORS)
def test_each_selector_keeps_the_signal_and_can_be_exported(selector):
    fitted = fit_recipe(TRAIN, selector, "logistic", keep=3)
    assert roc_auc_score(TEST.labels, fitted.score_rows(TEST.rows)) > 0.85
    check_exported_scores(fitted)
    if selector not in {"all", "pca", "lda-projection"}:
        assert len(fitted.selection.columns) <= 3
        assert OTHER in fitted.selection.columns


@pytest.mark.parametrize("balancer", sorted(BALANCERS.keys() - {"unbalanced"}))
@pytest.mark.parametrize("classifier", ["logistic", "knn", "lda", "svm-linear"])
def test_balancing_finds_more_of_the_rare_class(balancer, classifier):
    weak = draw_signal(count=400, shift=0.7)
    balanced, unbalanced = (
        fit_recipe(weak, "cfs", classifier, keep=2, balancer=each).score_rows(
            weak.rows[weak.labels]
        )
        for each in (balancer, "unbalanced")
    )
    assert (balanced > 0.5).mean() > (unbalanced > 0.5).mean() + 0.2


@pytest.mark.parametrize("validation", VALIDATIONS)
def test_no_group_is_split_and_every_row_is_tested_once(validation):
    grouped = replace(TRAIN, groups=(np.arange(240) % 80).astype(str))
    folds = VALIDATIONS[validation](grouped, 5)
    assert len(folds) == {"k-fold": 5, "half-and-half": 2, "leave-one-out": 80}[validation]
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(240))
    for training, test in folds:
        assert not {*grouped.groups[training]} & {*grouped.groups[test]}


@pytest.mark.parametrize("validation", VALIDATIONS)
def test_the_mix_of_classes_is_the_same_whatever_is_held_out(validation):
    samples = draw_noise(27, seed=0)
    training_sets = [samples[training] for training, _ in VALIDATIONS[validation](samples, 5)]
    assert len({(*each.count_groups(), *np.bincount(each.labels)) for each in training_sets}) == 1


@pytest.mark.parametrize("balancer", ["weights", "smote"])
def test_every_classifier_and_selector_runs_on_the_smallest_table_allowed(balancer):
    tiny = draw_signal(count=20, width=60)[np.r_[0:20:4, 1:20:4]]
    shared = {"balancer": balancer, "validation": "half-and-half"}
    for recipes in (
        {"selectors": ["all"], "classifiers": [*CLASSIFIERS]},
        {"selectors": [*SELECTORS], "classifiers": ["lda"]},
    ):
        trials = compare_recipes(tiny, Settings(**recipes, **shared))
        assert len(trials) == len(recipes["selectors"]) * len(recipes["classifiers"])
        assert all(((trial.scores >= 0) & (trial.scores <= 1)).all() for trial in trials)


def test_a_patient_may_have_both_classes():
    rows = np.random.default_rng(0).normal(size=(15, 4))
    samples = create_samples(rows, np.arange(15) < 5, np.arange(15) % 5)
    [trial] = compare_recipes(samples, Settings(selectors=["all"], classifiers=["svm"]))
    assert np.isfinite(trial.scores).all()


def test_the_auc_and_its_interval_are_those_of_scikit_learns_curve_even_with_ties():
    samples = draw_noise(40, seed=0)
    [trial] = compare_recipes(samples, Settings(selectors=["all"], classifiers=["tree"]))
    expected = measures.from_roc(samples.groups, samples.labels, trial.scores, auc)
    assert astuple(compute_figures(trial, samples)["auc"]) == pytest.approx(astuple(expected))
