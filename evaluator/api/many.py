"""The evaluations of many classes, and of several labels a case."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from evaluator.api.evaluated import UNSET, Evaluated, Threshold
from evaluator.api.two_classes import Evaluation
from evaluator.inputs.cells.labels import spelling
from evaluator.inputs.keywords import as_number, as_threshold, naming_keywords
from evaluator.notices import InputError
from evaluator.tasks.goal_reader import goal_text
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.result import Result
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import SetAside, Settings
from evaluator.tasks.task import Summary


class MulticlassEvaluation(Evaluated[MulticlassTask]):
    """A model with more than two classes. Every row is answered, unless a threshold is given to `summary`."""

    def __repr__(self) -> str:
        return f"MulticlassEvaluation(rows={self.rows}, classes={len(self.classes)})"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.task.names

    @property
    def metrics(self) -> dict[str, float]:
        return dict(self._summary["metrics"])

    @property
    def matrix(self) -> pd.DataFrame:
        actual, predicted = (pd.Index(self.classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(self._summary["matrix"], actual, predicted)

    @property
    def per_class(self) -> pd.DataFrame:
        return pd.DataFrame.from_dict(self._summary["per_class"], orient="index")

    def one_vs_rest(self, positive: object) -> Evaluation:
        with naming_keywords():
            return Evaluation(self.task.binary(spelling(positive)), self._files)

    @cached_property
    def _summary(self) -> Summary:
        return self.summary()


class LabelCuts(dict[str, float]):
    """Each label's threshold, with where they came from."""

    def __init__(self, result: Result) -> None:
        super().__init__(
            {name: part.rule.threshold for name, part in result.settings.parts.items() if part.rule}
        )
        self.settings = result.settings


class MultilabelEvaluation(Evaluated[MultilabelTask]):
    """Several labels a case. A threshold is one number for all, a dict by label, or what `choose` returns."""

    def __repr__(self) -> str:
        return f"MultilabelEvaluation(rows={self.rows}, labels={len(self.labels)})"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.task.names

    @property
    def metrics(self) -> dict[str, float]:
        """Of all labels together, at the default thresholds."""
        return self.task.overall(self.task.rule_for(Settings()))

    @property
    def per_label(self) -> pd.DataFrame:
        found = self.summary()["labels"]
        return pd.DataFrame.from_dict(
            {name: each["counts"] | each["metrics"] for name, each in found.items()}, "index"
        )

    def label(self, name: object) -> Evaluation:
        """One label as a two-class problem."""
        return Evaluation(self.task.binary(spelling(name)), self._files)

    def choose(
        self,
        goal: str | Sequence[str] | Mapping[str, str | Sequence[str]] | None = None,
        confidence: float | None = None,
        *,
        budget: float | None = None,
    ) -> LabelCuts:
        """By one goal for every label, a goal by label, or a `budget`: the share of clean cases to flag."""
        if goal is None and budget is None:
            raise InputError('Give a goal such as "f1", or a budget such as budget=0.005.')
        level, share = (
            None if each is None else as_number(each, "confidence or budget") for each in (confidence, budget)
        )
        by_label = goal.items() if isinstance(goal, Mapping) else ()
        own = {spelling(name): goal_text(each) for name, each in by_label}
        shared = None if goal is None or isinstance(goal, Mapping) else goal_text(goal)
        settings = Settings(goal=shared, confidence=level, budget=share).with_own_goals(own, level)
        if level is not None and shared is None and not settings.guarantees(own):
            raise InputError('A confidence guarantees a goal, so it needs one such as "recall>=0.9".')
        with naming_keywords():
            self.task.check(settings)
            return LabelCuts(Result.of(self.task, settings))

    def _result(self, threshold: Threshold, settings: Settings = UNSET) -> Result:
        if not isinstance(threshold, Mapping):
            return super()._result(threshold, settings)
        if isinstance(threshold, LabelCuts):
            chosen = ("goal", "confidence", "budget", "parts")
            settings = replace(settings, **{name: getattr(threshold.settings, name) for name in chosen})
        for name, cut in threshold.items():
            # One that is still as it was chosen keeps its origin.
            rule = settings.parts.get(spelling(name), SetAside()).rule
            if rule is None or rule.threshold != cut:
                settings = settings.for_part(spelling(name), rule=Rule(as_threshold(cut)))
        self.task.check(settings)
        return Result.of(self.task, settings)
