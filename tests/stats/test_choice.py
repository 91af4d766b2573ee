import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binom, norm

from evaluator.notices import InputError
from evaluator.stats.choice import search
from evaluator.stats.choice.costs import amount_table
from evaluator.stats.choice.outlook import outlook
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import Predictions
from evaluator.tasks.goal_reader import parse_goal
from tests.strategies import predictions
from tests.synthetic import synthetic

NEVER = -np.inf


def mcc(tp, fp, fn, tn):
    spread = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / spread**0.5 if spread else NEVER


MERITS = {
    "f1": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "f2": lambda tp, fp, fn, tn: 5 * tp / (5 * tp + fp + 4 * fn),
    "youden": lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn),
    "mcc": mcc,
    "cost": lambda tp, fp, fn, tn: tp - 2 * fp - 7 * fn,
    "recall>=0.71": lambda tp, fp, fn, tn: tp / (tp + fp) if tp >= 0.71 * (tp + fn) else NEVER,
    "precision>=0.61": lambda tp, fp, fn, tn: tp if tp and tp >= 0.61 * (tp + fp) else NEVER,
    "specificity>=0.71": lambda tp, fp, fn, tn: tp if tn >= 0.71 * (tn + fp) else NEVER,
    "flagged<=3": lambda tp, fp, fn, tn: tp if tp + fp <= 3 else NEVER,
    "flagged<=41%": lambda tp, fp, fn, tn: tp if tp + fp <= 0.41 * (tp + fp + fn + tn) else NEVER,
}
#: Some of these are best at the very ends of the scores, where even plenty of data has few cases.
ALL_MERITS = MERITS | {
    "accuracy": lambda tp, fp, fn, tn: tp + tn,
    "kappa": lambda tp, fp, fn, tn: (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
    "npv": lambda tp, fp, fn, tn: tn / (tn + fn) if tn + fn else NEVER,
    "lr_negative": lambda tp, fp, fn, tn: -fn / tn if tn else NEVER,
    "npv>=0.61": lambda tp, fp, fn, tn: tn if tn and tn >= 0.61 * (tn + fn) else NEVER,
    "fpr<=0.31": lambda tp, fp, fn, tn: tp if fp <= 0.31 * (tn + fp) else NEVER,
    "precision and flagged<=3": lambda tp, fp, fn, tn: tp / (tp + fp) if 0 < tp + fp <= 3 else NEVER,
}


def choose(table, goal, **details):
    return search.choose(table, parse_goal(goal), **details)


def table_of(labels, scores, **weights):
    return CountTable.of(Predictions(np.array(labels, dtype=bool), np.array(scores, dtype=float), **weights))


@pytest.mark.parametrize("goal", ALL_MERITS)
@given(rows=predictions())
def test_every_goal_matches_brute_force(goal, rows):
    def merit(cut):
        return ALL_MERITS[goal](*np.bincount(2 * (rows.score < cut) + ~rows.is_positive, rows.weight, 4))

    best = max(map(merit, [*rows.score, np.inf]))
    scenario = Scenario(tp=Cost(-1), fp=Cost(2), fn=Cost(7))
    if best == NEVER:
        with pytest.raises(InputError):
            choose(CountTable.of(rows), goal)
    else:
        assert merit(choose(CountTable.of(rows), goal, scenario=scenario).threshold) == pytest.approx(best)


@pytest.mark.parametrize("lowest", [-3, 0])
@given(rows=predictions(weighted=False))
def test_costs_from_a_column_match_brute_force(lowest, rows):
    amount = np.random.default_rng(0).uniform(lowest, 5, len(rows))
    scenario = Scenario(fp=Cost(column="a"), fn=Cost(1, "a"))

    def cost(cut):
        return ((amount + rows.is_positive) * ((rows.score >= cut) != rows.is_positive)).sum()

    choice = choose(CountTable.of(rows), "cost", scenario=scenario, amounts={"a": amount_table(rows, amount)})
    assert cost(choice.threshold) == pytest.approx(min(map(cost, [*rows.score, np.inf])))


def test_a_capacity_refers_to_the_volume():
    table = table_of([1] * 9 + [0], np.arange(10, 0, -1))
    assert choose(table, "flagged<=300", scenario=Scenario(volume=1000)).counts.tp == 3


def test_a_goal_out_of_reach_names_the_best():
    with pytest.raises(InputError, match="best precision is 50%"):
        choose(table_of([0, 1, 0, 1], [0.9, 0.7, 0.4, 0.2]), "precision>=0.9")


@pytest.mark.parametrize("size", [29, 100, 1000])
def test_a_guarantee_allows_as_many_errors_as_the_binomial_test(size):
    table = table_of([1, 0] * size, np.repeat(np.arange(size), 2) * np.tile([1, 0.999], size))
    allowed = np.flatnonzero(binom.cdf(np.arange(size), size, 0.1) <= 0.05).max()
    assert choose(table, "recall>=0.9", confidence=0.95).counts.fn <= allowed
    assert choose(table, "specificity>=0.9", confidence=0.95).counts.fp == allowed


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("recall>=0.9", "needs 29 positives, and it has 28"),
        ("specificity>=0.99", "299 negatives"),
        ("flagged<=1%", "299 cases"),
        ("precision>=0.99", "299 flagged cases"),
        ("recall>=1", "no number of cases"),
        ("f1", "has none"),
    ],
)
def test_a_refused_guarantee_says_what_it_needs(goal, cause):
    with pytest.raises(InputError, match=cause):
        choose(table_of([0, 1] * 28, range(56)), goal, confidence=0.95)


def test_sampling_weights_give_no_guarantee():
    with pytest.raises(InputError, match="sampling weights"):
        choose(table_of(*synthetic(500), weight=np.ones(500), sampled=True), "recall>=0.5", confidence=0.9)


def test_a_precision_guarantee_survives_wrong_cases_at_the_top():
    choice = choose(table_of([0] * 500 + [1] * 500 + [0] * 5, range(1005)), "precision>=0.9", confidence=0.95)
    assert choice.counts.tp == 500


def test_the_outlook_sees_through_a_threshold_tuned_on_noise():
    choices = [choose(table_of(*synthetic(80, separation=1e-6, seed=seed)), "youden") for seed in range(20)]
    assert np.mean([choice.value for choice in choices]) > 0.12
    assert abs(np.mean([outlook(choice).objective.value for choice in choices])) < 0.06


@pytest.mark.parametrize("goal", MERITS)
@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_the_outlook_agrees_with_plenty_of_data(goal, prevalence):
    scenario = Scenario(fp=Cost(1), fn=Cost(4), prevalence=prevalence)
    choice = choose(table_of(*synthetic(50_000)), goal, scenario=scenario)
    ahead = outlook(choice)
    assert ahead.objective.value == pytest.approx(choice.value, rel=0.02, abs=0.005)
    assert ahead.objective.low <= ahead.objective.value <= ahead.objective.high
    assert ahead.thresholds[0] <= choice.threshold <= ahead.thresholds[1] < ahead.thresholds[0] + 0.2
    assert ahead.counts.sum() == pytest.approx(50_000)


@given(predictions())
def test_the_outlook_is_seeded_and_copes_with_any_table(rows):
    choice = choose(CountTable.of(rows), "recall>=0.8")
    if min(side.effective_size for side in choice.table.classes) < 3:
        with pytest.raises(InputError, match="3 cases"):
            outlook(choice)
    else:
        assert outlook(choice).metrics["recall"] == outlook(choice).metrics["recall"]


@pytest.mark.parametrize("cells", [(), ("fp",), ("fn",), ("tp", "fn"), ("fp", "tn")])
def test_the_cost_goal_needs_a_price_for_both_classes(cells):
    with pytest.raises(InputError, match="a false alarm and a miss"):
        choose(table_of([0, 1], [0.2, 0.8]), "cost", scenario=Scenario(**dict.fromkeys(cells, Cost(5))))


@pytest.mark.parametrize("confidence", [None, 0.95])
def test_the_expected_workload_is_that_of_the_threshold(confidence):
    gaps = []
    for seed in range(10):
        random, truth = np.random.default_rng(seed), np.arange(10_000) < 100
        choice = choose(table_of(truth, random.normal(2.5 * truth)), "recall>=0.9", confidence=confidence)
        flagged = 0.01 * norm.sf(choice.threshold, 2.5) + 0.99 * norm.sf(choice.threshold)
        gaps.append(outlook(choice).metrics["flagged"].value - flagged)
    assert abs(np.mean(gaps)) < 0.004
