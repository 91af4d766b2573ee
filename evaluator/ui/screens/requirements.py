"""The controls for a goal's requirements: a box for each, and one line that adds another."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from evaluator import formats
from evaluator.inputs.cells import typed
from evaluator.stats.choice.band import RULING_IN, RULING_OUT
from evaluator.stats.choice.band_search import goal_under
from evaluator.stats.choice.goals import BOUNDED, WORKLOADS, Goal, Requirement, more_is_better
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.capacity import cases_a_day, share_of_cases
from evaluator.tasks.goal_reader import parse_goal, parse_requirement
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, as_percentage
from evaluator.ui.widgets.text import say

_NAMES = {"flagged": "Flag", "reviewed": "Review"}
#: For the list, by which people may search it.
_ALSO = {"recall": "sensitivity", "precision": "PPV", "false_alarm_rate": "FPR"}
_STARTS = {"flagged": "10%", "reviewed": "5%", "lr_positive": "5", "lr_negative": "0.2"}


def controls(visitor: Visitor, goal: Goal, fields: Fields, kept: int) -> None:
    """The first `kept` requirements make the goal what it is, and stay."""
    shown = {wanted.key: place for place, wanted in reversed(list(enumerate(goal.requirements)))}
    for place, wanted in enumerate(goal.requirements):
        label = _label(wanted.key) + ("" if shown[wanted.key] == place else f" ({place + 1})")
        fields.text(label, _bound(wanted), partial(_rebound, visitor, place, place < kept))
        if wanted.key in WORKLOADS and visitor.binary and (pace := cases_a_day(visitor.binary)):
            share = wanted.as_share_of(visitor.binary.scenario.volume_of(visitor.binary.table)).bound
            say(
                f"That is {formats.count(round(share * pace, 1))} a day. You can also type “60 a day”.",
                "quiet",
            )
    fields.explain()
    if len(goal.requirements) > kept:
        say("Empty a box to drop its requirement.", "quiet")
    keys: Sequence[str] = [key for key in BOUNDED if key != "reviewed"]
    if visitor.has_band:
        keys = ("reviewed", *RULING_OUT, *RULING_IN)
    is_priced = visitor.settings.scenario.prices_both_classes
    offered = [key for key in keys if key not in shown and (key != "cost" or is_priced)]
    options: dict[str | None, str] = {None: "Add a requirement…"}
    options |= {key: _label(key) + (f" ({_ALSO[key]})" if key in _ALSO else "") for key in offered}
    fields.pick("Add a requirement", None, options, partial(_add, visitor), label_visibility="collapsed")


def telling_npv(task: BinaryTask) -> str:
    """One that clearing everyone would miss about tenfold. Where positives are rare, 99% says nothing."""
    return as_percentage(1 - 10.0 ** min(round(math.log10(task.table.prevalence or 1)) - 1, -2))


def _label(key: str) -> str:
    return f"{_NAMES.get(key, BOUNDED[key].name)} at {'least' if more_is_better(key) else 'most'}"


def _bound(wanted: Requirement) -> str:
    is_share = BOUNDED[wanted.key].is_share and not wanted.in_cases
    return as_percentage(wanted.bound) if is_share else f"{wanted.bound:.12g}"


def _written(key: str, text: str) -> Requirement:
    if BOUNDED[key].is_share and key not in WORKLOADS:
        text = as_percentage(typed.percentage(text))
    return parse_requirement(f"{key}{'>=' if more_is_better(key) else '<='}{text}", BOUNDED)


def _add(visitor: Visitor, key: str | None) -> None:
    if key is None:
        return
    assert visitor.binary
    start = _STARTS.get(key) or (
        "5%" if not more_is_better(key) else "90%" if BOUNDED[key].is_share else "0.5"
    )
    if key == "npv":
        start = telling_npv(visitor.binary)
    elif key == "cost":
        start = f"{float(visitor.binary.costs.at(visitor.threshold)):.0f}"
    goal = parse_goal(visitor.goal)
    _require(visitor, goal, [*goal.requirements, _written(key, start)])


def _rebound(visitor: Visitor, place: int, stays: bool, text: str) -> None:
    goal = parse_goal(visitor.goal)
    requirements = list(goal.requirements)
    assert visitor.binary
    if requirements[place].key in WORKLOADS and (share := share_of_cases(text, visitor.binary)) is not None:
        text = f"{100 * share:.4g}%"
    requirements[place : place + 1] = [_written(requirements[place].key, text)] if text or stays else []
    _require(visitor, goal, requirements)


def _require(visitor: Visitor, goal: Goal, requirements: Sequence[Requirement]) -> None:
    """The objective stays what it was, even where these requirements would imply another."""
    goal = goal_under(goal, visitor.settings.scenario)
    implied = goal.implied and bool(requirements) and Goal.meeting(*requirements).objective == goal.objective
    text = str(replace(goal, requirements=tuple(requirements), implied=implied))
    parse_goal(text)
    visitor.change(goal=text, confidence=visitor.settings.confidence if requirements else None)
