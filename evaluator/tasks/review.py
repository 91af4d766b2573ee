"""A review band's part of a result: its summary, and each row's call."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from evaluator.stats.arrays import Floats
from evaluator.stats.choice.band import CALLS, Band
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.choice.goals import Goal
from evaluator.stats.choice.search import Choice, choose
from evaluator.stats.effort import once_each
from evaluator.tasks.point import Point, as_count
from evaluator.tasks.rule import Rule
from evaluator.tasks.task import Summary

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask


def review_summary(point: Point) -> Summary:
    """Of the whole policy. Each of its metrics is at the cut that it judges."""
    band, choice = point.review, point.choice
    assert band
    summary: Summary = {
        "from": band.low,
        "positives": as_count(band.positives),
        "negatives": as_count(band.negatives),
        "cleared": {"positives": as_count(band.below.fn), "negatives": as_count(band.below.tn)},
        "cost": band.cost,
        "metrics": {key: band.value(key) for key in band.keys},
        "intervals": {key: list(band.interval(key)) for key in band.keys},
        "one_cut": None,
    }
    if (cut := one_cut_for(point.task, choice)) is not None:
        cost = Band(band.costs, cut, cut).cost
        summary["one_cut"] = {"threshold": cut, "cost": cost, "saving": cost - band.cost}
    return summary


def one_cut_for(task: "BinaryTask", choice: Choice | None) -> float | None:
    """The single threshold to set a band against: the best for its goal, or without one the cheapest."""
    return choice.one_cut if isinstance(choice, BandChoice) else _cheapest_cut(task)


@once_each
def _cheapest_cut(task: "BinaryTask") -> float | None:
    tuning = task.tuning
    if not (task.scenario.prices_both_classes and tuning.table.has_both_classes):
        return None
    return choose(
        tuning.table, Goal("cost"), scenario=tuning.scenario, amounts=tuning.costs.amounts
    ).threshold


def three_calls(scores: Floats, rule: Rule) -> "pd.Categorical[str] | None":
    if rule.review_from is None:
        return None
    return pd.Categorical.from_codes(np.searchsorted(rule.cuts, scores, "right"), pd.Index(CALLS))
