"""Sums over rows at many thresholds at once, from one pass over the rows."""

import numpy as np

from evaluator.stats.arrays import Floats, Ints


def weight_by(codes: Ints, size: int, weight: Floats | None) -> Floats:
    """The weight of the rows that have each code."""
    return np.bincount(codes, weight, minlength=size).astype(np.float64, copy=False)


def cuts_met(values: Floats, ascending_cuts: Floats) -> Ints:
    """How many of the cuts each value is at or above."""
    return np.searchsorted(ascending_cuts, values, "right")


def weight_meeting(met: Ints, cuts: int, codes: Ints, size: int, weight: Floats | None) -> Floats:
    """The weight that meets each ascending cut (rows of the result) and has each code (columns)."""
    by_level = weight_by(met * size + codes, (cuts + 1) * size, weight).reshape(cuts + 1, size)
    return np.cumsum(by_level[:0:-1], axis=0)[::-1]
