"""A model with more than two classes. Its threshold is a confidence, below which a case gets no answer."""

import math
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from evaluator.inputs.conversions import one_vs_rest
from evaluator.inputs.dataset import MulticlassDataset
from evaluator.notices import InputError, Notice, Option, needs_two_classes
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.classes.class_counts import (
    CLASS_METRICS,
    ClassCounts,
    class_matrix,
    class_notices,
    most_confused,
)
from evaluator.stats.classes.class_probabilities import class_ranking, macro_average
from evaluator.stats.effort import once_each
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.summary import class_parts
from evaluator.tasks.task import Summary, Task


@dataclass(frozen=True, eq=False)
class MulticlassTask(Task):
    dataset: MulticlassDataset

    kind, part = "multiclass", "class"
    of_each_part = ("rule", "options", "words", "recalibration")

    @property
    def names(self) -> tuple[str, ...]:
        return self.dataset.predictions.classes

    def binary(self, name: str) -> BinaryTask:
        return BinaryTask.of(one_vs_rest(self.dataset, name))

    def check(self, settings: Settings) -> None:
        super().check(settings)
        if given := settings.for_two_classes:
            raise needs_two_classes(Option(given[0]))

    def rule_for(self, settings: Settings) -> Rule:
        cut = settings.rule.threshold if settings.rule else 0.0
        if not 0 <= cut <= 1:
            raise InputError(f"With many classes the threshold is a confidence from 0 to 1, not {cut:g}.")
        return Rule(0.0 if self.dataset.predictions.confidence is None else cut)

    def settled(self, settings: Settings) -> Settings:
        rule, read = self.rule_for(settings), replace(self.source.options, group=None)
        return replace(
            settings,
            read=read,
            rule=rule if rule.threshold else None,
            goal=None,
            confidence=None,
            scenario=Scenario(),
        )

    def heading(self) -> list[str]:
        return [*super().heading(), f"{len(self.names):,} classes"]

    @once_each
    def _counts(self, cut: float) -> ClassCounts:
        return ClassCounts.of(self.dataset.predictions, cut or None)

    def notices(self, rule: Rule | None = None) -> list[Notice]:
        return [*self.source.notices, *class_notices(self.names, self._counts(rule.threshold if rule else 0))]

    def summary(self, rule: Rule) -> Summary:
        """Areas, log loss and top-k use every row, answered or not."""
        predictions, classes, counts = self.dataset.predictions, self.names, self._counts(rule.threshold)
        matrix = class_matrix(predictions, rule.threshold or None)
        metrics = {key: value.item() for key, value in counts.metrics().items()}
        metrics["share_answered"] = counts.share_answered.item()
        per_class = {"cases": counts.actual, **{key: counts.per_class(key) for key in CLASS_METRICS}}
        undefined = dict.fromkeys(metrics, "the answered cases or the calls are all of one class, or none")
        if (ranking := class_ranking(predictions)) is None:
            missing = ("roc_auc", "roc_auc_ovo", "log_loss")
            metrics |= dict.fromkeys(missing, math.nan)
            undefined |= dict.fromkeys(missing, "there is no probability for each class")
        else:
            per_class |= ranking.areas
            metrics |= {key: macro_average(values) for key, values in ranking.areas.items()}
            metrics |= {"roc_auc_ovo": macro_average(ranking.pair_aucs), "log_loss": ranking.log_loss}
            metrics |= {f"top_{k}_accuracy": share for k, share in ranking.top_k.items()}
        return {
            "positive": None,
            "threshold": rule.threshold,
            "classes": list(classes),
            "matrix": (matrix.astype(int) if (matrix % 1 == 0).all() else matrix).tolist(),
            "metrics": metrics,
            "undefined": {
                key: undefined.get(key, "there is only one class")
                for key in metrics
                if math.isnan(metrics[key])
            },
            "per_class": {
                name: {key: values[index].item() for key, values in per_class.items()}
                for index, name in enumerate(classes)
            },
            "most_confused": [
                {"actual": classes[cell.actual], "predicted": classes[cell.predicted], "count": cell.count}
                for cell in most_confused(matrix)
            ],
            **class_parts(self.dataset, lambda rows: MulticlassTask(rows).summary(rule)),
        }

    def figures_at(self, thresholds: Floats) -> pd.DataFrame:
        counts = ClassCounts.of(self.dataset.predictions, None if len(thresholds) == 1 else thresholds)
        return pd.DataFrame({"threshold": thresholds, "answered": counts.answered, **counts.metrics()})

    def calls(self, rule: Rule) -> dict[str, Any]:
        rows = self.dataset.predictions
        answered = None if rows.confidence is None else (rows.confidence >= rule.threshold).astype("int8")
        return {
            "actual_class": pd.Categorical.from_codes(rows.truth, rows.classes),
            "called_class": pd.Categorical.from_codes(rows.predicted, rows.classes),
            "confidence_used": rows.confidence,
            "weight_used": rows.weight,
            "answered": answered,
        }
