"""How often cases turn out positive at each score: in bins with intervals, and as an isotonic fit."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evaluator.notices import InputError
from evaluator.stats.arrays import ROUNDING, Bools, Floats, ratio, run_starts
from evaluator.stats.calibration.fit import NOT_PROBABILITIES
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.curves import TOLERANCE, curve_thresholds
from evaluator.stats.intervals.bounds import Cells
from evaluator.stats.metrics import METRICS


@dataclass(frozen=True, eq=False)
class Reliability:
    """One entry for each bin that has cases.

    A score on an edge begins a bin of equal shares, and ends one of equal width, as in scikit-learn.
    """

    start: Floats
    stop: Floats
    weight: Floats
    mean_score: Floats
    #: The share that is positive, and its 95% interval.
    observed: Floats
    low: Floats
    high: Floats
    #: Whether the mean score is further from that share than chance would put any of this many bins.
    is_off: Bools


def reliability(table: CountTable, bins: int = 10, equal_width: bool = False) -> Reliability:
    """Bins hold about equal shares of the cases unless they are of equal width. Ties stay together."""
    if not table.holds_probabilities:
        raise InputError(f"A reliability diagram does not apply, because {NOT_PROBABILITIES}.")
    edges = np.linspace(0, 1, bins + 1)[:-1]
    if not equal_width:
        scores = curve_thresholds(table)[::-1]
        below = table.at(scores).sum(("fn", "tn")) / table.total
        edges = np.union1d(0, scores[np.searchsorted(below, edges[1:] - 1e-12)])
    edges = np.append(edges[np.isfinite(edges)], np.inf)
    cuts = edges.copy()
    if equal_width and not table.binned:  # where a score is a bin's bottom, its rows lie above it
        cuts[1:] = np.nextafter(cuts[1:], np.inf)
    cells = Cells.between(table, cuts)
    weight = cells.counts.tp + cells.counts.fp
    kept = weight > 0
    mean_score = ratio(_score_sums(table.positives, cuts) + _score_sums(table.negatives, cuts), weight)
    low, high = cells.interval(METRICS["precision"])
    lowest, highest = cells.together(int(kept.sum())).interval(METRICS["precision"])
    is_off = (mean_score < lowest - ROUNDING) | (mean_score > highest + ROUNDING)
    edges = np.minimum(edges, 1).round(12) if equal_width else np.minimum(edges, 1)
    figures = (edges[:-1], edges[1:], weight, mean_score, ratio(cells.counts.tp, weight), low, high)
    start, stop, weight, mean_score, observed, low, high = (figure[kept] for figure in figures)
    return Reliability(start, stop, weight, mean_score, observed, low, high, is_off[kept])


def _score_sums(side: ClassScores, edges: Floats) -> Floats:
    entries = np.searchsorted(side.scores, edges)
    return np.array([side.sum(side.scores, slice(*span)) for span in pairwise(entries)])


def isotonic(table: CountTable) -> tuple[Floats, Floats]:
    """The best rising fit of outcome to score, as steps: the score where each begins, and its level.

    A last point carries the top step to the highest score. Steps too low to draw are left out of a long fit.
    """
    from scipy.optimize import isotonic_regression

    lowest, highest = table.score_range
    # The fit can only step up at a positive's score.
    starts = np.union1d(lowest, table.positives.scores)
    counts = table.between(np.append(starts, np.inf))
    weight = counts.tp + counts.fp
    kept = weight > 0  # a tiny weight can be lost to rounding beside huge ones
    fit = isotonic_regression(counts.tp[kept] / weight[kept], weights=weight[kept])
    steps = fit.blocks[:-1]
    if len(steps) > 1 / TOLERANCE:
        steps = steps[run_starts(fit.x[steps] // TOLERANCE)]
    return np.append(starts[kept][steps], highest), np.append(fit.x[steps], fit.x[-1])
