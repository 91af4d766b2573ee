"""Whether models differ in ROC AUC or average precision. See docs/methods-comparison.md."""

import numpy as np

from evaluator.stats.areas import areas, locate
from evaluator.stats.arrays import Floats, Ints, ratio
from evaluator.stats.counts import CountTable
from evaluator.stats.differences import Comparison, Contest, Difference, row_weights
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.predictions import Predictions
from evaluator.stats.spread import area_variances, assumes_prevalence

RESAMPLES = 1000
#: With more positive rows than this, AP is linear enough in them that resampling adds nothing.
_MOST_RESAMPLED_POSITIVES = 500
#: Likewise for the negatives below each model's highest so many.
_RESAMPLED_NEGATIVES = 300
_ROUNDING = 1e-12


def compare_areas(contest: Contest, key: str, seed: int = 0) -> Comparison:
    """For "roc_auc" or "average_precision". A test needs two cases of each class."""
    values = np.array([getattr(areas(table), key) for table in contest.tables])
    sizes = np.array([min(side.effective_size for side in table.classes) for table in contest.tables])
    testable = sizes > 1 + _ROUNDING
    if contest.paired and testable.all():
        deviations = _deviations(contest, key, values, seed)
        variances = [np.square(deviations[a] - deviations[b]).sum() for a, b in contest.pairs]
    else:
        own = [
            area_variances(table, key, value).sum() if can_test else np.nan
            for table, value, can_test in zip(contest.tables, values, testable, strict=True)
        ]
        variances = [own[a] + own[b] for a, b in contest.pairs]
    is_delong = contest.paired and key == "roc_auc" and not contest.tables[0].sampled

    def test(pair: tuple[int, int], variance: float) -> Difference:
        from scipy.special import stdtr

        value, cases = values[pair[0]] - values[pair[1]], sizes[list(pair)].min()
        value = np.where(abs(value) < _ROUNDING, 0.0, value)
        se = np.sqrt(variance)
        if se < _ROUNDING * abs(value):  # every case agrees, which is only as strong as a sign test
            se = abs(value) / np.sqrt(cases)
        z = ratio(value, np.where(value == 0, se + 1, se))
        freedom = np.inf if is_delong else max(cases - 1, 1)
        return contest.difference(pair, value, value, se, z, 2 * stdtr(freedom, -abs(z)), freedom)

    return Comparison(key, contest.paired, values, list(map(test, contest.pairs, variances)))


@once_each
def _ranked_rows(model: Predictions) -> list[Ints]:
    """The positive and the negative rows that have any weight, in the order of their count table."""
    counts = True if model.weight is None else model.weight > 0
    sides = [np.flatnonzero((model.is_positive == side) & counts) for side in (True, False)]
    return [rows[np.argsort(model.score[rows])] for rows in sides]


def _deviations(contest: Contest, key: str, values: Floats, seed: int) -> list[Floats]:
    """A vector for each model, such that the squared distance of two is the variance of their difference."""
    first, shared = contest.models[0], contest.tables[0]
    weight, squares = row_weights(first, shared)
    rows = in_parallel(_ranked_rows, contest.models, len(first))[0]
    sizes = [side.effective_size for side in shared.classes]
    spread = np.sqrt(squares * np.where(first.is_positive, *(size / (size - 1) for size in sizes)))

    def linear(index: int) -> Floats:
        ranked = _ranked_rows(contest.models[index])
        deviation = np.zeros(len(first))
        pulls = _pulls(contest.tables[index], key, values[index])
        for side, pull in zip(ranked, pulls, strict=True):
            # An assumed prevalence fixes each class's total, so a pull shared by the class is no pull.
            shift = np.average(pull, weights=weight[side]) if assumes_prevalence(shared) else 0
            deviation[side] = pull - shift
        return deviation * spread

    deviations = in_parallel(linear, range(len(values)), len(first))
    if key == "roc_auc" or len(rows[0]) > _MOST_RESAMPLED_POSITIVES:
        return deviations
    tops = [_highest(rows[1], model.score) for model in contest.models]
    drawn = np.concatenate([rows[0], np.unique(np.concatenate(tops))])
    case = squares[drawn] / weight[drawn]
    draws = np.random.default_rng(seed).poisson(weight[drawn] / case, (RESAMPLES, len(drawn))) * case
    draws = draws[draws[:, : len(rows[0])].any(1)]  # AP needs a positive
    return [
        np.concatenate(
            [np.delete(deviation, drawn), _resampled(model.take(drawn), table, weight[drawn], draws)]
        )
        for model, table, deviation in zip(contest.models, contest.tables, deviations, strict=True)
    ]


def _pulls(table: CountTable, key: str, area: float) -> tuple[Floats, Floats]:
    """How the area moves with the weight of each positive and each negative, in order of score."""
    positives, negatives = table.classes
    below, up_to = locate(positives.scores, negatives.scores)
    under, reached = locate(negatives.scores, positives.scores)
    if key == "roc_auc":  # DeLong's placements: the share of the other class that a case ranks rightly
        beats = (negatives.weight_before(below) + negatives.weight_before(up_to)) / (2 * negatives.total)
        yields = (positives.weight_from(under) + positives.weight_from(reached)) / (2 * positives.total)
        return (beats - area) / positives.total, (yields - area) / negatives.total
    first_tied, past_tied = locate(positives.scores, positives.scores)
    tp, fp = positives.weight_from(first_tied), negatives.weight_from(below)
    precision = tp / (tp + fp)
    share = positives.scale * (1 if positives.weights is None else positives.weights) / (tp + fp)
    # A case also moves the precision at every positive that it scores at or above.
    lift, drag = (
        np.cumulative_sum(share * part, include_initial=True) for part in (1 - precision, precision)
    )
    return (precision - area + lift[past_tied]) / positives.total, -drag[reached] / positives.total


def _highest(rows: Ints, score: Floats) -> Ints:
    skipped = max(len(rows) - _RESAMPLED_NEGATIVES, 0)
    return rows[np.argpartition(score[rows], skipped)[skipped:]]


def _resampled(drawn: Predictions, table: CountTable, weight: Floats, draws: Floats) -> Floats:
    """AP's scaled deviation in each resample. `drawn` has every positive; the rows not in it stay put."""
    order = np.argsort(-drawn.score)
    is_positive, score = drawn.is_positive[order], drawn.score[order]
    gained = draws[:, order[is_positive]]
    changes = (draws - weight)[:, order[~is_positive]]

    def at_or_above(amounts: Floats, scores: Floats) -> Floats:
        running = np.cumulative_sum(amounts, axis=1, include_initial=True)
        return running[:, np.searchsorted(-scores, -score[is_positive], "right")]

    tp = at_or_above(gained, score[is_positive])
    fp = np.maximum(table.at(score[is_positive]).fp + at_or_above(changes, score[~is_positive]), 0)
    if assumes_prevalence(table):
        grown = ratio(tp[:, -1] / table.positives.total, 1 + changes.sum(1) / table.negatives.total)
        fp *= np.nan_to_num(grown)[:, None]
    found = np.nansum(gained * ratio(tp, tp + fp), axis=1) / tp[:, -1]
    return np.asarray((found - found.mean()) / np.sqrt(len(found) - 1))
