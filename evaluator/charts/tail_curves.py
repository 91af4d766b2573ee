"""The ROC curve where false alarms are few: zoomed, on a log axis, and as a DET curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from evaluator.charts import theme
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import ClassScores, Counts, CountTable
from evaluator.stats.curves import curve_thresholds
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS
from evaluator.stats.tails.roc import crossing

_ALARMS, _RECALL = "Negatives flagged (false-alarm rate", "Positives caught (recall)"
_TICK_SPACING = 0.14  # of the axis
#: As shares of the usual resolution, since a board holds many of these views and shows one.
_LINE_DETAIL, _BAND_DETAIL = 0.3, 0.1
_POINTS_IN_A_TIE = 20


@dataclass(frozen=True)
class ShareAxis:
    """Shares from `low` to `high`, placed from 0 to 1. Those beyond lie on the edge."""

    title: str
    low: float
    high: float
    #: The most wanted first.
    ticks: Sequence[float]
    warp: Callable[[Floats], Floats] = np.asarray

    def position(self, shares: ArrayLike) -> Floats:
        start, stop = self.warp(np.array([self.low, self.high]))
        return np.asarray(
            (self.warp(np.clip(np.asarray(shares), self.low, self.high)) - start) / (stop - start)
        )

    def layout(self) -> theme.Axis:
        labels = [
            (float(self.position(tick)), np.format_float_positional(100 * tick, 10, trim="-") + "%")
            for tick in self.ticks
            if self.low <= tick <= self.high
        ]
        return theme.labelled_axis(self.title, -0.02, 1.02, theme.spaced(labels, _TICK_SPACING))


_RECALL_AXIS = ShareAxis(_RECALL, 0, 1, (0, 0.25, 0.5, 0.75, 1))


@dataclass(frozen=True)
class RocView:
    name: str
    x: ShareAxis
    y: ShareAxis = _RECALL_AXIS
    #: Whether it shows the share of positives missed, in place of recall.
    misses: bool = False

    @classmethod
    def zoomed(cls, tables: Sequence[CountTable], rate: float) -> Self:
        caught = max(float(crossing(table, rate).interpolated) for table in tables)
        top = next(share for share in (0.1, 0.2, 0.5, 1) if share >= min(1.5 * caught, 1))
        x = ShareAxis(f"{_ALARMS})", 0, rate, (rate, 0, rate / 2))
        return cls("ROC curve, zoomed", x, ShareAxis(_RECALL, 0, top, (0, top / 2, top)))

    @classmethod
    def logarithmic(cls, tables: Sequence[CountTable]) -> Self:
        decades = _decades([table.negatives for table in tables])
        return cls(
            "ROC curve, log axis", ShareAxis(f"{_ALARMS}, log)", decades[-1], 1, [1, *decades], np.log)
        )

    @classmethod
    def det(cls, tables: Sequence[CountTable]) -> Self:
        """Both errors on a normal scale, where classes with normal scores give a straight line."""

        def axis(title: str, sides: Sequence[ClassScores]) -> ShareAxis:
            decades = _decades(sides)
            return ShareAxis(title, decades[-1], 0.99, [0.01, 0.5, *decades, 0.9], ndtri)

        positives, negatives = zip(*(table.classes for table in tables), strict=True)
        return cls(
            "DET curve", axis(f"{_ALARMS})", negatives), axis("Positives missed", positives), misses=True
        )

    def place(self, alarms: ArrayLike, recall: ArrayLike) -> tuple[Floats, Floats]:
        y = np.subtract(1, recall) if self.misses else recall
        return self.x.position(alarms).round(3), self.y.position(y).round(3)

    def marks(self, counts: Counts) -> tuple[Floats, Floats]:
        """A zoomed view has no mark for a threshold beyond it."""
        alarms, recall = _rates(counts)
        x, y = self.place(alarms, recall)
        beyond = (alarms > self.x.high * (1 + 1e-9)) & (self.x.low == 0)
        return np.where(beyond, np.nan, x), np.where(beyond, np.nan, y)

    def line(self, table: CountTable) -> Trace:
        alarms, recall = self._path(*_rates(table.at(_thresholds(table))))
        x, y = self.place(alarms, recall)
        keep = theme.visible(_LINE_DETAIL * x, _LINE_DETAIL * y)
        return theme.line(x[keep], y[keep], "Misses" if self.misses else "Recall")

    def band(self, table: CountTable) -> Trace:
        """The 95% interval of recall at each threshold."""
        thresholds = _thresholds(table)
        alarms, *ends = self._path(
            _rates(table.at(thresholds))[0], *metric_interval(table, "recall", thresholds)
        )
        (x, low), (_, high) = (self.place(alarms, end) for end in ends)
        keep = theme.visible(*(_BAND_DETAIL * each for each in (x, low, high)))
        return theme.band(x[keep], low[keep], high[keep])

    def chart(self, traces: Sequence[Trace]) -> Figure:
        (rates,) = self._path(np.append(0, np.geomspace(1e-9, 1, 200)))
        rates = rates[rates >= 1 - self.y.high] if self.misses else rates[rates <= self.y.high]
        chance = theme.guide(*self.place(rates, rates), "Chance")
        return theme.figure([*traces, chance], self.x.layout(), self.y.layout(), (6, 20, 42, 60))

    def _path(self, alarms: Floats, *others: Floats) -> list[Floats]:
        """The part in view. Ties make a straight line, which needs points along it to bend with the axes."""
        steps = np.arange(len(alarms), dtype=float)
        long = np.flatnonzero(np.diff(self.x.position(alarms)) > 0.01)
        inside = (long[:, None] + np.geomspace(1e-3, 1, _POINTS_IN_A_TIE)).ravel()
        first, last = np.interp([self.x.low, self.x.high], alarms, steps)
        along = np.union1d(np.append(steps, inside), [first, last])
        along = along[(along <= last) & (along >= (first if self.x.low else 0))]
        return [np.interp(along, steps, each) for each in (alarms, *others)]


def _rates(counts: Counts) -> tuple[Floats, Floats]:
    return METRICS["false_alarm_rate"].compute(counts), METRICS["recall"].compute(counts)


def _thresholds(table: CountTable) -> Floats:
    """Descending. Those of any curve are dense at the top, and a DET curve needs the lowest positives too."""
    lowest = table.positives.quantiles(1 - np.geomspace(1e-6, 0.1, 300))
    return np.union1d(curve_thresholds(table), lowest)[::-1]


def _decades(sides: Sequence[ClassScores]) -> list[float]:
    """From 10% down to below the share that one case is."""
    cases = max(side.effective_size for side in sides)
    return [float(f"1e-{power}") for power in range(1, max(math.floor(math.log10(cases)) + 2, 3))]
