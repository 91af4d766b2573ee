"""A task period by period: whether it drifted, and whether each threshold held."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from evaluator import formats
from evaluator.inputs.dataset import Dataset
from evaluator.inputs.structure.record import Structure
from evaluator.notices import Notice, Option
from evaluator.notices import Part as Words
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.choice.goals import Requirement
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.groups.gaps import group_tables
from evaluator.stats.groups.grouping import Grouping
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS
from evaluator.stats.periods.calendar import Periods
from evaluator.stats.periods.drift import SMALLEST_ODDS_RATIO, Drift, find_drift
from evaluator.stats.predictions import Predictions
from evaluator.tasks.parts import Part, parts_of
from evaluator.tasks.rule import Rule

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask

#: What a threshold is judged by, each with its name in a sentence and whether a rise is for the worse.
_WATCHED = {"recall": ("recall", False), "precision": ("precision", False), "flagged": ("workload", True)}


def lower_cuts(thresholds: Floats, review_from: float | None) -> Floats:
    """Where cases stop being cleared. A threshold below the band's start pushes that along."""
    return thresholds if review_from is None else np.minimum(thresholds, review_from)


@once_each
def timeline(task: "BinaryTask") -> "Timeline | None":
    structure = task.source.structure
    if structure.periods is None or structure.days is None:
        return None
    return Timeline(task, structure.periods, structure.periods.grouping(structure.days))


@dataclass(frozen=True, eq=False)
class Timeline:
    task: "BinaryTask"
    periods: Periods
    grouping: Grouping

    @property
    @once_each
    def parts(self) -> list[Part]:
        """The labelled rows of each period. The latest may have none."""
        return parts_of(self.task, self.grouping)[:-1]

    @property
    def labelled(self) -> list[int]:
        return [number for number, part in enumerate(self.parts) if len(part.table)]

    @property
    @once_each
    def unlabelled(self) -> list[CountTable | None]:
        """Each period's rows without a label, all in one class."""
        rows = self.task.source.structure.unlabelled
        if not isinstance(rows, Dataset):
            return [None] * len(self.parts)
        days = rows.source.structure.days
        assert days is not None
        found = group_tables(rows.models[self.task.in_view], self.periods.grouping(days))[:-1]
        return [group.table if len(group.table) else None for group in found]

    @property
    def drift(self) -> Drift | None:
        return _drift(self.task.dataset.predictions, self.task.source.structure)

    def joined(self, *spans: range) -> list[Part]:
        """A part for each span of periods, and a last one for any other periods."""
        part_of = np.full(len(self.grouping.labels), len(spans), dtype=np.uint8)
        for number, span in enumerate(spans):
            part_of[span] = number
        part_of[-1] = len(spans) + 1  # the rows without a date
        labels = (*map(self.named, spans), "others", "undated")
        return parts_of(self.task, Grouping(part_of[self.grouping.codes], labels))[:-1]

    def named(self, span: range) -> str:
        first, last = self.grouping.labels[span[0]], self.grouping.labels[span[-1]]
        return first if first == last else f"{first} to {last}"

    def workload(self, period: int, thresholds: Floats) -> tuple[Floats, Floats, Floats]:
        """The share of all a period's rows that is flagged, labelled or not, with its limits."""
        tables = [table for table in (self.parts[period].table, self.unlabelled[period]) if table]
        if not tables:
            return (np.full(np.shape(thresholds), np.nan),) * 3
        total = sum(table.total for table in tables)
        share = np.sum([table.at(thresholds).sum(("tp", "fp")) for table in tables], 0) / total
        # Averaged limits are right for one table, and on the safe side for two.
        limits = [metric_interval(table, "flagged", thresholds) for table in tables]
        low, high = np.average(limits, 0, [table.total for table in tables])
        return share, low, high

    def prevalence(self, period: int) -> tuple[float, ...]:
        """With its limits. It is the precision of flagging everybody."""
        return tuple(map(float, self.figures(period, "precision", np.asarray(-np.inf))))

    @property
    def recent(self) -> str:
        """The condition that keeps the rows since the last drift."""
        assert self.drift
        return f"{self.task.source.structure.columns['time']}>={self.periods.starts[self.drift.steady_from]}"

    @property
    @once_each
    def lately(self) -> Part:
        """The rows since the last drift."""
        assert self.drift
        return self.joined(range(self.drift.steady_from, self.labelled[-1] + 1))[0]

    @property
    def offer(self) -> tuple[Words, ...]:
        return "For the recent rows alone, give ", Option("where"), f" {self.recent!r}."

    @property
    @once_each
    def _changed_and_others(self) -> list[Part]:
        assert self.drift
        return self.joined(self.drift.changed)

    @property
    def _when(self) -> str:
        assert self.drift
        changed = self.drift.changed
        return f"{'since' if changed.stop == len(self.parts) else 'in'} {self.grouping.labels[changed.start]}"

    @property
    def cause(self) -> str:
        """Whether the prevalence or the scores moved."""
        if len(self.labelled) < 2:
            return f"It takes labels in two {self.periods.unit}s to test for drift."
        if not self.drift:
            return "Neither the prevalence nor the scores show a clear change that matters."
        rose = self.drift.rose
        moves = [
            f"{side} score {'higher' if rose[side] else 'lower'}"
            for side in ("positives", "negatives")
            if side in rose
        ]
        scores = f"The scores moved: {' and '.join(moves)}." if moves else "The scores show no clear change."
        if "prevalence" not in rose:
            return f"{scores} The prevalence shows no clear change."
        now, before = (part.table.prevalence for part in self._changed_and_others)
        if (now > before) != rose["prevalence"] or max(now, before) < 1.1 * min(now, before):
            return f"{scores} The prevalence moved too, at another time."
        return f"The prevalence went from {formats.percent(before)} to {formats.percent(now)}. {scores}"

    def verdicts(
        self, thresholds: Floats, wanted: Sequence[Requirement] = (), review_from: float | None = None
    ) -> list[str]:
        """For each threshold, whether it held, and since when it has not.

        With a review band, a case that is reviewed counts as caught, and as work.
        """
        lower, rule = lower_cuts(thresholds, review_from), "threshold" if review_from is None else "policy"
        watched = {"recall": lower, "precision": thresholds, "flagged": lower}
        changes = [self._worsened(key, cuts) for key, cuts in watched.items()] if self.drift else []
        by_goal = [self._misses(each, thresholds) for each in wanted]
        misses = [" ".join(each[stop] for each in by_goal if each[stop]) for stop in range(len(thresholds))]
        span = formats.plural(len(self.labelled), self.periods.unit)
        verdicts = []
        for stop, miss in enumerate(misses):
            if worse := [change[stop] for change in changes if change[stop]]:
                failed = "has not held" if self._when.startswith("since") else "did not hold"
                verdict = f"The {rule} {failed} {self._when}: {' and '.join(worse[:2])}."
            elif len(self.labelled) < 2:
                verdict = f"It is too early to say whether the {rule} holds."
            elif self.drift:
                verdict = f"The {rule} did no worse {self._when}, though the data changed."
            else:
                verdict = f"The {rule} {'did about the same' if miss else 'held'} over {span}."
            verdicts.append(f"{verdict} {miss}".strip())
        return verdicts

    def _worsened(self, key: str, thresholds: Floats) -> list[str]:
        """Where the changed periods are worse beyond both intervals, and by enough to matter."""
        name, rise_is_worse = _WATCHED[key]
        tables = [part.table for part in self._changed_and_others]
        now, before = (METRICS[key].compute(table.at(thresholds)) for table in tables)
        (low, high), (low_before, high_before) = (metric_interval(table, key, thresholds) for table in tables)
        is_clear = low > high_before if rise_is_worse else high < low_before
        more, less = np.maximum(now, before), np.minimum(now, before)
        is_worse = is_clear & (more * (1 - less) >= SMALLEST_ODDS_RATIO * less * (1 - more))
        moved = "rose" if rise_is_worse else "fell"
        return [
            f"{name} {moved} from {formats.percent(a)} to {formats.percent(b)}" if worse else ""
            for a, b, worse in zip(before.tolist(), now.tolist(), is_worse.tolist(), strict=True)
        ]

    def _misses(self, wanted: Requirement, thresholds: Floats) -> list[str]:
        """Since when the goal has been missed without a break, where some period misses it beyond doubt."""
        wanted = wanted.as_share_of(self.task.costs.volume)
        periods = [*range(len(self.parts))] if wanted.key == "flagged" else self.labelled
        value, low, high = np.array([self.figures(n, wanted.key, thresholds) for n in periods]).swapaxes(0, 1)
        is_missed: Bools = ~wanted.holds(value) & ~np.isnan(value)
        in_last_run = np.logical_and.accumulate(is_missed[::-1])[::-1]
        is_clear = np.asarray((in_last_run & ~wanted.holds(high if wanted.at_least else low)).any(0))
        name = _WATCHED.get(wanted.key, (METRICS[wanted.key].name_in_sentence,))[0]
        opening = f"The goal of {100 * wanted.bound:.4g}% {name} has been missed"
        since = ["throughout", *(f"since {self.grouping.labels[n]}" for n in periods[1:])]
        return [
            f"{opening} {since[first]}." if clear else ""
            for first, clear in zip(in_last_run.argmax(0).tolist(), is_clear.tolist(), strict=True)
        ]

    def figures(self, period: int, key: str, thresholds: Floats) -> tuple[Floats, Floats, Floats]:
        """A metric of the matrix in one period, with its limits."""
        if key == "flagged":
            return self.workload(period, thresholds)
        if not len(table := self.parts[period].table):
            return (np.full(np.shape(thresholds), np.nan),) * 3
        return METRICS[key].compute(table.at(thresholds)), *metric_interval(table, key, thresholds)

    def verdict(self, rule: Rule, wanted: Sequence[Requirement] = ()) -> str:
        return self.verdicts(np.array([rule.threshold]), wanted, rule.review_from)[0]

    def notices(self, rule: Rule | None) -> list[Notice]:
        if not self.drift:
            return []
        verdict = f"{self.verdict(rule)} " if rule else ""
        text = f"The data drifts, so the pooled figures may not hold now. {verdict}{self.cause} "
        return [Notice("drift", text, *self.offer)]


@once_each
def _drift(predictions: Predictions, structure: Structure) -> Drift | None:
    """Kept on the rows, since no scenario changes it."""
    periods, days = structure.periods, structure.days
    assert periods and days is not None
    return find_drift(predictions, periods.grouping(days).codes.astype(np.intp), len(periods.starts))
