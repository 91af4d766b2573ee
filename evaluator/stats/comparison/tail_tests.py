"""Whether models differ in partial AUC, recall at a false-alarm rate, or the equal error rate."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from evaluator.stats.arrays import Floats
from evaluator.stats.comparison.call_tests import Calls
from evaluator.stats.comparison.differences import Comparison, Contest
from evaluator.stats.comparison.paired import row_deviations, squared_distances, summed_by_subject
from evaluator.stats.intervals.influence import Steps
from evaluator.stats.intervals.variances import clumps, variances_of
from evaluator.stats.tails import limits, roc

#: How many cases that were not seen the test of partial AUC allows for. Chosen by measured false alarms.
_UNSEEN_CASES = 0.5


def compare_recall(contest: Contest, rate: float) -> Comparison:
    """The test of Compare's slider, held at this false-alarm rate."""
    return _if_enough_negatives(Calls.of(contest, "false_alarm_rate", rate).compare("recall"), contest, rate)


def compare_partial_auc(contest: Contest, rate: float) -> Comparison:
    tables, scale = contest.tables, roc.standardised(1, rate) - roc.standardised(0, rate)
    unseen = [
        np.hypot(
            _UNSEEN_CASES / clumps(own.positives), limits.shifted_by_negatives(own, rate, _UNSEEN_CASES)[0]
        )
        for own in tables
    ]
    variances = _variances(contest, unseen, limits.mean_recall_influence, rate)
    values = np.array([roc.partial_auc(table, rate) for table in tables])
    alarms = rate * min(clumps(table.negatives) for table in tables)
    found = contest.t_tests("partial_auc", values, scale**2 * variances, _freedom(contest, alarms))
    return _if_enough_negatives(found, contest, rate)


def compare_equal_errors(contest: Contest) -> Comparison:
    tables = contest.tables
    unseen = [1 / min(map(clumps, own.classes)) for own in tables]
    variances = _variances(contest, unseen, limits.equal_error_influence)
    values = np.array(list(map(roc.equal_error_rate, tables)))
    return replace(contest.t_tests("eer", values, variances, _freedom(contest)), higher_is_better=False)


def _variances(
    contest: Contest, unseen: Sequence[float], influence: Callable[..., list[Steps]], *rate: float
) -> Floats:
    """Of each pair's difference. `influence` takes a table, and any rate."""

    def deviate() -> list[Floats]:
        by_row = row_deviations(contest, lambda table: [influence(table, *rate)])
        return [summed_by_subject(contest, own) for own in by_row]

    if contest.paired:
        seen = squared_distances(contest, (influence, rate), deviate)
    else:
        own = [variances_of(table, [influence(table, *rate)]).sum() for table in contest.tables]
        seen = contest.by_pair(own).sum(0)
    return np.asarray(seen + contest.by_pair(np.square(unseen)).sum(0))


def _freedom(contest: Contest, most: float = np.inf) -> float:
    return max(min(min(table.fewest_subjects for table in contest.tables) - 1, most), 1)


def _if_enough_negatives(found: Comparison, contest: Contest, rate: float) -> Comparison:
    """Otherwise the differences stand with no test or interval."""
    if not any(limits.has_too_few_negatives(table, rate) for table in contest.tables):
        return found
    nan = np.asarray(np.nan)
    untested = [replace(each, low=nan, high=nan, z=nan, p=nan, p_corrected=nan) for each in found.differences]
    return replace(found, differences=untested)
