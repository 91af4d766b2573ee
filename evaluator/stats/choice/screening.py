"""Which cuts meet every requirement. Where none does: which of them conflict, and the nearest to be had."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from evaluator import formats
from evaluator.notices import InputError
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import BOUNDED, Goal, Requirement
from evaluator.stats.choice.guarantee import guaranteed
from evaluator.stats.counts import Counts
from evaluator.stats.thresholds import short_threshold


@dataclass(frozen=True, eq=False)
class _Screen:
    """One requirement at each of some ascending cuts."""

    #: As it was written, and with any number of cases as a share of the volume.
    written: Requirement
    wanted: Requirement
    reached: Floats
    passes: Bools

    @property
    def strictest(self) -> Requirement:
        """On the data, a guarantee acts as this stricter bound."""
        passing = self.reached[self.passes]
        return replace(self.wanted, bound=float(passing.min() if self.wanted.at_least else passing.max()))


def screened(
    goal: Goal, keys: Container[str], costs: Costs, cuts: Floats, counts: Counts, confidence: float | None
) -> tuple[Bools, list[Requirement]]:
    """Which ascending cuts meet the goal's requirements on these keys, and the bounds that are in effect.

    All its requirements share the risk of a guarantee, so that they hold at once.
    """

    def screen(written: Requirement) -> _Screen:
        wanted, reached = written.as_share_of(costs.volume), costs.reached(written.key, cuts, counts)
        if confidence is None:
            return _Screen(written, wanted, reached, wanted.holds(reached))
        safe = guaranteed(costs.table, wanted, confidence, cuts[::-1], len(goal.requirements))[::-1]
        return _Screen(written, wanted, reached, safe & ~np.isnan(reached))

    screens = [screen(each) for each in goal.requirements if each.key in keys]
    if not (allowed := _passing(screens, cuts)).any():
        raise InputError(_conflict(screens, costs, cuts, confidence))
    return allowed, [each.wanted if confidence is None else each.strictest for each in screens]


def _passing(screens: Sequence[_Screen], cuts: Floats) -> Bools:
    return np.asarray(np.all([np.ones(len(cuts), dtype=bool), *(each.passes for each in screens)], axis=0))


def attainable(wanted: Requirement, value: float, volume: float) -> str:
    """Rounded to the lenient side, so that asking for it succeeds."""
    if np.isnan(value):
        return formats.UNDEFINED
    scale, rounded = 1e4, np.floor if wanted.at_least else np.ceil
    if wanted.in_cases:
        scale, value = 1, value * volume
    elif value:
        scale = max(scale, 10.0 ** (2 - np.floor(np.log10(abs(value)))))
    bound = float(rounded(value * scale + (1e-9 if wanted.at_least else -1e-9)) / scale) + 0.0
    return replace(wanted, bound=bound, percent=not wanted.in_cases).limit


def meets(requirements: Iterable[Requirement], confidence: float | None) -> str:
    """To follow "No threshold"."""
    verb = "meets" if confidence is None else f"guarantees, with {confidence * 100:.6g}% confidence,"
    return f"{verb} {' and '.join(map(str, requirements))}"


def _conflict(screens: Sequence[_Screen], costs: Costs, cuts: Floats, confidence: float | None) -> str:
    """The fewest requirements that cannot be met together, and how near each comes under the others."""
    subsets = (some for size in range(len(screens)) for some in combinations(screens, size + 1))
    conflict = next(some for some in subsets if not _passing(some, cuts).any())
    together = " together" * (len(conflict) > 1)
    sentences = [f"No threshold {meets((each.written for each in conflict), confidence)}{together}."]
    for screen in conflict:
        wanted, others = screen.written, [other for other in conflict if other is not screen]
        margins = np.nan_to_num(screen.wanted.margin(screen.reached), nan=-np.finfo(float).max)
        best = int(np.where(_passing(others, cuts), margins, -np.inf).argmax())
        value = attainable(wanted, float(screen.reached[best]), costs.volume)
        cut = formats.exact(short_threshold(costs.table, float(cuts[best])))
        name = f"number {wanted.key}" if wanted.in_cases else BOUNDED[wanted.key].name_in_sentence
        opening = f"With {' and '.join(str(other.written) for other in others)}, the" if others else "The"
        extreme, seen = "best" if wanted.at_least else "lowest", " on this data" * (confidence is not None)
        sentences.append(f"{opening} {extreme} {name} is {value}{seen}, at threshold {cut}.")
    if {"npv", "precision"} == {screen.wanted.key for screen in conflict}:
        sentences.append("A review band can meet each at a cut of its own.")
    return " ".join(sentences)
