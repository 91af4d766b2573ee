"""ROC AUC and average precision, exact on all rows, from one pass over the positives."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evaluator.stats.arrays import Floats, Ints, run_starts
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.ranks import staircase

_CHUNK = 1 << 15  # keeps each step's temporary arrays inside the processor's cache


@dataclass(frozen=True)
class Areas:
    """NaN where undefined: AUC needs both classes, and AP needs a positive."""

    roc_auc: float
    average_precision: float


def locate(values: Floats, among: Floats) -> tuple[Ints, Ints]:
    """For ascending values: how many of the ascending `among` lie below each, and how many at or below."""
    if not len(values):
        return np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp)
    first = np.searchsorted(among, values[0])
    window = among[first : np.searchsorted(among, values[-1], "right")]
    below = up_to = np.searchsorted(window, values)
    if len(window) and (tied := window.take(below, mode="clip") == values).any():
        up_to = below.copy()
        up_to[tied] = np.searchsorted(window, values[tied], "right")
    return below + first, up_to + first


def chunks(ascending: Floats, size: int) -> list[tuple[int, int]]:
    """Spans of about `size` entries. Each begins where a score does, so that ties stay in one block."""
    starts = np.unique(np.searchsorted(ascending, ascending[::size]))
    return list(pairwise([*starts.tolist(), len(ascending)]))


@once_each
def areas(table: CountTable) -> Areas:
    positives, negatives = table.classes
    if not len(positives):
        return Areas(np.nan, np.nan)

    def sums(span: tuple[int, int]) -> tuple[float, float]:
        start, stop = span
        edges = np.append(run_starts(positives.scores[start:stop]) + start, stop)
        below, up_to = locate(positives.scores[edges[:-1]], negatives.scores)
        caught = positives.weight_from(edges)
        tp, gained = caught[:-1], caught[:-1] - caught[1:]
        outranked_twice = negatives.weight_before(below) + negatives.weight_before(up_to)
        precision = tp / (tp + negatives.weight_from(below))
        return float((gained * outranked_twice).sum()), float((gained * precision).sum())

    pairs_twice, precisions = np.sum(in_parallel(sums, chunks(positives.scores, _CHUNK), len(table)), 0)
    roc_auc = pairs_twice / (2 * positives.total * negatives.total) if len(negatives) else np.nan
    # Rounding in weighted sums can pass 1 by a hair.
    return Areas(*np.minimum([roc_auc, precisions / positives.total], 1).tolist())


def placements(table: CountTable) -> tuple[Floats, Floats]:
    """DeLong's: for each positive and each negative, the share of the other class that it ranks rightly."""
    positives, negatives = table.classes
    below, up_to = locate(positives.scores, negatives.scores)
    beats = (negatives.weight_before(below) + negatives.weight_before(up_to)) / (2 * negatives.total)
    half_left = positives.weight_from(np.arange(len(positives) + 1)) / (2 * positives.total)
    return beats, staircase(half_left, below, len(negatives)) + staircase(half_left, up_to, len(negatives))
