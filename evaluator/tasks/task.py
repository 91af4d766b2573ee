"""What every kind of task gives, so that pages, commands and reports need not know which kind they have."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from evaluator import formats
from evaluator.inputs.dataset import AnyDataset, Source
from evaluator.inputs.options import ReadOptions
from evaluator.notices import InputError, Notice, Option
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.scenario import Scenario
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask

#: Plain data, as `--json` prints it.
Summary = dict[str, Any]


class Task(ABC):
    dataset: AnyDataset
    #: The key under which views and reports keep what is particular to it.
    kind: ClassVar[str]
    #: What each of its `names` is, such as a model or a class.
    part: ClassVar[str]
    #: The settings that each of them has for itself.
    of_each_part: ClassVar[tuple[str, ...]] = ("rule", "options", "recalibration")

    @property
    def source(self) -> Source:
        return self.dataset.source

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Those that `binary` takes."""

    @property
    def in_view(self) -> str | None:
        """The one of them that this task is of, or None for all together."""
        return None

    @property
    def recalibration(self) -> Recalibration | None:
        """What was asked of its scores, if they are not as they came."""
        return None

    @property
    def original(self) -> Self:
        """With its scores as they came."""
        return self

    @abstractmethod
    def binary(self, name: str) -> "BinaryTask":
        """One model, or one class against the rest. Raises `InputError` for a name that the data lacks."""

    def part_for(self, read: ReadOptions) -> str | None:
        """The name that saved settings were made for. Raises `InputError` if they are for other data."""
        return read.positive

    def under(self, scenario: Scenario) -> Self:
        """Raises now, rather than at first use, if the scenario does not fit the data."""
        return self

    def configured(self, settings: Settings) -> Self:
        """Under all that the settings assume."""
        return self.under(settings.scenario)

    def grouped_by(self, column: str | None) -> Self:
        """With this column's groups in its summary, report and settings."""
        return self

    def check(self, settings: Settings) -> None:
        """Refuse settings that would have no effect."""
        if settings.budget is not None or any(part.goal for part in settings.parts.values()):
            option = Option("goal_for" if settings.budget is None else "budget")
            raise InputError(option, " is for all the labels of a multilabel file.")

    @abstractmethod
    def rule_for(self, settings: Settings) -> Rule:
        """The settings' own rule, or else their goal's, or else the default."""

    def with_rule(self, settings: Settings, rule: Rule) -> Settings:
        """The settings from which `rule_for` gives this rule."""
        return replace(settings, rule=rule)

    @abstractmethod
    def settled(self, settings: Settings) -> Settings:
        """The settings that repeat this task's result, with nothing left to infer or to choose."""

    def flatters(self, rule: Rule) -> bool:
        """Whether the rule was tuned on this very data."""
        return False

    def heading(self) -> list[str]:
        """The data's name, then its size and whatever is assumed, as phrases. Every view begins with it."""
        predictions, dropped = self.dataset.predictions, self.source.dropped
        weight = predictions.weight
        size = formats.plural(len(predictions) if weight is None else float(weight.sum()), "case")
        if predictions.sampled:
            size = f"{formats.plural(predictions.rows, 'row')}, weighted to {size}"
        structure, options = self.source.structure, self.source.options
        if structure.subjects is not None and options.per_subject:
            size += ", one a subject"
        elif structure.subjects is not None:
            size = formats.plural(len(predictions), "row") if weight is None else size
            size += f" of {formats.plural(structure.subjects, 'subject')}"
        elif self.source.interval_caveat:
            size += ", taken as independent"
        if structure.splits:
            size += f" ({', '.join(structure.evaluated)})"
        aside = {"for tuning": structure.tuning_rows, "left out": dropped - structure.tuning_rows}
        others = [f"{formats.plural(rows, 'row')} {use}" for use, rows in aside.items() if rows > 0]
        return [self.source.name, size, *others]

    @abstractmethod
    def notices(self, rule: Rule | None = None) -> list[Notice]:
        """With a rule, also those about it."""

    @abstractmethod
    def summary(self, rule: Rule) -> Summary: ...

    @abstractmethod
    def figures_at(self, thresholds: Floats) -> pd.DataFrame:
        """Counts and metrics, one row a threshold."""

    @abstractmethod
    def calls(self, rule: Rule) -> dict[str, Any]:
        """Columns that give each case as it was evaluated and the rule's call. None is no column."""
