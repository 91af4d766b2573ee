"""Whether models differ in ROC AUC or average precision. See docs/methods.md."""

from collections.abc import Callable
from functools import partial

import numpy as np

from evaluator.stats.areas import areas
from evaluator.stats.arrays import ROUNDING, Floats, ratio
from evaluator.stats.comparison.differences import Comparison, Contest
from evaluator.stats.comparison.paired import (
    is_one_case,
    row_deviations,
    squared_distances,
    summed_by_subject,
)
from evaluator.stats.counts import CountTable, assumes_prevalence, ranked_rows
from evaluator.stats.intervals.bounds import harm_of_unseen_negatives
from evaluator.stats.intervals.influence import influence
from evaluator.stats.intervals.variances import area_variances, clumps
from evaluator.stats.predictions import Predictions

RESAMPLES = 1000
#: With more positive rows than this, AP is linear enough in them that resampling adds nothing.
_MOST_RESAMPLED_POSITIVES = 500
#: Likewise for the negatives below each model's highest so many.
_RESAMPLED_NEGATIVES = 300
#: With fewer of a class, DeLong's test as published finds too many differences.
_CASES_FOR_DELONG = 40
#: How far a case that was not seen might move an AUC, times the cases. Chosen by measured false alarms.
_UNSEEN_SHIFT = 0.35
#: Likewise, the negatives at the top of the ranking that AP allows for.
_UNSEEN_NEGATIVES = 0.3


def compare_areas(contest: Contest, key: str, seed: int = 0) -> Comparison:
    """For "roc_auc" or "average_precision". A test needs two cases of each class."""
    values = np.array([getattr(areas(table), key) for table in contest.tables])
    cases = contest.by_pair([table.fewest_subjects for table in contest.tables]).min(0)

    def summed(variance: Callable[[CountTable, str], Floats | float]) -> Floats:
        own = [np.sum(variance(table, key)) if table.has_two_of_each else np.nan for table in contest.tables]
        return np.asarray(contest.by_pair(own).sum(0))

    if contest.paired and all(table.has_two_of_each for table in contest.tables):
        variances = squared_distances(contest, (key, seed), partial(_deviations, contest, key, seed))
    else:
        variances = summed(area_variances)
    # Where every case agrees, a difference is only as strong as a sign test.
    gaps = np.ptp(contest.by_pair(values), axis=0)
    variances = np.where(np.sqrt(variances) < ROUNDING * gaps, ratio(gaps**2, cases), variances)
    if key == "roc_auc" and is_plain_delong(contest):
        return contest.t_tests(key, values, variances, np.inf)
    return contest.t_tests(key, values, variances + summed(_unseen_variance), np.maximum(cases - 1, 1))


def is_plain_delong(contest: Contest) -> bool:
    """Whether AUCs get DeLong's paired test as published: it takes enough independent, unweighted cases."""
    first = contest.tables[0]
    are_enough = all(
        side.effective_subjects == side.effective_size >= _CASES_FOR_DELONG for side in first.classes
    )
    return contest.paired and not first.sampled and are_enough


def _unseen_variance(table: CountTable, key: str) -> float:
    """A sample often lacks the few cases that rank worst, and its variance knows nothing of them."""
    if key == "average_precision":
        return harm_of_unseen_negatives(table, _UNSEEN_NEGATIVES) ** 2
    return (_UNSEEN_SHIFT / min(map(clumps, table.classes))) ** 2


def _deviations(contest: Contest, key: str, seed: int) -> list[Floats]:
    """A vector for each model, such that the squared distance of two is the variance of their difference.

    It has an entry for each subject or, without subjects, for each row.
    """
    first, shared = contest.models[0], contest.tables[0]
    deviations, rows = row_deviations(contest, lambda table: influence(table, key)), ranked_rows(first)
    by_subject = partial(summed_by_subject, contest)
    if key == "roc_auc" or len(rows[0]) > _MOST_RESAMPLED_POSITIVES:
        return list(map(by_subject, deviations))
    tops = [ranked_rows(model)[1][-_RESAMPLED_NEGATIVES:] for model in contest.models]
    drawn = np.concatenate([rows[0], np.unique(np.concatenate(tops))])
    scale = np.where(first.is_positive[drawn], shared.positives.scale, shared.negatives.scale)
    weight = scale if first.weight is None else scale * first.weight[drawn]
    case = np.where(is_one_case(first), weight, scale)
    random = np.random.default_rng(seed)
    if first.subject is None:
        units, times = drawn, random.poisson(weight / case, (RESAMPLES, len(drawn))).astype(np.float64)
        draws = times * case
    else:
        units, place = np.unique(first.subject[drawn], return_inverse=True)
        times = random.poisson(1, (RESAMPLES, len(units))).astype(np.float64)
        draws = times[:, place] * weight
    usable = draws[:, : len(rows[0])].any(1)  # AP needs a positive
    times, draws = times[usable], draws[usable]

    def resampled(model: Predictions, table: CountTable, by_row: Floats) -> Floats:
        by_row[drawn] = 0
        others = by_subject(by_row)
        # The other rows of a subject that is drawn come with it, to first order.
        found = _resampled(model.take(drawn), table, weight, draws) + times @ others[units]
        return np.append(np.delete(others, units), (found - found.mean()) / np.sqrt(len(found) - 1))

    return list(map(resampled, contest.models, contest.tables, deviations))


def _resampled(drawn: Predictions, table: CountTable, weight: Floats, draws: Floats) -> Floats:
    """AP in each resample. `drawn` has every positive; the rows not in it stay put."""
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
    return np.asarray(np.nansum(gained * ratio(tp, tp + fp), axis=1) / tp[:, -1])
