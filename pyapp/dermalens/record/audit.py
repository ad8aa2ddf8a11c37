"""The software's bands against a clinic's own final diagnoses."""

import math

from dermalens import vocabulary
from dermalens.schema.review import Audit, AuditedLesion

Z_95 = 1.959964
CANCER_CODES = (*vocabulary.CANCERS, "MAL_OTH")


def compute_wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share (Wilson, 1927). SciPy's would load `scipy.stats` in the page."""
    centre = (count + Z_95**2 / 2) / (total + Z_95**2)
    spread = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
    return max(centre - spread, 0), min(centre + spread, 1)


def _format_share(count: int, total: int) -> str:
    if not total:
        return "None"
    low, high = compute_wilson_interval(count, total)
    return f"{count} of {total}: {count / total:.0%} ({low:.0%} to {high:.0%})"


def audit_lesions(lesions: list[AuditedLesion]) -> Audit:
    groups = {
        "Melanomas": [each for each in lesions if each["diagnosis"] == "MEL"],
        "All cancers and precursors": [e for e in lesions if e["diagnosis"] in CANCER_CODES],
        "Benign lesions": [each for each in lesions if each["diagnosis"] not in CANCER_CODES],
    }
    rows = [
        [
            title,
            *(_format_share(sum(e["band"] == band for e in g), len(g)) for g in groups.values()),
        ]
        for band, title in reversed(vocabulary.BANDS.items())
    ]
    missed = [
        i for i, e in enumerate(lesions) if e["was_ever_low"] and e["diagnosis"] in CANCER_CODES
    ]
    return Audit(header=["The software's band", *groups], rows=rows, missed_indices=missed)
