"""What the values say about a reading that the names proposed. Most checks need only a sample."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import STRAY, Classes
from evaluator.inputs.cells.names import says
from evaluator.inputs.cells.numbers import OVERSHOOT
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.stats.arrays import Bools, Floats, Ints

#: In fewer rows than the first, any pattern may be chance. The second are enough to go by a pattern alone.
FEWEST_ROWS, ENOUGH_ROWS = 10, 20
#: Of a wide table's numbers, only so many are checked.
MOST_CHECKED = 20
#: In standard errors.
_BEYOND_CHANCE = 3
_MOST_CLASSES_COMPARED = 1_000
_OUTPUT_NAME = r"^(y )?scores?$|logits?|log odds|margins?|decision|model|pred\w*|prob\w*|anomaly|distance"


def is_models_output(column: Column) -> bool:
    """Probabilities, or scores under a name that only a model's have. "midterm_score" is neither."""
    return column.holds("shares") or column.is_vector or says(column.name, _OUTPUT_NAME)


def has_classes(column: Column, classes: Classes) -> bool:
    """Whether nearly all its labels are among the classes."""
    if len(column.keys) > 2 * len(classes.names) + 2:
        return False
    codes = column.sample_classes(classes)
    return bool(np.count_nonzero(codes >= 0) > 4 * np.count_nonzero(codes == STRAY))


def share_of_classes(column: Column, classes: Classes) -> float:
    """The share of a column's filled cells that name one of the classes."""
    counts = column.labels.counts
    if not counts or len(counts) > 4 * MAX_CLASSES:
        return 0
    matching = sum(count for value, count in counts.items() if classes.find(value) is not None)
    return matching / sum(counts.values())


def is_copy(column: Column, of: Column) -> bool:
    """Whether two columns split the rows in the same way, whatever they call the parts."""
    for codes in map(attrgetter, ("sample_codes", "labels.codes")):
        distinct = pd.DataFrame({"a": codes(column), "b": codes(of)}).drop_duplicates()
        if not (distinct["a"].is_unique and distinct["b"].is_unique):
            return False
    return True


def could_be_confidence(scores: Floats, classes: int = 2) -> bool:
    """The predicted class has at least an even share of the probability."""
    known = scores[~np.isnan(scores)]
    lowest = np.floor(100 / classes) / 100
    return bool(known.size) and any(
        known.min() >= top * lowest and known.max() <= top * (1 + OVERSHOOT) for top in (1, 100)
    )


def separates(scores: Floats, group: Bools) -> bool:
    """Whether one cut puts the group on one side and the rest on the other. Rounding may tie them at it."""
    known = ~np.isnan(scores)
    inside, outside = scores[group & known], scores[~group & known]
    if not (inside.size and outside.size) or np.mean(np.isin(scores, np.intersect1d(inside, outside))) > 0.2:
        return False
    return bool(inside.min() >= outside.max() or inside.max() <= outside.min())


def follows(labels: Column, scores: Sequence[Column]) -> bool:
    """Whether the labels are exactly the score cut at some value, or the class with the best score."""
    codes = labels.sample_codes
    matrix = np.column_stack([score.sample for score in scores])[codes >= 0]
    codes = codes[codes >= 0]
    if len(distinct := np.unique(codes)) < 2:
        return False
    if len(distinct) == 2 and matrix.shape[1] <= 2 and separates(matrix[:, -1], codes == distinct[0]):
        return True
    is_clear = (matrix == matrix.max(axis=1, keepdims=True)).sum(axis=1) == 1
    pairs = set(zip(matrix.argmax(axis=1)[is_clear], codes[is_clear], strict=True))
    return len(pairs) == len({best for best, _ in pairs}) == len({code for _, code in pairs}) > 1


def is_confidence_in(labels: Column, score: Column) -> bool:
    """Whether a score never falls below an even share, and is high for each of the labels."""
    codes, values = labels.sample_codes, score.sample
    if score.is_vector or len(values) < FEWEST_ROWS:
        return False
    if not could_be_confidence(values, max(labels.class_count, 2)):
        return False
    highest = pd.Series(values)[codes >= 0].groupby(codes[codes >= 0]).max()
    return len(highest) > 1 and bool(highest.nlargest(2).min() >= np.nanquantile(values, 0.25))


def rises_with(labels: Column, score: Column) -> bool:
    """Whether, of two numbers as labels, the higher has the higher scores, far beyond chance."""
    if labels.class_count != 2 or not labels.holds("numbers") or relation(labels, score) < 2 * _BEYOND_CHANCE:
        return False
    means = pd.Series(score.sample).groupby(labels.sample).mean()
    return bool(means.is_monotonic_increasing)


def is_confidence_of(score: Column, other: Column) -> bool:
    """Whether a score is the larger of another and its complement, and so says less than that one."""
    p, q = np.clip(other.sample, -1, 2), np.clip(score.sample, -1, 3)  # the largest floats would overflow
    is_alike = p.ndim == q.ndim == 1 and np.allclose(np.maximum(p, 1 - p), q, atol=0.011, equal_nan=True)
    return bool(is_alike and np.nanmin(p) < 0.49)


def is_made_from_truth(score: Column, truth: Column, predicted: Column, classes: Classes) -> bool:
    """Whether a score alone tells right calls from wrong ones, as a loss or a signed margin does."""
    actual, called = (column.sample_classes(classes) for column in (truth, predicted))
    known = (actual >= 0) & (called >= 0)
    if score.is_vector or len(np.unique(called[known])) < 2:
        return False
    values, is_wrong = score.sample[known], (actual != called)[known]
    if not separates(values, is_wrong) or follows(predicted, [score]):
        return False
    # Taken for the calls, a column of correct or not would make a true score look like a margin.
    if predicted.role != "predicted" and relation(truth, predicted) <= relation(truth, score):
        return False
    # A good confidence may put a few wrong calls last, but never gives them its own sign.
    is_signed = np.nanmax(values[is_wrong]) <= 0 <= np.nanmin(values[~is_wrong])
    return bool(is_signed or min(is_wrong.sum(), (~is_wrong).sum()) >= FEWEST_ROWS)


def relation(labels: Column, output: Column) -> float:
    """How far their association is beyond chance, roughly in standard errors."""
    if output.is_vector:
        parts = np.nan_to_num(output.sample).argmax(axis=1)
    elif output.holds("labels") and len(output.keys) <= max(labels.class_count, 4):
        parts = output.sample_codes
    else:
        parts = np.nan_to_num(pd.Series(output.sample).rank(pct=True).to_numpy() * 4 - 1e-9).astype(int)
    counts = _crossed(labels.sample_codes, parts)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return float(np.sqrt(((counts - expected) ** 2 / expected).sum()) - np.sqrt(freedom))


def better_matching(truth: NDArray[Any], called: NDArray[Any], size: int) -> Ints | None:
    """For each call, the class that it really stands for, if that fits the truth far better than its own."""
    if size > _MOST_CLASSES_COMPARED:
        return None
    counts = _crossed(truth, called, size)
    recalls = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    if (recalls.argmax(axis=1) == np.arange(size))[counts.any(axis=1)].all():
        return None
    from scipy.optimize import linear_sum_assignment

    # By recalls, since a model that favours a rare class is no sign of a wrong order. Ties stay in place.
    _, classes = linear_sum_assignment(recalls.T + 1e-9 * np.eye(size), maximize=True)
    moved = np.flatnonzero(classes != np.arange(size))
    gained, lost = counts[classes[moved], moved].sum(), counts[moved, moved].sum()
    is_clear = gained - lost >= max(_BEYOND_CHANCE * np.sqrt(gained + lost), 0.05 * counts.sum(), 1)
    # The best of many matchings fits noise too, but then gets few of the moved cases right.
    return np.asarray(classes) if is_clear and gained >= counts[:, moved].sum() / 2 else None


def _crossed(first: NDArray[Any], second: NDArray[Any], size: int = 0) -> Floats:
    """How many rows have each pair of codes. A negative code is no value."""
    known = (first >= 0) & (second >= 0)
    counts = np.zeros((max(size, first.max(initial=0) + 1), max(size, second.max(initial=0) + 1)))
    np.add.at(counts, (first[known], second[known]), 1)
    return counts
