"""The evaluation of a two-class model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from evaluator.api.evaluated import UNSET, Evaluated, Threshold
from evaluator.inputs.cells.values import exact_numbers
from evaluator.inputs.keywords import as_number, as_threshold, naming_keywords
from evaluator.notices import InputError, listed, quoted
from evaluator.report.paper.methods import methods
from evaluator.report.tables import one_row_each
from evaluator.stats.calibration.mapping import Method, ScoreMapping
from evaluator.stats.calibration.reliability import reliability
from evaluator.stats.choice.benefit import gains
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.counts import CELLS
from evaluator.stats.curves import curve_thresholds
from evaluator.stats.mistakes import cell_rows, mistaken_rows
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.goal_reader import goal_text
from evaluator.tasks.lineup import Lineup
from evaluator.tasks.point import Point
from evaluator.tasks.recalibrated import RecalibratedTask, carried, recalibrated
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.result import Result
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings, View, amended
from evaluator.tasks.summary import compared, each_model, grouped, over_time
from evaluator.tasks.tails import recall_at_rates
from evaluator.tasks.task import Summary

_MOST_BINS = 1_000


class Evaluation(Evaluated[BinaryTask]):
    """A two-class model. Whatever depends on a threshold is on the `Point` that `at` and `choose` return."""

    def __repr__(self) -> str:
        return f"Evaluation(rows={self.rows}, positive={self.positive!r}, roc_auc={self.roc_auc:.4g})"

    @property
    def positive(self) -> str:
        return self.task.dataset.positive

    @property
    def roc_auc(self) -> float:
        return self.task.areas.roc_auc

    @property
    def average_precision(self) -> float:
        return self.task.areas.average_precision

    @property
    def worst_errors(self) -> dict[str, float]:
        """The most that bins can have moved each metric. Empty where every score was kept."""
        return self.task.worst_errors

    def interval(self, key: str) -> tuple[float, float]:
        """95% limits for "roc_auc" or "average_precision"."""
        if key not in AREAS:
            raise InputError(
                f"Only the areas have intervals without a threshold. Use at(t).interval({key!r})."
            )
        return self.task.area_limits(key)

    def at(self, threshold: Threshold = None, review_from: float | None = None) -> Point:
        """Flag where `score >= threshold`. The default is 0.5 for probabilities, else Youden's best.

        A point from other data, or from a scenario other than the one assumed here, gives only its rule,
        which is moved to this scale if just one of the two is recalibrated.
        Scores from `review_from` up to the threshold go to review.
        """
        if review_from is not None:
            point = self.at(threshold)
            return Point(point.task, Rule(point.threshold, review_from=as_number(review_from, "review_from")))
        task, rule = self.task, None
        if isinstance(threshold, Point):
            theirs = threshold.task
            if theirs.dataset is task.dataset and task.scenario in (theirs.scenario, Scenario()):
                return threshold
            rule = carried(Settings(rule=threshold.rule), theirs, task).rule
        elif threshold is not None:
            rule = Rule(as_threshold(threshold))
        return Point(task, task.rule_for(Settings(rule=rule)))

    def choose(self, goal: str | Sequence[str], confidence: float | None = None) -> Point:
        """The best threshold for a goal such as "f1", "recall>=0.9" or ["cost", "flagged<=10%"].

        Where a review has a cost, or the goal names `reviewed`, it is the best review band.
        """
        level = None if confidence is None else as_number(confidence, "confidence")
        with naming_keywords():
            return Point(self.task, self.task.rule_of(self.task.choose(goal_text(goal), level)))

    def assume(
        self,
        *,
        cost_fp: float | str | None = None,
        cost_fn: float | str | None = None,
        cost_tp: float | str | None = None,
        cost_tn: float | str | None = None,
        cost_review: float | str | None = None,
        review_accuracy: float | None = None,
        prevalence: float | None = None,
        volume: float | None = None,
        currency: str | None = None,
        max_fpr: float | None = None,
    ) -> "Evaluation":
        """The same data under a scenario. A cost is a number (negative for a gain) or a column's name."""
        costs = {"cost_tp": cost_tp, "cost_fp": cost_fp, "cost_fn": cost_fn, "cost_tn": cost_tn}
        review = {"cost_review": cost_review, "review_accuracy": review_accuracy}
        changes = {
            **costs,
            **review,
            "prevalence": prevalence,
            "volume": volume,
            "currency": currency,
            "max_fpr": max_fpr,
        }
        columns = () if (rows := self.task.source.rows) is None else rows.columns
        with naming_keywords():
            return Evaluation(self.task.under(amended(self.task.scenario, changes, columns)), self._files)

    def recalibrate(self, how: "Method | Evaluation") -> "Evaluation":
        """With scores mended by a "logistic" or "isotonic" fit, or by the mapping of another evaluation."""
        with naming_keywords(recalibrate="how"):
            asked = (
                how.task.settled(Settings()).recalibration
                if isinstance(how, Evaluation)
                else Recalibration(how)
            )
            if asked is None:
                raise InputError("That evaluation is not recalibrated, so it has no mapping to apply.")
            return Evaluation(recalibrated(self.task, asked), self._files)

    @property
    def mapping(self) -> ScoreMapping | None:
        """Once recalibrated, what turns new scores into probabilities: `mapping.apply(scores)`."""
        return self.task.mapping if isinstance(self.task, RecalibratedTask) else None

    def roc_curve(self, full: bool = False) -> pd.DataFrame:
        """From flagging nobody to flagging everybody. Thinned for drawing unless `full`."""
        return self._curve(("false_alarm_rate", "recall"), full)

    def recall_at_fpr(self) -> pd.DataFrame:
        """At 10%, 1% and each lower false-alarm rate that the negatives reach, and at any `max_fpr`."""
        self._need_scores()
        return pd.DataFrame(recall_at_rates(self.task.table, self.task.scenario.max_fpr))

    def pr_curve(self, full: bool = False) -> pd.DataFrame:
        """Like `roc_curve`, without its first row, where precision is undefined."""
        return self._curve(("recall", "precision"), full).iloc[1:].reset_index(drop=True)

    def gain_curve(self, full: bool = False) -> pd.DataFrame:
        thresholds = self._thresholds(full)
        return pd.DataFrame({"threshold": thresholds, **vars(gains(self.task.table, thresholds))})

    def reliability(self, bins: int = 10) -> pd.DataFrame:
        """How often cases in each bin of scores turn out positive, with 95% intervals."""
        self._need_scores()
        if bins not in range(1, _MOST_BINS + 1):
            raise InputError(f"The number of bins is from 1 to {_MOST_BINS:,}, not {quoted(bins)}.")
        return pd.DataFrame(vars(reliability(self.task.table, bins)))

    def errors(self, threshold: Threshold = None, cell: str | None = None) -> pd.DataFrame:
        """The source rows that are wrong, or those in one cell such as "fn", the most confident first."""
        if cell not in (None, *CELLS):
            raise InputError(f"A cell is one of {listed(CELLS)}, not {quoted(cell)}.")
        predictions, cut = self.task.dataset.predictions, self.at(threshold).threshold
        rows = mistaken_rows(predictions, cut) if cell is None else cell_rows(predictions, cell, cut)
        return self.task.source.needed_rows().iloc[rows].apply(exact_numbers)

    def compare(self, threshold: Threshold = None) -> Summary:
        """The score columns against each other: `models`, `comparisons` and `verdicts`, as in the JSON."""
        return compared(*self._comparison(threshold))

    def by_period(self, threshold: Threshold = None) -> Summary:
        """`periods` and `over_time`, as in the JSON."""
        with naming_keywords():
            return over_time(self.at(threshold))

    def by_group(self, column: str, threshold: Threshold = None) -> Summary:
        """`groups` and `gaps`, as in the JSON."""
        return grouped(self.at(threshold), column)

    def per_model(self, threshold: Threshold = None) -> pd.DataFrame:
        """A row for each score column, at the operating point of the first."""
        return one_row_each(each_model(*self._comparison(threshold)), "model")

    def per_group(self, column: str, threshold: Threshold = None) -> pd.DataFrame:
        """A row for each value of a column, which may be that of the splits or folds."""
        return one_row_each(self.by_group(column, threshold)["groups"], column)

    def per_period(self, threshold: Threshold = None) -> pd.DataFrame:
        return one_row_each(self.by_period(threshold)["periods"], "period")

    def methods(self, threshold: Threshold = None) -> str:
        """A draft paragraph on what was done to this data, with references."""
        return methods(self._result(threshold))

    def _comparison(self, threshold: Threshold) -> tuple[Point, Lineup, View]:
        result = self._result(threshold)
        if not (result.point and result.lineup):
            raise InputError('A comparison needs several score columns, such as score=["a", "b"].')
        return result.point, result.lineup, result.settings.view

    def _result(self, threshold: Threshold, settings: Settings = UNSET) -> Result:
        point = self.at(threshold)
        settings = replace(settings, scenario=point.task.scenario, recalibration=point.task.recalibration)
        return Result.of(point.task, replace(settings, rule=point.rule))

    def _curve(self, keys: Sequence[str], full: bool) -> pd.DataFrame:
        return self.task.figures_at(self._thresholds(full), keys)

    def _thresholds(self, full: bool) -> Any:
        self._need_scores()
        return curve_thresholds(self.task.table, full)

    def _need_scores(self) -> None:
        if not self.task.has_scores:
            raise InputError("Curves need scores, and this data has only predicted labels.")
