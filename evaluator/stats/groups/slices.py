"""The slices of the data where a model does worst, allowing for how many were searched."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from evaluator.stats.areas import areas
from evaluator.stats.arrays import Bools, Floats, ratio, run_starts
from evaluator.stats.comparison.differences import FALSE_ALARMS, corrected
from evaluator.stats.counts import Counts, CountTable, ranked_rows
from evaluator.stats.effort import in_parallel
from evaluator.stats.groups.gaps import FEWEST_CASES, Group, group_tables
from evaluator.stats.groups.grouping import Grouping
from evaluator.stats.intervals.bounds import Z, area_interval, counts_interval
from evaluator.stats.mistakes import is_wrong
from evaluator.stats.predictions import Predictions
from evaluator.stats.sums import weight_by

#: The error of each class, positives first.
KINDS = ("misses", "false_alarms")
#: AUC varies by about this much with the base rate alone, even for a model that is exactly right.
_AUC_MARGIN = 0.02


@dataclass(frozen=True)
class Slice:
    column: str
    #: Its index and label in the column's grouping.
    group: int
    label: str
    rows: int
    #: One of `KINDS`, with its rate in the slice and in all other rows.
    kind: str
    rate: float
    rate_elsewhere: float
    p: float
    p_corrected: float


@dataclass(frozen=True)
class SliceSearch:
    #: Only those that chance does not explain, the surest first.
    worst: list[Slice]
    tests: int


def worst_slices(
    predictions: Predictions, threshold: float, groupings: Mapping[str, Grouping]
) -> SliceSearch:
    """A slice is never blamed for its mix of classes, nor for scores that follow that mix."""
    wrong = is_wrong(predictions, threshold)
    cells = 2 * (~predictions.is_positive).view(np.uint8) + wrong
    weight, squares = predictions.weight, predictions.squares

    def sums(grouping: Grouping) -> _Sums:
        size, codes = 4 * len(grouping.labels), 4 * grouping.codes + cells
        counts = weight_by(codes, size, weight).reshape(-1, 2, 2)
        return _Sums(counts, counts if squares is None else weight_by(codes, size, squares).reshape(-1, 2, 2))

    summed = dict(zip(groupings, in_parallel(sums, groupings.values(), len(predictions)), strict=True))
    tested = {column: own.fisher_test() for column, own in summed.items()}
    for column, grouping in groupings.items():
        if grouping.pooled is not None:
            tested[column].p[grouping.pooled] = np.nan
    tests = sum(int(np.isfinite(each.p).sum()) for each in tested.values())

    def of_column(column: str) -> Iterator[Slice]:
        """Each further check can only clear a slice, so it is made only on those that are still suspect."""
        grouping, (rate, elsewhere, p) = groupings[column], tested[column]
        level = FALSE_ALARMS / max(tests, 1)
        # Where scores merely sit higher or lower, one kind of error pays for the other.
        p = np.where((np.nansum(rate - elsewhere, axis=1) > 0)[:, None] & (p < level), p, 1)
        if p.min() == 1 or _follows_from_the_model(predictions, grouping):
            return
        if predictions.subject is not None:
            effects = np.ones_like(p)
            for group, kind in np.argwhere(p < level):
                effects[group, kind] = _design_effect(predictions, wrong, grouping.codes == group, kind)
            p = np.maximum(p, np.nan_to_num(summed[column].fisher_test(effects).p, nan=1))
        if (doubtful := (p < level) & summed[column].base_rate_explains()).any():
            ranks_worse = _ranks_worse(group_tables(predictions, grouping), threshold, level)
            p[doubtful & ~ranks_worse[:, None]] = 1
        for group in np.flatnonzero(p.min(1) < level).tolist():
            kind, rows = int(p[group].argmin()), int(np.bincount(grouping.codes, predictions.repeats)[group])
            figures = (float(part[group, kind]) for part in (rate, elsewhere, p, corrected(p, tests)))
            yield Slice(column, group, grouping.labels[group], rows, KINDS[kind], *figures)

    found = [one for column in groupings for one in of_column(column)]
    return SliceSearch(sorted(found, key=lambda one: (one.p, one.rate_elsewhere - one.rate)), tests)


class _Tested(NamedTuple):
    """By group and class."""

    rate: Floats
    elsewhere: Floats
    p: Floats


class _Sums(NamedTuple):
    """Weights and squared weights, by group, class and wrongness."""

    counts: Floats
    variances: Floats

    def fisher_test(self, design_effects: Floats | float = 1) -> _Tested:
        """Fisher's one-sided test of each group against the rest."""
        from scipy.stats import hypergeom

        # Where heavy rows are the ones in error, a rate is less sure than Kish's size says.
        weights, squares = self.counts.sum(0), self.variances.sum(0)
        shares = ratio(weights, weights.sum(-1, keepdims=True))
        heavy = ratio((squares * shares[:, ::-1] ** 2).sum(-1), squares.sum(-1) * shares.prod(-1))
        inflation = np.fmax(heavy, 1) * design_effects

        def rate_and_size(counts: Floats, variances: Floats) -> tuple[Floats, Floats]:
            total = counts.sum(-1)
            return ratio(counts[..., 1], total), np.round(ratio(total**2, variances.sum(-1) * inflation))

        rate, size = rate_and_size(self.counts, self.variances)
        elsewhere, others = rate_and_size(weights - self.counts, squares - self.variances)
        judged = np.minimum(size, others) >= FEWEST_CASES
        wrong, wrong_elsewhere = np.round(rate * size)[judged], np.round(elsewhere * others)[judged]
        p = np.full(rate.shape, np.nan)
        p[judged] = hypergeom.sf(wrong - 1, (size + others)[judged], wrong + wrong_elsewhere, size[judged])
        return _Tested(rate, elsewhere, p)

    def base_rate_explains(self) -> Bools:
        """By group and class. Where a class is rarer, a good model expects it less, so misses it more."""
        by_class = self.counts.sum(-1)
        shares = ratio(by_class, by_class.sum(1, keepdims=True))
        return np.asarray(shares < np.nanmax(shares, axis=0))


def _follows_from_the_model(predictions: Predictions, grouping: Grouping) -> bool:
    """Whether the truth and the score settle the group, as for a column such as `correct` or `loss`."""
    for side, rows in zip(CountTable.of(predictions).classes, ranked_rows(predictions), strict=True):
        changes = run_starts(grouping.codes[rows])[1:]
        if len(changes) >= len(grouping.labels) or (side.scores[changes] == side.scores[changes - 1]).any():
            return False
    return True


def _design_effect(predictions: Predictions, wrong: Bools, inside: Bools, kind: int) -> float:
    """Of the gap between a slice's rate and the rest's, if there were none. NaN with too few subjects."""
    rows = np.flatnonzero(predictions.is_positive != kind)
    members, wrong, inside = predictions.take(rows), wrong[rows], inside[rows]
    assert members.subject is not None
    weight = np.ones(len(rows)) if members.weight is None else members.weight
    totals = [weight_by(members.subject, 0, weight * part) for part in (inside, ~inside)]
    if min(map(np.count_nonzero, totals)) < FEWEST_CASES:
        return np.nan
    influence = (wrong - np.average(wrong, weights=weight)) * (inside - np.average(inside, weights=weight))
    squares = 1 if members.case_squares is None else members.case_squares
    together = np.square(weight_by(members.subject, 0, weight * influence)).sum()
    return max(float(together / (squares * influence**2).sum()), 1)


def _ranks_worse(groups: Sequence[Group], threshold: float, level: float) -> Bools:
    """For each group, whether its classes are clearly less well told apart than within the other groups."""
    has_curves = any(len(group.table.distinct_scores()) > 2 for group in groups)

    def separation(table: CountTable) -> tuple[float, float]:
        """As an AUC, with its variance."""
        if table.fewest_subjects < 2:
            return np.nan, np.nan
        if has_curves:
            value, (low, high) = areas(table).roc_auc, area_interval(table, "roc_auc")
        else:
            value = float(_implied_auc(table.at(threshold)))
            low, high = map(float, counts_interval(table, _implied_auc, threshold))
        return value, ((high - low) / (2 * Z)) ** 2

    values, variances = np.transpose([separation(group.table) for group in groups])
    # Each of the others counts by its number of cases of the rarer class, more or less.
    sizes = [
        np.prod([side.total for side in each.table.classes]) / (each.table.total or 1) for each in groups
    ]
    others = np.where(np.isnan(values), 0, sizes) * (1 - np.eye(len(groups)))
    others = ratio(others, others.sum(1, keepdims=True))
    shortfall = others @ np.nan_to_num(values) - values - _AUC_MARGIN
    se = np.sqrt(variances + others**2 @ np.nan_to_num(variances))
    return np.asarray(shortfall > -ndtri(level) * se)


def _implied_auc(counts: Counts) -> Floats:
    """Of the evenly spread normal scores that would give these calls."""
    recall, false_alarms = (
        (a + 0.5) / (a + b + 1) for a, b in ((counts.tp, counts.fn), (counts.fp, counts.tn))
    )
    return np.asarray(ndtr((ndtri(recall) - ndtri(false_alarms)) / np.sqrt(2)))
