"""Tables of features whose answer is known by construction."""

import numpy as np

from dermalens.study.workbench.samples import Samples

SIGNAL, COPY, OTHER = 3, 7, 11


def create_samples(rows, labels, groups=None):
    rows = np.asarray(rows, float).reshape(len(labels), -1)
    groups = np.arange(len(labels)) if groups is None else groups
    names = [f"form.x{column}" for column in range(rows.shape[1])]
    return Samples(names, rows, np.asarray(labels, bool), groups.astype(str))


def draw_signal(count=240, width=20, shift=1.8, seed=0):
    """One row in four is positive. Column 0 is empty, and column 1 constant."""
    rng = np.random.default_rng(seed)
    labels, rows = np.arange(count) % 4 == 0, rng.normal(0, 1, (count, width))
    rows[:, [SIGNAL, OTHER]] += shift * labels[:, None] * [1, 1.05]
    rows[:, COPY] = 50 * rows[:, SIGNAL] + rng.normal(0, 1, count)
    rows[:, 0], rows[:, 1], rows[::9, OTHER] = np.nan, 5, np.nan
    return create_samples(rows, labels)


def draw_noise(patient_count, seed, width=8):
    """One patient in four is positive, and has one to three nearly equal rows of noise."""
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(patient_count), rng.integers(1, 4, patient_count))
    rows = rng.normal(0, 1, (patient_count, width))[groups]
    return create_samples(rows + rng.normal(0, 0.05, rows.shape), groups % 4 == 0, groups)
