"""The panels that most boards share: what the macros of `panels.html` draw, and the frames they bind."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evaluator import formats
from evaluator.board.format import Control, Frames
from evaluator.board.stops import MOST_STOPS, threshold_control
from evaluator.charts import confusion, distribution, metric_curves
from evaluator.charts.score_axis import ScoreAxis
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.areas import Areas
from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import CELLS, Counts, CountTable
from evaluator.stats.curves import curve_counts
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS, Metric
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import CATALOGUE

#: Each outcome in plain words, and its technical name.
OUTCOMES = {
    "tp": ("Caught", "true positive"),
    "fn": ("Missed", "false negative"),
    "fp": ("False alarm", "false positive"),
    "tn": ("Cleared", "true negative"),
}
_SHARES_OF: dict[str, dict[str, tuple[str, ...]]] = {
    "row": {"tp": ("tp", "fn"), "fn": ("tp", "fn"), "fp": ("fp", "tn"), "tn": ("fp", "tn")},
    "column": {"tp": ("tp", "fp"), "fp": ("tp", "fp"), "fn": ("fn", "tn"), "tn": ("fn", "tn")},
    "all": dict.fromkeys(CELLS, CELLS),
}


def cell_frames(counts: Counts) -> Frames:
    return {cell: formats.each(formats.count, getattr(counts, cell)) for cell in CELLS}


def count_frames(counts: Counts) -> Frames:
    """The four counts and their total, as text."""
    plurals = np.where(counts.fp == 1, "", "s").tolist()
    return cell_frames(counts) | {"total": formats.each(formats.count, counts.sum()), "fp_plural": plurals}


def matrix_frames(counts: Counts) -> Frames:
    """Each cell's share and the heatmap's shading, for every way of taking shares."""
    frames: Frames = {}
    for mode, wholes in _SHARES_OF.items():
        shares = {cell: ratio(getattr(counts, cell), counts.sum(wholes[cell])) for cell in CELLS}
        frames[f"shading_{mode}"] = confusion.shading(shares)
        for cell, share in shares.items():
            frames[f"{cell}_share_{mode}"] = formats.each(formats.percent, share)
            frames[f"{cell}_whole_{mode}"] = np.where(np.isnan(share), "(no cases)", f"of {mode}").tolist()
    # Counts are shown with shares of the row, so that a rare class stays visible.
    return frames | {name.replace("_row", "_count"): frames[name] for name in frames if name.endswith("_row")}


def metric_texts(counts: Counts, keys: Iterable[str]) -> Frames:
    return {key: written(key, METRICS[key].compute(counts)) for key in keys}


def metric_frames(counts: Counts, keys: Iterable[str]) -> Frames:
    """For each metric: its text, its value as a coordinate (`KEY_at`) and its meaning or why it has none."""
    frames: Frames = {}
    for key in keys:
        metric = METRICS[key]
        values = metric.compute(counts)
        frames[key] = written(key, values)
        frames[f"{key}_at"] = values.round(4)
        undefined = metric.undefined_when.capitalize()
        frames[f"{key}_note"] = [undefined if gap else metric.meaning for gap in np.isnan(values).tolist()]
    return frames


def interval_frames(table: CountTable, thresholds: Floats, keys: Iterable[str]) -> Frames:
    """For each metric, its 95% interval as text (`KEY_range`)."""
    return {f"{key}_range": spans(key, *metric_interval(table, key, thresholds)) for key in keys}


def written(key: str, values: Floats) -> list[str]:
    return formats.each(CATALOGUE[key].written, values)


def spans(key: str, low: Floats, high: Floats) -> list[str]:
    return list(map(formats.span, written(key, low), written(key, high)))


def from_to(lows: Iterable[str], highs: Iterable[str]) -> list[str]:
    return [low if low == high else f"{low} to {high}" for low, high in zip(lows, highs, strict=True)]


def _original_score(threshold: float) -> str:
    if np.isinf(threshold):
        return "below every original score" if threshold < 0 else "above every original score"
    return f"original score {formats.decimal(threshold) if 0.1 < threshold < 1 else f'{threshold:.4g}'}"


@dataclass(frozen=True, eq=False)
class Panels:
    """The figures of one count table under one threshold control, each made when a template asks for it."""

    table: CountTable
    areas: Areas
    axis: ScoreAxis
    control: Control
    positive: str
    negative: str
    #: Whether the curves carry their pointwise 95% bands.
    bands: bool = False
    #: Other curves, such as each fold's, drawn faintly behind.
    behind: Sequence[Counts] = ()

    outcomes = OUTCOMES
    metrics = METRICS

    @classmethod
    def of(
        cls,
        task: BinaryTask,
        include: Iterable[float] = (),
        stretched: bool | None = None,
        most_stops: int = MOST_STOPS,
    ) -> Self:
        dataset, table = task.dataset, task.table
        axis = ScoreAxis.of(table, stretched)
        if task.has_scores:
            control = threshold_control(table, axis, include, most_stops)
            if (originals := task.original_thresholds(control.values)) is not None:
                control = replace(control, asides=formats.each(_original_score, originals))
        else:
            control = Control.still()
        return cls(table, task.areas, axis, control, dataset.positive, dataset.negative)

    @property
    def has_slider(self) -> bool:
        return len(self.control.values) > 1

    @cached_property
    def counts(self) -> Counts:
        return self.table.at(self.control.values)

    def frames(self, metrics: Iterable[str] = ()) -> Frames:
        """What the distribution, sentence, matrix and curves bind, and the cards of these metrics."""
        keys = dict.fromkeys([*metrics, "precision", "recall", "false_alarm_rate"])
        return count_frames(self.counts) | matrix_frames(self.counts) | metric_frames(self.counts, keys)

    @cached_property
    def dots(self) -> list[distribution.Dot]:
        return distribution.dots(self.table, self.axis)

    def distribution(self, outcomes: tuple[str, str]) -> Figure:
        bars = [] if self.dots else distribution.histograms(self.table, self.axis, outcomes)
        return distribution.distribution_chart(bars, self.axis)

    def matrix(self) -> Figure:
        return confusion.confusion_chart()

    def pr(self) -> Figure:
        traces = self._curves(metric_curves.pr_line, metric_curves.pr_band)
        return metric_curves.pr_chart(traces, self.table.prevalence)

    def roc(self) -> Figure:
        return metric_curves.roc_chart(self._curves(metric_curves.roc_line, metric_curves.roc_band))

    def _curves(self, line: Callable[[Counts], Trace], band: Callable[[CountTable], Trace]) -> list[Trace]:
        behind = [metric_curves.faint(line(curve)) for curve in self.behind]
        return [*behind, *([band(self.table)] if self.bands else []), line(self.curve)]

    @staticmethod
    def formula(metric: Metric) -> list[str]:
        """Text and column names by turns."""
        return re.split(r"\{(\w+)\}", metric.formula)

    @cached_property
    def curve(self) -> Counts:
        return curve_counts(self.table)
