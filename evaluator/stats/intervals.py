"""95% intervals for metrics at thresholds fixed in advance, and for areas. See docs/methods.md."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.areas import areas
from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import CELLS, Counts, CountTable
from evaluator.stats.metrics import METRICS
from evaluator.stats.spread import area_variances, assumes_prevalence, case_weight, count_variances

LEVEL = 0.95
Z = 1.959963984540054
CLASS_CELLS = (("tp", "fn"), ("fp", "tn"))


def proportion_interval(share: ArrayLike, size: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's interval with continuity correction, for a share of `size` cases. NaN where there are none."""
    per_case = ratio(1, size)

    def lower(seen: Floats) -> Floats:
        p = np.maximum(seen - per_case / 2, 0)
        pull = Z**2 * per_case / 2
        return np.asarray(p**2 / (p + pull + np.sqrt(pull * (2 * p * (1 - p) + pull))))

    shares = np.asarray(share, dtype=np.float64)
    return lower(shares), 1 - lower(1 - shares)


def metric_interval(table: CountTable, key: str, thresholds: ArrayLike) -> tuple[Floats, Floats]:
    """Pointwise limits at each threshold, NaN where the metric is undefined."""
    return cells_interval(table, key, table.at(thresholds), count_variances(table).at(thresholds))


def cells_interval(table: CountTable, key: str, counts: Counts, variances: Counts) -> tuple[Floats, Floats]:
    """Limits for any split of the table into cells, given with each cell's sum of squared weights."""
    metric = METRICS[key]
    limits = []
    within_a_class = any(set(metric.denominator) == set(cells) for cells in CLASS_CELLS)
    if (metric.is_share or key == "f1") and (within_a_class or not assumes_prevalence(table)):
        whole = counts.sum(metric.denominator)
        share = ratio(counts.sum(metric.numerator), whole)
        low, high = proportion_interval(share, ratio(whole**2, variances.sum(metric.denominator)))
        # F1 rises with the share tp / (tp + fp + fn).
        limits.append((2 * low / (1 + low), 2 * high / (1 + high)) if key == "f1" else (low, high))
    if table.sampled or not limits:
        limits.append(_by_moving_cells(table, metric.compute, counts, variances))
    lows, highs = zip(*limits, strict=True)
    return np.maximum(np.min(lows, 0), metric.lowest), np.minimum(np.max(highs, 0), 1)


def counts_interval(
    table: CountTable, compute: Callable[[Counts], Floats], thresholds: ArrayLike
) -> tuple[Floats, Floats]:
    """Limits for any smooth function of the counts, with their total held fixed."""
    return _by_moving_cells(table, compute, table.at(thresholds), count_variances(table).at(thresholds))


def _by_moving_cells(
    table: CountTable, compute: Callable[[Counts], Floats], counts: Counts, variances: Counts
) -> tuple[Floats, Floats]:
    """Move each cell to its own limits. Cells vary independently, so the effects add as squares."""
    estimate = compute(counts)
    effects = []
    for side, cells in zip(table.classes, CLASS_CELLS, strict=True):
        for cell in cells if len(side) or not assumes_prevalence(table) else ():
            for limit in count_limits(getattr(counts, cell), getattr(variances, cell), case_weight(side)):
                moved = replace(counts, **{cell: limit})
                fixed = cells if assumes_prevalence(table) else CELLS
                shrink = ratio(counts.sum(fixed), moved.sum(fixed))
                moved = replace(moved, **{name: getattr(moved, name) * shrink for name in fixed})
                effects.append(compute(moved) - estimate)
    down, up = (np.sqrt((part(effects, 0) ** 2).sum(0)) for part in (np.fmin, np.fmax))
    return estimate - down, estimate + up


def count_limits(count: Floats, variance: Floats, weight: float) -> tuple[Floats, Floats]:
    """Gamma limits for a weighted count; the upper one allows for a case that the sample just missed."""

    def quantile(mean: Floats, spread: Floats, z: float) -> Floats:  # Wilson and Hilferty's cube
        ninth = np.nan_to_num(ratio(spread, 9 * mean**2))
        return mean * np.maximum(1 - ninth + z * np.sqrt(ninth), 0.1) ** 3

    return quantile(count, variance, -Z), quantile(count + weight, variance + weight**2, Z)


def roc_auc_se(table: CountTable) -> float:
    """DeLong's standard error. NaN without two cases of each class."""
    if not table.has_both_classes:
        return np.nan
    return float(np.sqrt(area_variances(table, "roc_auc", areas(table).roc_auc).sum()))


def area_interval(table: CountTable, key: str) -> tuple[float, float]:
    """For "roc_auc" or "average_precision". NaN without two cases of each class."""
    sizes = np.array([side.effective_size for side in table.classes])
    if sizes.min() <= 1:
        return np.nan, np.nan
    area = getattr(areas(table), key)
    variance = area_variances(table, key, area).sum()
    if not 0 < area < 1 or not variance:
        low, high = proportion_interval(area, sizes.min())
        return float(low), float(high)
    odds = np.exp(min(Z * np.sqrt(variance) / (area * (1 - area)), 700))
    return float(area / (area + (1 - area) * odds)), float(area / (area + (1 - area) / odds))
