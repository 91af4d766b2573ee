"""Where a score lies along the slider, and along every chart that runs with it."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator import formats
from evaluator.charts import theme
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import CountTable
from evaluator.stats.thresholds import short_threshold, shortest_between

_BINS = 100
_TICK_SPACING = 0.15  # of the axis: room for 0.0001 on a phone


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    """Ascending knots, spaced evenly from position 0 to 1. They are also the edges of histogram bins."""

    knots: Floats
    #: Scores worth labelling, the most wanted first.
    ticks: list[float]
    #: How it is stretched; empty where it is not.
    stretch: str = ""

    @classmethod
    def of(cls, table: CountTable, stretched: bool | None = None) -> Self:
        """Left to itself, it stretches only where a plain axis would hide the scores."""
        if not (is_crowded(table) if stretched is None else stretched):
            return cls._linear(table)
        return cls._log_odds(table) if table.holds_probabilities else cls._rank(table)

    @classmethod
    def between(cls, low: float, high: float) -> Self:
        return cls(round_numbers(low, high, _BINS), round_numbers(low, high, 5).tolist())

    @classmethod
    def _linear(cls, table: CountTable) -> Self:
        low, high = table.score_range
        # Room above the highest score, for its bin and for the threshold that flags nobody.
        if table.holds_probabilities:
            return cls.between(0, 1 if high < 1 else 1.01)
        return cls.between(low, short_threshold(table, math.inf))

    @classmethod
    def _log_odds(cls, table: CountTable) -> Self:
        ends = np.concatenate([side.quantiles(np.array([0.001, 0.999])) for side in table.classes])
        ends = np.clip([ends.min(), ends.max()], 1e-9, 1 - 1e-9)
        low, high = np.log(ends / (1 - ends))
        inner = 1 / (1 + np.exp(-np.linspace(low - 0.1, high + 0.1, _BINS - 1)))
        tails = [tick for power in range(1, 10) for tick in (10.0**-power, round(1 - 10.0**-power, power))]
        return cls(np.concatenate([[0], inner, [1]]), [0.5, *tails], "log-odds")

    @classmethod
    def _rank(cls, table: CountTable) -> Self:
        shares = np.linspace(0, 1, _BINS // 2)
        scores = np.unique(np.concatenate([side.quantiles(shares) for side in table.classes]))
        knots = np.append(scores, short_threshold(table, math.inf))
        ticks = [
            shortest_between(*pair) for pair in zip(knots[:-2].tolist(), knots[1:-1].tolist(), strict=True)
        ]
        return cls(knots, sorted(ticks, key=lambda tick: len(formats.exact(tick))), "rank")

    def position(self, scores: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(scores), self.knots, np.linspace(0, 1, len(self.knots))))

    def score_at(self, positions: Floats) -> Floats:
        return np.interp(positions, np.linspace(0, 1, len(self.knots)), self.knots)

    def labels(self) -> dict[float, str]:
        """By position."""
        inside = [tick for tick in self.ticks if self.knots[0] <= tick <= self.knots[-1]]
        return theme.spaced(((float(self.position(t)), formats.exact(t)) for t in inside), _TICK_SPACING)

    def layout(self, title: str = "") -> theme.Axis:
        if title and self.stretch:
            title += f" ({self.stretch} axis)"
        return theme.labelled_axis(title, 0, 1, self.labels())


def is_crowded(table: CountTable) -> bool:
    """Whether 30% of the positives and 95% of the negatives lie in the lowest tenth of a plain axis."""
    low, high = (0, 1) if table.holds_probabilities else table.score_range
    bulk = [
        side.quantiles(np.array([share]))[0]
        for side, share in zip(table.classes, (0.7, 0.05), strict=True)
        if len(side)
    ]
    return bool(max(bulk) - low < (high - low) / 10)


def round_numbers(low: float, high: float, about: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten that span the range, each the float nearest its decimal."""
    start, stop = Decimal(formats.exact(low)), Decimal(formats.exact(high))
    rough = (stop - start) / about
    power = Decimal(1).scaleb(rough.adjusted())
    step = min((factor * power for factor in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / rough)))
    multiples = range(math.floor(start / step), math.ceil(stop / step) + 1)
    return np.unique([float(multiple * step) for multiple in multiples])
