"""What one probability for each class adds: areas, log loss and top-k accuracy. All rows count."""

from itertools import pairwise
from typing import Literal

import numpy as np

from evaluator.notices import InputError
from evaluator.stats.areas import areas
from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.effort import in_parallel
from evaluator.stats.predictions import ClassPredictions, Predictions
from evaluator.stats.tally import weight_by

_ROWS_WORTH_SORTING = 500
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def _probabilities(predictions: ClassPredictions) -> Floats:
    if predictions.probabilities is None:
        raise InputError("This needs a probability column for each class.")
    return predictions.probabilities


def _of_true_class(predictions: ClassPredictions) -> Floats:
    return np.take_along_axis(_probabilities(predictions), predictions.truth[:, None], axis=1)


def one_vs_rest(predictions: ClassPredictions, index: int) -> Predictions:
    """One class against the rest, scored by its probability or, failing that, 1 where it was predicted."""
    given = predictions.probabilities
    score = np.ascontiguousarray(predictions.predicted == index if given is None else given[:, index], float)
    return Predictions(predictions.truth == index, score, predictions.weight, predictions.sampled)


def one_vs_rest_areas(predictions: ClassPredictions) -> dict[str, Floats]:
    """Each class's `roc_auc` and `average_precision`, NaN for a class with no rows."""
    found = in_parallel(
        lambda index: areas(CountTable.of(one_vs_rest(predictions, index))),
        range(len(predictions.classes)),
        _probabilities(predictions).size,
    )
    return {key: np.array([getattr(area, key) for area in found]) for key in ("roc_auc", "average_precision")}


def one_vs_one_aucs(predictions: ClassPredictions) -> Floats:
    """Hand and Till's AUC for each pair of classes: symmetric, NaN on the diagonal and without rows.

    A class's column is ranked once against all other classes, so the work grows with the classes, not
    with their pairs.
    """
    size, truth, weight = len(predictions.classes), predictions.truth, predictions.weight
    totals = weight_by(truth, size, weight)
    order = np.argsort(truth.astype(np.min_scalar_type(size)), kind="stable")
    grouped, edges = truth[order], np.searchsorted(truth[order], np.arange(size + 1))
    large = [slice(*span) for span in pairwise(edges) if span[1] - span[0] > _ROWS_WORTH_SORTING]

    def against_each(index: int) -> Floats:
        scores = _probabilities(predictions)[:, index][order]
        weights = None if weight is None else weight[order]
        for part in large:  # only for speed: ascending values are searched many times faster
            if weights is None:
                scores[part].sort()
            else:
                ranks = np.argsort(scores[part])
                scores[part], weights[part] = scores[part][ranks], weights[part][ranks]
        own = ClassScores.of(Predictions(grouped == index, scores, weights), grouped == index)
        if not len(own):
            return np.full(size, np.nan)
        below, up_to = (own.weight_before(np.searchsorted(own.scores, scores, side)) for side in _SIDES)
        lost = weight_by(grouped, size, below + up_to if weights is None else (below + up_to) * weights)
        return np.maximum(1 - ratio(lost, 2 * own.total * totals), 0)

    directed = np.array(in_parallel(against_each, range(size), _probabilities(predictions).size))
    np.fill_diagonal(directed, np.nan)
    return (directed + directed.T) / 2


def macro_average(values: Floats) -> float:
    """The mean of those that are defined."""
    return float(ratio(np.nansum(values), np.count_nonzero(~np.isnan(values))))


def class_log_loss(predictions: ClassPredictions) -> float:
    tiny = np.finfo(np.float64).eps
    losses = -np.log(np.clip(_of_true_class(predictions)[:, 0], tiny, 1 - tiny))
    return float(np.average(losses, weights=predictions.weight))


def top_k_accuracy(predictions: ClassPredictions) -> Floats:
    """Entry k - 1 is the share of cases whose class is among the k likeliest. Ties go to the first class."""
    probabilities, own = _probabilities(predictions), _of_true_class(predictions)
    size = len(predictions.classes)
    is_earlier = np.arange(size) < predictions.truth[:, None]
    ahead = np.count_nonzero((probabilities > own) | ((probabilities == own) & is_earlier), axis=1)
    within = np.cumsum(weight_by(ahead, size, predictions.weight))
    return ratio(within, within[-1])
