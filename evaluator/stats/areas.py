"""ROC AUC and average precision, exact on all rows, from one pass over the positives."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise, starmap
from typing import NamedTuple, Self

import numpy as np

from evaluator.stats.arrays import Floats, Ints, below_and_up_to, run_starts
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import in_parallel, once_each

_CHUNK = 1 << 15  # shares the work between threads, and keeps temporary arrays inside the processor's cache


@dataclass(frozen=True)
class Areas:
    """NaN where undefined: AUC needs both classes, and AP needs a positive."""

    roc_auc: float
    average_precision: float


class Chunk(NamedTuple):
    """The entries of each class in one range of scores."""

    positives: slice
    negatives: slice


def chunks(table: CountTable) -> list[Chunk]:
    """All entries, ascending. Each chunk begins where a score does, so that ties stay together."""
    cuts = np.unique(table.positives.scores[::_CHUNK])[1:]
    edges = ([0, *np.searchsorted(side.scores, cuts), len(side)] for side in table.classes)
    return list(map(Chunk, *(starmap(slice, pairwise(each)) for each in edges)))


def positive_runs(table: CountTable, chunk: Chunk) -> tuple[Ints, Ints, Ints]:
    """The edges of runs of tied positives, and how many negatives lie below each run, and at or below it."""
    starts = run_starts(table.positives.scores[chunk.positives]) + chunk.positives.start
    below, up_to = below_and_up_to(table.negatives.scores[chunk.negatives], table.positives.scores[starts])
    return (
        np.append(starts, chunk.positives.stop),
        below + chunk.negatives.start,
        up_to + chunk.negatives.start,
    )


class _Rises(NamedTuple):
    """Where a chunk's runs of tied positives raise the curves."""

    gained: Floats
    #: False alarms for each positive caught, from that run up.
    odds: Floats
    #: Twice the weight of the pairs that are ranked rightly, with ties as half.
    pairs_twice: float

    @classmethod
    def of(cls, table: CountTable, chunk: Chunk) -> Self:
        (positives, negatives), (edges, below, up_to) = table.classes, positive_runs(table, chunk)
        caught = positives.weight_from(edges)
        tp, gained = caught[:-1], caught[:-1] - caught[1:]
        outranked_twice = negatives.weight_before(below) + negatives.weight_before(up_to)
        return cls(gained, negatives.weight_from(below) / tp, float((gained * outranked_twice).sum()))

    def sums(self, negatives_count: float = 1) -> tuple[float, float]:
        """Of the pairs and of the precisions, if each negative counts so many times."""
        return self.pairs_twice, float((self.gained / (1 + negatives_count * self.odds)).sum())


@once_each
def _kept_rises(table: CountTable) -> list[_Rises]:
    """Only for a table that is asked about other prevalences: they take more memory than its positives."""
    return in_parallel(partial(_Rises.of, table), chunks(table), len(table))


@once_each
def areas(table: CountTable) -> Areas:
    if not len(table.positives):
        return Areas(np.nan, np.nan)
    positives, negatives = (table.observed or table).classes
    if table.observed is None:
        sums = in_parallel(lambda chunk: _Rises.of(table, chunk).sums(), chunks(table), len(table))
    else:
        negatives_count = (table.negatives.scale / negatives.scale) / (
            table.positives.scale / positives.scale
        )
        sums = [rises.sums(negatives_count) for rises in _kept_rises(table.observed)]
    pairs_twice, precisions = np.sum(sums, 0)
    roc_auc = pairs_twice / (2 * positives.total * negatives.total) if len(negatives) else np.nan
    # Rounding in weighted sums can pass 1 by a hair.
    return Areas(*np.minimum([roc_auc, precisions / positives.total], 1).tolist())
