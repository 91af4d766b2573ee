"""Combined goals and review bands, against brute force and in simulation."""

from contextlib import suppress
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from evaluator.notices import InputError
from evaluator.stats.choice.band import Band
from evaluator.stats.choice.band_search import choose_band
from evaluator.stats.choice.costs import Costs, amount_table
from evaluator.stats.choice.outlook import outlook
from evaluator.stats.choice.scenario import Cost, Review, Scenario
from evaluator.stats.choice.search import choose
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions
from evaluator.tasks.goal_reader import parse_goal
from tests.strategies import predictions
from tests.synthetic import synthetic

PRICES = {"tp": Cost(-1), "fp": Cost(2, "a", 0.5), "fn": Cost(3, "a")}


class Rows:
    """Any policy's figures, row by row."""

    def __init__(self, rows, prevalence=None, accuracy=1.0):
        self.score, self.truth, self.accuracy = rows.score, rows.is_positive, accuracy
        self.amount = np.random.default_rng(0).uniform(-5, 9, len(rows))
        self.weight = np.ones(len(rows)) if rows.weight is None else rows.weight
        if prevalence:
            seen = self.share(self.truth)
            self.weight = self.weight * np.where(self.truth, prevalence / seen, (1 - prevalence) / (1 - seen))
        self.cuts = [*np.unique(rows.score), np.inf]
        self.details = {
            "scenario": Scenario(**PRICES, prevalence=prevalence, review=Review(0.7, accuracy)),
            "amounts": {"a": amount_table(rows, self.amount)},
        }

    def share(self, part, among=True):
        whole = (self.weight * among).sum()
        return (self.weight * part * among).sum() / whole if whole else np.nan

    def figures(self, low, high):
        cleared, acted, truth = self.score < low, self.score >= high, self.truth
        reviewed = ~cleared & ~acted
        flagged = acted + reviewed * np.where(truth, self.accuracy, 1 - self.accuracy)
        cost = np.where(truth, (1 - flagged) * (3 + self.amount) - flagged, flagged * (2 + self.amount / 2))
        return {
            "cost": (self.weight * (cost + 0.7 * reviewed)).sum(),
            "error_rate": self.share(np.abs(truth - flagged)),
            "reviewed": self.share(reviewed),
            "recall": self.share(~cleared, truth),
            "npv": self.share(~truth, cleared),
            "precision": self.share(truth, acted),
            "false_alarm_rate": self.share(acted, ~truth),
            "flagged": self.share(acted),
            "accuracy": self.share(acted == truth),
        }

    def merit(self, goal, low, high):
        found = self.figures(low, high)
        if not all(wanted.holds(found[wanted.key]) for wanted in goal.requirements):
            return -np.inf
        if goal.objective == "eer":
            return -abs(1 - found["recall"] - found["false_alarm_rate"])
        sign = 1 if goal.objective in ("recall", "precision", "accuracy") else -1
        return np.nan_to_num(sign * found[goal.objective], nan=-np.inf)


@pytest.mark.parametrize(
    "text",
    [
        "cost and flagged<=41%",
        "recall>=0.61 and flagged<=71%",
        "fpr<=0.31 and npv>=0.51",
        "recall and cost<=23.1 and accuracy>=0.41",
        "accuracy and ppv>=0.51",
        "eer",
    ],
)
@settings(max_examples=30)
@given(rows=predictions(), prevalence=st.sampled_from([None, 0.3]))
def test_combined_goals_match_brute_force(text, rows, prevalence):
    goal, table, oracle = parse_goal(text), CountTable.of(rows), Rows(rows, prevalence)
    best = max(oracle.merit(goal, cut, cut) for cut in oracle.cuts)
    if best == -np.inf:
        with pytest.raises(InputError):
            choose(table, goal, **oracle.details)
    else:
        cut = choose(table, goal, **oracle.details).threshold
        assert oracle.merit(goal, cut, cut) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize(
    "text",
    [
        "cost",
        "cost and reviewed<=23%",
        "cost and reviewed<=37% and recall>=0.71 and fpr<=0.41",
        "error_rate and reviewed<=31%",
        "reviewed and npv>=0.71 and precision>=0.61",
    ],
)
@settings(max_examples=20)
@given(rows=predictions(), prevalence=st.sampled_from([None, 0.3]), accuracy=st.sampled_from([1, 0.8]))
def test_the_best_band_matches_brute_force(text, rows, prevalence, accuracy):
    goal, table, oracle = parse_goal(text), CountTable.of(rows), Rows(rows, prevalence, accuracy)
    best = max(oracle.merit(goal, *pair) for pair in combinations_with_replacement(oracle.cuts, 2))
    if best == -np.inf:
        with pytest.raises(InputError):
            choose_band(table, goal, **oracle.details)
        return
    choice = choose_band(table, goal, **oracle.details)
    assert oracle.merit(goal, choice.review_from, choice.threshold) == pytest.approx(best, abs=1e-7)
    figures = oracle.figures(choice.review_from, choice.threshold)
    for key in set(figures) & set(choice.band.keys):
        assert choice.band.value(key) == pytest.approx(figures[key], nan_ok=True, abs=1e-7)
    single = max(oracle.merit(goal, cut, cut) for cut in oracle.cuts)
    found = -np.inf if choice.one_cut is None else oracle.merit(goal, choice.one_cut, choice.one_cut)
    assert found == pytest.approx(single, abs=1e-7)


def test_a_conflict_names_only_its_parties_and_the_nearest_can_be_had():
    table = CountTable.of(Predictions(np.array([0, 1, 0, 0, 1, 0, 1], dtype=bool), np.arange(7.0)))
    with pytest.raises(InputError) as refusal:
        choose(table, parse_goal("recall>=0.9 and npv>=0.1 and flagged<=3"))
    assert str(refusal.value) == (
        "No threshold meets recall>=0.9 and flagged<=3 together. "
        "With flagged<=3, the best recall is 66.66%, at threshold 4. "
        "With recall>=0.9, the lowest number flagged is 6, at threshold 0.5."
    )
    assert choose(table, parse_goal("recall>=66.66% and flagged<=3")).threshold == 4
    with pytest.raises(InputError, match=r"reviews 5 cases, from 0.5 up to 6"):
        choose_band(table, parse_goal("npv>=1 and precision>=1 and reviewed<=2"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f1 and reviewed<=5%", "not for f1"),
        ("cost and accuracy>=0.5", "neither cut"),
        ("reviewed and npv>=0.9", "each side"),
        ("cost", "free and always right"),
    ],
)
def test_a_band_without_a_sound_goal_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        choose_band(sample(0, 50), parse_goal(text), scenario=Scenario(fp=Cost(1), fn=Cost(1)))


SHIFT, SHARE = 2.5, 0.3


def sample(seed, rows, per_subject=1):
    """Two bell curves. A subject's rows share their class and most of their score."""
    random = np.random.default_rng(seed)
    subject = np.arange(rows) // per_subject
    truth = (random.random(rows) < SHARE)[subject]
    score = SHIFT * truth + 0.8 * random.normal(size=rows)[subject] + 0.6 * random.normal(size=rows)
    return CountTable.of(Predictions(truth, score, subject=subject if per_subject > 1 else None))


def population(cut, prevalence):
    tp, fp = prevalence * norm.sf(cut - SHIFT), (1 - prevalence) * norm.sf(cut)
    return Counts(*np.array([tp, fp, prevalence - tp, 1 - prevalence - fp]))


def true_value(key, low, high, prevalence):
    below, above = population(low, prevalence), population(high, prevalence)
    if key == "reviewed":
        return below.tp + below.fp - above.tp - above.fp
    return METRICS[key].compute(below if key in ("recall", "npv") else above)


@pytest.mark.parametrize(
    ("text", "rows", "per_subject", "prevalence"),
    [
        # Each bound is pressed: the window between them is narrow, or each has a cut of its own.
        ("recall>=0.85 and fpr<=0.125", 600, 1, None),
        ("npv>=0.94 and precision>=0.72", 800, 1, None),
        ("precision and f1>=0.6 and lr_negative<=0.4", 600, 1, None),
        ("recall and accuracy>=0.7 and mcc>=0.4", 600, 1, 0.1),
        ("reviewed and recall>=0.93 and specificity>=0.95", 400, 1, None),
        ("reviewed and npv>=0.99 and precision>=0.5", 1200, 1, 0.1),
        ("reviewed and npv>=0.93 and precision>=0.8", 1200, 6, None),
        ("error_rate and reviewed<=15%", 300, 1, None),
        ("error_rate and reviewed<=20%", 600, 6, 0.1),
    ],
)
def test_a_guarantee_covers_its_requirements_together(text, rows, per_subject, prevalence):
    goal, scenario, answered, broken, trials = parse_goal(text), Scenario(prevalence=prevalence), 0, 0, 120
    search = choose_band if "reviewed" in goal.keys else choose
    for seed in range(trials):
        with suppress(InputError):
            choice = search(sample(seed, rows, per_subject), goal, confidence=0.8, scenario=scenario)
            cuts = getattr(choice, "review_from", choice.threshold), choice.threshold
            answered += 1
            broken += not all(
                wanted.holds(true_value(wanted.key, *cuts, prevalence or SHARE))
                for wanted in goal.requirements
            )
    assert answered > 0.3 * trials
    assert broken <= 0.23 * trials  # a risk of 0.2, give or take the simulation's own noise


@pytest.mark.parametrize(
    ("per_subject", "prevalence", "accuracy"), [(1, None, 1), (1, 0.02, 0.8), (8, None, 0.9)]
)
def test_the_intervals_of_a_band_cover(per_subject, prevalence, accuracy):
    review = Review(1, accuracy)
    scenario = Scenario(Cost(-4), Cost(5), Cost(30), volume=1, prevalence=prevalence, review=review)
    below, above = (population(cut, prevalence or SHARE) for cut in (0.5, 2))
    positives, negatives = below.tp - above.tp, below.fp - above.fp
    cost = 30 * below.fn + 5 * above.fp - 4 * above.tp + positives + negatives
    cost += positives * (30 - 34 * accuracy) + negatives * 5 * (1 - accuracy)
    covered = []
    for seed in range(100):
        band = Band(Costs(scenario.apply(sample(seed, 400, per_subject)), scenario), 0.5, 2)
        limits = band.interval("cost"), band.interval("reviewed")
        covered.append(
            [
                low <= true <= high
                for (low, high), true in zip(limits, (cost, positives + negatives), strict=True)
            ]
        )
    assert np.mean(covered, 0).min() >= 0.92


def test_what_to_expect_of_a_band_is_not_flattered():
    scenario = Scenario(fp=Cost(6), fn=Cost(10), volume=1, review=Review(1))
    seen, expected, true = [], [], []
    for seed in range(25):
        choice = choose_band(sample(seed, 80), parse_goal("cost"), scenario=scenario)
        cuts = choice.review_from, choice.threshold
        below, above = (population(cut, choice.table.prevalence) for cut in cuts)
        true.append(10 * below.fn + 6 * above.fp + true_value("reviewed", *cuts, choice.table.prevalence))
        seen.append(choice.value)
        expected.append(outlook(choice).metrics["cost"].value)
    assert abs(np.mean(expected) - np.mean(true)) < 0.5 * (np.mean(true) - np.mean(seen))


@pytest.mark.parametrize("text", ["cost and flagged<=10% and npv>=0.5", "recall and cost<=30000", "eer"])
def test_the_outlook_of_a_combined_goal_agrees_with_plenty_of_data(text):
    table = CountTable.of(Predictions(*synthetic(50_000)))
    choice = choose(table, parse_goal(text), scenario=Scenario(fp=Cost(1), fn=Cost(4)))
    ahead = outlook(choice)
    assert ahead.objective.value == pytest.approx(choice.value, rel=0.02)
    assert ahead.thresholds[0] <= choice.threshold <= ahead.thresholds[1] < ahead.thresholds[0] + 0.2
