import pytest
from scipy.stats import binomtest

from dermalens.record.audit import audit_lesions, compute_wilson_interval


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (3, 10), (199, 200)])
def test_the_interval_is_scipys(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert compute_wilson_interval(count, total) == pytest.approx(expected, abs=1e-6)


def test_every_cancer_that_was_ever_low_is_listed():
    rows = [
        ("NV", "low", True),
        ("MEL", "high", True),
        ("MAL_OTH", "low", True),
        ("BCC", "high", False),
    ]
    audit = audit_lesions(
        [dict(zip(("diagnosis", "band", "was_ever_low"), r, strict=True)) for r in rows]
    )
    assert audit["missed_indices"] == [1, 2]
    assert [cell.partition(":")[0] for cell in audit["rows"][0]] == [
        "High concern",
        "1 of 1",
        "2 of 3",
        "0 of 1",
    ]
