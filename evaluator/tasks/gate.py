"""Requirements as a release gate. It judges a threshold that was fixed before this data was seen."""

import math
from collections.abc import Iterable

import numpy as np

from evaluator.notices import InputError, Option, listed, quoted
from evaluator.stats.choice.goals import Requirement
from evaluator.tasks import parts
from evaluator.tasks.goal_reader import parse_requirement
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.tasks.tails import tail_notices
from evaluator.tasks.task import Summary
from evaluator.tasks.timeline import timeline

#: What requirements can be made to hold in each of, and the option that names its column.
EACH = {"period": "time", "group": "group", "fold": "fold", "label": "multilabel"}


def judge(result: Result, requirements: Iterable[str], each: str | None = None) -> list[Summary]:
    """A requirement on a metric that is undefined is not met."""
    if each not in (None, *EACH):
        raise InputError(Option("each"), f" is one of {listed(EACH)}, not {quoted(each)}.")
    if result.task.flatters(result.rule):
        raise InputError(
            Option("require"),
            " judges a fixed threshold, and this one was tuned on the same data, which flatters it. Give ",
            *(Option("threshold"), ", or ", Option("settings"), " that were saved from other data."),
        )
    if each == "label" and "labels" not in result.summary:
        raise InputError(Option("each"), " label needs a file with several labels a case.")
    if each not in (None, "label") and not result.point:
        raise InputError(
            Option("each"), f" {each} needs two classes. Pick one with ", Option("positive"), "."
        )
    wanted = [parse_requirement(text, _metrics(result, each)) for text in requirements]
    return [_judged(result, one, each) for one in wanted]


def _metrics(result: Result, each: str | None = None) -> dict[str, float]:
    """What can be required. With several labels, `any_recall` and the like are of any label firing."""
    summary = result.summary
    if "labels" not in summary:
        return {**summary["metrics"], **summary.get("review", {}).get("metrics", {})}
    if each:
        return dict(next(iter(summary["labels"].values()))["metrics"])
    return {
        **summary["metrics"],
        **{f"any_{key}": value for key, value in summary["any_label"]["metrics"].items()},
    }


def _judged(result: Result, wanted: Requirement, each: str | None) -> Summary:
    """In each of several, its `value` is the worst of them."""
    if each is None:
        values = {"": _overall(result, wanted)}
    else:
        values = _values(result, result.point, wanted, each) if result.point else _of_labels(result, wanted)
    failed = [label for label, value in values.items() if not wanted.holds(value)]
    worst = min(
        values.values(), key=lambda value: -math.inf if math.isnan(value) else float(wanted.margin(value))
    )
    found = {"requirement": str(wanted), "metric": wanted.key, "value": worst, "met": not failed}
    if result.point and (notice := next(tail_notices(result.point.task.table, [wanted]), None)):
        found["notice"] = notice.to_dict()
    return found | ({"each": each, "values": values, "failed": failed} if each else {})


def _as_bounded(result: Result, wanted: Requirement, value: float, cases: float) -> float:
    """A share of these cases, or where the bound is a number, of the same volume as a goal's capacity."""
    return float(f"{value * (result.settings.scenario.volume or cases):.14g}") if wanted.in_cases else value


def _overall(result: Result, wanted: Requirement) -> float:
    counts = result.summary.get("any_label", result.summary).get("counts", {})
    return _as_bounded(result, wanted, _metrics(result)[wanted.key], sum(counts.values()))


def _of_labels(result: Result, wanted: Requirement) -> dict[str, float]:
    return {
        name: _as_bounded(
            result, wanted, own["metrics"].get(wanted.key, math.nan), sum(own["counts"].values())
        )
        for name, own in result.summary["labels"].items()
    }


def _values(result: Result, point: Point, wanted: Requirement, each: str) -> dict[str, float]:
    """A period without labels is judged on its workload alone."""
    task, line, column = point.task, timeline(point.task), point.task.source.group_column
    if each == "period":
        found = line.parts if line else []
    else:
        found = parts.folds(task) if each == "fold" else parts.groups(task, column) if column else []
    values = {}
    for number, part in enumerate(found):
        if each == "period" and line and wanted.key == "flagged":
            value = float(line.workload(number, np.asarray(point.threshold))[0])
            cases = sum(table.total for table in (part.table, line.unlabelled[number]) if table)
        elif len(part.table):
            value, cases = Point(part.task, point.rule).of_policy(wanted.key), part.table.total
        else:
            continue
        values[part.label] = _as_bounded(result, wanted, value, cases)
    if not values:
        raise InputError(
            Option("each"), f": this data has no {each}s. Name their column with ", Option(EACH[each]), "."
        )
    return values
