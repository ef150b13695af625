"""Means and confidence intervals over runs, gathered a block at a time so that memory does not grow with them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats

NORMAL_95 = 1.959964
# Student's t at 97.5% for 1 to 4 degrees of freedom; from 5 on, its series in 1/n is right to four figures.
SMALL_SAMPLE_95 = np.array([np.nan, 12.706205, 4.302653, 3.182446, 2.776445])


@dataclass(frozen=True, eq=False)
class RunStatistics:
    """Count, mean and summed squared deviations of each column. NaN is a missing value."""

    count: Floats
    total: Floats
    squares: Floats

    @classmethod
    def of(cls, samples: Floats) -> Self:
        present = ~np.isnan(samples)
        count, filled = present.sum(axis=0, dtype=float), np.where(present, samples, 0.0)
        total = filled.sum(axis=0)
        deviations = (filled - total / np.maximum(count, 1)) * present
        return cls(count, total, (deviations * deviations).sum(axis=0))

    def __add__(self, other: Self) -> Self:
        """Chan, Golub and LeVeque's pairwise update, which does not lose a small variance beside a large mean."""
        count = self.count + other.count
        gap = other.total / np.maximum(other.count, 1) - self.total / np.maximum(self.count, 1)
        between = gap * gap * self.count * other.count / np.maximum(count, 1)
        return type(self)(count, self.total + other.total, self.squares + other.squares + between)

    def first(self, columns: int) -> Self:
        """With missing values beyond its own last column."""
        parts = (self.count, self.total, self.squares)
        return type(self)(*(np.pad(part[:columns], (0, max(0, columns - len(part)))) for part in parts))

    @property
    def mean(self) -> Floats:
        return self.total / np.where(self.count > 0, self.count, np.nan)

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.squares / np.where(self.count > 1, self.count - 1, np.nan))

    @property
    def ci95(self) -> Floats:
        """Half the width of the 95% interval of the mean. NaN with fewer than two runs."""
        return np.asarray(_t_95(np.maximum(self.count - 1, 0)) * self.sd / np.sqrt(np.maximum(self.count, 1)))


def _t_95(freedom: Floats) -> Floats:
    """Abramowitz and Stegun 26.7.5, which spares a quarter of a second of importing SciPy."""
    z, n = NORMAL_95, np.maximum(freedom, 1)
    first, second = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    fourth = (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160
    series = z + first / n + second / n**2 + third / n**3 + fourth / n**4
    small = SMALL_SAMPLE_95[np.minimum(freedom, len(SMALL_SAMPLE_95) - 1).astype(int)]
    return np.asarray(np.where(freedom < len(SMALL_SAMPLE_95), small, series))
