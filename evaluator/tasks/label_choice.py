"""A threshold for each label: by hand, by a goal, or from one budget. And what to expect of them."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from evaluator import formats
from evaluator.inputs.dataset import MultilabelDataset, Source
from evaluator.notices import InputError, Notice, Option, listed
from evaluator.stats.arrays import Ints
from evaluator.stats.effort import once_each
from evaluator.stats.labels import together
from evaluator.stats.labels.budget import share_budget
from evaluator.stats.labels.label_rows import LabelPredictions
from evaluator.stats.thresholds import short_threshold
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.rule import Rule, fingerprint
from evaluator.tasks.settings import SetAside, Settings
from evaluator.tasks.task import Summary

if TYPE_CHECKING:
    from evaluator.tasks.multilabel import MultilabelTask

FEWEST_POSITIVES = 5
FOLDS = 5
ANY_LABEL = ("recall", "precision", "false_alarm_rate", "flagged")


@dataclass(frozen=True)
class Wanted:
    """What is asked of the thresholds, free of the settings that do not bear on them."""

    #: For each label: a rule that stands, or else a goal with its confidence, or else neither.
    labels: tuple[tuple[Rule | None, str | None, float | None], ...]
    #: Shared by the labels that have neither.
    budget: float | None
    fewest_positives: int = FEWEST_POSITIVES


@dataclass(frozen=True, kw_only=True)
class LabelRules(Rule):
    """Its own `threshold` is where a slider that moves them all stands."""

    rules: tuple[tuple[str, Rule], ...]
    #: Where any of them came from a search on this data: how to make it again.
    wanted: Wanted | None = None
    notices: tuple[Notice, ...] = field(default=())

    @property
    def by_label(self) -> dict[str, Rule]:
        return dict(self.rules)


def rules_for(task: "MultilabelTask", settings: Settings) -> LabelRules:
    """A label's own rule comes first, then its own goal, the shared rule, and the shared goal or budget."""
    found = _search(task, _wanted(task, settings))
    if found.wanted is None and any(rule.tuned_on for rule in found.by_label.values()):
        with suppress(InputError):  # what to expect of them is known only if the same search gives them again
            again = _search(task, _wanted(task, afresh(task, settings)))
            found = again if again.rules == found.rules else found
    return replace(found, threshold=settings.rule.threshold) if settings.rule else found


def afresh(task: "MultilabelTask", settings: Settings) -> Settings:
    """With the thresholds left to the goals again, but for labels that have too few positives to be tuned."""
    fresh = settings.without("rule")
    for name, label in task.labels.items():
        rule = settings.parts.get(name, SetAside()).rule or settings.rule
        if _positives(label) < FEWEST_POSITIVES and rule not in (None, label.default_rule):
            fresh = fresh.for_part(name, rule=rule)
    return fresh


def _positives(label: BinaryTask) -> float:
    return label.tuning.observed.positives.independent_cases


def _wanted(task: "MultilabelTask", settings: Settings) -> Wanted:
    if settings.budget is not None and settings.goal is not None:
        raise InputError("Give ", Option("goal"), " or ", Option("budget"), ", not both.")
    if settings.goal is not None and "reviewed" in parse_goal(settings.goal).keys:
        raise InputError("A review band is for one label at a time. Pick it with ", Option("positive"), ".")
    labels = []
    for name in task.names:
        own = settings.parts.get(name, SetAside())
        goal = (own.goal, own.confidence) if own.goal else (settings.goal, settings.confidence)
        rule = own.rule or (None if own.goal else settings.rule)
        labels.append((rule, None, None) if rule else (None, *goal))
    return Wanted(tuple(labels), settings.budget)


@once_each
def _search(task: "MultilabelTask", wanted: Wanted) -> LabelRules:
    rules, sharing, too_few, unreached = {}, [], [], {}
    asked = dict(zip(task.names, wanted.labels, strict=True))
    is_searched = any(not rule and (goal or wanted.budget is not None) for rule, goal, _ in wanted.labels)
    if is_searched and not task.has_scores:
        raise InputError("Choosing thresholds needs scores, and this data has only predicted labels.")
    for name, (rule, goal, confidence) in asked.items():
        label = task.labels[name]
        rules[name] = label.rule_for(Settings(rule=rule))
        if rule or not (goal or wanted.budget is not None):
            continue
        if _positives(label) < wanted.fewest_positives:
            too_few.append(name)
            asked[name] = rules[name], None, None
        elif goal is None:
            sharing.append(name)
        else:
            try:
                rules[name] = label.rule_of(label.choose(goal, confidence))
            except InputError as error:
                unreached[name] = error
    if unreached and len(unreached) + len(too_few) == len(rules):
        name, reason = next(iter(unreached.items()))
        raise InputError(f"No label can meet the goal. For {listed([name])}: ", *reason.parts)
    if sharing and wanted.budget is not None:
        rules |= _from_budget(task, wanted.budget, rules, sharing)

    notices = []
    if too_few:
        text = f"With fewer than {FEWEST_POSITIVES} positives to tune on, these keep the default threshold"
        notices.append(Notice("too_few_positives", f"{text}: {listed(too_few)}."))
    if unreached:
        name, reason = next(iter(unreached.items()))
        text = f"These cannot meet their goal, and keep the default threshold: {listed(unreached)}."
        notices.append(Notice("goal_not_met", f"{text} For {listed([name])}: ", *reason.parts))
    if sharing:
        text = f"The budget of {formats.percent(wanted.budget or 0)} was shared out by a greedy search"
        notices.append(
            Notice("inexact_search", f"{text}, which is not exact: other thresholds may catch a few more.")
        )
    # On part of the rows, the same labels are tuned as on them all.
    again = Wanted(tuple(asked.values()), wanted.budget, 1)
    middle = float(
        np.quantile([label.default_rule.threshold for label in task.labels.values()], 0.5, method="nearest")
    )
    return LabelRules(
        middle, rules=tuple(rules.items()), wanted=again if is_searched else None, notices=tuple(notices)
    )


def _from_budget(
    task: "MultilabelTask", budget: float, rules: dict[str, Rule], sharing: list[str]
) -> dict[str, Rule]:
    rows = (task.source.structure.validation or task.dataset).predictions
    assert isinstance(rows, LabelPredictions)
    fixed = {index: rules[name].threshold for index, name in enumerate(task.names) if name not in sharing}
    found = {}
    for name, cut in zip(task.names, share_budget(rows, budget, fixed).tolist(), strict=True):
        if name in sharing:
            table = task.labels[name].tuning.observed
            found[name] = Rule(cut if np.isfinite(cut) else short_threshold(table, cut), fingerprint(table))
    return found


@once_each
def expected(task: "MultilabelTask", rule: LabelRules) -> Summary:
    """Figures from calls on rows that had no part in choosing their thresholds."""
    rows, basis = task.dataset.predictions, "from tuning on the validation rows and judging on the test rows"
    fired = task.fired(rule)
    if task.source.structure.validation is None:
        assert rule.wanted
        folds, basis = _folds(rows), "cross-validated"
        for fold in range(folds.max() + 1):
            rest = _some_rows(task.dataset, np.flatnonzero(folds != fold))
            try:
                cuts = task.cuts(_search(replace(task, dataset=rest), rule.wanted))
            except InputError:  # whose figures, being of part of the rows, would only mislead
                reason = "on part of the rows, the goals or the budget could not be met"
                return {"expected": None, "basis": f"There is no estimate for new data: {reason}."}
            fired[folds == fold] = rows.scores[folds == fold] >= cuts
    metrics = {
        key: value.item() for key, value in together.averages(together.counts_of_calls(rows, fired)).items()
    }
    point = task.any_label(fired)
    any_label = {
        key: dict(zip(("value", "low", "high"), (getattr(point, key), *point.interval(key)), strict=True))
        for key in ANY_LABEL
    }
    metrics["subset_accuracy"] = together.exact_matches(rows, fired)
    return {"expected": {"metrics": metrics, "any_label": any_label}, "basis": basis}


def _some_rows(dataset: MultilabelDataset, places: Ints) -> MultilabelDataset:
    cells = dataset.source.rows
    source = Source(rows=None if cells is None else cells.iloc[places], options=dataset.source.options)
    return replace(dataset, predictions=dataset.predictions.take(places), source=source)


def _folds(rows: LabelPredictions) -> Ints:
    """The file's own, or else whole subjects dealt out at random."""
    if rows.fold is not None:
        return rows.fold
    units = np.arange(len(rows)) if rows.subject is None else rows.subject
    return np.asarray(np.random.default_rng(0).permutation(int(units.max()) + 1)[units] % FOLDS)
