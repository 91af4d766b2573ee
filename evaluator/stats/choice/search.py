"""The threshold that best meets a goal, searched over every distinct score."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from evaluator.notices import InputError
from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import ROUNDING, Goal, Requirement
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.screening import Screen, meeting_all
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
    #: The goal's requirements, with any capacity turned into a share of the volume.
    requirements: tuple[Requirement, ...]
    #: The bounds that this data was held to, which a guarantee makes stricter.
    in_effect: tuple[Requirement, ...]
    #: With which the requirements hold together on the population, if that was asked for.
    confidence: float | None
    #: The table that it was chosen on, and the scenario.
    costs: Costs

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
    costs, volume = Costs(table, scenario, amounts or {}), scenario.volume_of(table)

    # A cut at a negative's score only adds false alarms to the cut above it. Where that cannot help, skip it.
    every_score = confidence is not None or not set(goal.keys) <= _HURT_BY_FALSE_ALARMS
    every_score |= "cost" in goal.keys and costs.false_alarms_may_pay
    scores = table.distinct_scores() if every_score else table.positives.scores
    # The top score stays, since the cut above it flags nobody, which leaves some metrics undefined.
    top = table.negatives.scores[-1:]
    cuts = np.concatenate([scores, top[top > scores[-1]], [np.inf]])
    counts = cache(lambda: table.at(cuts))  # ascending, which searches faster

    def reached(key: str) -> Floats:
        return costs.at(cuts) if key == "cost" else METRICS[key].compute(counts())

    screens = [Screen.of(wanted, volume, reached(wanted.key)) for wanted in goal.requirements]
    if confidence is not None:
        screens = [each.guaranteed(table, cuts, confidence, len(screens)) for each in screens]
    merit = -reached("cost") if goal.objective == "cost" else goal.merit(counts())
    allowed = meeting_all(screens, table, cuts, confidence) & ~np.isnan(merit)
    if not allowed.any():
        where = "that meets the requirements" if screens else "of this data"
        reason = METRICS[goal.objective].undefined_when
        raise InputError(f"{goal.objective_name} is undefined at every threshold {where}, because {reason}.")
    cut = float(cuts[::-1][best_cut(goal, merit[::-1], allowed[::-1])])
    value = float(costs.at(cut) if goal.objective == "cost" else goal.measure(table.at(cut)))
    wanted = tuple(each.wanted for each in screens)
    in_effect = wanted if confidence is None else tuple(each.in_effect for each in screens)
    return Choice(goal, short_threshold(table, cut), value, wanted, in_effect, confidence, costs)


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
