"""The threshold that best meets a goal, searched over every distinct score."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evaluator.notices import InputError
from evaluator.stats.arrays import ROUNDING, Bools, Floats, Ints
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import Goal, Requirement
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.screening import screened
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.metrics import METRICS
from evaluator.stats.thresholds import short_threshold

#: One more false alarm, with nothing more caught, never improves these.
_HURT_BY_FALSE_ALARMS = {
    *("f_beta", "f1", "youden", "cost", "accuracy", "balanced_accuracy", "error_rate", "mcc", "kappa"),
    *("recall", "precision", "specificity", "false_alarm_rate", "npv", "lr_negative", "flagged"),
}


@dataclass(frozen=True, eq=False)
class Choice:
    goal: Goal
    #: Short, and gives the same counts when typed back.
    threshold: float
    #: The objective on this data, which flatters it: `outlook` says what to expect on new data.
    value: float
    #: The bounds that this data was held to, which a guarantee makes stricter.
    in_effect: tuple[Requirement, ...]
    #: With which the requirements hold together on the population, if that was asked for.
    confidence: float | None
    #: The table that it was chosen on, and the scenario.
    costs: Costs

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        """The goal's, with any capacity turned into a share of the volume."""
        return tuple(each.as_share_of(self.costs.volume) for each in self.goal.requirements)

    @property
    def cuts(self) -> tuple[float, ...]:
        """Ascending."""
        return (self.threshold,)

    @property
    def table(self) -> CountTable:
        return self.costs.table

    @property
    def counts(self) -> Counts:
        return self.table.at(self.threshold)


def choose(
    table: CountTable,
    goal: Goal,
    *,
    confidence: float | None = None,
    scenario: Scenario | None = None,
    amounts: Mapping[str, CountTable] | None = None,
) -> Choice:
    """`amounts` holds an `amount_table` for each column that the scenario takes costs from."""
    scenario = scenario or Scenario()
    check_goal(table, goal, confidence, scenario)
    table = scenario.apply(table)
    costs = Costs(table, scenario, amounts or {})

    # A cut at a negative's score only adds false alarms to the cut above it. Where that cannot help, skip it.
    every_score = confidence is not None or not set(goal.keys) <= _HURT_BY_FALSE_ALARMS
    every_score |= "cost" in goal.keys and costs.false_alarms_may_pay
    # The top score stays, since the cut above it flags nobody, which leaves some metrics undefined.
    top = table.negatives.scores[-1:]
    is_left_out = (top > table.positives.scores[-1]) & (not every_score)
    cuts, counts = table.candidates(every_score, np.append(top[is_left_out], np.inf))
    allowed, in_effect = screened(goal, goal.keys, costs, cuts, counts, confidence)
    merit = -costs.reached("cost", cuts, counts) if goal.objective == "cost" else goal.merit(counts)
    allowed &= ~np.isnan(merit)
    if not allowed.any():
        where = "that meets the requirements" if goal.requirements else "of this data"
        reason = METRICS[goal.objective].undefined_when
        raise InputError(f"{goal.objective_name} is undefined at every threshold {where}, because {reason}.")
    cut = float(cuts[::-1][best_cut(goal, merit[::-1], allowed[::-1])])
    value = float(costs.at(cut) if goal.objective == "cost" else goal.measure(table.at(cut)))
    return Choice(goal, short_threshold(table, cut), value, tuple(in_effect), confidence, costs)


def best_cut(goal: Goal, merit: Floats, allowed: Bools) -> Ints:
    """Cuts descend along the last axis. Ties flag the fewest, but catch the most where that is free."""
    top = merit.max(-1, where=allowed, initial=-np.inf, keepdims=True)
    size = np.abs(merit).max(-1, keepdims=True) if goal.objective == "cost" else 1
    tied = allowed & (merit >= top - ROUNDING * size)
    if goal.objective in ("precision", "specificity", "false_alarm_rate"):
        return np.asarray(tied.shape[-1] - 1 - tied[..., ::-1].argmax(-1))
    return np.asarray(tied.argmax(-1))


def check_goal(table: CountTable, goal: Goal, confidence: float | None, scenario: Scenario) -> None:
    if not table.has_both_classes:
        raise InputError("Choosing a threshold needs both positive and negative cases.")
    if "cost" in goal.keys and not scenario.prices_both_classes:  # or it would flag nobody or everybody
        raise InputError("The cost goal needs costs: say what a false alarm and a miss each cost.")
    if confidence is not None and not goal.requirements:
        raise InputError(
            f"A confidence level guarantees a requirement such as recall>=0.9, and the goal {goal} has none."
        )
