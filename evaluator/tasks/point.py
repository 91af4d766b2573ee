"""A two-class task under one rule: its counts, metrics and intervals, and why any is undefined."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsFloat

from evaluator import formats
from evaluator.notices import InputError, Notice, listed, quoted
from evaluator.stats.choice.band import Band
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.stats.counts import CELLS, Counts
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS
from evaluator.stats.thresholds import edge_used
from evaluator.tasks.catalogue import TWO_CLASS, TaskMetric
from evaluator.tasks.classifier import as_classifier
from evaluator.tasks.held_out import expected_of
from evaluator.tasks.rule import Rule

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask

WITH_INTERVALS = [key for key, each in TWO_CLASS.items() if not isinstance(each, TaskMetric) or each.limits]


def as_count(weight: SupportsFloat) -> float:
    """An int where it is whole, so that it is written as one."""
    count = float(weight)
    return int(count) if count.is_integer() and count < 2**53 else count


@dataclass(frozen=True, eq=False, repr=False)
class Point:
    """The four counts and every key of `TWO_CLASS` are attributes. An undefined metric is NaN."""

    task: "BinaryTask"
    rule: Rule

    def __getattr__(self, key: str) -> float:
        if key in CELLS:
            return as_count(getattr(self.counts, key))
        if key in TWO_CLASS:
            return math.nan if isinstance(value := self._value_or_reason(key), str) else value
        raise AttributeError(f"A point has no {key!r}. Its metrics are {', '.join(TWO_CLASS)}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *CELLS, *TWO_CLASS]

    def __repr__(self) -> str:
        counts = ", ".join(f"{cell}={getattr(self, cell)}" for cell in CELLS)
        band = f"review_from={formats.exact(self.review.low)}, " if self.review else ""
        return f"Point(threshold={formats.exact(self.threshold)}, {band}{counts})"

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    @once_each
    def counts(self) -> Counts:
        return self.task.table.at(self.threshold)

    @property
    def review_from(self) -> float | None:
        return self.rule.review_from

    @property
    def review(self) -> Band | None:
        """The whole policy, where it has a review band. The point's own figures are at the threshold."""
        return None if self.review_from is None else Band(self.task.costs, self.review_from, self.threshold)

    def of_policy(self, key: str) -> float:
        """A metric as a goal means it: with a review band, at the cut that it judges."""
        if self.review and key in self.review.keys:
            return self.review.value(key)
        return 0 if key == "reviewed" else getattr(self, key)

    @property
    def edge(self) -> float:
        """The threshold that the counts are exact for. It differs only from one inside a bin of scores."""
        return edge_used(self.task.table, self.threshold)

    @property
    def notices(self) -> list[Notice]:
        return self.task.notices(self.rule)

    @property
    def choice(self) -> Choice | None:
        return self.task.choice_behind(self.rule)

    @property
    def expected(self) -> Outlook | None:
        """Results on new data, where the threshold was tuned on enough cases to tell."""
        found = expected_of(self.task, choice) if (choice := self.choice) else None
        return found if isinstance(found, Outlook) else None

    def why_undefined(self, key: str) -> str | None:
        if key not in TWO_CLASS:
            raise InputError(f"There is no metric {quoted(key)}, only {listed(TWO_CLASS)}.")
        return reason if isinstance(reason := self._value_or_reason(key), str) else None

    def interval(self, key: str) -> tuple[float, float]:
        """95% limits, which hold at a threshold fixed in advance. At a tuned one, see `expected`."""
        if key not in WITH_INTERVALS:
            raise InputError(f"There is no interval for {quoted(key)}, only for {listed(WITH_INTERVALS)}.")
        if self.why_undefined(key):
            return math.nan, math.nan
        if isinstance(metric := TWO_CLASS[key], TaskMetric) and metric.limits:
            low, high = metric.limits(self.task, self.threshold)
        else:
            low, high = metric_interval(self.task.table, key, self.threshold)
        return float(low), float(high)

    def to_sklearn(self, model: Any) -> Any:
        """A fitted `FixedThresholdClassifier` around the fitted `model`, which makes this point's calls."""
        return as_classifier(self.task, self.rule, model)

    def _value_or_reason(self, key: str) -> float | str:
        if isinstance(metric := TWO_CLASS[key], TaskMetric):
            found = self.task.lacks(metric.needs) or metric.value(self.task, self.threshold)
        else:
            found = METRICS[key].compute(self.counts)
        if isinstance(found, str):
            return found
        return metric.undefined_when if math.isnan(found) else float(found)
