"""95% intervals for metrics at thresholds fixed in advance, and for areas. See docs/methods.md."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, ndtri, stdtrit

from evaluator.stats.areas import areas
from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import Counts, CountTable, assumes_prevalence
from evaluator.stats.curves import curve_counts
from evaluator.stats.intervals.subjects import bin_products, cell_products, design_effect
from evaluator.stats.intervals.variances import (
    area_variances,
    case_weight,
    clump_weight,
    clumps,
    count_variances,
)
from evaluator.stats.metrics import METRICS, MatrixMetric

LEVEL = 0.95
Z = float(ndtri((1 + LEVEL) / 2))
CLASS_CELLS = (("tp", "fn"), ("fp", "tn"))
UNSEEN_CASES = 2
_UNSEEN_NEGATIVES = 3
_NUDGE = 1e-6


def proportion_interval(share: ArrayLike, size: ArrayLike, z: Floats | float = Z) -> tuple[Floats, Floats]:
    """Wilson's interval with continuity correction, for a share of `size` cases. NaN where there are none."""
    per_case = ratio(1, size)

    def lower(seen: Floats) -> Floats:
        p = np.maximum(seen - per_case / 2, 0)
        shrink = z**2 * per_case / 2
        return np.asarray(p**2 / (p + shrink + np.sqrt(shrink * (2 * p * (1 - p) + shrink))))

    shares = np.asarray(share, dtype=np.float64)
    return lower(shares), 1 - lower(1 - shares)


@dataclass(frozen=True, eq=False)
class Cells:
    """Any splits of a table into four cells, with what it takes to say how they vary between samples."""

    table: CountTable
    counts: Counts
    #: Each cell's sum of squared weights.
    variances: Counts
    #: From `intervals.subjects`, where the table has subjects.
    products: Floats | None
    #: The normal quantile of the limits.
    z: float = Z

    @classmethod
    def at(cls, table: CountTable, thresholds: ArrayLike) -> Self:
        products = cell_products(table, thresholds) if table.has_subjects else None
        return cls(table, table.at(thresholds), count_variances(table).at(thresholds), products)

    @classmethod
    def between(cls, table: CountTable, edges: Floats) -> Self:
        """As though just the scores from one edge to below the next were flagged."""
        products = bin_products(table, edges) if table.has_subjects else None
        return cls(table, table.between(edges), count_variances(table).between(edges), products)

    def together(self, number: int) -> Self:
        """With limits so wide that this many hold at once."""
        return replace(self, z=float(ndtri(1 - (1 - LEVEL) / (2 * number))))

    def design_effect(self, compute: Callable[[Counts], Floats]) -> Floats | float:
        """How many times subjects multiply the variance of any smooth function of the counts."""
        if self.products is None:
            return 1.0
        cells = self.counts.stacked()
        steps = _NUDGE * (cells + self._case_weights)
        slopes = self._changes(compute, (cells + steps)[:, None])[0] / steps
        return design_effect(self.table, slopes, self.variances.stacked(), self.products, self._case_weights)

    def interval(self, metric: MatrixMetric) -> tuple[Floats, Floats]:
        return self._limits(metric, self.design_effect(metric.compute))

    def _limits(self, metric: MatrixMetric, effect: Floats | float) -> tuple[Floats, Floats]:
        if metric.interval == "log":
            return self._of_a_ratio(metric, effect)
        limits = []
        within_a_class = any(set(metric.denominator) == set(cells) for cells in CLASS_CELLS)
        if metric.interval == "share" and (within_a_class or not assumes_prevalence(self.table)):
            whole = self.counts.sum(metric.denominator)
            share = ratio(self.counts.sum(metric.numerator), whole)
            size = ratio(whole**2, effect * self.variances.sum(metric.denominator))
            low, high = proportion_interval(share, size, self.z)
            limits.append((metric.from_share(low), metric.from_share(high)))
        if self.table.sampled or not limits:
            limits.append(self.by_moving(metric.compute, effect))
        lows, highs = zip(*limits, strict=True)
        return np.maximum(np.min(lows, 0), metric.lowest), np.minimum(np.max(highs, 0), metric.highest)

    def _of_a_ratio(self, metric: MatrixMetric, effect: Floats | float) -> tuple[Floats, Floats]:
        """The two rates are of different classes, so on a log scale their errors add as squares."""
        top, bottom = (rate.compute(self.counts) for rate in metric.rates)
        (top_low, top_high), (bottom_low, bottom_high) = (
            self._limits(rate, np.maximum(effect, self.design_effect(rate.compute))) for rate in metric.rates
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            low = top / bottom / np.exp(np.hypot(np.log(top / top_low), np.log(bottom_high / bottom)))
            high = top / bottom * np.exp(np.hypot(np.log(top_high / top), np.log(bottom / bottom_low)))
            # Zero has no logarithm, so there both rates go to their limits.
            low, high = np.where(top == 0, [0 * top, top_high / bottom_low], [low, high])
        undefined = np.isnan(metric.compute(self.counts))
        return np.where(undefined, np.nan, low), np.where(undefined, np.nan, high)

    def by_moving(self, compute: Callable[[Counts], Floats], effect: Floats | float) -> tuple[Floats, Floats]:
        """Move each cell to its own limits, and add the changes as squares."""
        cells, squares = self.counts.stacked(), self.variances.stacked()
        # A cell's cases may be heavier than their class's.
        weights = np.fmax(self._case_weights, ratio(squares, cells))
        limits = count_limits(cells, effect * squares, effect * weights, self.z)
        changes, estimate = self._changes(compute, np.stack(limits, 1)), compute(self.counts)
        down, up = (np.sqrt((part(changes, 0) ** 2).sum((0, 1))) for part in (np.fmin, np.fmax))
        return estimate - down, estimate + up

    def _changes(self, compute: Callable[[Counts], Floats], targets: Floats) -> Floats:
        """What it does to move one cell to one of its targets. Axes: which target, then which cell."""
        cells = self.counts.stacked()
        is_moved = np.eye(4, dtype=bool).reshape(4, 1, *self._case_weights.shape)
        moved = np.where(is_moved, targets[:, :, None], cells[:, None, None])
        # The total stays as it is, and under an assumed prevalence so does each class's.
        for fixed in (np.s_[::2], np.s_[1::2]) if assumes_prevalence(self.table) else (np.s_[:],):
            moved[fixed] *= ratio(cells[fixed].sum(0), moved[fixed].sum(0))
        return compute(Counts(*moved)) - compute(self.counts)

    @property
    def _case_weights(self) -> Floats:
        weights = np.tile([case_weight(side) for side in self.table.classes], 2)
        return weights.reshape(4, *[1] * np.ndim(self.counts.tp))


def metric_interval(table: CountTable, key: str, thresholds: ArrayLike) -> tuple[Floats, Floats]:
    """Pointwise limits at each threshold, NaN where the metric is undefined."""
    return Cells.at(table, thresholds).interval(METRICS[key])


def counts_interval(
    table: CountTable, compute: Callable[[Counts], Floats], thresholds: ArrayLike
) -> tuple[Floats, Floats]:
    """Limits for any smooth function of the counts, with their total held fixed."""
    cells = Cells.at(table, thresholds)
    return cells.by_moving(compute, cells.design_effect(compute))


def count_limits(
    count: Floats, variance: Floats, weight: Floats | float, z: float = Z
) -> tuple[Floats, Floats]:
    """Gamma limits for a weighted count; the upper one allows for a case that the sample just missed."""

    def quantile(mean: Floats, spread: Floats, z: float) -> Floats:  # Wilson and Hilferty's cube
        ninth = np.fmax(ratio(spread, 9 * mean**2), 0)
        return np.asarray(mean * np.maximum(1 - ninth + z * np.sqrt(ninth), 0.1) ** 3)

    return quantile(count, variance, -z), quantile(count + weight, variance + weight**2, z)


def roc_auc_se(table: CountTable) -> float:
    """DeLong's standard error, or with subjects Obuchowski's. NaN without two cases of each class."""
    if not table.has_both_classes:
        return np.nan
    return float(np.sqrt(area_variances(table, "roc_auc").sum()))


def area_interval(table: CountTable, key: str) -> tuple[float, float]:
    """For "roc_auc" or "average_precision". NaN without two cases of each class."""
    if not table.has_two_of_each:
        return np.nan, np.nan
    area, freedoms = getattr(areas(table), key), [side.effective_subjects - 1 for side in table.classes]
    cases = min(map(clumps, table.classes)) if key == "roc_auc" else clumps(table.positives)
    down, up = area_margins(area, area_variances(table, key), freedoms, cases)
    if key == "average_precision":
        down = max(
            down + harm_of_unseen_negatives(table, 0.5), harm_of_unseen_negatives(table, _UNSEEN_NEGATIVES)
        )
    return max(float(area - down), 0.0), min(float(area + up), 1.0)


def area_margins(area: float, variances: Floats, freedoms: ArrayLike, cases: float) -> tuple[float, float]:
    """Down and up: a t interval on the log-odds scale, given each class's variance and degrees of freedom."""
    down = up = 0.0
    if 0 < area < 1 and (variance := variances.sum()):
        freedom = 1 / np.divide((variances / variance) ** 2, freedoms).sum()  # Welch and Satterthwaite's
        reach = t_quantile(freedom) * np.sqrt(variance) / (area * (1 - area))
        down, up = area - expit(logit(area) - reach), expit(logit(area) + reach) - area
    # A sample often lacks the few cases that rank worst, and its variance then knows nothing of them.
    unseen = UNSEEN_CASES / (UNSEEN_CASES + cases)
    return np.hypot(down, unseen * area), np.hypot(up, unseen * (1 - area))


def t_quantile(freedom: float) -> float:
    return float(stdtrit(freedom, (1 + LEVEL) / 2))


def harm_of_unseen_negatives(table: CountTable, number: float = 1) -> float:
    """What AP would lose to more negatives at the top, so far as negatives outweigh positives."""
    if (excess := number * (clump_weight(table.negatives) - clump_weight(table.positives))) <= 0:
        return 0.0
    counts = curve_counts(table)
    tp, flagged = counts.tp[1:], counts.sum(("tp", "fp"))[1:]
    return float(
        (np.diff(counts.tp) * (tp / flagged - tp / (flagged + excess))).sum() / table.positives.total
    )
