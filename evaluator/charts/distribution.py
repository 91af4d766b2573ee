"""Each class's scores along the slider: positives in the upper row, negatives in the lower."""

from dataclasses import dataclass

import numpy as np

from evaluator.charts import theme
from evaluator.charts.score_axis import ScoreAxis
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import ClassScores, CountTable

MOST_DOTS = 400
_ROW_HEIGHT = 0.68  # the rest of a row holds its name
_GOLDEN_RATIO = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Dot:
    score: float
    is_positive: bool
    x: float
    y: float


def dots(table: CountTable, axis: ScoreAxis) -> list[Dot]:
    """One dot a case, or none where cases are many or weighted."""
    if len(table) > MOST_DOTS or any(side.weights is not None for side in table.classes):
        return []
    return [
        # Steps of the golden ratio keep neighbours apart without randomness.
        Dot(score, is_positive, round(x, 4), round(is_positive + 0.1 + (rank * _GOLDEN_RATIO % 1) * 0.52, 3))
        for side, is_positive in zip(table.classes, (True, False), strict=True)
        for rank, (score, x) in enumerate(
            zip(side.scores.tolist(), axis.position(side.scores).tolist(), strict=True)
        )
    ]


def bar_heights(side: ClassScores, axis: ScoreAxis) -> Floats:
    """Scaled to the class's own tallest bar, so that a rare class shows as well as a common one."""
    edges = np.searchsorted(side.scores, np.append(axis.knots[:-1], np.inf))
    weights = np.diff(side.weight_before(edges))
    # A bin that holds anything stays tall enough to see.
    heights = np.where(weights > 0, np.maximum(weights / (weights.max() or 1), 0.035), 0)
    return (_ROW_HEIGHT * heights).round(3)


def histograms(table: CountTable, axis: ScoreAxis, outcomes: tuple[str, str]) -> list[Trace]:
    """Both classes in the colours of two outcomes. The board shows one colouring each side of the line."""
    width = 1 / (len(axis.knots) - 1)
    return [
        {
            "type": "bar",
            "x0": width / 2,
            "dx": width,
            "y": bar_heights(side, axis),
            "base": row,
            "width": width * 0.86,
            "marker": {"color": theme.colour(outcome), "line": {"width": 0}},
        }
        for side, row, outcome in zip(table.classes, (1, 0), outcomes, strict=True)
    ]


def distribution_chart(traces: list[Trace], axis: ScoreAxis) -> Figure:
    rows = theme.axis("", 0, 2, tickvals=[0, 1], showticklabels=False)
    return theme.figure(
        traces, {**axis.layout(), "showgrid": False}, rows, (2, 16, 20, 16), barmode="overlay"
    )
