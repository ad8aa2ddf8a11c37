"""Imputes missing values and takes z-scores.

scikit-learn's `SimpleImputer` and `StandardScaler` give the same values, but take most of the time
of a fold, and `leave-one-out` has one fold for each lesion.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dermalens.types import Points


@dataclass(frozen=True, eq=False)
class Standardisation:
    training_rows: Points
    """NaN where a value is missing. Every column varies."""

    @cached_property
    def medians(self) -> Points:
        return np.asarray(np.nanmedian(self.training_rows, axis=0))

    @cached_property
    def means(self) -> Points:
        return np.asarray(self._impute_rows(self.training_rows).mean(0))

    @cached_property
    def deviations(self) -> Points:
        """1 for a column that varies only by rounding error, whose z-scores so stay near 0."""
        deviations = self._impute_rows(self.training_rows).std(0)
        rounding_error = len(self.training_rows) * np.finfo(float).eps * np.abs(self.means)
        return np.where(deviations > rounding_error, deviations, 1.0)

    def _impute_rows(self, rows: Points) -> Points:
        is_missing = np.isnan(rows)
        return np.where(is_missing, self.medians, rows) if is_missing.any() else rows

    def transform_rows(self, rows: Points) -> Points:
        return np.asarray((self._impute_rows(rows) - self.means) / self.deviations)
