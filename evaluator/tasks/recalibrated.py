"""A two-class task whose scores have been recalibrated. Every threshold on it is a probability."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self, TypeVar, cast

from evaluator import formats
from evaluator.inputs.dataset import AnyDataset, Dataset
from evaluator.notices import InputError, Notice, Option, about, needs_two_classes, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.calibration.cross_fit import FOLDS, has_own_folds
from evaluator.stats.calibration.mapping import Logistic, Method, ScoreMapping
from evaluator.stats.calibration.recalibrate import fit_mapping
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.search import Choice
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.thresholds import short_threshold
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.mapped_rows import at_middles, mapped, with_cross_fitted
from evaluator.tasks.point import Point
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.summary import measured
from evaluator.tasks.task import Summary, Task

Basis = Literal["cross-fitted", "validation", "saved"]
Kind = TypeVar("Kind", bound=Task)
BEFORE_AND_AFTER = ("brier", "log_loss", "calibration_intercept", "calibration_slope", "roc_auc")


@dataclass(frozen=True, eq=False, kw_only=True)
class RecalibratedTask(BinaryTask):
    #: The same rows under the same prevalence, with the scores as they came.
    before: BinaryTask
    original_scores: Floats
    asked: Recalibration
    basis: Basis
    #: For new cases. It gave the scores here too, unless they are cross-fitted.
    mapping: ScoreMapping

    @property
    def original(self) -> BinaryTask:  # type: ignore[override]
        return self.before

    @property
    def recalibration(self) -> Recalibration:
        return self.asked

    @property
    def fingerprint(self) -> str:
        """Rows flatter what was tuned on them, whichever scale that was done on."""
        return self.before.fingerprint

    @once_each
    def _on_validation_rows(self, rows: AnyDataset) -> BinaryTask:
        return replace(cast(Self, super()._on_validation_rows(rows)), before=self.before.tuning)

    def binary(self, name: str) -> BinaryTask:
        return self.before.binary(name)

    def under(self, scenario: Scenario) -> Self:
        """Probabilities depend on the prevalence, so another one means another fit."""
        if scenario.prevalence == self.scenario.prevalence:
            return super().under(scenario)
        refitted = recalibrated(self.before.under(scenario), self.asked)
        return cast(Self, refitted.grouped_by(self.source.group_column))

    def choose(self, goal: str, confidence: float | None = None) -> Choice:
        # The fit to all rows has other steps than the folds' fits, and a whole step changes call at once.
        if confidence is not None and (self.basis, self.asked.method) == ("cross-fitted", "isotonic"):
            raise InputError(
                "A guarantee on cross-fitted isotonic scores would not hold for the mapping that new cases "
                "get. Use the logistic fit, validation rows, or the scores as they came."
            )
        return super().choose(goal, confidence)

    def comparable(self, rival: Dataset) -> Dataset:
        with about(f"{rival.source.name}: "):
            scenario = Scenario(prevalence=self.scenario.prevalence)
            return _fitted(BinaryTask.of(rival).under(scenario), Recalibration(self.asked.method)).dataset

    def settled(self, settings: Settings) -> Settings:
        fitted = Recalibration(self.asked.method, self.mapping, self.before.tuning.fingerprint)
        return replace(
            super().settled(settings), recalibration=self.asked if self.basis == "saved" else fitted
        )

    def heading(self) -> list[str]:
        return [*self.before.heading(), f"recalibrated ({self.asked.method})"]

    def original_thresholds(self, thresholds: Floats) -> Floats:
        return self.mapping.scores_reaching(thresholds)

    def original_threshold(self, threshold: float) -> float:
        return float(self.mapping.scores_reaching(threshold))

    def calls_that_differ(self, threshold: float) -> float:
        """How many of these cases the original threshold calls otherwise. None, unless cross-fitted."""
        rows = self.dataset.predictions
        differs = (rows.score >= threshold) != (self.original_scores >= self.original_threshold(threshold))
        return float(differs.sum() if rows.weight is None else rows.weight[differs].sum())

    @property
    def how(self) -> str:
        """Where the mapping and the figures come from."""
        rows, method = self.before.dataset.predictions, self.asked.method
        if self.basis == "saved":
            return f"The saved {method} mapping is applied as it stands. It was not fitted to these rows."
        if self.basis == "validation":
            return f"The {method} mapping was fitted to the validation rows, and is judged on the test rows."
        folds = f"{FOLDS} folds{'' if rows.subject is None else ' of whole subjects'}"
        return (
            f"Figures are cross-fitted, in {'the folds given' if has_own_folds(rows) else folds}: a case's "
            f"score comes from the {method} fit to the other folds. New cases get the fit to all rows."
        )

    def both_scales(self, rule: Rule) -> str:
        def scores(threshold: float) -> str:
            if math.isinf(cut := self.original_threshold(threshold)):
                return "every original score" if cut < 0 else "no original score"
            return f"an original score of {formats.exact(cut)} or more"

        text = f"On new cases, threshold {formats.exact(rule.threshold)} flags {scores(rule.threshold)}."
        if differ := self.calls_that_differ(rule.threshold):
            text += f" Here that would change {formats.plural(differ, 'call')}, as each fold has its own fit."
        if rule.review_from is not None:
            text += f" Review from {formats.exact(rule.review_from)} takes in {scores(rule.review_from)}."
        return text

    def notices(self, rule: Rule | None = None) -> list[Notice]:
        parts = [f"Scores are recalibrated. {self.how}"]
        if self.before.table.binned:
            parts.append("Each bin of scores is taken at its middle.")
        if self.before.has_probabilities and self.calibration.brier > self.before.calibration.brier:
            parts.append("It did not help: the Brier score is worse than before.")
        return [*super().notices(rule), Notice("recalibrated", " ".join(parts))]

    def summary(self, rule: Rule) -> Summary:
        stages = {"before": self.before, "after": self}
        figures = {stage: measured(Point(task, rule), BEFORE_AND_AFTER) for stage, task in stages.items()}
        for stage in figures.values():
            del stage["counts"]
        about = {"basis": self.basis, "calls_that_differ": self.calls_that_differ(rule.threshold)}
        return super().summary(rule) | {"recalibration": self.for_new_cases(rule) | about | figures}

    def for_new_cases(self, rule: Rule) -> Summary:
        found: Summary = {
            "method": self.asked.method,
            "mapping": asdict(self.mapping),
            "threshold": rule.threshold,
            "original_threshold": self.original_threshold(rule.threshold),
        }
        if (start := rule.review_from) is not None:
            found |= {"review_from": start, "original_review_from": self.original_threshold(start)}
        return found

    def calls(self, rule: Rule) -> dict[str, Any]:
        return {"original_score": self.original_scores, **super().calls(rule)}


def recalibrated(task: Kind, asked: Recalibration | None) -> Kind:
    """The task with its scores as asked, which for None is as they came."""
    if asked == task.recalibration:
        return task
    if not isinstance(task, BinaryTask):
        raise needs_two_classes(Option("recalibrate"))
    original = task.original.under(task.scenario).grouped_by(task.source.group_column)
    if asked is None:
        return cast(Kind, original)
    found = _fitted(original, asked)
    if not found.mapping.rises:
        raise InputError(
            "Higher scores are not more often positive here, so there is nothing to recalibrate. If they are "
            "the wrong way round, use ",
            *(Option("reverse"), "."),
        )
    return cast(Kind, found)


def _fitted(task: BinaryTask, asked: Recalibration) -> RecalibratedTask:
    """Any other models in the data are fitted in the same way, so that all share one scale."""
    if not task.has_scores:
        raise InputError("Recalibrating needs scores, and this data has only predicted labels.")
    own, dataset = task.in_view, task.dataset
    is_saved = asked.mapping is not None and asked.fitted_on not in (
        task.fingerprint,
        task.tuning.fingerprint,
    )
    mappings = {name: _fit(task, name, asked.method) for name in task.names[is_saved:]}
    basis: Basis = "cross-fitted" if task.tuning is task else "validation"
    if is_saved and asked.mapping:
        mappings[own] = _checked(asked.mapping, task)
    found, scores = mapped(dataset, mappings), at_middles(dataset.predictions).score
    if basis == "cross-fitted" and (fresh := {name: dataset.models[name] for name in task.names[is_saved:]}):
        found, scores = with_cross_fitted(found, fresh, scores, asked.method, task.scenario.prevalence)
    return RecalibratedTask(
        found,
        CountTable.of(found.predictions),
        task.scenario,
        before=task,
        original_scores=scores,
        asked=asked,
        basis="saved" if is_saved else basis,
        mapping=mappings[own],
    )


def _fit(task: BinaryTask, name: str, method: Method) -> ScoreMapping:
    rows = task.source.structure.validation or task.dataset
    assert isinstance(rows, Dataset)
    table = CountTable.of(at_middles(rows.models[name]))
    if (fewest := min(side.independent_cases for side in table.classes)) < FOLDS:
        where = "this data has" if rows is task.dataset else "the validation rows have"
        raise InputError(
            f"Recalibrating needs {FOLDS} {'subjects' if table.has_subjects else 'cases'} of each class, and "
            f"{where} only {formats.count(fewest)} of one."
        )
    probabilities = table.holds_probabilities and CountTable.of(task.dataset.models[name]).holds_probabilities
    return fit_mapping(task.scenario.apply(table), method, probabilities)


def _checked(mapping: ScoreMapping, task: BinaryTask) -> ScoreMapping:
    if isinstance(mapping, Logistic) and mapping.log_odds_within and not task.table.holds_probabilities:
        raise InputError(
            f"The saved mapping is for probabilities, and {quoted(task.in_view)} has scores outside 0 to 1."
        )
    return mapping


def carried(settings: Settings, before: Task, after: Task) -> Settings:
    """The settings of one task for another, with every threshold moved to its scale."""
    rule = settings.rule
    if rule is not None:
        *lower, threshold = (_on_scale(cut, before, after) for cut in rule.cuts)
        rule = replace(rule, threshold=threshold, review_from=lower[0] if lower else None)
    options = {name: _on_scale(cut, before, after) for name, cut in settings.options.items()}
    return replace(settings, recalibration=after.recalibration, rule=rule, options=options)


def _on_scale(threshold: float, before: Task, after: Task) -> float:
    """A probability stays one. Otherwise it is the shortest number that flags what the mapping's does."""
    if isinstance(before, RecalibratedTask) == isinstance(after, RecalibratedTask):
        return threshold
    if isinstance(after, RecalibratedTask):
        return short_threshold(after.table, float(after.mapping.apply(threshold)))
    assert isinstance(before, RecalibratedTask)
    assert isinstance(after, BinaryTask)
    return short_threshold(after.table, before.original_threshold(threshold))
