"""Thresholds that hold models at one operating point, since their scores need not share a scale."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from evaluator.notices import InputError
from evaluator.stats.arrays import ROUNDING, Floats
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.metrics import METRICS

#: `flagged` is a share of the cases, which suits models on different rows; `number_flagged` counts them.
Hold = Literal["threshold", "recall", "false_alarm_rate", "flagged", "number_flagged"]


def held_value(counts: Counts, hold: Hold) -> Floats:
    """What thresholds really achieve: tied scores move as one block, so a target can be out of step."""
    return counts.tp + counts.fp if hold == "number_flagged" else METRICS[hold].compute(counts)


def matched_thresholds(tables: Sequence[CountTable], hold: Hold, targets: ArrayLike) -> Floats:
    """One row a model, one column a target. Each is one of the model's scores, or infinity to flag nobody.

    A recall is a floor, met by the highest threshold that can. The others are ceilings, met by the lowest.
    """
    wanted = np.asarray(targets, dtype=np.float64)
    return np.array([wanted if hold == "threshold" else _match(table, hold, wanted) for table in tables])


def _match(table: CountTable, hold: Hold, targets: Floats) -> Floats:
    if np.isnan(held_value(table.at(np.inf), hold)):
        metric = METRICS[hold]
        raise InputError(f"{metric.name} cannot be held the same: {metric.undefined_when}.")
    if hold == "recall":
        floor = targets * (1 - ROUNDING)
        found = np.where(floor <= 1, table.positives.quantiles(np.fmin(floor, 1)), table.score_range[0])
        return np.where(floor <= 0, np.inf, found)

    def lowest_within(scores: Floats) -> Floats:
        """Bisect for every target at once, counting the scores whose value lies above it."""
        above = np.zeros(targets.shape, dtype=np.intp)
        for power in reversed(range(len(scores).bit_length())):
            value = held_value(table.at(scores.take(above + 2**power - 1, mode="clip")), hold)
            above = above + 2**power * (value > targets * (1 + ROUNDING))
        return np.where(above < len(scores), scores.take(above, mode="clip"), np.inf)

    return np.asarray(np.min([lowest_within(side.scores) for side in table.classes if len(side)], 0))
