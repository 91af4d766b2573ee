"""Which rows lie behind a count. Each function gives row positions, and leaves out rows of weight zero."""

from dataclasses import dataclass

import numpy as np

from evaluator.notices import InputError
from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.predictions import ClassPredictions, Predictions


def _surest_first(members: Bools, sureness: Floats | None, weight: Floats | None) -> Ints:
    """Ties keep the order of the file, so that pages of rows never overlap."""
    rows = np.flatnonzero(members if weight is None else members & (weight > 0))
    return rows if sureness is None else rows[np.argsort(-sureness[rows], stable=True)]


def _need_single_rows(predictions: Predictions) -> None:
    if predictions.tally:
        raise InputError("This needs the rows of a file or data frame, and this data came as counts.")


def is_wrong(predictions: Predictions, threshold: float) -> Bools:
    return np.not_equal(predictions.score >= threshold, predictions.is_positive)


def cell_rows(predictions: Predictions, cell: str, threshold: float) -> Ints:
    """The rows in `tp`, `fp`, `fn` or `tn`, the farthest from the threshold first."""
    _need_single_rows(predictions)
    actual, flagged = cell in ("tp", "fn"), cell in ("tp", "fp")
    members = (predictions.is_positive == actual) & ((predictions.score >= threshold) == flagged)
    return _surest_first(members, predictions.score if flagged else -predictions.score, predictions.weight)


def mistaken_rows(predictions: Predictions, threshold: float) -> Ints:
    """Misses and false alarms together, the farthest from the threshold first."""
    _need_single_rows(predictions)
    within = np.clip(threshold, predictions.score.min(), predictions.score.max())  # it may be infinite
    return _surest_first(
        is_wrong(predictions, threshold), abs(predictions.score - within), predictions.weight
    )


def class_cell_rows(
    predictions: ClassPredictions, cell: tuple[int, int] | None = None, cut: float = -np.inf
) -> Ints:
    """The answered rows in an (actual, predicted) cell, or else every mistake, the most confident first."""
    if cell is None:
        members = predictions.truth != predictions.predicted
    else:
        members = (predictions.truth == cell[0]) & (predictions.predicted == cell[1])
    if predictions.confidence is not None:
        members &= predictions.confidence >= cut
    return _surest_first(members, predictions.confidence, predictions.weight)


@dataclass(frozen=True, eq=False)
class Flips:
    """The rows whose call changes, the highest first score first."""

    #: Wrong before and right after.
    fixed: Ints
    broken: Ints


def flips(before: Predictions, threshold_before: float, after: Predictions, threshold_after: float) -> Flips:
    """Between two models on the same rows, or between two thresholds of one model given twice."""
    was_wrong, now_wrong = is_wrong(before, threshold_before), is_wrong(after, threshold_after)
    return Flips(
        fixed=_surest_first(was_wrong & ~now_wrong, before.score, before.weight),
        broken=_surest_first(now_wrong & ~was_wrong, before.score, before.weight),
    )
