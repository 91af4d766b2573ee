"""One limit on the clean cases that any label flags, shared among the labels. See docs/multilabel.md."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evaluator import formats
from evaluator.notices import InputError, listed
from evaluator.stats.arrays import ROUNDING, Bools, Floats, Ints, ratio
from evaluator.stats.labels.label_rows import LabelPredictions
from evaluator.stats.thresholds import shortest_between


def share_budget(rows: LabelPredictions, share: float, fixed: Mapping[int, float]) -> Floats:
    """Cuts that flag the most cases with a label, within this share of the clean ones. Infinity flags none.

    The search is greedy, so it is not exact. The labels in `fixed` keep those cuts, and spend first.
    """
    gain, cost = rows.row_weights * rows.has_a_label, rows.row_weights * rows.is_clean
    if not cost.any():
        raise InputError("A budget is a share of the cases with no label, and this data has none.")
    cuts = np.full(len(rows.labels), np.inf)
    cuts[list(fixed)] = list(fixed.values())
    flagged = np.asarray((rows.scores >= cuts).any(axis=1))
    budget = share * cost.sum() * (1 + ROUNDING)
    if (spent := cost[flagged].sum()) > budget:
        kept = listed(rows.labels[index] for index in fixed)
        raise InputError(
            f"The labels that keep their threshold ({kept}) already flag "
            f"{formats.percent(spent / cost.sum())} of clean cases. Raise their thresholds, or the budget."
        )
    free = [index for index in range(len(cuts)) if index not in fixed]
    ladders = [_Ladder.of(rows.scores[:, index], gain, cost, budget) for index in free]
    # Small steps can use up the room for one large step that catches more, so that start is tried too.
    tries = [_descend(ladders, flagged, budget - spent, opening) for opening in (False, True)]
    depths = max(tries, key=lambda found: found[0])[1]
    cuts[free] = [ladder.cut(depth) for ladder, depth in zip(ladders, depths, strict=True)]
    return cuts


@dataclass(frozen=True, eq=False)
class _Ladder:
    """One label's rows from its highest score down, as far as the whole budget would reach."""

    rows: Ints
    #: With the next score below them all.
    scores: Floats
    gain: Floats
    cost: Floats

    @classmethod
    def of(cls, scores: Floats, gain: Floats, cost: Floats, budget: float) -> "_Ladder":
        order = np.argsort(-scores)
        order = order[: np.count_nonzero(np.isfinite(scores))]
        rows = order[: np.searchsorted(np.cumsum(cost[order]), budget, "right")]
        below = scores[order[len(rows)]] if len(rows) < len(order) else -np.inf
        return cls(rows, np.append(scores[rows], below), gain[rows], cost[rows])

    def best_step(self, flagged: Bools, room: float, largest: bool = False) -> tuple[float, int]:
        """The most catches for each false alarm, or in all, that going deeper gives. With that depth."""
        is_new = ~flagged[self.rows]
        gain, cost = np.cumsum(self.gain * is_new), np.cumsum(self.cost * is_new)
        allowed = (cost <= room) & (gain > 0) & (self.scores[:-1] > self.scores[1:])  # ties move as one
        if not allowed.any():
            return 0, 0
        merit = gain if largest else ratio(gain, cost + ROUNDING) * allowed
        depth = int(np.argmax(merit * allowed))
        return float(merit[depth]), depth + 1

    def cut(self, depth: int) -> float:
        if not depth:
            return np.inf
        lowest, below = self.scores[depth - 1 : depth + 1].tolist()
        return float(lowest if below == -np.inf else shortest_between(below, lowest))


def _descend(ladders: list[_Ladder], flagged: Bools, room: float, largest: bool) -> tuple[float, list[int]]:
    """What is caught, and each ladder's depth, by taking the best step while there is room."""
    flagged, depths, caught = flagged.copy(), [0] * len(ladders), 0.0
    while True:
        # A step changes the others' merit but little, so each is looked at again only when it comes up.
        queue = [(-ladder.best_step(flagged, room, largest)[0], n) for n, ladder in enumerate(ladders)]
        if not (queue := sorted(entry for entry in queue if entry[0])):
            return caught, depths
        while queue:
            ladder = ladders[n := heapq.heappop(queue)[1]]
            merit, depth = ladder.best_step(flagged, room, largest)
            if merit and not (queue and merit < -queue[0][0]):
                is_new = ~flagged[ladder.rows[:depth]]
                caught += float(ladder.gain[:depth] @ is_new)
                room -= float(ladder.cost[:depth] @ is_new)
                flagged[ladder.rows[:depth]], depths[n] = True, depth
                if largest:
                    largest = False
                    break
            if merit:
                heapq.heappush(queue, (-merit, n))
