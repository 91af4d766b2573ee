import weakref
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from evaluator.stats.comparison import area_tests
from evaluator.stats.comparison.area_tests import compare_areas
from evaluator.stats.comparison.call_tests import Calls
from evaluator.stats.comparison.differences import Contest, Verdict
from evaluator.stats.comparison.matching import held_value, matched_thresholds
from evaluator.stats.counts import CountTable
from evaluator.stats.intervals.variances import area_variances
from evaluator.stats.mistakes import cell_rows, flips, mistaken_rows
from evaluator.stats.predictions import Predictions
from tests.strategies import predictions

AREAS = ("roc_auc", "average_precision")
SEEDS = st.integers(0, 10_000)


def rivals(seed, rows=40, separations=(1, 1), prevalence=0.4, decimals=1, **weights):
    random = np.random.default_rng(seed)
    truth = np.append([True, True, False, False], random.random(rows - 4) < prevalence)
    return [Predictions(truth, random.normal(gap * truth).round(decimals), **weights) for gap in separations]


def paired(models, **options):
    return Contest.of(models, same_rows=True, **options)


def se(contest, key):
    (found,) = compare_areas(contest, key).differences
    return float(found.value / found.z)


@pytest.fixture
def _nothing_unseen(monkeypatch):
    monkeypatch.setattr(area_tests, "_unseen_variance", lambda *_: 0)


@given(SEEDS)
def test_delong_agrees_with_every_pair_of_cases_written_out(seed):
    models = rivals(seed, 160)
    a, b = (np.sign(m.score[m.is_positive, None] - m.score[~m.is_positive]) / 2 for m in models)
    z = (a - b).mean() / np.hypot(stats.sem((a - b).mean(0)), stats.sem((a - b).mean(1)))
    (found,) = compare_areas(paired(models), "roc_auc").differences
    assert (found.z, found.p) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))
    assert (found.low > 0 or found.high < 0) == (found.winner >= 0)


@pytest.mark.parametrize("key", AREAS)
@given(predictions())
def test_a_model_never_differs_from_its_rescaled_self(key, model):
    comparison = compare_areas(paired([model, replace(model, score=model.score * 2)]), key)
    (found,) = comparison.differences
    assert found.value == 0
    assert found.p == 1 or min(model.is_positive.sum(), (~model.is_positive).sum()) == 1
    assert not comparison.verdict().is_clear


@pytest.mark.parametrize("prevalence", [None, 0.05])
@pytest.mark.parametrize("key", AREAS)
def test_counts_are_repeated_rows_and_sampling_weights_have_no_scale(key, prevalence, monkeypatch):
    monkeypatch.setattr(area_tests, "_MOST_RESAMPLED_POSITIVES", 0)
    counts = np.random.default_rng(0).integers(0, 5, 40)

    def results(models):
        contest = paired(models, prevalence=prevalence)
        return se(contest, key), float(Calls.of(contest, "recall", 0.7).compare().differences[0].p)

    repeated = [model.take(np.repeat(np.arange(40), counts)) for model in rivals(1)]
    assert results(rivals(1, weight=counts * 1.0)) == pytest.approx(results(repeated))
    small, large = (results(rivals(1, weight=counts * unit, sampled=True)) for unit in (0.001, 1000.0))
    assert small == pytest.approx(large)
    assert small[0] > results(repeated)[0]


@pytest.mark.parametrize("key", AREAS)
@pytest.mark.usefixtures("_nothing_unseen")
def test_against_a_constant_the_paired_error_is_the_models_own(key):
    model = rivals(2, 2000, weight=np.random.default_rng(0).lognormal(size=2000), sampled=True)[0]
    contest = paired([model, replace(model, score=np.zeros(2000))], prevalence=0.1)
    own = area_variances(contest.tables[0], key)
    assert se(contest, key) == pytest.approx(np.sqrt(own.sum()))


@pytest.mark.parametrize(("rows", "prevalence"), [(100, 0.3), (3000, 0.02), (2000, 0.4)])
def test_the_error_of_ap_agrees_with_a_plain_bootstrap(rows, prevalence):
    models = rivals(3, rows, (2, 1), prevalence)
    gaps = [
        np.subtract(*(average_precision_score(m.is_positive[drawn], m.score[drawn]) for m in models))
        for drawn in np.random.default_rng(0).integers(rows, size=(200, rows))
    ]
    assert se(paired(models), "average_precision") == pytest.approx(np.std(gaps), rel=0.15)


def test_resampling_under_an_assumed_prevalence_agrees_with_linearising(monkeypatch):
    contest = paired(rivals(3, 1000, (2, 1)), prevalence=0.2)
    resampled = se(contest, "average_precision")
    assert se(contest, "average_precision") == resampled
    monkeypatch.setattr(area_tests, "_MOST_RESAMPLED_POSITIVES", 0)
    assert resampled == pytest.approx(se(contest, "average_precision"), rel=0.1)


def test_the_verdict_names_who_is_beaten_after_correction():
    comparison = compare_areas(paired(rivals(0, 400, (0.2, 2, 2))), "roc_auc")
    leader = int(comparison.values.argmax())
    assert comparison.verdict() == Verdict(leader, beaten=(0,), too_close=(3 - leader,))
    for found in comparison.differences:
        assert found.p_corrected == pytest.approx(min(3 * found.p, 1))


@pytest.mark.parametrize(("rows", "is_clear"), [(4, False), (100, True)])
def test_a_perfect_model_needs_enough_cases_to_beat_a_constant(rows, is_clear):
    truth = np.arange(rows) % 2 == 0
    contest = paired([Predictions(truth, truth * 1.0), Predictions(truth, np.zeros(rows))])
    assert compare_areas(contest, "roc_auc").verdict().is_clear == is_clear


@pytest.mark.parametrize("same_rows", [True, False])
@pytest.mark.parametrize("truth", [[False] * 4, [True] * 4, [True, False, False, False]])
def test_too_few_of_a_class_is_undefined(truth, same_rows):
    models = [Predictions(np.array(truth), np.arange(4.0) * sign) for sign in (1, -1)]
    contest = Contest.of(models, same_rows=same_rows)
    for key in AREAS:
        assert np.isnan(compare_areas(contest, key).differences[0].p)
    assert np.isnan(Calls.of(contest, "flagged", 0.5).compare("recall").differences[0].p) == (not any(truth))


@pytest.mark.usefixtures("_nothing_unseen")
def test_different_rows_are_never_paired():
    a, b = rivals(0)[0], rivals(1)[0]
    assert not paired([a, b]).paired
    assert not paired([a, replace(a, weight=np.arange(40.0))]).paired
    assert not Contest.of([a, a], same_rows=False).paired
    own = [area_variances(table, "roc_auc").sum() for table in paired([a, b]).tables]
    assert se(paired([a, b]), "roc_auc") == pytest.approx(np.sqrt(sum(own)))


@given(SEEDS, st.sampled_from(["threshold", "flagged"]))
def test_mcnemar_is_a_binomial_test_of_the_flips_at_every_stop(seed, hold):
    # Ties that part the numbers flagged widen the test, which has a test of its own.
    models = rivals(seed, separations=(1, 2, 0), decimals=1 if hold == "threshold" else 9)
    calls = Calls.of(paired(models), hold, [0.5, 0, 1, 0.2, 0.5])
    for found in calls.compare().differences:
        for stop, cuts in enumerate(calls.thresholds.T):
            changed = flips(models[found.b], cuts[found.b], models[found.a], cuts[found.a])
            won, lost = len(changed.fixed), len(changed.broken)
            assert found.value[stop] == pytest.approx((won - lost) / 40)
            assert found.p[stop] == pytest.approx(
                stats.binomtest(won, won + lost).pvalue if won + lost else 1
            )
            assert found.low[stop] <= found.value[stop] <= found.high[stop]


def test_paired_calls_follow_bonett_and_price():
    cells = (12, 4, 26, 8)
    models = [
        Predictions(np.ones(50, bool), np.repeat(calls, cells)) for calls in ([0, 0, 1.0, 1], [0, 1.0, 0, 1])
    ]
    (found,) = Calls.of(paired(models), "threshold", 0.5).compare().differences
    won, lost = 27 / 52, 5 / 52
    expected = stats.norm.interval(0.95, won - lost, np.sqrt((won + lost - (won - lost) ** 2) / 52))
    assert (found.low, found.high) == pytest.approx(expected)


def test_unpaired_calls_follow_agresti_and_caffo():
    models = [
        Predictions(np.ones(n, bool), 1.0 * (np.arange(n) < right)) for right, n in ((45, 50), (20, 40))
    ]
    (found,) = Calls.of(Contest.of(models, same_rows=False), "threshold", 0.5).compare("recall").differences
    a, b = 46 / 52, 21 / 42
    expected = stats.norm.interval(0.95, a - b, np.sqrt(a * (1 - a) / 52 + b * (1 - b) / 42))
    assert (found.low, found.high) == pytest.approx(expected)


@pytest.mark.parametrize("same_rows", [True, False])
@pytest.mark.parametrize("recall", [0.8, 1])
def test_noise_in_matched_thresholds_is_not_called_a_difference(same_rows, recall):
    contests = (
        Contest.of(rivals(seed, 1500, prevalence=0.03, decimals=6), same_rows=same_rows) for seed in range(60)
    )
    assert sum(Calls.of(contest, "recall", recall).compare().verdict().is_clear for contest in contests) <= 6


@given(predictions(), st.sampled_from(["recall", "false_alarm_rate", "flagged", "number_flagged"]))
def test_matched_thresholds_agree_with_trying_every_score(model, hold):
    table = CountTable.of(model)
    cuts = np.append(np.unique(model.score), np.inf)
    values = held_value(table.at(cuts), hold)
    targets = np.append(values, np.linspace(0, values[0], 8))
    expected = [
        cuts[values >= target - 1e-11].max() if hold == "recall" else cuts[values <= target + 1e-11].min()
        for target in targets
    ]
    assert matched_thresholds([table], hold, targets)[0].tolist() == expected


@given(predictions(weighted=False), st.floats(0, 1))
def test_a_cells_rows_make_its_count_and_the_surest_come_first(model, threshold):
    counts = CountTable.of(model).at(threshold)
    rows = {cell: cell_rows(model, cell, threshold) for cell in ("tp", "fp", "fn", "tn")}
    assert sorted(np.concatenate(list(rows.values()))) == list(range(len(model)))
    for cell, found in rows.items():
        assert len(found) == getattr(counts, cell)
        assert (np.diff(abs(model.score[found] - threshold)) <= 0).all()
    assert sorted(mistaken_rows(model, threshold)) == sorted([*rows["fp"], *rows["fn"]])


@pytest.mark.parametrize("positives", [10, 30])
def test_few_positives_of_unequal_spread_are_not_called_a_difference(positives):
    random, truth, found = np.random.default_rng(0), np.arange(300) < positives, []
    for _ in range(400):
        noise = (random.normal(size=300) + random.normal(size=(2, 300))) / 2**0.5
        models = [  # both of AUC 0.9
            Predictions(truth, np.where(truth, spread * own + 1.2816 * np.hypot(1, spread), own))
            for own, spread in zip(noise, (1, 3), strict=True)
        ]
        found.append(compare_areas(paired(models), "roc_auc").verdict().is_clear)
    assert np.mean(found) <= 0.06


@pytest.mark.parametrize("same_rows", [True, False])
@pytest.mark.parametrize("step", [0.25, 1])
@pytest.mark.parametrize(
    ("hold", "targets", "key"),
    [
        ("flagged", (0.05, 0.6), "recall"),
        ("false_alarm_rate", (0.02, 0.5), "recall"),
        ("recall", (0.3, 0.9), "specificity"),
    ],
)
def test_whole_points_do_not_lose_for_falling_short_of_the_target(same_rows, step, hold, targets, key):
    """Wherever the rounded score has a threshold, the two models are equally good."""
    findings = []
    for seed in range(150):
        fine, coarse = rivals(seed, 2000, decimals=9)
        contest = Contest.of(
            [fine, replace(coarse, score=(coarse.score / step).round())], same_rows=same_rows
        )
        target = np.random.default_rng(seed).uniform(*targets)
        findings.append(Calls.of(contest, hold, target).compare(key).verdict().is_clear)
    assert np.mean(findings) <= 0.08


def test_a_kept_variance_serves_only_the_same_rival_at_the_same_prevalence():
    first, *others = rivals(0, 200, separations=(1, 0.5, 2))
    for other, prevalence in product(others, (None, 0.02)):
        kept, fresh = ([first, other], [replace(first), replace(other)])
        for key in AREAS:
            assert se(paired(kept, prevalence=prevalence), key) == se(
                paired(fresh, prevalence=prevalence), key
            )
    gone = weakref.ref(other)
    del other, others, kept
    assert gone() is None
