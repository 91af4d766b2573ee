"""Samples of a count table, on which a goal can choose its cuts again."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from evaluator.stats.arrays import Floats, Ints, ratio
from evaluator.stats.choice.costs import Costs
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.intervals.variances import count_variances
from evaluator.stats.sums import weight_by
from evaluator.stats.thresholds import short_threshold

FOLDS = 10
ROUNDS = 4  # which bounds the memory that the samples take
_SHUFFLES, _BOOTSTRAPS = 5, 75  # in a round
_ENTRIES_KEPT_APART = 600
_MOST_BLOCKS = 500


class Bins:
    """The table in a few hundred bins of descending score, so that resampling costs the same at any size.

    A sample is an array of cases by class and bin. Cut `k` flags the first `k` bins.
    """

    def __init__(self, table: CountTable, near: Sequence[float]) -> None:
        self.table, self.cuts = table, np.append(np.inf, _edges(table, near)[::-1])
        counts, variances = table.at(self.cuts), count_variances(table).at(self.cuts)
        weights, squares = (np.diff([each.tp, each.fp]) for each in (counts, variances))
        cases = np.nan_to_num(ratio(weights**2, squares))
        self.cases = np.where(weights > 0, np.clip(cases.round(), 1, 1e15), 0).astype(np.intp)
        #: Of one case of each class and bin.
        self.weight = weights / np.maximum(self.cases, 1)
        self.totals = np.array([[side.total] for side in table.classes])
        self._folds = self._by_code([side.folds for side in table.classes])
        self._subjects = self._by_code([side.subjects for side in table.classes])

    def prices(self, costs: Costs) -> Floats:
        """What one case of each class and bin costs if it is flagged, and if it is cleared."""
        parts = costs.by_outcome(self.cuts)
        return np.asarray(np.diff([[parts.tp, parts.fp], [-parts.fn, -parts.tn]]) / np.maximum(self.cases, 1))

    def _by_code(self, codes: list[Ints | None]) -> Floats | None:
        """A sample for each fold or subject. Very many are pooled at random, which keeps each one whole."""
        if codes[0] is None or codes[1] is None:
            return None
        present = np.flatnonzero(np.bincount(np.append(codes[0], codes[1])))
        block = np.zeros(present[-1] + 1, dtype=np.intp)
        block[present] = np.random.default_rng(0).permutation(len(present)) % _MOST_BLOCKS
        blocks, bins = min(len(present), _MOST_BLOCKS), len(self.cuts) - 1
        by_class = []
        for side, own in zip(self.table.classes, codes, strict=True):
            sizes = np.diff(np.searchsorted(side.scores, self.cuts[::-1]))
            cells = block[own] * bins + np.repeat(np.arange(bins)[::-1], sizes)
            by_class.append(side.scale * weight_by(cells, blocks * bins, side.weights).reshape(blocks, bins))
        return np.nan_to_num(ratio(np.stack(by_class, 1), self.weight))

    def splits(self, random: Generator) -> list[tuple[Floats, Floats]]:
        """The samples to tune on and to hold out, by the data's own folds if it has any."""
        if self._folds is None or len(self._folds) < 2:
            return [self._shuffled(random) for _ in range(ROUNDS)]
        return [(np.tensordot(1 - np.eye(len(self._folds)), self._folds, 1), self._folds)]

    def _shuffled(self, random: Generator) -> tuple[Floats, Floats]:
        """Several shuffles into folds, one after another."""
        if self._subjects is None:
            folds = random.multinomial(self.cases, [1 / FOLDS] * FOLDS, (_SHUFFLES, *self.cases.shape))
            held_out = np.moveaxis(folds, -1, 1).reshape(-1, *self.cases.shape).astype(np.float64)
            return self.cases - held_out, held_out
        fold = random.permuted(np.tile(np.arange(len(self._subjects)) % FOLDS, (_SHUFFLES, 1)), axis=1)
        is_held = np.concatenate(fold[:, None] == np.arange(FOLDS)[:, None])
        return np.tensordot(~is_held, self._subjects, 1), np.tensordot(is_held, self._subjects, 1)

    def resampled(self, random: Generator) -> Floats:
        if self._subjects is None:
            return random.poisson(self.cases, (_BOOTSTRAPS, *self.cases.shape)).astype(np.float64)
        return np.tensordot(random.poisson(1, (_BOOTSTRAPS, len(self._subjects))), self._subjects, 1)

    def optimism(self, tuning: Floats, held_out: Floats, cuts: Floats, prices: Floats) -> Floats:
        """How much higher tp, fp and cost are on the cases that each sample's cut is tuned on than on others.

        Both are measured at the same cuts, so it does not matter that tuning on fewer cases moves them.
        """
        tuned_size, held_size = ((part * self.weight).sum(-1, keepdims=True) for part in (tuning, held_out))
        excess = np.where(tuned_size > 0, tuning * ratio(held_size, tuned_size) - held_out, 0)
        is_flagged = self.cuts[1:] >= cuts[:, None, None]
        flagged, cleared = (excess * is_flagged).sum(0), (excess * ~is_flagged).sum(0)
        found = np.append((flagged * self.weight).sum(1), (prices * [flagged, cleared]).sum())
        return np.asarray(found * self.totals.sum() / held_size.sum())  # a case is held out several times

    def counted(self, samples: Floats) -> tuple[Floats, Counts]:
        """The samples at each class's own total, as an assumed prevalence demands, and their counts."""
        scaled = samples * np.nan_to_num(ratio(self.totals, (samples * self.weight).sum(-1, keepdims=True)))
        flagged = np.cumulative_sum(scaled * self.weight, axis=-1, include_initial=True)
        cleared = flagged[..., -1:] - flagged
        return scaled, Counts(flagged[:, 0], flagged[:, 1], cleared[:, 0], cleared[:, 1])

    def gaps(self, samples: Floats, best: Ints) -> Floats:
        """The gap between each sample's scores in which its cut lies: bottoms, tops."""
        occupied = samples.any(1)
        lower = occupied & (np.arange(occupied.shape[1]) >= best[:, None])
        bottom = np.where(lower.any(1), self.cuts[lower.argmax(1) + 1], -np.inf)
        ends = [short_threshold(self.table, end) for end in (-np.inf, np.inf)]
        return np.array([bottom, self.cuts[best]]).clip(ends[0], ends[1])


def _edges(table: CountTable, cuts: Sequence[float]) -> Floats:
    """Each bin's lowest score. Bins are single entries near the cuts, and grow with distance from them."""
    if len(table) <= _ENTRIES_KEPT_APART:
        return table.distinct_scores()
    edges = []
    for side in table.classes:
        steps = np.geomspace(1, len(side), 100).astype(np.intp)
        near = np.add.outer(np.searchsorted(side.scores, cuts), np.append(-steps, steps - 1)).ravel()
        edges += [side.scores.take(near, mode="clip"), side.quantiles(np.linspace(0, 1, 50))]
    return np.unique(np.concatenate(edges))
