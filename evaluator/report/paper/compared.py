"""What a table has a column for, and a figure a curve: models, splits, folds, periods, groups or labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from evaluator.notices import InputError, Option
from evaluator.tasks import parts
from evaluator.tasks.lineup import Lineup
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import View
from evaluator.tasks.summary import model_points
from evaluator.tasks.timeline import timeline


@dataclass(frozen=True)
class Compared:
    #: What tells the points apart. None where there is only the whole.
    by: str | None
    points: Mapping[str, Point]

    @classmethod
    def of(cls, result: Result, by: str | None = None) -> "Compared":
        """`by` is "model", "split", "fold", "period" or a column. By default any models, else any splits."""
        task, point = result.task, result.point
        if point is None and by is not None:
            raise InputError(f"With several {task.part} names to show, by= is for one of them at a time.")
        if isinstance(task, MultilabelTask):
            rules = task.by_label(result.rule)
            return cls("label", {name: Point(own, rules[name]) for name, own in task.labels.items()})
        if point is None:
            classes = {name: task.binary(name) for name in task.names}
            return cls("class", {name: Point(own, own.default_rule) for name, own in classes.items()})
        by = by or ("model" if result.lineup else "split" if parts.splits(point.task) else None)
        if by is None:
            return cls(None, {"Estimate": point})
        if by == "model" and result.lineup:
            return cls(by, _models(point, result.lineup, result.settings.view))
        if by == "model":
            return cls(by, {point.task.in_view: point})
        rule = Rule(point.threshold)
        return cls(by, {part.label: Point(part.task, rule) for part in _parts(point, by) if len(part.table)})

    @property
    def first(self) -> Point:
        return next(iter(self.points.values()))


def _models(point: Point, lineup: Lineup, view: View) -> dict[str, Point]:
    """The model in view keeps the threshold that was decided on, wherever Compare's slider was left."""
    points = model_points(point, lineup, replace(view, held_at={}))
    return {
        name: Point(each.task, Rule(point.threshold)) if name == lineup.own else each
        for name, each in points.items()
    }


def _parts(point: Point, by: str) -> list[parts.Part]:
    task = point.task
    if by == "period":
        found, option = list(line.parts) if (line := timeline(task)) else [], "time"
    elif by in ("split", "fold"):
        found, option = parts.splits(task) if by == "split" else parts.folds(task), by
    else:
        return parts.groups(task, by)
    if not found:
        raise InputError(f"This data has no {by}s. Name their column with ", Option(option), ".")
    return found
