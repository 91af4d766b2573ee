"""The thresholds that the slider stops at. Each is a short number, and gets exact counts."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from evaluator import formats
from evaluator.board.format import Control
from evaluator.charts.score_axis import ScoreAxis, round_numbers
from evaluator.stats.arrays import Floats, run_starts
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.thresholds import edge_used, short_threshold, shortest_between

MOST_STOPS = 2000


def threshold_control(
    table: CountTable, axis: ScoreAxis, include: Iterable[float] = (), most: int = MOST_STOPS
) -> Control:
    """`include` are thresholds that must be stops, such as typed, chosen and pinned ones."""
    stops = _stops(table, axis, most)
    if table.binned:
        stops = np.array([edge_used(table, stop) for stop in stops.tolist()])
    stops = np.union1d(stops, np.fromiter(include, dtype=float))
    labels = [threshold_label(stop, table) for stop in stops.tolist()]
    return Control("Threshold", stops, labels, axis.position(stops))


def pooled_table(tables: Sequence[CountTable]) -> CountTable:
    """Enough of each table's scores to lay out one axis and one slider for them all."""
    shares = np.linspace(0, 1, min(5000, 100_000 // len(tables)))

    def pooled(sides: Sequence[ClassScores]) -> ClassScores:
        parts = [side.scores if len(side) < len(shares) else side.quantiles(shares) for side in sides]
        return ClassScores(np.sort(np.concatenate(parts)))

    return CountTable(*map(pooled, zip(*(table.classes for table in tables), strict=True)))


def threshold_label(threshold: float, table: CountTable) -> str:
    """Exact. Probabilities get two decimals at least, so that the text holds still during a drag."""
    text = formats.exact(threshold)
    return f"{threshold:.2f}" if len(text) < 4 and table.holds_probabilities else text


def _stops(table: CountTable, axis: ScoreAxis, most: int) -> Floats:
    # The lowest scores usually show that there are too many, without a pass over them all.
    has_few = all(
        len(run_starts(side.scores[:end])) < most for end in (4 * most, None) for side in table.classes
    )
    distinct = (side.scores[run_starts(side.scores)] for side in table.classes)
    scores = np.union1d(*distinct) if has_few else None
    if scores is None or len(scores) > most * 0.9:
        steps, scores = (
            most // 4,
            np.unique(np.concatenate([_spread(side, most // 5) for side in table.classes])),
        )
    else:
        steps = most // 20
    if axis.stretch:
        even = _shortened(np.unique(axis.score_at(np.linspace(0, 1, steps))))
    else:
        even = round_numbers(axis.knots[0], axis.knots[-1], steps)
    ends = [short_threshold(table, end) for end in (-math.inf, math.inf)]
    even = np.union1d(even, ends)
    # Where an even stop already falls between two scores, it stands for that outcome.
    uncovered = np.diff(np.searchsorted(even, scores, "right")) == 0
    return np.union1d(even, _shortened(scores)[uncovered])


def _spread(side: ClassScores, number: int) -> Floats:
    """Quantiles, with a share of them crowded into the top, where a rare event's false alarms are."""
    top = np.geomspace(1 / max(len(side), 10), 0.1, number // 3)
    return side.quantiles(np.concatenate([top, np.linspace(0, 1, number - len(top))]))


def _shortened(ascending: Floats) -> Floats:
    """A short number in each gap, the gap's upper end included."""
    values = ascending.tolist()
    return np.array(list(map(shortest_between, values, values[1:])))
