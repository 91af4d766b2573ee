"""95% intervals for figures read off the ROC curve. See docs/methods.md."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import UNSEEN_CASES, Cells, Z, area_margins, proportion_interval
from evaluator.stats.intervals.influence import Steps, centred
from evaluator.stats.intervals.variances import clumps, variances_of
from evaluator.stats.metrics import METRICS
from evaluator.stats.tails import roc

#: With fewer false alarms than this, a rate is set by a handful of negatives.
FEWEST_FALSE_ALARMS = 10
_ANGLES = np.radians(np.arange(5, 90, 10))[:, None]
_MIDPOINTS = np.arange(0.5, 32) / 32


def has_too_few_negatives(table: CountTable, rate: float) -> bool:
    return rate * clumps(table.negatives) < FEWEST_FALSE_ALARMS * (1 - 1e-9)


@dataclass(frozen=True)
class _Band:
    """Limits for the curve near one threshold. Both the recall and the false-alarm rate are uncertain."""

    table: CountTable
    #: The numbers of independent cases that each class is worth there.
    positives: float
    negatives: float
    #: How far subjects make misses and false alarms come together, from 0 to 1.
    correlation: float

    @classmethod
    def near(cls, table: CountTable, rate: float) -> Self:
        cells = Cells.at(table, roc.threshold_within(table, rate))
        counts, variances = cells.counts.stacked(), cells.variances.stacked()
        sizes = []
        for number, key in enumerate(("recall", "false_alarm_rate")):
            (flagged, rest), squares = counts[number::2], variances[number::2]
            # The cases on one side of the threshold may be heavier than their class's.
            local = ratio(flagged * rest * (flagged + rest) ** 2, squares @ [rest**2, flagged**2])
            size = np.fmin(table.classes[number].effective_size, local)
            sizes.append(float(size / cells.design_effect(METRICS[key].compute)))
        correlation = 0.0
        if cells.products is not None:
            tp, fp, fn, tn = counts
            slopes = np.array([[-fn, 0, tp, 0], [0, tn, 0, -fp]])
            (misses, both), (_, alarms) = slopes @ cells.products @ slopes.T
            correlation = float(np.clip(np.nan_to_num(ratio(both, np.sqrt(abs(misses * alarms)))), 0, 1))
        return cls(table, sizes[0], sizes[1], correlation)

    def limit(self, rates: Floats, upper: bool, interpolated: bool) -> Floats:
        """The furthest recall among the ways of sharing one 95% allowance between the two classes."""
        sign = 1 if upper else -1
        for_negatives = Z * np.cos(_ANGLES)
        for_positives = Z * np.sin(np.minimum(_ANGLES + np.arcsin(self.correlation), np.pi / 2))
        reach = for_negatives * np.sqrt(rates * (1 - rates) / self.negatives) + 0.5 / self.negatives
        moved = rates + sign * reach
        at = roc.crossing(self.table, np.clip(moved, 0, 1))
        recall = np.where(moved < 0, 0, at.interpolated if interpolated else at.recall)
        ends = proportion_interval(recall, self.positives, for_positives)[upper]
        return np.asarray(np.max(ends, 0) if upper else np.min(ends, 0))


def recall_limits(table: CountTable, rate: float) -> tuple[float, float]:
    """They allow for the threshold having been found on these negatives."""
    if rate == 1:
        return 1.0, 1.0
    band = _Band.near(table, rate)
    low, high = (band.limit(np.array([rate]), upper, interpolated=False).item() for upper in (False, True))
    return low, high


def equal_error_limits(table: CountTable) -> tuple[float, float]:
    """The equal error rates of the best and the worst curve in the band."""
    band = _Band.near(table, roc.equal_error_rate(table))

    def of_curve(upper: bool) -> float:
        return roc.first_rate(
            lambda rates: 1 - band.limit(rates, upper, interpolated=True) <= rates, rounds=4
        )

    return of_curve(True), of_curve(False)


@once_each
def partial_auc_limits(table: CountTable, rate: float) -> tuple[float, float]:
    """As for the whole AUC: a t interval on the log-odds scale, widened for cases that were not seen."""
    if not table.has_two_of_each:
        return np.nan, np.nan
    mean, variances = roc.mean_recall(table, rate), variances_of(table, [mean_recall_influence(table, rate)])
    positives, negatives = (side.effective_subjects - 1 for side in table.classes)
    freedoms = np.maximum([positives, min(negatives, rate * clumps(table.negatives))], 1)
    margins = area_margins(mean, variances, freedoms, clumps(table.positives))
    down, up = np.hypot(margins, shifted_by_negatives(table, rate, UNSEEN_CASES)).tolist()
    return roc.standardised(max(mean - down, 0), rate), roc.standardised(min(mean + up, 1), rate)


def shifted_by_negatives(table: CountTable, rate: float, number: float) -> tuple[float, float]:
    """What the mean recall would lose to so many more negatives at the top, and gain by so many fewer."""
    shift = number / clumps(table.negatives)

    def area(start: float, width: float) -> float:
        rates = np.minimum(start + width * _MIDPOINTS, 1)
        return width * float(roc.crossing(table, rates).interpolated.mean())

    width = min(shift, rate)
    return area(rate - width, width) / rate, (area(max(rate, shift), width) - area(0, width)) / rate


def mean_recall_influence(table: CountTable, rate: float) -> list[Steps]:
    by_class = [roc.positive_placements(table, rate), roc.negative_placements(table, rate)]
    return _of_class_means(table, by_class)


def equal_error_influence(table: CountTable) -> list[Steps]:
    """It moves with the misses and with the false alarms, in shares that the curve's slope decides."""
    rate = roc.equal_error_rate(table)
    cases = min(map(clumps, table.classes))
    reach = 2 * np.sqrt(rate * (1 - rate) / cases) + 1 / cases
    ends = np.clip([rate - reach, rate + reach], 0, 1)
    rise, run = np.ptp(roc.crossing(table, ends).interpolated), np.ptp(ends)
    at = roc.crossing(table, rate)
    by_class = []
    for side, share in zip(table.classes, (-run, rise) / (rise + run), strict=True):
        ties = [np.searchsorted(side.scores, at.score, end) for end in ("left", "right")]
        by_class.append(Steps(share * np.array([0, at.filled, 1]), np.array([0, *ties, len(side)])))
    return _of_class_means(table, by_class)


def _of_class_means(table: CountTable, by_class: list[Steps]) -> list[Steps]:
    """From what each case adds to its class's mean, to the derivative by its weight."""
    pairs = zip(centred(table, by_class), table.classes, strict=True)
    return [Steps(steps.values / side.total, steps.edges) for steps, side in pairs]
