"""A task under its settings: the one place that a page, a command, the API and a report take figures from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from evaluator.inputs.dataset import AnyDataset, Dataset, MultilabelDataset
from evaluator.notices import Notice
from evaluator.stats.effort import once_each
from evaluator.tasks.aim import Aim
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.lineup import Lineup
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.recalibrated import recalibrated
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.summary import compared
from evaluator.tasks.tails import thresholds_at_rates
from evaluator.tasks.task import Summary, Task


def task_of(dataset: AnyDataset) -> Task:
    if isinstance(dataset, MultilabelDataset):
        return MultilabelTask(dataset)
    return BinaryTask.of(dataset) if isinstance(dataset, Dataset) else MulticlassTask(dataset)


@dataclass(frozen=True, eq=False)
class Result:
    task: Task
    rule: Rule
    #: Those that would repeat it.
    settings: Settings
    #: Models from elsewhere to compare with.
    rivals: Sequence[Dataset] = ()

    @classmethod
    def of(cls, task: Task, settings: Settings, rivals: Sequence[Dataset] = ()) -> Self:
        task = recalibrated(task.configured(settings), settings.recalibration)
        if not isinstance(task, MultilabelTask):  # what was set for the parts out of view has no bearing
            settings = replace(settings, parts={}, budget=None)
        return cls(task, task.rule_for(settings), task.settled(settings), rivals)

    @property
    def point(self) -> Point | None:
        """For two classes."""
        return Point(self.task, self.rule) if isinstance(self.task, BinaryTask) else None

    @property
    def marked(self) -> list[float]:
        """The thresholds that a slider must stop at."""
        advised = self.aim.cuts if self.aim else ()
        at_fixed_rates = thresholds_at_rates(self.point.task) if self.point else []
        return [*self.rule.cuts, *self.settings.options.values(), *advised, *at_fixed_rates]

    @property
    def aim(self) -> Aim | None:
        return Aim.of(self.point.task, self.settings) if self.point else None

    @property
    @once_each
    def lineup(self) -> Lineup | None:
        """Where there are models to compare."""
        return Lineup.of(self.point.task, self.rivals, self.settings.view.models) if self.point else None

    @property
    def notices(self) -> list[Notice]:
        return [*self.task.notices(self.rule), *(self.lineup.notices if self.lineup else ())]

    @property
    @once_each
    def summary(self) -> Summary:
        source = self.task.source
        return {
            "source": {"name": source.name, "sha256": source.digest},
            "columns": source.columns,
            "rows": self.task.original.dataset.predictions.rows,
            **({} if source.structure.subjects is None else {"subjects": source.structure.subjects}),
            "dropped": source.dropped,
            "notices": [notice.to_dict() for notice in self.notices],
            **self.task.summary(self.rule),
            **(compared(self.point, self.lineup, self.settings.view) if self.point and self.lineup else {}),
        }
