"""Age, sex and site as the inputs of a small correction to the classifier's logits."""

from collections.abc import Mapping

import numpy as np

from dermalens.types import Points

MEAN_AGE_YEARS, AGE_UNIT_YEARS = 55, 20
FITTED_AGES = (20, 85)  # archives hold too few patients outside this range
SITE_FEATURES = {
    "trunk": "trunk",
    "limb": "limb",
    "face": "head",  # most archives do not tell the face from the scalp and neck
    "scalp_neck": "head",
}
SITE_SHARES = {"trunk": 0.45, "limb": 0.35, "head": 0.2}  # roughly, of those three in the archives
PATIENT_FEATURES = ("age", "male", *SITE_SHARES)


def encode_patient(age_years: float | None, sex: str | None, region: str | None) -> Points:
    """In the order of `PATIENT_FEATURES`. Each is centred, so that 0 means unknown."""
    age = MEAN_AGE_YEARS if age_years is None else np.clip(age_years, *FITTED_AGES)
    site = SITE_FEATURES.get(region or "")
    return np.array(
        [
            (age - MEAN_AGE_YEARS) / AGE_UNIT_YEARS,
            {"male": 0.5, "female": -0.5, None: 0}[sex],
            *((site == name) - share if site else 0 for name, share in SITE_SHARES.items()),
        ]
    )


def compute_patient_logits(features: Points, weights: Mapping[str, list[float]]) -> Points | float:
    """0 for networks that were calibrated without these weights."""
    return features @ np.array([weights[name] for name in PATIENT_FEATURES]) if weights else 0.0
