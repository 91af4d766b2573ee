"""The panels of a problem with more than two classes, which `class_panels.html` draws."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from evaluator import formats
from evaluator.board.format import Control, Frames
from evaluator.board.stops import threshold_control
from evaluator.charts import distribution, many_classes
from evaluator.charts.score_axis import ScoreAxis
from evaluator.charts.theme import Figure
from evaluator.stats.arrays import Floats, Ints
from evaluator.stats.classes.class_counts import class_matrix, most_confused, right_calls
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import ClassPredictions
from evaluator.views.panels import count_frames

CONTROL = "Confidence threshold"
#: How many classes fit a matrix with numbers, and a heatmap without.
MOST_WRITTEN, MOST_SHADED = 12, 120
PAIRS = 6
#: Stops times cells of the matrix, which bounds the size of a board.
_MOST_CELLS = 1_500_000
_CROWDED_ABOVE = 0.98


@dataclass(frozen=True, eq=False)
class ClassPanels:
    predictions: ClassPredictions
    #: Of `right_calls`.
    calls: CountTable
    axis: ScoreAxis
    control: Control

    pairs = PAIRS

    @classmethod
    def of(cls, predictions: ClassPredictions, include: Iterable[float] = ()) -> Self:
        calls, confidence = CountTable.of(right_calls(predictions)), predictions.confidence
        if confidence is None:
            return cls(predictions, calls, ScoreAxis.between(0, 1), Control.still(CONTROL, 0))
        axis = ScoreAxis.of(
            calls, bool(np.median(confidence[:: len(confidence) // 10_000 + 1]) > _CROWDED_ABOVE)
        )
        most = int(np.clip(_MOST_CELLS // len(predictions.classes) ** 2, 30, 1000))
        stops = threshold_control(calls, axis, [0, *include], most)
        end = int(np.searchsorted(stops.values, 1, "right"))  # a confidence cannot be asked to pass 1
        control = Control(CONTROL, stops.values[:end], stops.labels[:end], stops.positions[:end])
        return cls(predictions, calls, axis, control)

    @property
    def names(self) -> tuple[str, ...]:
        return self.predictions.classes

    @property
    def has_slider(self) -> bool:
        return self.predictions.confidence is not None

    @cached_property
    def matrices(self) -> Floats:
        """One for each stop. The first has every case."""
        if self.has_slider:
            return class_matrix(self.predictions, self.control.values)
        return class_matrix(self.predictions)[None]

    @cached_property
    def written(self) -> Ints:
        """The classes of the matrix with numbers: all, or those of the fullest cells off the diagonal."""
        confused = most_confused(self.matrices[0], len(self.names))
        ranked = [index for cell in confused for index in (cell.actual, cell.predicted)]
        return np.sort(list(dict.fromkeys([*ranked, *range(len(self.names))]))[:MOST_WRITTEN])

    @cached_property
    def shaded(self) -> Ints:
        """The classes of the heatmap: all, or those with the most mistakes."""
        matrix = self.matrices[0]
        mistakes = matrix.sum(0) + matrix.sum(1) - 2 * matrix.diagonal()
        return np.sort(np.argsort(-mistakes, kind="stable")[:MOST_SHADED])

    def frames(self) -> Frames:
        """What the slider, the sentence and the matrix with numbers bind."""
        counts = self.calls.at(self.control.values)
        frames = count_frames(counts) | {"answered": formats.each(formats.count, counts.tp + counts.fp)}
        shading = self._shading(self.written)
        for row, actual in enumerate(self.written):
            for column, predicted in enumerate(self.written):
                if (cells := self.matrices[:, actual, predicted])[0]:
                    frames[f"cell{actual}_{predicted}"] = formats.each(formats.count, cells)
                    frames[f"depth{actual}_{predicted}"] = abs(shading[:, row, column])
        return frames

    def heatmap_frames(self) -> Frames:
        return {"shading": self._shading(self.shaded)} if len(self.names) > MOST_WRITTEN else {}

    def pair_frames(self) -> Frames:
        """The most confused pairs at each stop, by rank. A rank that no pair fills is hidden."""
        found = [most_confused(matrix, PAIRS) for matrix in self.matrices]
        frames: Frames = {"has_mistakes": [bool(pairs) for pairs in found]}
        for rank in range(PAIRS):
            pairs = [pairs[rank] if rank < len(pairs) else None for pairs in found]
            frames |= {
                f"no_pair{rank}": [pair is None for pair in pairs],
                f"pair_actual{rank}": [self.names[pair.actual] if pair else "" for pair in pairs],
                f"pair_predicted{rank}": [self.names[pair.predicted] if pair else "" for pair in pairs],
                f"pair_count{rank}": [formats.count(pair.count) if pair else "" for pair in pairs],
                f"pair_share{rank}": [formats.percent(pair.share) if pair else "" for pair in pairs],
            }
        return frames

    def confidence(self, shades: tuple[str, str]) -> Figure:
        return distribution.distribution_chart(
            distribution.histograms(self.calls, self.axis, shades), self.axis
        )

    def heatmap(self, room: int) -> Figure:
        return many_classes.class_heatmap(len(self.shaded), room)

    def _shading(self, chosen: Ints) -> Ints:
        rows = self.matrices[:, chosen]
        return many_classes.shading(rows[:, :, chosen], rows.sum(-1))
