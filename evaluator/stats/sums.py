"""Sums over rows at many thresholds at once, from one pass over the rows."""

import numpy as np
from numpy.typing import NDArray

from evaluator.stats.arrays import Bools, Floats, Ints, blocks, run_starts
from evaluator.stats.counts import CountTable, ranked_rows
from evaluator.stats.predictions import Predictions


def weight_by(codes: NDArray[np.integer], size: int, weight: Floats | None) -> Floats:
    """The weight of the rows that have each code."""
    if codes.itemsize == 1 and size and len(parts := blocks(len(codes))) > 1:  # NumPy would widen them all
        sums = [weight_by(codes[rows], size, None if weight is None else weight[rows]) for rows in parts]
        return np.asarray(np.sum(sums, 0))
    return np.bincount(codes, weight, minlength=size).astype(np.float64, copy=False)


def cuts_met(predictions: Predictions, ascending_cuts: Floats) -> Ints:
    """How many of the cuts each row's score is at or above. 0 for a row without weight. Of a small type."""
    if len(ascending_cuts) == 1 and predictions.weight is None:
        return np.asarray((predictions.score >= ascending_cuts[0]).view(np.uint8))
    met = np.zeros(len(predictions), dtype=np.min_scalar_type(len(ascending_cuts)))
    levels = np.arange(len(ascending_cuts) + 1, dtype=met.dtype)
    for side, rows in zip(CountTable.of(predictions).classes, ranked_rows(predictions), strict=True):
        rises = np.searchsorted(side.scores, ascending_cuts)
        met[rows] = np.repeat(levels, np.diff(rises, prepend=0, append=len(rows)))
    return met


def weight_meeting(met: Ints, cuts: int, codes: Ints | Bools, size: int, weight: Floats | None) -> Floats:
    """The weight that meets each ascending cut (rows of the result) and has each code (columns)."""
    by_level = np.zeros((cuts + 1, size))
    for rows in blocks(len(met), max(by_level.size, 1 << 16)):
        cells, own = met[rows].astype(np.intp) * size + codes[rows], None if weight is None else weight[rows]
        by_level += weight_by(cells, by_level.size, own).reshape(by_level.shape)
    return np.cumsum(by_level[:0:-1], axis=0)[::-1]


def earlier_in_subject(subjects: Ints, order: Ints, amounts: Floats) -> Floats:
    """For each column of `amounts`, the sum of those of its subject that come before it in `order`."""
    # Sorting subject and place as one number is several times faster than a stable argsort.
    bits = len(order).bit_length()
    keys = subjects[order].astype(np.intp, copy=False) << bits | np.arange(len(order))
    keys.sort()
    grouped, starts = order[keys & (1 << bits) - 1], run_starts(keys >> bits)
    earlier, sizes = np.empty_like(amounts), np.diff(starts, append=len(order))
    for sums, own in zip(earlier, amounts, strict=True):
        running = np.cumulative_sum(own[grouped], include_initial=True)
        sums[grouped] = running[:-1] - np.repeat(running[starts], sizes)
    return earlier
