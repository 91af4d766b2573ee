"""The options that the commands share, and the settings that they add up to."""

from collections.abc import Callable, Mapping
from dataclasses import Field, fields, replace
from typing import Any

import click

from evaluator.cli.options import Command, option, together
from evaluator.inputs.cells import typed
from evaluator.inputs.cells.labels import label_key
from evaluator.inputs.options import ReadOptions
from evaluator.notices import InputError, flag, quoted
from evaluator.report.exports import EXPORTS
from evaluator.stats.calibration.mapping import METHODS
from evaluator.tasks.goal_reader import goal_text
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import SECTIONS, Settings, amended
from evaluator.views.prices import ONE_CASE

Given = Mapping[str, Any]


def _read_option(field: "Field[Any]") -> Callable[[Command], Command]:
    names, text, choices = (flag(field.name), field.name), field.metadata["help"], field.metadata["choices"]
    if field.default is False:
        return click.option(*names, is_flag=True, help=text)
    return option(
        *names, multiple=field.default == (), type=click.Choice(choices) if choices else str, help=text
    )


file_options = together(
    *map(_read_option, fields(ReadOptions)),
    option(
        "--negatives-file", metavar="FILE", help="The negative cases' scores, where FILE has the positives'."
    ),
    option("--truth-file", metavar="FILE", help="A file of true labels, joined on the id column."),
    option(
        "--threshold", type=typed.number, help="Flag scores at or above this; with many classes, confidences."
    ),
)
review_option = option(
    "--review-from", type=typed.number, help="Send scores from this up to --threshold to review."
)
choice_options = together(
    option(
        "--goal",
        multiple=True,
        help="Choose the threshold. Repeatable: one of f1, f2, youden, mcc, eer, cost... to optimise, "
        "and any requirements, such as recall>=0.9, fpr<=1%, flagged<=100 or reviewed<=5%.",
    ),
    option(
        "--confidence", type=typed.number, help="Guarantee the goal's requirements this surely, as in 0.95."
    ),
    *(
        option(f"--cost-{cell}", help=f"What {outcome} costs: a number or a column.")
        for cell, outcome in ONE_CASE.items()
    ),
    review_option,
    option("--cost-review", help="What a review costs. A goal then chooses a review band."),
    option("--review-accuracy", help="The share of reviews that are right, by default all."),
    option(
        "--goal-for",
        multiple=True,
        metavar="LABEL=GOAL",
        help="Among several labels, one's own goal. Repeatable.",
    ),
    option(
        "--budget",
        type=typed.number,
        help="The share of clean cases that several labels may flag between them.",
    ),
    option(
        "--recalibrate",
        type=click.Choice(METHODS),
        help="Turn the scores into probabilities, fitted on any validation rows or else cross-fitted.",
    ),
    option("--prevalence", help="The share of positives in real use."),
    option("--max-fpr", help="The highest false-alarm rate of interest, for partial AUC and recall there."),
    option("--volume", help="The number of cases that costs and a capacity refer to."),
    option("--currency", help="The unit of the costs."),
)
settings_option = option("--settings", metavar="FILE", help="Saved settings. Other options override them.")
report_options = together(
    option("--title", help="The report's title."),
    option(
        "--section",
        multiple=True,
        type=click.Choice([*SECTIONS, "none"]),
        help="What follows the first page, by default all that apply. Repeatable.",
    ),
)
save_options = together(
    *(
        option(f"--save-{name}", metavar="FILE", help=export.description)
        for name, export in EXPORTS.items()
        if name != "report"
    )
)


def saved_settings(given: Given) -> Settings:
    """Of those for several labels, `--positive` picks one label's."""
    saved = Settings.from_file(given["settings"]) if given.get("settings") else Settings()
    if (positive := given["positive"] or saved.read.positive) is None:
        return saved
    for name in (positive, *saved.parts):
        if name in saved.parts and label_key(name) == label_key(positive):
            own = saved.refocused("", name, MultilabelTask.of_each_part).without("budget")
            return replace(own, parts={})
    return saved


def _by_label(texts: tuple[str, ...]) -> dict[str, str]:
    """A label that is named again gains a requirement, as with `--goal`."""
    parts: dict[str, list[str]] = {}
    for label, _, goal in (text.partition("=") for text in texts):
        if not goal:
            raise InputError("--goal-for takes a label and its goal, as in 'threat=recall>=0.9'.")
        parts.setdefault(label, []).append(goal)
    return {label: goal_text(goals) for label, goals in parts.items()}


def _is_another_class(read: ReadOptions, saved: ReadOptions) -> bool:
    """Or one of many, where the settings were for them all."""
    if saved.positive is None:
        return read.positive is not None and saved.score_means in ("classes", "predicted")
    return label_key(read.positive) != label_key(saved.positive)


def _is_another_model(read: ReadOptions, saved: ReadOptions) -> bool:
    """Or another class. A score column that the settings never knew may be the same one renamed."""
    return (
        _is_another_class(read, saved)
        or saved.model not in (None, read.model)
        or any(name in saved.scores[1:] for name in read.scores[:1])
    )


def settings_from(given: Given, saved: Settings) -> Settings:
    """The saved ones under whatever was typed."""
    read = ReadOptions(**{each.name: given[each.name] for each in fields(ReadOptions)}).over(saved.read)
    if (read.scores, read.positive) != (saved.read.scores, saved.read.positive):
        # Which way the scores point was saved for that class and those columns alone.
        same = set(read.scores) & set(saved.read.scores) if read.positive == saved.read.positive else set()
        is_negative = saved.read.score_means == "negative" and bool(same) and same == set(read.scores)
        read = replace(
            read,
            score_means=given["score_means"] or ("negative" if is_negative else None),
            reverse=given["reverse"] or tuple(name for name in saved.read.reverse if name in same),
        )
    if saved.recalibration and _is_another_model(read, saved.read):
        saved = replace(saved, recalibration=Recalibration(saved.recalibration.method))
    scenario = amended(saved.scenario, given)
    settings = replace(saved, read=read, scenario=scenario)
    if given.get("title") is not None:
        settings = replace(settings, title=given["title"])
    if given.get("section"):
        settings = replace(settings, sections=tuple(name for name in given["section"] if name != "none"))
    threshold, lower, confidence = given["threshold"], given.get("review_from"), given.get("confidence")
    goals, budget = given.get("goal"), given.get("budget")
    if budget is not None or goals or threshold is not None:
        # They apply to every label afresh.
        settings = replace(settings, parts=settings.without("rule").parts, budget=budget)
    if budget is not None:
        if threshold is not None:
            raise InputError("--budget chooses the thresholds, so it cannot be combined with --threshold.")
        settings = replace(settings, rule=None, goal=None)
    own_goals = _by_label(given.get("goal_for", ()))
    settings = settings.with_own_goals(own_goals, confidence)
    if goals:
        if (threshold, lower) != (None, None):
            by_hand = "--review-from" if threshold is None else "--threshold"
            raise InputError(f"--goal chooses the threshold, so it cannot be combined with {by_hand}.")
        return replace(settings, rule=None, goal=goal_text(goals), confidence=confidence)
    if confidence is not None and not settings.guarantees(own_goals):
        raise InputError("--confidence guarantees a goal, so it needs --goal, as in 'recall>=0.9'.")
    if saved.rule and threshold is None and _is_another_class(read, saved.read):
        raise InputError(
            f"The saved threshold is not for the positive class {quoted(read.positive)}. "
            "Give --threshold, or --goal to choose afresh."
        )
    if saved.rule:
        threshold = saved.rule.threshold if threshold is None else threshold
        lower = saved.rule.review_from if lower is None else lower
    if threshold is None:
        if lower is not None:
            raise InputError("--review-from is where review begins, so it needs --threshold, where it ends.")
        return settings
    rule = Rule(threshold, review_from=lower)
    return settings if saved.rule and saved.rule.cuts == rule.cuts else replace(settings, rule=rule)
