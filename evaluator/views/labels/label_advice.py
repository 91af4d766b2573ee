"""Where several labels' thresholds came from and what they do, in sentences for any page or report."""

from evaluator import formats
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.task import Summary

_TOLD = ("recall", "false_alarm_rate")


def origin(task: MultilabelTask, rule: Rule, settings: Settings) -> str:
    tuned = {name: own for name, own in task.by_label(rule).items() if own.tuned_on}
    if not tuned:
        return "No goal went into the thresholds: they are the usual start, or were set by hand."
    goals = {own.tuned_for for own in tuned.values()}
    within = "one budget" if settings.budget is None else formats.percent(settings.budget)
    aim = f"to catch the most within {within} of clean cases flagged"
    if len(goals) > 1:
        aim = f"some for goals of their own, and the rest {aim}" if None in goals else "each for its own goal"
    elif goal := goals.pop():
        aim = f"each for {parse_goal(goal).name}"
    is_ours = any(task.labels[name].tuning.flatters(own) for name, own in tuned.items())
    rows = "this data" if task.flatters(rule) else "the validation rows" if is_ours else "other data"
    which = "The" if len(tuned) == len(task.names) else f"{len(tuned):,} of the"
    return f"{which} thresholds were tuned on {rows}, {aim}."


def _with_range(value: float, low: float, high: float) -> str:
    span = formats.span(formats.percent(low), formats.percent(high))
    return formats.percent(value) + f" ({span})" * bool(span)


def outcome(point: Point) -> str:
    """`point` is that of any label firing."""
    recall, alarms = (_with_range(getattr(point, key), *point.interval(key)) for key in _TOLD)
    flagged = f"{formats.count(point.tp + point.fp)} of {formats.plural(float(point.counts.sum()), 'case')}"
    return (
        f"On this data they catch {recall} of cases with a label, and flag {alarms} of clean ones. "
        f"In all they flag {flagged} ({formats.percent(point.flagged)})."
    )


def expectation(choice: Summary) -> str:
    """`choice` is as in the JSON."""
    if not (expected := choice["expected"]):
        return str(choice["basis"])
    recall, alarms = (_with_range(**expected["any_label"][key]) for key in _TOLD)
    return (
        f"On new data, expect to catch {recall} of cases with a label and to flag {alarms} of clean ones, "
        f"with a macro F1 of {formats.decimal(expected['metrics']['macro_f1'])}. These are {choice['basis']}."
    )
