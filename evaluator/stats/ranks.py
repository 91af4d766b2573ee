"""Rows in order of score. With that order, what a table knows of its entries is known of the rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.predictions import Predictions


def ascending_order(values: Floats) -> Ints:
    """An argsort of finite values, up to three times as fast: each carries its index in its lowest bits."""
    index_bits = (1 << len(values).bit_length()) - 1
    order = values.view(np.int64) & ~index_bits
    order |= np.arange(len(values))
    order.view(np.float64).sort()
    order &= index_bits
    ordered = values[order]
    # Values that differ only in those bits may be left out of order. A stable sort mends a few in one pass.
    if astray := np.count_nonzero(ordered[1:] < ordered[:-1]):
        order = order[np.argsort(ordered, stable=bool(astray < len(values) / 20))]
    return order


@once_each
def ranked_rows(predictions: Predictions) -> list[Ints]:
    """The positive and the negative rows that have any weight, in the order of their count table."""

    def ranked(members: Bools) -> Ints:
        rows = np.flatnonzero(members if predictions.weight is None else members & (predictions.weight > 0))
        return rows[ascending_order(predictions.score[rows])]

    return in_parallel(ranked, (predictions.is_positive, ~predictions.is_positive), len(predictions))


def staircase(levels: NDArray[Any], rises: Ints, entries: int) -> NDArray[Any]:
    """A value for each entry: the first level, and the next one from each of the ascending `rises` on."""
    return np.repeat(levels, np.diff(rises, prepend=0, append=entries))
