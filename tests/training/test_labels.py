from types import SimpleNamespace

import numpy as np

from training.labels import infer_negatives


def test_an_excluding_label_or_diagnosis_fills_only_unknown_values():
    examples = [SimpleNamespace(diagnosis=name) for name in ("BCC", "BCC", "NV", "NV")]
    truth = {"network": np.array([1, *[np.nan] * 3]), "parallel": np.array([0, 0, 1, 0])}
    np.testing.assert_array_equal(infer_negatives("network", truth, examples), [1, 0, 0, np.nan])
