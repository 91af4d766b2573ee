"""Goals and requirements from the text that people type. Choosing a threshold and the gate both read here."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from evaluator.inputs.cells import typed
from evaluator.notices import InputError
from evaluator.stats.choice.goals import BOUNDED, Goal, Requirement, is_workload, more_is_better
from evaluator.tasks.catalogue import CATALOGUE

_ALIASES = {alias: key for key, metric in CATALOGUE.items() for alias in metric.aliases}
_GOALS = "f1, f2 or another F-beta, youden, mcc, eer, cost, or a requirement such as recall>=0.9"
#: A comma between digits belongs to a number.
_BETWEEN_PARTS = re.compile(r"\s+and\s+|[;&]|,(?=\s*[a-z])", re.IGNORECASE)
_MOST_PARTS = 12


def _tidy(text: str) -> str:
    return "".join(text.lower().split()).replace("≥", ">=").replace("≤", "<=")


def parse_requirement(text: str, keys: Collection[str]) -> Requirement:
    """Read "metric>=x" or "metric<=x", where the metric is one of `keys` and x may be a percentage."""
    if not (match := re.fullmatch(r"(\w+)(>=|<=)(.+)", _tidy(text))):
        raise InputError(f"Cannot read {text!r}. Write a metric, >= or <=, and a number: recall>=0.9.")
    name, sign, number = match.groups()
    if (key := _ALIASES.get(name, name)) not in keys:
        raise InputError(f"{text!r} names {name}, which is not one of: {', '.join(keys)}.")
    metric = BOUNDED.get(key) or CATALOGUE[key]
    if is_workload(key):
        bound = typed.cases_or_share(number)[0]
    else:
        bound = typed.amount(number, "")[0] if metric.unit == "money" else typed.number(number)
    wanted = Requirement(key, sign == ">=", bound, "%" in number)
    if not (wanted.in_cases or metric.lowest <= bound <= metric.highest):
        extent = "to 1. Write 90% or 0.9" if metric.highest == 1 else "up"
        raise InputError(f"{text!r} is out of range: {key} runs from {metric.lowest} {extent}.")
    return wanted


def goal_text(goals: str | Iterable[object]) -> str:
    """Several parts of a goal as the one text that is saved, and that `parse_goal` reads."""
    is_one = isinstance(goals, str) or not isinstance(goals, Iterable)
    return str(goals) if is_one else " and ".join(map(str, goals))


def parse_goal(text: str) -> Goal:
    """At most one thing to optimise and any requirements, as in "cost and flagged<=10%"."""
    parts = [part.strip() for part in _BETWEEN_PARTS.split(text)]
    if len(parts) > _MOST_PARTS:
        raise InputError(f"A goal has at most {_MOST_PARTS} parts, not {len(parts)}.")
    limits = [part for part in parts if re.search("[<>=]", _tidy(part))]
    requirements = tuple(dict.fromkeys(map(_requirement, limits)))
    objectives = list(dict.fromkeys(_objective(part) for part in parts if part not in limits))
    if len(objectives) > 1:
        raise InputError(
            f"A goal optimises one thing, not {' and '.join(map(str, objectives))}. "
            "Make the others requirements, such as f1>=0.8."
        )
    return replace(objectives[0], requirements=requirements) if objectives else Goal.meeting(*requirements)


def _objective(text: str) -> Goal:
    tidy = _tidy(text)
    if re.match(r"f[\d.,]", tidy):
        if not 1e-3 <= (beta := typed.number(tidy[1:], "2 or 0.5")) <= 1e3:
            raise InputError(f"The beta in {text!r} must be between 0.001 and 1000.")
        return Goal("f_beta", beta=beta)
    if (key := _ALIASES.get(tidy, tidy)) not in ("youden", "eer", *BOUNDED):
        raise InputError(f"{text!r} is not a goal. Use {_GOALS}, flagged<=100 or flagged<=5%.")
    return Goal(key)


def _requirement(text: str) -> Requirement:
    wanted = parse_requirement(text, BOUNDED)
    if wanted.at_least != more_is_better(wanted.key):
        raise InputError(
            f"{text!r} points the wrong way. Write {wanted.key}{'<=' if wanted.at_least else '>='}."
        )
    return wanted
