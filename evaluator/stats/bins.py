"""Scores in bins: pooling entries into them, and the most that they can move a figure."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import logit

from evaluator.stats.arrays import ratio
from evaluator.stats.calibration.fit import calibration, fitted_chances
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.predictions import Predictions, Tally
from evaluator.stats.sums import weight_by


def in_shared_bins(predictions: Predictions) -> Predictions:
    """Entries that tie or overlap make one bin, and each takes that bin's ends."""
    order = np.argsort(predictions.score)
    lowest = predictions.score[order]
    reach = np.maximum.accumulate(predictions.highest[order])
    begins = np.append(True, lowest[1:] > reach[:-1])
    bins = np.empty_like(order)
    bins[order] = begins.cumsum() - 1
    lowest, highest = lowest[begins], reach[np.append(begins[1:], True)]
    tally = predictions.tally or Tally(np.ones(len(predictions)), predictions.squares)
    tally = replace(tally, highest=highest[bins] if (highest > lowest).any() else None)
    return replace(predictions, score=lowest[bins], tally=tally)


def pooled(predictions: Predictions) -> Predictions:
    """One entry for each class and bin, ascending."""
    lines = in_shared_bins(predictions)
    assert lines.tally
    lines = lines.take(lines.tally.rows > 0)
    cells = 2 * np.unique(lines.score, return_inverse=True)[1] + lines.is_positive
    _, first, place = np.unique(cells, return_index=True, return_inverse=True)
    found, summed = lines.take(first), partial(weight_by, place, len(first))
    assert found.tally
    squares = None if lines.squares is None else summed(lines.squares)
    tally = Tally(summed(lines.repeats), squares, found.tally.highest)
    return replace(found, weight=summed(lines.weight), tally=tally, subject=None, fold=None)


def within_bins(table: CountTable, positives: float, negatives: float) -> CountTable:
    """The table with each class's scores this share of the way up their bins."""

    def moved(side: ClassScores, share: float) -> ClassScores:
        if side.highest is None:
            return side
        return replace(side, scores=side.scores + share * (side.highest - side.scores), highest=None)

    return CountTable(moved(table.positives, positives), moved(table.negatives, negatives))


def area_errors(table: CountTable) -> dict[str, float]:
    """A bin counts as a tie. At the extremes, all its positives rank above its negatives, or all below."""
    positives = table.positives
    assert positives.highest is not None
    wide = np.unique(positives.scores[positives.highest > positives.scores])
    through, above = table.at(wide), table.at(np.nextafter(wide, np.inf))
    yes, no = through.tp - above.tp, through.fp - above.fp
    tied = yes * ratio(through.tp, through.tp + through.fp)
    best = yes * ratio(through.tp, through.tp + above.fp)
    # Precision integrated over positives that come one by one after the negatives.
    worst = yes - np.nan_to_num(through.fp * np.log1p(ratio(yes, above.tp + through.fp)))
    return {
        "roc_auc": float(ratio((yes * no).sum(), 2 * positives.total * table.negatives.total)),
        "average_precision": float(
            ratio(max(np.nansum(best - tied), np.nansum(tied - worst)), positives.total)
        ),
    }


def calibration_errors(table: CountTable) -> dict[str, float]:
    """How far each figure can be from its value at the bins' middles."""
    middle = within_bins(table, 0.5, 0.5)
    found = calibration(middle)
    # The losses and the intercept each move one way with every score of a class, so the corners bound them.
    corners = [calibration(within_bins(table, *shares)) for shares in ((0, 0), (0, 1), (1, 0), (1, 1))]
    errors = {
        key: max(abs(getattr(corner, key) - getattr(found, key)) for corner in corners)
        for key in ("brier", "log_loss", "calibration_intercept")
    }
    return errors | {"calibration_slope": _slope_error(table, found.calibration_slope)}


def _slope_error(table: CountTable, slope: float) -> float:
    """To first order: each score's influence on the slope, times its furthest from its bin's middle."""
    if np.isnan(slope):
        return np.nan
    low, middle, high = (
        logit(np.concatenate([side.scores for side in within_bins(table, share, share).classes]))
        for share in (0, 0.5, 1)
    )
    weight = np.concatenate([side.scale * side.entry_weights for side in table.classes])
    kept = np.flatnonzero(np.isfinite(middle))
    low, middle, high, weight = (x[kept] for x in (low, middle, high, weight))
    truth = kept < len(table.positives)
    chance, lever = fitted_chances(middle, weight, weight[truth].sum(), slope)
    information = weight * chance * (1 - chance)
    influence = (weight * (truth - chance) - slope * information * lever) / (information @ lever**2)
    return float(np.abs(influence) @ np.maximum(high - middle, middle - low))
