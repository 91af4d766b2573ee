"""Thresholds that people can read and type back."""

import math
from decimal import Decimal

import numpy as np

from evaluator.stats.counts import CountTable


def shortest_between(above: float, up_to: float) -> float:
    """The number with the fewest digits in (above, up_to], and of those the nearest to the middle."""
    if above < 0 <= up_to:
        return 0.0
    middle = above / 2 + up_to / 2
    coarsest = -Decimal(max(abs(above), abs(up_to))).adjusted()
    for decimals in range(coarsest, coarsest + 17):
        if above < (rounded := round(middle, decimals)) <= up_to:
            return rounded
    return up_to


def short_threshold(table: CountTable, threshold: float) -> float:
    """The shortest number that gives the same counts as `threshold`, which may be infinite."""
    lower, upper = -math.inf, math.inf
    for side in table.classes:
        entry = int(np.searchsorted(side.scores, threshold))
        if entry:
            lower = max(lower, float(side.tops[entry - 1]))
        if entry < len(side):
            upper = min(upper, float(side.scores[entry]))
    low, high = (0.0, 1.0) if table.holds_probabilities else table.score_range
    reach = (high - low or abs(high) or 1) / 50
    if upper == math.inf:
        return 1.0 if table.holds_probabilities and lower < 1 else _beyond(lower, reach)
    if lower == -math.inf:
        return 0.0 if table.holds_probabilities else shortest_between(upper - reach, upper)
    return shortest_between(lower, upper)


def edge_used(table: CountTable, threshold: float) -> float:
    """The threshold whose counts the table gives: this one, or the next edge up if it lies inside a bin."""
    for side in table.classes:
        entry = int(np.searchsorted(side.scores, threshold))
        if entry and threshold <= side.tops[entry - 1]:
            return short_threshold(table, threshold)
    return threshold


def _beyond(highest: float, reach: float) -> float:
    return shortest_between(highest, max(highest + reach, math.nextafter(highest, math.inf)))
