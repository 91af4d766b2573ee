"""The frames of one row in a table of models or groups: its counts, and its rates with their intervals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.areas import areas
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import CountTable
from evaluator.stats.intervals.bounds import area_interval, metric_interval
from evaluator.stats.metrics import METRICS
from evaluator.views.panels import cell_frames, spans, written


def row_frames(row: int, table: CountTable, thresholds: Floats, keys: Iterable[str]) -> Frames:
    """Columns end in the row's number: `tp0`, `recall0`, `recall_range0`, `recall_at0` and so on."""
    counts = table.at(thresholds)
    frames = cell_frames(counts)
    for key in keys:
        metric = METRICS[key]
        values, (low, high) = metric.compute(counts), metric_interval(table, key, thresholds)
        frames |= {
            key: written(key, values),
            f"{key}_range": np.where(np.isnan(values), metric.undefined_when, spans(key, low, high)).tolist(),
            f"{key}_at": values.round(4),
            f"{key}_low": low.round(3),
            f"{key}_high": high.round(3),
        }
    return {f"{name}{row}": column for name, column in frames.items()}


@dataclass(frozen=True)
class Area:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, table: CountTable, key: str) -> Self:
        if not table.has_both_classes:
            return cls(np.nan, np.nan, np.nan)
        return cls(getattr(areas(table), key), *area_interval(table, key))

    @property
    def interval(self) -> str:
        if np.isnan(self.value):
            return "there is only one class"
        return formats.span(formats.decimal(self.low), formats.decimal(self.high))


def points(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    if 0.001 <= abs(difference) < 0.00995:  # or it and both ends of its interval can read alike
        return f"{100 * difference:.2f}"
    return formats.percent(difference).removesuffix("%")
