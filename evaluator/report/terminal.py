"""A result as text for a terminal."""

import math
from collections.abc import Callable, Iterator, Sequence

from tabulate import tabulate

from evaluator import formats
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.choice.goals import BOUNDED
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import CATALOGUE
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.held_out import basis
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.recalibrated import RecalibratedTask
from evaluator.tasks.result import Result
from evaluator.tasks.tails import as_rate, works_at_low_rates
from evaluator.tasks.task import Summary, Task
from evaluator.views.compare.verdicts import p_words

_GROUP_METRICS = ("recall", "false_alarm_rate", "precision", "flagged", "roc_auc")
_PART_METRICS = ("recall", "precision", "flagged", "roc_auc", "cost", "prevalence")
_LABEL_METRICS = ("precision", "recall", "f1", "false_alarm_rate", "roc_auc", "average_precision")
_MODEL_METRICS = ("roc_auc", "average_precision", "accuracy", "precision", "recall")
_ON_REQUEST = ("cost", "partial_auc", "recall_at_max_fpr")
_MOST_CLASSES_IN_A_MATRIX = 12


def inert(text: str) -> str:
    """With control characters spelled out, so that a file cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def as_text(result: Result, requirements: Sequence[Summary]) -> str:
    summary = result.summary
    body = _TABLES[result.task.kind](result, result.task)
    heading = (" · ".join(result.task.heading()), result.task.source.columns_used)
    sections = [[inert(line) for line in heading if line], *body]
    sections.append([f"Notice: {inert(notice['message'])}" for notice in summary["notices"]])
    sections.append([_judged(each, summary["undefined"]) for each in requirements])
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _judged(requirement: Summary, undefined: Summary) -> str:
    """In full, since a rounded value could seem to meet a bound that it misses."""
    key = requirement["metric"]
    opening = f"{'Met' if requirement['met'] else 'NOT MET'}: {requirement['requirement']}"
    if each := requirement.get("each"):
        values = requirement["values"]
        found = ", ".join(f"{label} has {_in_full(values[label])}" for label in requirement["failed"])
        found = found or f"at worst {key} is {_in_full(requirement['value'])}"
        return inert(f"{opening} in each {each} ({found})")
    value = (
        f"undefined: {undefined[key]}"
        if key in undefined and math.isnan(requirement["value"])
        else _in_full(requirement["value"])
    )
    return f"{opening} ({key} is {value})"


def _in_full(value: float) -> str:
    return formats.UNDEFINED if math.isnan(value) else formats.exact(value)


def _two_classes(result: Result, task: BinaryTask) -> Iterator[list[str]]:
    point, summary = Point(task, result.rule), result.summary
    review, choice = point.review, point.choice
    if task.has_scores:
        calls = f"Flagged where score >= {formats.exact(point.threshold)}"
        if review:
            calls = (
                f"Cleared where score < {formats.exact(review.low)}, {calls.lower()}, and reviewed between"
            )
        yield [f"{calls}, for {choice.goal.name}" if choice else calls]
    if choice:
        yield from _choice(choice, point.expected, summary["choice"].get("cost_ratios"))
    if review:
        yield from _review(point, summary)
    else:
        count = {cell: f"{cell.upper()} {formats.count(value)}" for cell, value in summary["counts"].items()}
        yield _table(
            ["", "Predicted positive", "Predicted negative"],
            ["Actually positive", count["tp"], count["fn"]],
            ["Actually negative", count["fp"], count["tn"]],
        )
    tuned_for = point.rule.tuned_for
    leading = [(goal := parse_goal(tuned_for)).objective_text, *goal.keys] if tuned_for else []
    metrics = _metrics(summary, "At the threshold alone" if review else "Metric", leading)
    yield [*metrics, *filter(None, [task.source.interval_caveat])]
    yield from _parts(summary)
    if works_at_low_rates(task):
        yield _recall_at_rates(summary["recall_at_fpr"])
    if isinstance(task, RecalibratedTask):
        yield [*_before_and_after(summary["recalibration"]), task.both_scales(point.rule)]
    if "models" in summary:
        yield from _models(summary)
    if "groups" in summary:
        yield from _groups(summary)


def _metrics(summary: Summary, title: str = "Metric", leading: Sequence[str] = ()) -> list[str]:
    metrics, intervals, undefined = summary["metrics"], summary.get("intervals", {}), summary["undefined"]
    currency = summary.get("scenario", {}).get("currency", "")
    rows = [
        [
            _name(key),
            _value(key, value, currency),
            undefined.get(key) or _interval(key, intervals.get(key), currency),
        ]
        for key, value in ({key: metrics[key] for key in leading if key in metrics} | metrics).items()
        if not (key in _ON_REQUEST and key in undefined)
    ]
    return _table([title, "Value", "95% interval" if intervals else ""], *rows, last_is_text=True)


def _review(point: Point, summary: Summary) -> Iterator[list[str]]:
    from evaluator.views.decide.band_advice import MEANINGS, saving

    review, currency = summary["review"], summary["scenario"]["currency"]
    rows = [
        [f"Actually {kind}", *map(formats.count, (review["cleared"][key], review[key], flagged))]
        for kind, key, flagged in (("positive", "positives", point.tp), ("negative", "negatives", point.fp))
    ]
    yield _table(["", "Cleared", "Reviewed", "Flagged"], *rows)
    rows = [
        [
            f"{BOUNDED[key].name}: {MEANINGS.get(key, 'the whole policy').lower()}",
            BOUNDED[key].written(review["metrics"][key], currency),
            formats.span(*(BOUNDED[key].written(end, currency) for end in review["intervals"][key])),
        ]
        for key in ("cost", "reviewed", "recall", "npv", "precision", "flagged")
        if key in review["metrics"]
    ]
    if not point.expected:  # or the goal's table has said it
        yield _table(["With the band", "Value", "95% interval"], *rows, last_is_text=True)
    if point.review and (point.choice or review["one_cut"]):
        yield [inert(saving(point.review, review["one_cut"] and review["one_cut"]["threshold"]))]


def _choice(
    choice: Choice, expected: Outlook | None, cost_ratios: Sequence[float] | None
) -> Iterator[list[str]]:
    from evaluator.views.decide import advice, band_advice

    if isinstance(choice, BandChoice):
        forecasts, lines = band_advice.forecasts(choice, expected), []
    else:
        forecasts = advice.forecasts(choice, expected)
        lines = [advice.about_as_good(choice, expected)] if expected else []
    rows = [["Goal", "As tuned", "Expected on new data", "95% range"]]
    rows += [[each.name, each.seen, each.expected, each.range] for each in forecasts]
    yield _table(*rows, last_is_text=True) if expected else _table(*(row[:2] for row in rows))
    lines[:0] = [f"What to expect is {basis(expected)}."] if expected else []
    if choice.confidence:
        wanted = " and ".join(map(str, choice.goal.requirements))
        holds = "hold together" if len(choice.requirements) > 1 else "holds"
        lines.append(f"{wanted} {holds} with {choice.confidence * 100:g}% confidence.")
    if cost_ratios:
        low, high = cost_ratios
        lines.append(str(advice.CostRatios(low, high, choice.costs.ratio)))
    yield lines


def _recall_at_rates(found: Sequence[Summary]) -> list[str]:
    rows = [
        [
            as_rate(row["fpr"]),
            _value("recall", row["recall"]),
            _interval("recall", row["interval"]),
            formats.exact(row["threshold"]),
            "too few negatives" if row["too_few_negatives"] else "",
        ]
        for row in found
    ]
    return _table(["False-alarm rate", "Recall", "95% interval", "Threshold", ""], *rows, last_is_text=True)


def _before_and_after(recalibration: Summary) -> list[str]:
    def cells(stage: Summary, key: str) -> list[str]:
        value = stage["metrics"][key]  # the losses of rare events need more than three decimals
        return [
            f"{value:#.3g}" if 0.001 < value < 0.1 else _value(key, value),
            _interval(key, stage["intervals"].get(key)),
        ]

    before, after = recalibration["before"], recalibration["after"]
    rows = [[_name(key), *cells(before, key), *cells(after, key)] for key in after["metrics"]]
    return _table(["Recalibration", "Before", "95% interval", "After", "95% interval"], *rows)


def _models(summary: Summary) -> Iterator[list[str]]:
    rows = [
        [name, formats.exact(model["threshold"]), *_values(model, _MODEL_METRICS)]
        for name, model in summary["models"].items()
    ]
    yield _table(["Model", "Threshold", *map(_name, _MODEL_METRICS)], *rows)
    rows = [
        [
            f"{pair['a']} minus {pair['b']}",
            _name(key),
            _value(key, pair[f"{key}_difference"]),
            _interval(key, pair[f"{key}_interval"]),
            p_words(pair["p_corrected" if key == "roc_auc" else f"{key}_p_corrected"]),
        ]
        for pair in summary["comparisons"]
        for key in summary["verdicts"]
    ]
    yield _table(["Pair", "Metric", "Difference", "95% interval", "Corrected"], *rows)
    yield [inert(f"{_name(key)}: {_verdict(verdict)}.") for key, verdict in summary["verdicts"].items()]


def _verdict(verdict: Summary) -> str:
    if verdict["leader"] is None:
        return formats.UNDEFINED
    if verdict["too_close"]:
        return f"too close to call between {verdict['leader']} and {', '.join(verdict['too_close'])}"
    return f"{verdict['leader']} is {'best' if len(verdict['beats']) > 1 else 'better'}"


def _parts(summary: Summary) -> Iterator[list[str]]:
    """Splits, folds and periods."""
    currency = summary["scenario"]["currency"]
    for kind in ("split", "fold", "period"):
        if not (parts := summary.get(f"{kind}s")):
            continue
        keys = [key for key in _PART_METRICS if key in next(iter(parts.values()))["metrics"]]
        rows = [
            [label, formats.count(part["rows"]), *_values(part, keys, currency)]
            for label, part in parts.items()
        ]
        if kind == "fold":
            across = summary["across_folds"]
            rows += [
                [name, "", *(_value(key, across[key][name.lower()], currency) for key in keys)]
                for name in ("Mean", "SD")
            ]
        size = "Labelled rows" if kind == "period" else "Rows"
        yield _table([kind.capitalize(), size, *map(_name, keys)], *rows)
    if "over_time" in summary:
        yield [summary["over_time"]["verdict"]]


def _groups(summary: Summary) -> Iterator[list[str]]:
    rows = [
        [
            label,
            formats.count(group["rows"]),
            *_values(group, _GROUP_METRICS),
            "too small to judge" if group["too_small"] else "",
        ]
        for label, group in summary["groups"].items()
    ]
    yield _table(["Group", "Rows", *map(_name, _GROUP_METRICS), ""], *rows, last_is_text=True)
    yield [
        inert(
            f"{name.replace('_', ' ').capitalize()} gap: {100 * gap['size']:.1f} points, "
            f"from {gap['lowest']} to {gap['highest']}."
        )
        for name, gap in summary["gaps"].items()
        if gap["highest"] is not None
    ]


def _classes(result: Result, _: Task) -> Iterator[list[str]]:
    summary = result.summary
    classes, per_class = summary["classes"], summary["per_class"]
    if summary["threshold"]:
        yield [f"Answered where confidence >= {formats.exact(summary['threshold'])}"]
    if len(classes) <= _MOST_CLASSES_IN_A_MATRIX:
        rows = [
            [name, *map(formats.count, row)] for name, row in zip(classes, summary["matrix"], strict=True)
        ]
        yield _table(["Actual \\ predicted", *classes], *rows)
    elif confused := summary["most_confused"]:
        rows = [[cell["actual"], cell["predicted"], formats.count(cell["count"])] for cell in confused]
        yield _table(["Most confused: actual", "Predicted", "Cases"], *rows)
    yield _metrics(summary)
    rows = [[name, *(_value(*item) for item in values.items())] for name, values in per_class.items()]
    yield _table(["Class", *map(_name, per_class[classes[0]])], *rows)


def _labels(result: Result, task: MultilabelTask) -> Iterator[list[str]]:
    from evaluator.views.labels.label_advice import expectation  # only now, since it loads the views

    summary = result.summary
    rows = [["Label", "Threshold", "Positives", *map(_name, _LABEL_METRICS)]]
    rows += [
        [
            name,
            "" if label["threshold"] is None else formats.exact(label["threshold"]),
            formats.count(label["counts"]["tp"] + label["counts"]["fn"]),
            *_values(label, _LABEL_METRICS),
        ]
        for name, label in summary["labels"].items()
    ]
    costs = [
        _value("cost", label["metrics"]["cost"], own.scenario.currency) if own.scenario.has_costs else ""
        for label, own in zip(summary["labels"].values(), task.labels.values(), strict=True)
    ]
    if any(costs):
        rows = [[*row, cost] for row, cost in zip(rows, [_name("cost"), *costs], strict=True)]
    yield _table(*rows)
    yield _metrics(summary)
    outcome = summary["any_label"]
    shown = {key: outcome["metrics"][key] for key in _GROUP_METRICS[:4]}
    yield _metrics(outcome | {"metrics": shown}, "When any label fires")
    causes = [
        (name, each["flagged"]) for name, each in outcome["false_alarms_by_label"].items() if each["flagged"]
    ]
    named = ", ".join(f"{name} {formats.count(flagged)}" for name, flagged in causes[:5])
    flagged = f"Clean cases flagged: {formats.count(outcome['counts']['fp'])}"
    yield [inert(f"{flagged} (by {named})." if causes else flagged)]
    if "choice" in summary:
        yield [inert(expectation(summary["choice"]))]


_TABLES: dict[str, Callable[..., Iterator[list[str]]]] = {
    "binary": _two_classes,
    "multiclass": _classes,
    "multilabel": _labels,
}


def _name(key: str) -> str:
    return "Prevalence" if key == "prevalence" else CATALOGUE[key].name


def _value(key: str, value: float, currency: str = "") -> str:
    return formats.percent(value) if key == "prevalence" else CATALOGUE[key].written(value, currency)


def _values(part: Summary, keys: Sequence[str], currency: str = "") -> list[str]:
    return [_value(key, part["metrics"][key], currency) for key in keys]


def _interval(key: str, ends: Sequence[float] | None, currency: str = "") -> str:
    return formats.span(*(_value(key, end, currency) for end in ends)) if ends else ""


def _table(*rows: Sequence[str], last_is_text: bool = False) -> list[str]:
    sides = ["left", *["right"] * (len(rows[0]) - 2), "left" if last_is_text else "right"]
    cells = [list(map(inert, row)) for row in rows]
    return tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True).splitlines()
