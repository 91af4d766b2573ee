"""Several labels a case. Each label is a two-class task, with a rule of its own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from evaluator.inputs.dataset import MultilabelDataset
from evaluator.inputs.multilabel.one_label import any_of, one_label
from evaluator.notices import InputError, Notice, Option, listed
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.checks import looks_inverted
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.classes.class_probabilities import macro_average
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.labels import together
from evaluator.stats.metrics import METRICS
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.label_choice import LabelRules, expected, rules_for
from evaluator.tasks.point import Point
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import SetAside, Settings
from evaluator.tasks.summary import measured
from evaluator.tasks.task import Summary, Task

_FOR_ONE_LABEL = ("group", "prevalence", "max_fpr", "cost_review", "review_accuracy", "review_from")


@dataclass(frozen=True, eq=False)
class MultilabelTask(Task):
    dataset: MultilabelDataset
    #: For every label that has none of its own.
    scenario: Scenario = field(default_factory=Scenario)
    own_scenarios: Mapping[str, Scenario] = field(default_factory=dict)

    kind, part = "multilabel", "label"
    of_each_part = ("rule", "options", "words", "goal", "confidence", "scenario")

    @property
    def names(self) -> tuple[str, ...]:
        return self.dataset.predictions.labels

    @property
    def has_scores(self) -> bool:
        return not self.dataset.labels_only

    def binary(self, name: str) -> BinaryTask:
        return BinaryTask.of(one_label(self.dataset, name))

    @property
    @once_each
    def labels(self) -> dict[str, BinaryTask]:
        """Each under its scenario."""
        together.label_tables(self.dataset.predictions)  # on both cores
        return {
            name: self.binary(name).under(self.own_scenarios.get(name, self.scenario)) for name in self.names
        }

    def configured(self, settings: Settings) -> Self:
        own = {name: part.scenario for name, part in settings.parts.items() if part.scenario}
        if (settings.scenario, own) == (self.scenario, self.own_scenarios):
            return self
        task = replace(self, scenario=settings.scenario, own_scenarios=own)
        _ = task.labels
        return task

    def check(self, settings: Settings) -> None:
        if given := [name for name in settings.for_two_classes if name in _FOR_ONE_LABEL]:
            advice = " is for one label at a time. Pick it with "
            raise InputError(Option(given[0]), advice, Option("positive"), ".")
        if unknown := [name for name in settings.parts if name not in self.names]:
            raise InputError(f"There is no label {listed(unknown)}, only {listed(self.names)}.")

    def rule_for(self, settings: Settings) -> LabelRules:
        return rules_for(self, settings)

    def with_rule(self, settings: Settings, rule: Rule) -> Settings:
        parts = {
            name: replace(settings.parts.get(name, SetAside()), rule=own if self.has_scores else None)
            for name, own in self.by_label(rule).items()
        }
        return replace(settings, parts=parts)

    def settled(self, settings: Settings) -> Settings:
        return replace(self.with_rule(settings, self.rule_for(settings)), read=self.source.options)

    def flatters(self, rule: Rule) -> bool:
        return any(
            self.labels[name].flatters(own) for name, own in self.by_label(rule).items() if own.tuned_on
        )

    def by_label(self, rule: Rule) -> dict[str, Rule]:
        """A plain rule holds for every label."""
        return rule.by_label if isinstance(rule, LabelRules) else dict.fromkeys(self.names, rule)

    def cuts(self, rule: Rule) -> Floats:
        return np.array([own.threshold for own in self.by_label(rule).values()])

    def fired(self, rule: Rule) -> Bools:
        return np.asarray(self.dataset.predictions.scores >= self.cuts(rule))

    def heading(self) -> list[str]:
        return [*super().heading(), f"{len(self.names):,} labels"]

    def notices(self, rule: Rule | None = None) -> list[Notice]:
        tables = dict(zip(self.names, together.label_tables(self.dataset.predictions), strict=True))
        conventions = {
            ("label_without_positives", "No positives, so undefined and left out of the macro averages"): [
                name for name, table in tables.items() if not len(table.positives)
            ],
            ("labels_look_inverted", "The scores look inverted, and nothing was flipped"): [
                name for name, task in self.labels.items() if looks_inverted(task.areas.roc_auc)
            ],
        }
        found = [
            Notice(code, f"{text}: {listed(names)}.") for (code, text), names in conventions.items() if names
        ]
        if rule and self.flatters(rule):
            text = "The thresholds were tuned on this data. New data will usually do worse."
            found.append(Notice("tuned_threshold", text))
        return [*self.source.notices, *found, *(rule.notices if isinstance(rule, LabelRules) else ())]

    def overall(self, rule: Rule) -> dict[str, float]:
        """The metrics of all labels together, on the data as it is."""
        rows = self.dataset.predictions
        counts = together.label_counts(together.label_tables(rows), self.cuts(rule))
        found = {key: value.item() for key, value in together.averages(counts).items()}
        areas = in_parallel(lambda name: self.binary(name).areas, self.names, rows.scores.size)
        return {
            **found,
            "subset_accuracy": together.exact_matches(rows, self.fired(rule)),
            **{key: macro_average(np.array([getattr(each, key) for each in areas])) for key in AREAS},
        }

    def any_label(self, fired: Bools) -> Point:
        """The outcome for whoever acts when any label fires."""
        return Point(BinaryTask.of(any_of(self.dataset, fired)), Rule(0.5))

    def summary(self, rule: Rule) -> Summary:
        metrics, fired = self.overall(rule), self.fired(rule)
        flagged, alone = together.false_alarms_by_label(self.dataset.predictions, fired)
        labels = {
            name: {
                "threshold": own.threshold if self.has_scores else None,
                **measured(Point(task, own), (*METRICS, *AREAS, *["cost"] * task.scenario.has_costs)),
            }
            for (name, own), task in zip(self.by_label(rule).items(), self.labels.values(), strict=True)
        }
        causes = {
            self.names[n]: {"flagged": flagged[n], "alone": alone[n]}
            for n in np.argsort(-flagged, stable=True)
        }
        why = "no label has both positives and negatives" if self.has_scores else "there are no scores"
        summary = {
            "positive": None,
            "threshold": None,
            "labels": labels,
            "any_label": {**measured(self.any_label(fired), METRICS), "false_alarms_by_label": causes},
            "metrics": metrics,
            "undefined": {
                key: why if key in AREAS else "there are no positives, or nothing is flagged"
                for key, value in metrics.items()
                if math.isnan(value)
            },
        }
        if isinstance(rule, LabelRules) and rule.wanted:
            summary["choice"] = {
                "budget": rule.wanted.budget,
                "exact": rule.wanted.budget is None,
                **expected(self, rule),
            }
        return summary

    def figures_at(self, thresholds: Floats) -> pd.DataFrame:
        tables = {name: task.figures_at(thresholds) for name, task in self.labels.items()}
        return pd.concat(tables, names=["label"]).reset_index(level=0)

    def calls(self, rule: Rule) -> dict[str, Any]:
        rows, fired = self.dataset.predictions, self.fired(rule).view(np.int8)
        columns: dict[str, Any] = {"weight_used": rows.weight}
        for index, name in enumerate(self.names):
            truth, score = rows.truth[:, index], rows.scores[:, index]
            columns[f"{name}: is_positive"] = pd.arrays.IntegerArray(truth, truth < 0)
            columns[f"{name}: score_used"] = (
                np.where(np.isfinite(score), score, np.nan) if self.has_scores else None
            )
            columns[f"{name}: flagged"] = fired[:, index]
        return columns | {"any_flagged": fired.max(axis=1)}
