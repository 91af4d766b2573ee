"""One two-class model under one scenario."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from evaluator import formats
from evaluator.inputs.amounts import Amounts
from evaluator.inputs.dataset import AnyDataset, Dataset, with_source
from evaluator.inputs.options import ReadOptions
from evaluator.notices import InputError, Notice, Option, about, listed, quoted
from evaluator.stats.areas import Areas, areas
from evaluator.stats.arrays import Floats
from evaluator.stats.bins import area_errors, calibration_errors, within_bins
from evaluator.stats.calibration.fit import NOT_PROBABILITIES, Calibration, calibration
from evaluator.stats.checks import check_accuracy, check_bins, check_log_loss, check_negatives, check_table
from evaluator.stats.choice.band_search import BandChoice, asks_for_band, choose_band
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.search import Choice, choose
from evaluator.stats.counts import CELLS, CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import CLASS_CELLS, area_interval
from evaluator.stats.metrics import METRICS
from evaluator.tasks.catalogue import CATALOGUE, Need
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.held_out import refuse_guarantee_under_drift
from evaluator.tasks.parts import alike
from evaluator.tasks.point import Point
from evaluator.tasks.review import three_calls
from evaluator.tasks.rule import Rule, fingerprint
from evaluator.tasks.settings import Settings
from evaluator.tasks.summary import summarise
from evaluator.tasks.tails import check_rate, reading_errors, tail_notices
from evaluator.tasks.task import Summary, Task
from evaluator.tasks.timeline import timeline


@dataclass(frozen=True, eq=False)
class BinaryTask(Task):
    """Each result is worked out when first asked for, and kept."""

    dataset: Dataset
    #: The data as it is, before any assumed prevalence.
    observed: CountTable
    scenario: Scenario = field(default_factory=Scenario)
    #: Sums of cost columns, which hold under any scenario and so are handed from one to the next.
    _amounts: dict[str, Amounts] = field(default_factory=dict)

    kind, part = "binary", "model"
    has_scores: ClassVar[bool] = True

    @staticmethod
    def of(dataset: Dataset) -> "BinaryTask":
        kind = FinalCalls if dataset.labels_only else BinaryTask
        return kind(dataset, CountTable.of(dataset.predictions))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.dataset.models)

    @property
    def in_view(self) -> str:
        return self.names[0]

    def binary(self, name: str) -> "BinaryTask":
        models = self.dataset.models
        if name not in models:
            raise InputError(f"There is no model {quoted(name)}, only {listed(models)}.")
        return self.of(replace(self.dataset, models={name: models[name], **models}))

    def part_for(self, read: ReadOptions) -> str | None:
        if read.positive not in (None, self.dataset.positive):
            raise InputError(
                f"These settings are for the positive class {quoted(read.positive)}, "
                f"and this data's is {quoted(self.dataset.positive)}."
            )
        return next((name for name in (read.model, *read.scores) if name in self.names), None)

    def under(self, scenario: Scenario) -> Self:
        if scenario == self.scenario:
            return self
        task = replace(self, scenario=scenario)
        _ = task.costs
        return task

    def on(self, table: CountTable, scenario: Scenario, sums: Mapping[str, CountTable]) -> Self:
        """For the figures of some of the rows, given their table and the sums of their cost columns."""
        amounts = {name: replace(self._amounts[name], table=own) for name, own in sums.items()}
        return replace(self, observed=table, scenario=scenario, _amounts=amounts)

    @property
    def tuning(self) -> "BinaryTask":
        """Where goals are tuned: on any validation rows, with costs and capacities for this one's volume."""
        rows = self.source.structure.validation
        return self if rows is None else self._on_validation_rows(rows)

    @once_each  # apart, since a task that kept itself would wait for the garbage collector
    def _on_validation_rows(self, rows: AnyDataset) -> "BinaryTask":
        return alike(self, rows, self.scenario.volume_of(self.observed))

    def comparable(self, rival: Dataset) -> Dataset:
        """Another file's models, with whatever was done to this one's scores."""
        return rival

    def original_thresholds(self, thresholds: Floats) -> Floats | None:
        """The same on the scale that the scores came on, if that is another."""
        return None

    def grouped_by(self, column: str | None) -> Self:
        if column == self.source.group_column:
            return self
        options = replace(self.source.options, group=column)
        return replace(self, dataset=with_source(self.dataset, group_column=column, options=options))

    @property
    @once_each
    def table(self) -> CountTable:
        return self.scenario.apply(self.observed)

    @property
    def areas(self) -> Areas:
        return areas(self.table)

    def area_limits(self, key: str) -> tuple[float, float]:
        (low, high), error = area_interval(self.table, key), self.worst_errors.get(key, 0.0)
        return max(low - error, 0.0), min(high + error, 1.0)

    @property
    @once_each
    def worst_errors(self) -> dict[str, float]:
        """The most that bins can have moved each metric that needs every score. Empty without bins."""
        if not self.table.binned:
            return {}
        errors = area_errors(self.table) | (calibration_errors(self.table) if self.has_probabilities else {})
        errors |= reading_errors(self.table, self.scenario.max_fpr)
        return {key: error for key, error in errors.items() if not np.isnan(error)}

    @property
    @once_each
    def calibration(self) -> Calibration:
        """Only meaningful where `has_probabilities`."""
        return calibration(within_bins(self.table, 0.5, 0.5))

    @property
    def has_probabilities(self) -> bool:
        return not self.lacks("probabilities")

    def lacks(self, need: Need) -> str | None:
        """Why a metric with this need is undefined, if it is."""
        if need == "costs":
            return None if self.scenario.has_costs else "no costs are set"
        if not self.has_scores:
            return "there are predicted labels but no scores"
        if need == "max_fpr" and self.scenario.max_fpr is None:
            return "no highest false-alarm rate is set"
        return NOT_PROBABILITIES if need == "probabilities" and not self.table.holds_probabilities else None

    @property
    @once_each
    def costs(self) -> Costs:
        for column in self.scenario.columns:
            self._amounts_in(column)
        self._amount_notices()  # which refuses a column with too many blanks
        return Costs(self.table, self.scenario, {name: each.table for name, each in self._amounts.items()})

    def _amounts_in(self, column: str) -> Amounts:
        if column not in self._amounts:
            self._amounts[column] = Amounts.of(self.dataset, column)
        return self._amounts[column]

    def _amount_notices(self) -> list[Notice]:
        priced = dict.fromkeys(
            (column, side)
            for side, cells in enumerate(CLASS_CELLS)
            for cell in cells
            if (column := self.scenario.costs[cell].column) is not None
        )
        return [notice for column, side in priced for notice in self._amounts_in(column).notices(side)]

    def choose(self, goal: str, confidence: float | None = None) -> Choice:
        if confidence is not None:
            refuse_guarantee_under_drift(self)
        with about(*["On the validation rows: "] * (self.tuning is not self)):
            return self.tuning.search(goal, confidence)

    @once_each
    def search(self, goal: str, confidence: float | None) -> Choice:
        """On these very rows."""
        if not self.has_scores:
            raise InputError("Choosing a threshold needs scores, and this data has only predicted labels.")
        wanted = parse_goal(goal)
        search = choose_band if asks_for_band(wanted, self.scenario) else choose
        return search(
            self.table, wanted, confidence=confidence, scenario=self.scenario, amounts=self.costs.amounts
        )

    def rule_of(self, choice: Choice) -> Rule:
        lower = choice.review_from if isinstance(choice, BandChoice) else None
        return Rule(choice.threshold, self.tuning.fingerprint, str(choice.goal), choice.confidence, lower)

    def choice_behind(self, rule: Rule) -> Choice | None:
        """The search that gave this rule, unless it was made on other data or under other assumptions."""
        if rule.tuned_for and self.tuning.flatters(rule):
            with suppress(InputError):
                choice = self.choose(rule.tuned_for, rule.tuned_confidence)
                if self.rule_of(choice).cuts == rule.cuts:
                    return choice
        return None

    @property
    def default_rule(self) -> Rule:
        """Scores that are not probabilities have no natural threshold, so they start at Youden's best."""
        if self.table.holds_probabilities:
            return Rule(0.5)
        if self.tuning.table.has_both_classes:
            return self.rule_of(self.choose("youden"))
        middle = np.concatenate([side.quantiles(np.array([0.5])) for side in self.table.classes])
        return Rule(float(middle[0]), self.fingerprint)

    def rule_for(self, settings: Settings) -> Rule:
        if settings.rule is None and settings.goal is not None:
            return self.rule_of(self.choose(settings.goal, settings.confidence))
        return settings.rule if settings.rule and self.has_scores else self.default_rule

    def settled(self, settings: Settings) -> Settings:
        read, rule = self.source.options, self.rule_for(settings)
        if set(read.scores) == set(self.names):  # the model in view comes first
            read = replace(read, scores=self.names)
        elif "models_in" in self.source.structure.columns:
            read = replace(read, model=self.in_view)
        if settings.goal is None:
            settings = replace(settings, goal=rule.tuned_for, confidence=rule.tuned_confidence)
        return replace(settings, read=read, rule=rule if self.has_scores else None, scenario=self.scenario)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.observed)

    def flatters(self, rule: Rule) -> bool:
        return rule.tuned_on is not None and rule.tuned_on == self.fingerprint

    def heading(self) -> list[str]:
        phrases = super().heading() + [f"model: {self.in_view}"] * (len(self.names) > 1)
        label, count = self.dataset.positive, formats.count(self.observed.positives.total)
        phrases.append(f"{count} positive" if label == "positive" else f"positive: {label} ({count})")
        if self.scenario.prevalence is not None:
            phrases.append(f"assuming {formats.percent(self.scenario.prevalence)} are positive")
        return phrases

    def notices(self, rule: Rule | None = None) -> list[Notice]:
        names = self.dataset.positive, self.dataset.negative
        threshold = rule.threshold if rule else None
        found = [*self.source.notices, *check_table(self.observed, self.areas.roc_auc, *names)]
        errors = {CATALOGUE[key].name: error for key, error in self.worst_errors.items()}
        found += [*check_bins(self.table, errors, threshold), *self._amount_notices()]
        if self.scenario.prevalence is not None:
            assumed, seen = map(formats.percent, (self.scenario.prevalence, self.observed.prevalence))
            text = f"Counts are reweighted to {assumed} positives; the data has {seen}."
            found.append(Notice("assumed_prevalence", text))
        found += check_negatives(self.table, self.areas.average_precision, threshold)
        if self.has_probabilities:
            found += check_log_loss(self.table)
        if rule and rule.review_from is None and self._rests_on_accuracy(rule):
            found += check_accuracy(self.table.at(rule.threshold), *names)
        if rule and self.scenario.review and rule.review_from is None:
            text = "There is no review band, so the reviews' cost and accuracy are not used. Set one with "
            found.append(Notice("no_review_band", text, Option("review_from"), ", or with the goal cost."))
        if rule and (own := self.dataset.own_calls.get(self.in_view)):
            found += own.notices(rule.threshold)
        if rule and rule.tuned_for and self.flatters(rule):
            text = (
                f"Threshold {formats.exact(rule.threshold)} was tuned on this data, for "
                f"{parse_goal(rule.tuned_for).name}. New data will usually do a little worse."
            )
            found.append(Notice("tuned_threshold", text))
        if self.has_scores:
            asked = parse_goal(rule.tuned_for).requirements if rule and rule.tuned_for else ()
            rates = [*check_rate(self.table, self.scenario.max_fpr), *tail_notices(self.tuning.table, asked)]
            found += dict.fromkeys(rates)
        if line := timeline(self):
            found += line.notices(rule)
        return found

    def _rests_on_accuracy(self, rule: Rule) -> bool:
        """Whether it was tuned for that, or there is no goal or cost to judge it by instead."""
        if rule.tuned_for:
            return bool({"accuracy", "error_rate"} & set(parse_goal(rule.tuned_for).keys))
        return not self.scenario.has_costs

    def summary(self, rule: Rule) -> Summary:
        return summarise(Point(self, rule))

    def figures_at(self, thresholds: Floats, keys: Iterable[str] = (*METRICS, "cost")) -> pd.DataFrame:
        counts = self.table.at(thresholds)
        columns = {"threshold": thresholds} if self.has_scores else {}
        columns |= {key: METRICS[key].compute(counts) for key in keys if key in METRICS}
        columns |= {cell: getattr(counts, cell) for cell in CELLS}
        if "cost" in keys and self.scenario.has_costs:
            columns["cost"] = self.costs.at(thresholds)
        return pd.DataFrame(columns)

    def calls(self, rule: Rule) -> dict[str, Any]:
        rows = self.dataset.predictions
        flagged, weight = rows.score >= rule.threshold, rows.weight
        if self.scenario.prevalence is not None:
            scales = np.where(rows.is_positive, self.table.positives.scale, self.table.negatives.scale)
            weight = scales if weight is None else weight * scales
        outcomes = ["true negative", "false positive", "false negative", "true positive"]
        return {
            "is_positive": rows.is_positive.astype(np.int8),
            "score_used": rows.score if self.has_scores else None,
            "weight_used": weight,
            "flagged": flagged.astype(np.int8),
            "call": three_calls(rows.score, rule),
            "outcome": pd.Categorical.from_codes(2 * rows.is_positive + flagged, outcomes),
        }


class FinalCalls(BinaryTask):
    """Predicted labels alone. They stand as scores of 0 and 1, with no curves or threshold."""

    has_scores = False

    @property
    def areas(self) -> Areas:
        return Areas(np.nan, np.nan)

    def area_limits(self, key: str) -> tuple[float, float]:
        return np.nan, np.nan
