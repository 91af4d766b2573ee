"""The cases that two models call differently, at every stop of a slider from one pass over the rows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from evaluator.stats.arrays import Floats, Ints
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.effort import in_parallel
from evaluator.stats.intervals.variances import count_variances
from evaluator.stats.predictions import Predictions
from evaluator.stats.sums import cuts_met, earlier_in_subject, weight_by, weight_meeting


@dataclass(frozen=True, eq=False)
class Disagreement:
    """Each case is in the cell, `tp` or `tn`, where the model that is right puts it."""

    only_a_right: Counts
    only_b_right: Counts
    #: The squared weights of both together.
    squares: Counts
    #: With subjects, each one's lead of `a` over `b`, squared and summed: in `tp`, in `tn` and in both.
    squared_leads: Floats | None = None

    def variance(self, cells: Collection[str]) -> Floats:
        """Of the lead of `a` over `b` in these cells, if the models are equally good."""
        if self.squared_leads is None:
            return self.squares.sum(cells)
        which = ("tp" in cells) + 2 * ("tn" in cells) - 1
        return np.asarray(np.maximum(self.squared_leads[which], self.squares.sum(cells)))


def disagreements(contest: Contest, thresholds: Floats) -> list[Disagreement]:
    """One for each pair of paired models, given one row of thresholds a model."""
    by_stop = thresholds.reshape(len(contest.models), -1)
    order = np.lexsort(by_stop)
    ascending, position = by_stop[:, order], np.argsort(order).reshape(thresholds.shape[1:])
    if (ascending[:, 1:] < ascending[:, :-1]).any():
        raise ValueError("From stop to stop, the models' thresholds must rise and fall together.")
    first, models = contest.models[0], range(len(contest.models))
    met = in_parallel(lambda model: cuts_met(contest.models[model], ascending[model]), models, len(first))
    sides = ~first.is_positive
    scales = np.array([side.scale for side in contest.tables[0].classes])

    def flagged_alone(weight: Floats | None, tables: Iterable[CountTable]) -> Floats:
        """By pair, model of the pair, stop and class. The tables are the models' own under that weight."""
        own = [np.transpose([at.tp, at.fp]) for at in map(CountTable.at, tables, ascending)]

        def of_pair(a: int, b: int) -> Floats:
            both = weight_meeting(np.minimum(met[a], met[b]), len(order), sides, 2, weight)
            alone = np.array([own[a], own[b]]) - both
            return np.where(alone > 1e-12 * both, alone, 0)[:, position]  # drops what rounding left

        return np.array([of_pair(*pair) for pair in contest.pairs])

    def right(positives: Floats, negatives: Floats) -> Counts:
        none = np.zeros_like(positives[..., 0])
        return Counts(tp=positives[..., 0], fp=none, fn=none, tn=negatives[..., 1])

    tables = list(map(CountTable.of, contest.models))
    weights = flagged_alone(first.weight, tables)
    squares = weights if first.squares is None else flagged_alone(first.squares, map(count_variances, tables))
    leads = [
        None
        if first.subject is None
        else _squared_leads(first, scales, met[a], met[b], len(order))[:, position]
        for a, b in contest.pairs
    ]
    return [
        Disagreement(right(a, b), right(b, a), right(both, both), lead)
        for (a, b), both, lead in zip(weights * scales, squares.sum(1) * scales**2, leads, strict=True)
    ]


def _squared_leads(rows: Predictions, scales: Floats, met_a: Ints, met_b: Ints, stops: int) -> Floats:
    """Going down the stops, a row changes its subject's lead twice: as each model begins to flag it."""
    differ = np.flatnonzero(met_a != met_b)
    rows = rows.take(differ)
    assert rows.subject is not None
    gains = np.array([rows.is_positive * scales[0], ~rows.is_positive * -scales[1]])
    gains *= 1 if rows.weight is None else rows.weight
    changes, levels = np.hstack([gains, -gains]), np.append(met_a[differ], met_b[differ])
    descending = np.argsort(levels, stable=True)[::-1]
    leads = earlier_in_subject(np.tile(rows.subject, 2), descending, changes)
    growth = [
        weight_by(levels, stops + 1, change * (2 * lead + change))
        for change, lead in zip([*changes, changes.sum(0)], [*leads, leads.sum(0)], strict=True)
    ]
    sums = np.cumsum(np.array(growth)[:, :0:-1], axis=1)[:, ::-1]
    return np.where(sums > 1e-12 * sums.max(), sums, 0)  # drops what rounding left
