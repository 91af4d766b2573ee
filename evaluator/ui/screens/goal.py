"""The controls for what the threshold should achieve, and how surely."""

from dataclasses import dataclass, replace
from functools import partial

from evaluator.inputs.cells import typed
from evaluator.stats.choice.band import review_of
from evaluator.stats.choice.band_search import asks_for_band, goal_under
from evaluator.stats.choice.goals import Goal
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.ui.screens import requirements
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, as_percentage
from evaluator.ui.widgets.text import say

_CONFIDENCES = (0.8, 0.9, 0.95, 0.99)
#: The kinds that are named after their first requirement.
_TARGETS = ("recall", "precision", "specificity", "flagged")


@dataclass(frozen=True)
class _Kind:
    title: str
    #: The goal that picking it starts from.
    start: str
    meaning: str


_KINDS = {
    "f1": _Kind("Best balance (F1)", "f1", "Gives precision and recall the same weight."),
    "cost": _Kind("Lowest cost", "cost", "Adds up what each outcome costs, as set below."),
    "recall": _Kind(
        "Catch enough (recall, sensitivity)",
        "recall>=90%",
        "The best precision that still catches this share of positives.",
    ),
    "precision": _Kind(
        "Flag with care (precision)",
        "precision>=90%",
        "Catches the most while this share of flags is right.",
    ),
    "specificity": _Kind(
        "Few false alarms (specificity)",
        "specificity>=95%",
        "Catches the most while clearing this share of negatives.",
    ),
    "flagged": _Kind(
        "Fit a review capacity",
        "flagged<=5%",
        "Catches the most within a number of cases, such as 100, or a share, such as 5%.",
    ),
    "f_beta": _Kind("Tilted balance (F-beta)", "f2", "Above 1 favours recall, and below 1 precision."),
    "youden": _Kind(
        "Both classes alike (Youden's J)", "youden", "Recall plus specificity, however rare either class is."
    ),
    "mcc": _Kind("Best agreement (MCC)", "mcc", "The correlation between the calls and the truth."),
    "eer": _Kind("Equal error rate", "eer", "Misses the same share of positives as it flags of negatives."),
}
BAND_KINDS = {
    "cost": _Kind("Lowest cost", "cost", "Adds up what each outcome and each review costs, as set below."),
    "reviewed": _Kind(
        "Rule out and rule in",
        "reviewed and npv>={npv} and precision>=90%",
        "The fewest reviews that leave both the all-clears and the actions reliable.",
    ),
    "error_rate": _Kind(
        "Fit a review capacity",
        "error_rate and reviewed<=5%",
        "The fewest mistakes within a number of reviews, such as 100, or a share, such as 5%.",
    ),
}


def controls(visitor: Visitor, task: BinaryTask) -> None:
    goal, fields = goal_under(parse_goal(visitor.goal), task.scenario), Fields(f"goal-{visitor.edition}")
    kinds, name = BAND_KINDS if visitor.has_band else _KINDS, _kind_of(visitor)
    is_by_hand = visitor.has_band and not asks_for_band(goal, task.scenario)
    other = _Kind("None: set by hand", "", "") if is_by_hand else _Kind(goal.objective_name, "", "")
    kinds = kinds if name in kinds else {**kinds, name: other}
    titles = {key: kind.title for key, kind in kinds.items()}
    # Its own widget with a band, since the options differ.
    Fields(f"goal-{visitor.edition}-{len(titles)}").pick("Goal", name, titles, partial(_switch, visitor))
    if kinds[name].meaning:
        say(kinds[name].meaning, "quiet")
    if is_by_hand:
        return
    if name == "f_beta":
        fields.text("Beta", f"{goal.beta:.12g}", partial(_tilt, visitor))
    requirements.controls(visitor, goal, fields, kept=int(name in goal.keys[1:]))
    confidence = visitor.settings.confidence
    if goal.requirements and task.dataset.predictions.sampled and confidence is None:
        say("Sampling weights allow no guarantee on new data.", "quiet")
    elif goal.requirements:
        levels = sorted({*_CONFIDENCES, confidence or _CONFIDENCES[0]})
        options: dict[float | None, str] = {None: "None: meet it on this data"}
        options |= {level: f"With {as_percentage(level)} confidence" for level in levels}
        fields.pick(
            "Guarantee on new data", confidence, options, lambda level: visitor.change(confidence=level)
        )


def start_of(kind: _Kind, visitor: Visitor) -> str:
    assert visitor.binary
    return kind.start.format(npv=requirements.telling_npv(visitor.binary))


def remember_goal(visitor: Visitor, name: str) -> None:
    if visitor.settings.goal:
        visitor.look(earlier_goals={**visitor.view.earlier_goals, name: visitor.settings.goal})


def _kind_of(visitor: Visitor) -> str:
    """A key of the kinds on offer, or else the goal's objective."""
    goal = goal_under(parse_goal(visitor.goal), visitor.settings.scenario)
    if visitor.has_band:
        return goal.objective if asks_for_band(goal, visitor.settings.scenario) else "by hand"
    if goal.requirements and goal.objective == Goal.meeting(first := goal.requirements[0]).objective:
        return first.key if first.key in _TARGETS else f"best {goal.objective}"
    if goal.objective in _TARGETS:
        return f"best {goal.objective}"
    return "f1" if goal.objective_text == "f1" else goal.objective


def _switch(visitor: Visitor, name: str) -> None:
    kinds, prefix = (BAND_KINDS, "band: ") if visitor.has_band else (_KINDS, "")
    remember_goal(visitor, prefix + _kind_of(visitor))
    goal = visitor.view.earlier_goals.get(prefix + name, start_of(kinds[name], visitor))
    scenario = visitor.settings.scenario
    visitor.change(
        goal=goal,
        confidence=visitor.settings.confidence if parse_goal(goal).requirements else None,
        scenario=replace(scenario, review=review_of(scenario) if prefix else None),
    )


def _tilt(visitor: Visitor, text: str) -> None:
    tilted = parse_goal(f"f{typed.number(text, '2 or 0.5')!r}")
    visitor.change(goal=str(replace(tilted, requirements=parse_goal(visitor.goal).requirements)))
