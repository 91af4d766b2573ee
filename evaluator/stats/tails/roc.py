"""Figures read off the ROC curve. Each is exact on all rows, and needs both classes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import ROUNDING, Bools, Floats, below_and_up_to, ratio
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.influence import Steps

_PROBES = 65


class Crossing(NamedTuple):
    """Where the curve reaches a false-alarm rate."""

    #: The highest score that cannot be flagged within that rate.
    score: Floats
    #: The share of the cases at that score that would fill the rate.
    filled: Floats
    #: Above that score, and on the straight line through its ties.
    recall: Floats
    interpolated: Floats


def crossing(table: CountTable, rates: ArrayLike) -> Crossing:
    """For rates from 0 to 1."""
    positives, negatives = table.classes
    wanted = np.asarray(rates, dtype=np.float64)
    score = negatives.quantiles(np.minimum(wanted * (1 + ROUNDING), 1))
    (alarms, with_ties), (recall, tied_too) = _shares_from(negatives, score), _shares_from(positives, score)
    filled = np.clip(np.nan_to_num(ratio(wanted - alarms, with_ties - alarms)), 0, 1)
    found = (recall, recall + filled * (tied_too - recall))
    return Crossing(score, filled, *(np.where(wanted < 1, each, 1.0) for each in found))


def _shares_from(side: ClassScores, scores: Floats) -> tuple[Floats, Floats]:
    """Of a class, above each score, and at or above it."""
    tied_too, above = below_and_up_to(side.scores, scores)
    return side.weight_from(above) / side.total, side.weight_from(tied_too) / side.total


def threshold_within(table: CountTable, rate: float) -> float:
    """The lowest threshold whose false-alarm rate is at most this."""
    return float(np.nextafter(crossing(table, rate).score, np.inf)) if rate < 1 else -np.inf


def recall_within(table: CountTable, rate: float) -> float:
    """The most that a threshold catches at this false-alarm rate or less."""
    return float(crossing(table, rate).recall)


@once_each
def equal_error_rate(table: CountTable) -> float:
    """Where the curve, drawn straight through ties, misses positives as often as it flags negatives."""
    return round(first_rate(lambda rates: 1 - crossing(table, rates).interpolated <= rates, rounds=9), 15)


def first_rate(holds: Callable[[Floats], Bools], rounds: int) -> float:
    """The lowest rate from which a condition holds. Each round narrows the search 64 times."""
    low, high = 0.0, 1.0
    for _ in range(rounds):
        rates = np.linspace(low, high, _PROBES)
        first = int(np.append(holds(rates[:-1]), True).argmax())
        low, high = rates[max(first - 1, 0)], rates[first]
    return float(high)


def partial_auc(table: CountTable, rate: float) -> float:
    return standardised(mean_recall(table, rate), rate)


def standardised(mean: float, rate: float) -> float:
    """McClish's scale for a mean recall, as scikit-learn's: chance is 0.5, and perfect is 1."""
    return (1 + (mean - rate / 2) / (1 - rate / 2)) / 2


@once_each
def mean_recall(table: CountTable, rate: float) -> float:
    """The area under the curve up to this false-alarm rate, as a share of the most that it could be."""
    return min(positive_placements(table, rate).sum(table.positives) / table.positives.total, 1.0)


def positive_placements(table: CountTable, rate: float) -> Steps:
    """For each positive, the share of the rates up to this one at which it is caught."""
    at = crossing(table, rate)
    first = int(np.searchsorted(table.positives.scores, at.score))
    scores = table.positives.scores[first:]
    above, tied_too = _shares_from(table.negatives, scores)
    caught = np.where(scores > at.score, rate - (above + tied_too) / 2, (rate - above) * at.filled / 2)
    return _from_entry(first, np.maximum(caught / rate, 0))


def negative_placements(table: CountTable, rate: float) -> Steps:
    """For each negative, what it does to the mean recall: it pushes the curve beyond it out of the range."""
    at = crossing(table, rate)
    first = int(np.searchsorted(table.negatives.scores, at.score))
    scores = table.negatives.scores[first:]
    above, tied_too = _shares_from(table.positives, scores)
    lost = at.interpolated - (above + tied_too) / 2
    lost = np.where(scores > at.score, lost, (at.interpolated - at.recall) * at.filled / 2)
    return _from_entry(first, -lost / rate)


def _from_entry(first: int, values: Floats) -> Steps:
    return Steps(np.append(0.0, values), np.append(0, first + np.arange(len(values) + 1)))
