"""A count table for each group, and the gaps between groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import Floats, Ints, blocks
from evaluator.stats.counts import ClassScores, CountTable, ranked_rows
from evaluator.stats.effort import in_parallel
from evaluator.stats.groups.grouping import Grouping
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions
from evaluator.stats.sums import weight_by

#: With fewer real cases, or subjects, than this behind it, a rate is too uncertain to judge.
FEWEST_CASES = 10

#: Each gap is the widest of the ranges of these metrics across groups.
GAPS = {
    "equal_opportunity": ("recall",),
    "equalised_odds": ("recall", "false_alarm_rate"),
    "demographic_parity": ("flagged",),
}


@dataclass(frozen=True, eq=False)
class Group:
    label: str
    rows: int
    table: CountTable

    def can_judge(self, key: str) -> bool:
        """Whether there are enough cases for this metric: most need enough of both classes."""
        positives, negatives = (side.independent_cases for side in self.table.classes)
        behind = {"recall": positives, "false_alarm_rate": negatives, "flagged": self.table.independent_cases}
        return round(behind.get(key, min(positives, negatives)), 6) >= FEWEST_CASES

    @property
    def too_small(self) -> bool:
        return not self.can_judge("roc_auc")


def group_tables(
    predictions: Predictions, grouping: Grouping, whole: CountTable | None = None
) -> list[Group]:
    """In the order of the labels. With `whole`, groups share its assumed prevalence and so add up to it."""
    size, ranked = len(grouping.labels), ranked_rows(predictions)
    table = CountTable.of(predictions) if whole is None else whole

    def parts(side: ClassScores, rows: Ints) -> list[ClassScores]:
        def by_group(block: slice) -> list[Ints]:
            codes = grouping.codes[rows[block]]
            entries = np.argsort(codes, stable=True)  # a radix sort, which keeps the scores in order
            starts = np.searchsorted(codes, np.arange(1, size, dtype=codes.dtype), sorter=entries)
            return np.split(entries + block.start, starts)

        pieces = zip(*in_parallel(by_group, blocks(len(rows), 1 << 18), len(rows)), strict=True)
        return in_parallel(lambda own: side.take(np.concatenate(own)), pieces, len(rows))

    rows = weight_by(grouping.codes, size, predictions.repeats).astype(int).tolist()
    tables = map(CountTable, *map(parts, table.classes, ranked))
    return list(map(Group, grouping.labels, rows, tables))


@dataclass(frozen=True, eq=False)
class Gap:
    """One entry a threshold. With under two groups to judge, the size is NaN and the indices are -1."""

    size: Floats
    #: The indices of the groups with the highest and the lowest rate.
    highest: Ints
    lowest: Ints
    #: Which rate that is, as an index in the gap's entry of `GAPS`.
    metric: Ints


def largest_gaps(groups: Sequence[Group], thresholds: ArrayLike) -> dict[str, Gap]:
    """A group is left out of any rate that it is too small for, where chance alone would make the gap."""
    counts = [group.table.at(thresholds) for group in groups]
    shape = np.shape(thresholds)

    def spread(key: str) -> tuple[Floats, Ints, Ints]:
        judged = np.flatnonzero([group.can_judge(key) for group in groups])
        if len(judged) < 2:
            return np.full(shape, np.nan), np.full(shape, -1), np.full(shape, -1)
        rates = np.array([METRICS[key].compute(counts[index]) for index in judged])
        return np.ptp(rates, axis=0), judged[rates.argmax(0)], judged[rates.argmin(0)]

    def widest(keys: Sequence[str]) -> Gap:
        sizes, highest, lowest = zip(*map(spread, keys), strict=True)
        metric = np.argmax(sizes, axis=0)  # a NaN wins, so a gap is undefined if either of its rates is
        return Gap(np.choose(metric, sizes), np.choose(metric, highest), np.choose(metric, lowest), metric)

    return {name: widest(keys) for name, keys in GAPS.items()}
