"""The influence function of ROC AUC and average precision: how each moves with the weight of a case."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from evaluator.stats.areas import Chunk, areas, chunks, positive_runs
from evaluator.stats.arrays import Floats, Ints
from evaluator.stats.counts import ClassScores, CountTable, assumes_prevalence


class Steps(NamedTuple):
    """A value for each of a class's entries, held once for each run: negatives between positives share it."""

    values: Floats
    #: Where each run begins, and where the last one ends.
    edges: Ints

    def by_entry(self) -> Floats:
        return np.repeat(self.values, np.diff(self.edges))

    def sum(self, side: ClassScores, power: int = 1) -> float:
        return -float((self.values**power * np.diff(side.weight_from(self.edges))).sum())


def influence(table: CountTable, key: str) -> Iterator[list[Steps]]:
    """Of each chunk's positives and negatives, on "roc_auc" or "average_precision". Needs both classes."""
    if key == "roc_auc":  # on which it averages 0 in each class already
        yield from _on_roc_auc(table)
        return
    by_chunk: Iterable[list[Steps]] = _on_average_precision(table)
    means = [0.0, 0.0]
    if assumes_prevalence(table):  # which fixes each class's total, so what all its cases share has no effect
        by_chunk = list(by_chunk)
        sums = [list(map(Steps.sum, chunk, table.classes)) for chunk in by_chunk]
        means = np.sum(sums, 0) / [side.total for side in table.classes]
    for chunk in by_chunk:
        yield [Steps(values - mean, edges) for (values, edges), mean in zip(chunk, means, strict=True)]


def centred(table: CountTable, by_class: list[Steps]) -> list[Steps]:
    """Less each class's mean, which has no effect where the class's total is fixed."""
    pairs = zip(by_class, table.classes, strict=True)
    return [Steps(steps.values - steps.sum(side) / side.total, steps.edges) for steps, side in pairs]


def placements(table: CountTable, chunk: Chunk) -> tuple[Steps, Steps]:
    """DeLong's: for each positive and each negative, the share of the other class that it ranks rightly."""
    positives, negatives = table.classes
    edges, below, up_to = positive_runs(table, chunk)
    beaten = (negatives.weight_before(below) + negatives.weight_before(up_to)) / (2 * negatives.total)
    above = positives.weight_from(edges) / positives.total
    # Negatives that tie with positives are a run of their own, for which those count half.
    tied = np.flatnonzero(up_to > below)
    above = np.insert(above, tied + 1, (above[tied] + above[tied + 1]) / 2)
    falls = np.insert(up_to, tied, below[tied])
    return Steps(beaten, edges), Steps(above, np.r_[chunk.negatives.start, falls, chunk.negatives.stop])


def _on_roc_auc(table: CountTable) -> Iterator[list[Steps]]:
    for chunk in chunks(table):
        by_class = zip(placements(table, chunk), table.classes, strict=True)
        yield [
            Steps((placed - areas(table).roc_auc) / side.total, edges) for (placed, edges), side in by_class
        ]


def _on_average_precision(table: CountTable) -> Iterator[list[Steps]]:
    """A case moves the precision at every positive that it scores at or above. A positive adds its own."""
    positives, negatives = table.classes
    raised = lowered = np.zeros(1)  # running sums, which each chunk carries on from the last
    for chunk in chunks(table):
        edges, below, _ = positive_runs(table, chunk)
        caught = positives.weight_from(edges)
        flagged = caught[:-1] + negatives.weight_from(below)
        precision, share = caught[:-1] / flagged, -np.diff(caught) / flagged
        raised = raised[-1] + np.cumsum(share * (1 - precision))
        lowered = lowered[-1] + np.cumulative_sum(share * precision, include_initial=True)
        yield [
            Steps((raised + precision - areas(table).average_precision) / positives.total, edges),
            Steps(-lowered / positives.total, np.r_[chunk.negatives.start, below, chunk.negatives.stop]),
        ]
