"""What a threshold gains and gives up against today's, in the audience's own words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluator.board.stops import threshold_label
from evaluator.formats import money, saving
from evaluator.stats.arrays import Floats
from evaluator.tasks.words import Options, Words, counted, inflected
from evaluator.views.present.crowd import Crowd


@dataclass(frozen=True)
class Change:
    better: list[str]
    worse: list[str]

    def against(self, name: str) -> str:
        sides = [" and ".join(side) for side in (self.better, self.worse) if side]
        return f"Against {name}: {', but '.join(sides)}." if sides else f"The same results as {name}."


@dataclass(frozen=True)
class Pinned:
    name: str
    threshold: float
    label: str
    result: str
    #: Against the first option.
    change: Change


@dataclass(frozen=True)
class Baseline:
    """The first option, which is one threshold, for a review band to be set against."""

    sentence: str
    #: None where nothing has a price.
    cost: float | None

    @classmethod
    def of(cls, crowd: Crowd, words: Words, options: Options) -> Self | None:
        if not options:
            return None
        (name, threshold), task = next(iter(options.items())), crowd.task
        counts, label = crowd.at(threshold), threshold_label(threshold, task.table)
        missed, alarms = counted(float(counts.fn), words.positive), counted(float(counts.fp), "false alarm")
        cost = float(task.costs.at(threshold)) if task.scenario.has_costs else None
        return cls(f"{name} (threshold {label}) misses {missed}, with {alarms}.", cost)


def gains(crowd: Crowd, words: Words, options: Options, thresholds: Floats) -> list[str]:
    """A sentence for each threshold, against the first option or else against doing nothing."""
    name, today = next(iter(options.items()), ("doing nothing", np.inf))
    return [
        f"This is {name}, which any change is set against." if threshold == today else change.against(name)
        for threshold, change in zip(thresholds, _changes(crowd, words, today, thresholds), strict=True)
    ]


def pinned(crowd: Crowd, words: Words, options: Options) -> list[Pinned]:
    if not options:
        return []
    task, thresholds = crowd.task, np.array(list(options.values()), dtype=float)
    counts, costs = crowd.at(thresholds), task.costs.at(thresholds)
    changes, found = _changes(crowd, words, thresholds[0], thresholds), []
    for n, (name, threshold) in enumerate(options.items()):
        result = f"{counts.tp[n]:,.0f} caught · {counted(counts.fp[n], 'false alarm')}"
        if task.scenario.has_costs:
            result += f" · cost {money(costs[n], task.scenario.currency)}"
        found.append(Pinned(name, threshold, threshold_label(threshold, task.table), result, changes[n]))
    return found


def _changes(crowd: Crowd, words: Words, today: float, thresholds: Floats) -> list[Change]:
    """Differences are between the rounded figures, so that the audience's own subtraction agrees."""
    cuts, currency = np.append(today, thresholds), crowd.task.scenario.currency
    counts, costs = crowd.at(cuts), crowd.task.costs.at(cuts)
    costs = np.where(np.abs(costs) >= 100, costs.round(), costs)
    steps = np.array([counts.tp - counts.tp[0], counts.fp - counts.fp[0], costs[0] - costs])
    found = []
    for caught, alarms, saved in steps.T[1:].tolist():
        parts = [
            (caught, f"{_more(caught, words.positive)} caught"),
            (-alarms, _more(alarms, "false alarm")),
            (saved, saving(saved, currency)),
        ]
        found.append(
            Change([text for gain, text in parts if gain > 0], [text for gain, text in parts if gain < 0])
        )
    return found


def _more(change: float, noun: str) -> str:
    return f"{abs(change):,.0f} {'more' if change > 0 else 'fewer'} {inflected(noun, abs(change))}"
