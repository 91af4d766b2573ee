"""The review band that best meets a goal, searched over every pair of distinct scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from evaluator import formats
from evaluator.notices import InputError
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.band import RULING_IN, RULING_OUT, Band, cost_parts, review_of
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import BOUNDED, Goal, Requirement
from evaluator.stats.choice.guarantee import guaranteed_workload
from evaluator.stats.choice.pairs import best_pair
from evaluator.stats.choice.scenario import Cost, Review, Scenario
from evaluator.stats.choice.screening import attainable, meets, screened
from evaluator.stats.choice.search import Choice, check_goal
from evaluator.stats.counts import CountTable
from evaluator.stats.metrics import METRICS
from evaluator.stats.thresholds import short_threshold

_OBJECTIVES = ("cost", "reviewed", "error_rate")


@dataclass(frozen=True, eq=False)
class BandChoice(Choice):
    review_from: float
    #: The best single threshold for the same goal. None where none meets its requirements.
    one_cut: float | None

    @property
    def cuts(self) -> tuple[float, ...]:
        return self.review_from, self.threshold

    @property
    def band(self) -> Band:
        return Band(self.costs, self.review_from, self.threshold)


def asks_for_band(goal: Goal, scenario: Scenario) -> bool:
    """By naming reviews, or by leaving the choice to a scenario that has them."""
    return "reviewed" in goal.keys or (
        scenario.review is not None and (goal.implied or goal.objective in _OBJECTIVES)
    )


def goal_under(goal: Goal, scenario: Scenario) -> Goal:
    """With a band, requirements alone imply another objective than they do for one cut."""
    if not (goal.implied and asks_for_band(goal, scenario)):
        return goal
    keys = {wanted.key for wanted in goal.requirements}
    if keys & set(RULING_OUT) and keys & set(RULING_IN):
        return Goal("reviewed", goal.requirements)
    return Goal("cost" if scenario.prices_both_classes else "error_rate", goal.requirements)


def shares_at_threshold(goal: Goal, scenario: Scenario) -> tuple[Requirement, ...]:
    """The requirements on a share that the threshold alone decides."""
    keys = RULING_IN if asks_for_band(goal, scenario) else METRICS
    return tuple(each for each in goal.requirements if each.key in keys and METRICS[each.key].is_share)


def objective_costs(goal: Goal, costs: Costs) -> Costs:
    """Every objective of a band is a total of prices: the user's, or one for each review or each mistake."""
    if goal.objective == "cost":
        return costs
    if goal.objective == "reviewed":
        hair = Cost(1e-9)  # where reviews tie, as when one cut will do, the fewest mistakes
        return Costs(costs.table, Scenario(fp=hair, fn=hair, review=Review(1), volume=1))
    review = replace(review_of(costs.scenario), cost=0)
    return Costs(costs.table, Scenario(fp=Cost(1), fn=Cost(1), review=review, volume=1))


def choose_band(
    table: CountTable,
    goal: Goal,
    *,
    confidence: float | None = None,
    scenario: Scenario | None = None,
    amounts: Mapping[str, CountTable] | None = None,
) -> BandChoice:
    scenario = scenario or Scenario()
    scenario = replace(scenario, review=review_of(scenario))
    goal = goal_under(goal, scenario)
    check_goal(table, goal, confidence, scenario)
    _check(goal, review_of(scenario))
    table = scenario.apply(table)
    costs = Costs(table, scenario, amounts or {})
    cuts = np.append(table.distinct_scores(), np.inf)
    counts = table.at(cuts)
    parts = cost_parts(objective_costs(goal, costs), cuts, counts)

    in_effect: list[Requirement] = []
    for part, keys in zip(parts, (RULING_OUT, RULING_IN), strict=True):
        allowed, bounds = screened(goal, keys, costs, cuts, counts, confidence)
        part[~allowed] = np.inf
        in_effect += bounds
    among = len(goal.requirements)
    for capacity in (each.as_share_of(costs.volume) for each in goal.requirements if each.key == "reviewed"):
        if confidence is not None:
            capacity = replace(capacity, bound=guaranteed_workload(table, capacity, confidence, among))
        in_effect.append(capacity)

    below = (counts.fn + counts.tn) / table.total
    if (pair := best_pair(*parts, below, review_room(in_effect))) is None:
        raise InputError(_conflict(goal, costs, cuts, parts, below, confidence))
    low, high = (short_threshold(table, float(cuts[end])) for end in pair)
    single = (parts[0] + parts[1])[::-1]
    one_cut = short_threshold(table, float(cuts[::-1][single.argmin()])) if single.min() < np.inf else None
    value = float(parts[0][pair[0]] + parts[1][pair[1]])
    return BandChoice(goal, high, value, tuple(in_effect), confidence, costs, low, one_cut)


def review_room(requirements: Iterable[Requirement]) -> float:
    """The share of cases that may be reviewed."""
    return min((wanted.bound for wanted in requirements if wanted.key == "reviewed"), default=np.inf)


def _check(goal: Goal, review: Review) -> None:
    keys = {wanted.key for wanted in goal.requirements}
    if goal.objective not in _OBJECTIVES:
        raise InputError(
            "A review band is chosen for the lowest cost (cost), the fewest reviews (reviewed) or the fewest "
            f"mistakes (error_rate), not for {goal.objective_text}."
        )
    if strays := sorted(keys - {"reviewed", *RULING_OUT, *RULING_IN}):
        raise InputError(
            f"With a review band, {BOUNDED[strays[0]].name_in_sentence} belongs to neither cut. Require "
            f"{', '.join(RULING_OUT)} of the lower one, {', '.join(RULING_IN)} of the threshold, or reviewed."
        )
    if goal.objective == "reviewed" and not (keys & set(RULING_OUT) and keys & set(RULING_IN)):
        raise InputError(
            "The fewest reviews is none, unless each side has a requirement, "
            "such as npv>=99% and precision>=90%."
        )
    is_free = review.accuracy == 1 and not (goal.objective == "cost" and review.cost)
    if goal.objective != "reviewed" and is_free and "reviewed" not in keys:
        priced = "Say what a review costs, or limit" if goal.objective == "cost" else "Limit"
        raise InputError(
            "Reviews that are free and always right would take every doubtful case. "
            f"{priced} their number, as in reviewed<=5%."
        )


def _conflict(
    goal: Goal,
    costs: Costs,
    cuts: Floats,
    parts: tuple[Floats, Floats],
    below: Floats,
    confidence: float | None,
) -> str:
    """Each side can be met, but not with the other, or not within the capacity."""
    opening = f"No review band {meets(goal.requirements, confidence)} together."
    lower, upper = (np.where(np.isinf(part), np.inf, 0) for part in parts)
    if (pair := best_pair(lower - below, upper + below, below)) is None:
        return f"{opening} The cut that rules out would lie above the one that rules in."
    capacity = next(wanted for wanted in goal.requirements if wanted.key == "reviewed")
    fewest = attainable(capacity, below[pair[1]] - below[pair[0]], costs.volume)
    low, high = (formats.exact(short_threshold(costs.table, float(cuts[end]))) for end in pair)
    cases = "cases" if capacity.in_cases else "of cases"
    return f"{opening} The narrowest that meets the rest reviews {fewest} {cases}, from {low} up to {high}."
