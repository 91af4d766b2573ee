"""A task's figures at low false-alarm rates, and whether it has the negatives to measure them."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evaluator import formats
from evaluator.notices import Notice
from evaluator.stats.bins import within_bins
from evaluator.stats.choice.goals import Requirement
from evaluator.stats.comparison.differences import Comparison, Contest
from evaluator.stats.comparison.tail_tests import compare_equal_errors, compare_partial_auc, compare_recall
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.variances import clumps
from evaluator.stats.tails import limits, roc
from evaluator.stats.thresholds import short_threshold

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask

Limits = tuple[float, float]
FIXED_RATES = (0.1, 0.01, 0.001, 0.0001, 0.00001, 0.000001)


@dataclass(frozen=True)
class Reading:
    """A figure that is read off the ROC curve, given a false-alarm rate. NaN without both classes."""

    of: Callable[[CountTable, float], float]
    limits_of: Callable[[CountTable, float], Limits]
    compare: Callable[[Contest, float], Comparison]

    def value(self, table: CountTable, rate: float) -> float:
        return self.of(table, rate) if table.has_both_classes else math.nan

    def limits(self, table: CountTable, rate: float) -> Limits:
        return _limits(table, self, rate) if table.has_both_classes else (math.nan, math.nan)

    def worst_error(self, table: CountTable, rate: float) -> float:
        """At the extremes, each bin's positives all rank above its negatives, or all below."""
        if not table.binned:
            return 0.0
        extremes = (self.value(within_bins(table, *shares), rate) for shares in ((0, 1), (1, 0)))
        return max(abs(extreme - self.value(table, rate)) for extreme in extremes)


@once_each
def _limits(table: CountTable, reading: Reading, rate: float) -> Limits:
    (low, high), error = reading.limits_of(table, rate), reading.worst_error(table, rate)
    return max(low - error, 0.0), min(high + error, 1.0)


PARTIAL_AUC = Reading(roc.partial_auc, limits.partial_auc_limits, compare_partial_auc)
RECALL = Reading(roc.recall_within, limits.recall_limits, compare_recall)
EER = Reading(
    lambda table, _: roc.equal_error_rate(table),
    lambda table, _: limits.equal_error_limits(table),
    lambda contest, _: compare_equal_errors(contest),
)
#: By the key of their metric.
READINGS = {"partial_auc": PARTIAL_AUC, "recall_at_max_fpr": RECALL, "eer": EER}


def as_rate(rate: float) -> str:
    return f"{100 * rate:.10f}".rstrip("0").rstrip(".") + "%"


def rates_for(table: CountTable, max_fpr: float | None) -> list[float]:
    """Descending: any that was asked for, and the fixed ones that allow at least one false alarm."""
    reached = [rate for rate in FIXED_RATES if rate * clumps(table.negatives) >= 1 - 1e-9]
    return sorted({*reached, *filter(None, [max_fpr])} or {FIXED_RATES[0]}, reverse=True)


def usual_rate(table: CountTable) -> float:
    """What to read up to where none is asked for: 1%, if there are negatives enough."""
    return 0.1 if limits.has_too_few_negatives(table, 0.01) else 0.01


def reaches_low_rates(task: "BinaryTask") -> bool:
    """Whether one was asked for, or there are the negatives to measure 1%."""
    if not (task.has_scores and task.table.has_both_classes):
        return False
    return task.scenario.max_fpr is not None or not limits.has_too_few_negatives(task.table, 0.01)


def works_at_low_rates(task: "BinaryTask") -> bool:
    """Whether one is also likely to be used: it was asked for, or positives are rare or easily caught."""
    if not reaches_low_rates(task):
        return False
    table = task.table
    return bool(task.scenario.max_fpr) or table.prevalence <= 0.05 or roc.recall_within(table, 0.01) >= 0.5


def reading_errors(table: CountTable, max_fpr: float | None) -> dict[str, float]:
    """The most that bins can have moved each of those that are defined."""
    return {
        key: each.worst_error(table, max_fpr or 1) for key, each in READINGS.items() if max_fpr or each is EER
    }


def thresholds_at_rates(task: "BinaryTask") -> list[float]:
    table = task.table
    rates = rates_for(table, task.scenario.max_fpr) if task.has_scores and table.has_both_classes else []
    return [_threshold(table, rate) for rate in rates]


def _threshold(table: CountTable, rate: float) -> float:
    return short_threshold(table, roc.threshold_within(table, rate))


def recall_at_rates(table: CountTable, max_fpr: float | None) -> list[dict[str, Any]]:
    """As plain data, a row for each rate."""
    rows = []
    for rate in rates_for(table, max_fpr) if table.has_both_classes else ():
        threshold = _threshold(table, rate)
        rows.append(
            {
                "fpr": rate,
                "recall": RECALL.value(table, rate),
                "interval": list(RECALL.limits(table, rate)),
                "threshold": threshold,
                "false_alarms": float(table.at(threshold).fp),
                "too_few_negatives": limits.has_too_few_negatives(table, rate),
            }
        )
    return rows


def tail_notices(table: CountTable, asked: Iterable[Requirement]) -> Iterator[Notice]:
    """Of each false-alarm rate that these requirements name."""
    for wanted in asked:
        if wanted.key in ("false_alarm_rate", "specificity"):
            yield from check_rate(
                table, round(1 - wanted.bound, 12) if wanted.key == "specificity" else wanted.bound
            )


def check_rate(table: CountTable, rate: float | None) -> Iterator[Notice]:
    if rate and table.has_both_classes and limits.has_too_few_negatives(table, rate):
        negatives = clumps(table.negatives)
        worth = ", which is what they are worth as independent cases" * (table.sampled or table.has_subjects)
        yield Notice(
            "too_few_for_rate",
            f"There are too few negatives for a false-alarm rate of {as_rate(rate)}: it is only "
            f"{rate * negatives:.2g} in {negatives:,.0f}{worth}, so the very highest scores decide. "
            f"Measuring it takes {formats.count(math.ceil(limits.FEWEST_FALSE_ALARMS / rate))} negatives.",
        )
