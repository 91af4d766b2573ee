"""A report's first page: the decision, its gain, the options, the rule and its assumptions, as plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluator import formats
from evaluator.board.stops import threshold_label
from evaluator.report.key_figures import KeyFigure, about_ranges, key_figures
from evaluator.stats.choice.band import Band
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.held_out import tuning_rows
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.recalibrated import RecalibratedTask
from evaluator.tasks.result import Result
from evaluator.tasks.review import one_cut_for
from evaluator.tasks.timeline import timeline
from evaluator.tasks.words import Words, counted, inflected
from evaluator.views.decide import advice, band_advice
from evaluator.views.labels import label_advice
from evaluator.views.present.band_board import band_expectation, band_words
from evaluator.views.present.crowd import Crowd
from evaluator.views.present.gains import Baseline, Pinned, gains, pinned
from evaluator.views.present.present_board import expectation, prices
from evaluator.views.prices import assumptions, reviewers

_MOST_LABELS = 12


@dataclass(frozen=True)
class Decision:
    headline: str
    why: list[str]
    #: What follows the headline: for two classes, the gain against today.
    expect: list[str]
    assumes: list[str]
    #: The raw cuts, where the headline is in the audience's words.
    rule: str = ""
    figures: Sequence[KeyFigure] = ()
    about_figures: str = ""
    options: Sequence[Pinned] = ()
    drift: str = ""


def decision(result: Result) -> Decision:
    return _DECISIONS[result.task.kind](result, result.task)


def _two_classes(result: Result, task: BinaryTask) -> Decision:
    point = Point(task, result.rule)
    words, crowd = result.settings.words.filled(task.dataset), Crowd.of(task, result.aim)
    if band := point.review:
        found = _with_band(result, point, crowd, band)
    else:
        found = _with_one_cut(result, point, crowd, words)
    if isinstance(task, RecalibratedTask):
        found.why.append(f"Scores are recalibrated. {task.both_scales(point.rule)}")
        found.assumes.append(task.how)
    return replace(
        found,
        rule=found.rule[0].upper() + found.rule[1:],
        figures=key_figures(point, crowd, words),
        about_figures=about_ranges(point, words),
        drift=_drift(point),
    )


def _with_one_cut(result: Result, point: Point, crowd: Crowd, words: Words) -> Decision:
    task, here = point.task, np.array([point.threshold])
    options = result.settings.options if task.has_scores else {}
    label = threshold_label(point.threshold, task.table)
    rule = f"score {label} or more" if task.has_scores else "the model picks"
    departure = result.aim.departures(here) if result.aim else []
    return Decision(
        expectation(crowd, words, point.threshold),
        [*_why(result, point), *filter(None, departure)],
        gains(crowd, words, options, here) if options or task.scenario.has_costs else [],
        _assumed(task, words, prices(crowd, words)),
        f"{words.action} {inflected(words.case)} that {rule}.",
        options=pinned(crowd, words, options),
    )


def _with_band(result: Result, point: Point, crowd: Crowd, band: Band) -> Decision:
    task, choice, aim = point.task, point.choice, result.aim
    words = band_words(result.settings.words, task)
    low, high = (threshold_label(cut, task.table) for cut in point.rule.cuts)
    why, one_cut = _why(result, point), one_cut_for(task, choice)
    if aim and aim.is_for_band and aim.cuts != point.rule.cuts:
        why.append(aim.advice)
    priced = assumptions(task.costs, counted(crowd.volume, words.case), has_band=True)
    rule = f"{words.action} {inflected(words.case)} that score {high} or more"
    gained = [band_advice.saving(band, one_cut)] if choice or one_cut is not None else []
    if today := Baseline.of(crowd, words, result.settings.options):
        saved = today.cost is not None and formats.saving(today.cost - band.cost, task.scenario.currency)
        gained.insert(0, today.sentence + f" Against that: {saved}." * bool(saved))
    return Decision(
        band_expectation(crowd, words, band),
        why,
        gained,
        [*_assumed(task, words, priced), reviewers(task.scenario)],
        f"{rule}, and {words.review} those from {low}.",
    )


def _drift(point: Point) -> str:
    if (line := timeline(point.task)) and line.drift:
        return f"The data drifts. {line.verdict(point.rule)}"
    return ""


def _assumed(task: BinaryTask, words: Words, priced: str) -> list[str]:
    share = formats.percent(task.table.prevalence)
    origin = "as in the data" if task.scenario.prevalence is None else "which is assumed, not measured"
    return [
        f"New {inflected(words.case)} are like the ones tested.",
        f"The positive class, {task.dataset.positive}, is {share} of them, {origin}.",
        priced or "No costs were given.",
    ]


def _why(result: Result, point: Point) -> list[str]:
    task, rule = point.task, point.rule
    if not task.has_scores:
        return ["The data holds the model's final calls, so their threshold was applied already."]
    if choice := point.choice:
        tuned = f"It was tuned on {tuning_rows(task)}, for {choice.goal.name}."
        return [tuned, *filter(None, [advice.promise(choice)])]
    if rule.tuned_for:
        goal = parse_goal(rule.tuned_for).name
        if task.tuning.flatters(rule):
            return [
                f"It was tuned on {tuning_rows(task)}, for {goal}, under other assumptions than those below."
            ]
        return [f"It was chosen for {goal} on other data, and left as it was."]
    named = [
        f"It is the option “{name}”." for name, at in result.settings.options.items() if at == rule.threshold
    ]
    if rule == task.default_rule:
        usual = "the usual start for probabilities" if task.has_probabilities else "the middle score"
        return [f"It is {usual}. No goal or cost went into it.", *named]
    return ["It was set by hand.", *named]


def _classes(result: Result, task: MulticlassTask) -> Decision:
    dataset = task.dataset
    metrics, classes = result.summary["metrics"], f"{len(dataset.predictions.classes):,} classes"
    answered, right = (formats.percent(metrics[key]) for key in ("share_answered", "accuracy"))
    expect = [f"{answered} of cases are answered, and {right} of the answers are right."]
    if not metrics["share_answered"]:
        expect = ["No case is answered."]
    for cell in result.summary["most_confused"][:1]:
        times = formats.plural(cell["count"], "time")
        expect.append(f"The commonest mistake takes {cell['actual']} for {cell['predicted']} ({times}).")
    assumes = [
        "New cases are like the ones tested, with the same mix of classes.",
        "All mistakes count alike.",
    ]
    if dataset.predictions.confidence is None:
        why = "The data holds the model's final calls, with no confidence to cut at."
    elif result.rule.threshold:
        headline = f"Answer cases with a confidence of {formats.exact(result.rule.threshold)} or more"
        return Decision(
            headline, [f"The cut was set by hand. Other cases get none of the {classes}."], expect, assumes
        )
    else:
        why = "No confidence cut was set, so no case is set aside."
    return Decision(f"Answer every case with one of {classes}", [why], expect, assumes)


def _labels(result: Result, task: MultilabelTask) -> Decision:
    rules, size = task.by_label(result.rule), formats.plural(len(task.names), "label")
    if not task.has_scores:
        why = ["The data holds the model's final calls, so their thresholds were applied already."]
    else:
        shown = [
            f"{name} at {formats.exact(rule.threshold)}" for name, rule in list(rules.items())[:_MOST_LABELS]
        ]
        more = f", and {len(rules) - len(shown):,} more" if len(rules) > len(shown) else ""
        why = [label_advice.origin(task, result.rule, result.settings), f"They are {', '.join(shown)}{more}."]
    expect = [label_advice.outcome(task.any_label(task.fired(result.rule)))]
    if choice := result.summary.get("choice"):
        expect.append(label_advice.expectation(choice))
    assumes = [
        "New cases are like the ones tested, with the same mix of labels.",
        "A case is acted on when any label fires.",
    ]
    return Decision(f"Flag a case when any of {size} fires", why, expect, assumes)


_DECISIONS: dict[str, Callable[..., Decision]] = {
    "binary": _two_classes,
    "multiclass": _classes,
    "multilabel": _labels,
}
