from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, roc_auc_score

from evaluator.stats.areas import areas
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.comparison.paired import row_deviations
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.intervals.bounds import area_interval, metric_interval, proportion_interval, roc_auc_se
from evaluator.stats.intervals.influence import influence
from evaluator.stats.intervals.variances import area_variances
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions
from tests.strategies import predictions
from tests.synthetic import synthetic

AREAS = ("roc_auc", "average_precision")
LABELS, SCORES = synthetic(200)
ROWS = Predictions(LABELS, SCORES.round(1))


def every_interval(table):
    at_cuts = [np.transpose(metric_interval(table, key, [0.2, 0.6])) for key in METRICS]
    return np.vstack([*at_cuts, [area_interval(table, key) for key in AREAS]])


@pytest.mark.parametrize("hits", [0, 1, 17, 40])
def test_proportions_match_scipy(hits):
    expected = binomtest(hits, 40).proportion_ci(method="wilsoncc")
    np.testing.assert_allclose(proportion_interval(hits / 40, 40), expected, atol=1e-12)


@given(predictions())
def test_intervals_hold_the_estimate_and_are_undefined_with_it(rows):
    cuts = np.append(rows.score, np.inf)
    for table in (CountTable.of(rows), CountTable.of(rows).with_prevalence(0.03)):
        for key, metric in METRICS.items():
            value, (low, high) = metric.compute(table.at(cuts)), metric_interval(table, key, cuts)
            assert np.array_equal(np.isnan(low), np.isnan(value))
            assert not (
                (low > value + 1e-9) | (high < value - 1e-9) | (low < metric.lowest) | (high > metric.highest)
            ).any()
        for key in AREAS if min(map(len, table.classes)) > 1 else ():
            low, high = area_interval(table, key)
            assert 0 <= low <= getattr(areas(table), key) <= high <= 1
            assert low < high


@pytest.fixture(params=[3, 1000])
def _in_chunks(monkeypatch, request):
    monkeypatch.setattr("evaluator.stats.areas._CHUNK", request.param)


@pytest.mark.usefixtures("_in_chunks")
@pytest.mark.parametrize("decimals", [1, 9])
def test_standard_error_is_delongs(decimals):
    scores = SCORES.round(decimals)
    wins = (np.sign(scores[LABELS, None] - scores[~LABELS]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert roc_auc_se(CountTable.of(Predictions(LABELS, scores))) == pytest.approx(variance**0.5)


@pytest.mark.usefixtures("_in_chunks")
@pytest.mark.parametrize("prevalence", [None, 0.05])
@pytest.mark.parametrize(
    ("key", "oracle"), [("roc_auc", roc_auc_score), ("average_precision", average_precision_score)]
)
def test_influence_is_the_derivative_by_weight_and_its_squares_sum_to_the_variance(key, oracle, prevalence):
    rows = replace(ROWS.take(np.arange(40)), weight=np.linspace(1, 3, 40), sampled=True)
    side = (~rows.is_positive).astype(int)

    def area(weight):
        if prevalence:
            weight = weight * (np.array([prevalence, 1 - prevalence]) / np.bincount(side, weight))[side]
        return oracle(rows.is_positive, rows.score, sample_weight=weight)

    effects = (
        np.array([area(rows.weight * (1 + 1e-6 * one)) for one in np.eye(40)]) - area(rows.weight)
    ) / 1e-6
    contest = Contest.of([rows], same_rows=True, prevalence=prevalence)
    (table,), (deviations,) = contest.tables, row_deviations(contest, lambda table: influence(table, key))
    sizes = np.array([each.effective_size for each in table.classes])
    assert deviations / np.sqrt(sizes / (sizes - 1))[side] == pytest.approx(effects, abs=1e-7)
    expected = np.bincount(side, effects**2) * sizes / (sizes - 1)
    assert area_variances(table, key) == pytest.approx(expected, 1e-4)


def test_counts_are_repeated_rows():
    counts = np.arange(len(ROWS)) % 4
    counted = CountTable.of(replace(ROWS, weight=counts.astype(float)))
    repeated = CountTable.of(ROWS.take(np.repeat(np.arange(len(ROWS)), counts)))
    np.testing.assert_allclose(every_interval(counted), every_interval(repeated))


def test_large_sampling_weights_never_narrow_an_interval():
    weighted = CountTable.of(replace(ROWS, weight=np.full(len(ROWS), 1000.0), sampled=True))
    assert (np.diff(every_interval(weighted)) >= np.diff(every_interval(CountTable.of(ROWS))) - 1e-12).all()


def test_an_aggregated_table_gives_the_same_intervals():
    table = CountTable.of(replace(ROWS, weight=np.linspace(1, 9, len(ROWS)), sampled=True))

    def aggregated(side):
        scores, entry = np.unique(side.scores, return_inverse=True)
        return ClassScores(scores, np.bincount(entry, side.weights), np.bincount(entry, side.squares))

    np.testing.assert_allclose(
        every_interval(CountTable(*map(aggregated, table.classes))), every_interval(table)
    )


def test_an_assumed_prevalence_keeps_the_real_class_sizes():
    table = CountTable.of(ROWS)
    assumed = table.with_prevalence(0.001)
    for key in ("recall", "specificity"):
        np.testing.assert_allclose(metric_interval(assumed, key, 0.5), metric_interval(table, key, 0.5))
    assert area_interval(assumed, "roc_auc") == pytest.approx(area_interval(table, "roc_auc"))
    # No false alarm among 140 negatives says little about precision at one positive in a thousand.
    assert metric_interval(assumed, "precision", 0.9)[0] < 0.1


def test_one_class_has_no_area_interval():
    table = CountTable.of(ROWS.take(LABELS))
    assert np.isnan([roc_auc_se(table), *area_interval(table, "roc_auc")]).all()
    assert metric_interval(table, "recall", 0)[1] == 1
