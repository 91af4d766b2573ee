"""The goal in force, and how any threshold stands against it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator import formats
from evaluator.notices import InputError
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.choice.band_search import asks_for_band, goal_under
from evaluator.stats.choice.goals import BOUNDED, Goal
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.settings import Settings


@dataclass(frozen=True)
class Aim:
    task: BinaryTask
    goal: Goal
    #: None where the goal is out of reach.
    recommended: float | None
    #: The lower cut, where the goal is for a review band.
    review_from: float | None = None

    @classmethod
    def of(cls, task: BinaryTask, settings: Settings) -> Self | None:
        if (goal := settings.goal_in_force) is None or not task.has_scores:
            return None
        wanted = goal_under(parse_goal(goal), task.scenario)
        with suppress(InputError):
            rule = task.rule_of(task.choose(goal, settings.confidence))
            return cls(task, wanted, rule.threshold, rule.review_from)
        return cls(task, wanted, None)

    @property
    def is_for_band(self) -> bool:
        return asks_for_band(self.goal, self.task.scenario)

    @property
    def cuts(self) -> tuple[float, ...]:
        return tuple(cut for cut in (self.review_from, self.recommended) if cut is not None)

    @property
    def advice(self) -> str:
        if self.recommended is None:
            return f"No threshold is recommended for {self.goal.name}."
        high = formats.exact(self.recommended)
        if self.review_from is None:
            return f"The recommended threshold is {high}, for {self.goal.name}."
        return (
            f"The recommended band is from {formats.exact(self.review_from)} to {high}, for {self.goal.name}."
        )

    def is_at(self, cut: float | None, thresholds: ArrayLike) -> Bools:
        """Whether each threshold makes the same calls as this cut."""
        if cut is None:
            return np.zeros(np.shape(thresholds), dtype=bool)
        counts, there = self.task.table.at(thresholds), self.task.table.at(cut)
        return np.asarray((counts.tp == there.tp) & (counts.fp == there.fp))

    def departures(self, thresholds: Floats) -> list[str]:
        """For each threshold, how it misses the goal or differs from the recommendation. Empty if neither."""
        costs, counts = self.task.costs, self.task.table.at(thresholds)
        is_same = self.is_at(self.recommended, thresholds) & self.is_at(self.lower_cut, thresholds)
        missed: list[list[str]] = [[] for _ in thresholds]
        for wanted in (each for each in self.goal.requirements if each.key != "reviewed"):
            metric, reached = BOUNDED[wanted.key], costs.reached(wanted.key, thresholds, counts)
            for stop in np.flatnonzero(~wanted.as_share_of(costs.volume).holds(reached)).tolist():
                written = metric.written(reached[stop], costs.scenario.currency)
                missed[stop].append(
                    f"it flags {formats.count(reached[stop] * costs.volume)}"
                    if wanted.in_cases
                    else f"{metric.name_in_sentence} is {written}"
                )
        misses = [f"This threshold misses the goal: {' and '.join(each)}." if each else "" for each in missed]
        return [
            f"{miss} {'' if same else self.advice}".strip()
            for miss, same in zip(misses, is_same.tolist(), strict=True)
        ]

    @property
    def lower_cut(self) -> float | None:
        """Without a band, it is the threshold."""
        return self.recommended if self.review_from is None else self.review_from
