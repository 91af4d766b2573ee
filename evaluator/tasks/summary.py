"""A two-class result as plain data: what `--json` prints, and what the terminal's tables are made from."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import numpy as np

from evaluator.inputs.dataset import AnyDataset, MulticlassDataset
from evaluator.inputs.structure.batches import is_a_batch
from evaluator.notices import InputError, Option
from evaluator.stats.choice.band_search import shares_at_threshold
from evaluator.stats.choice.costs import ratio_range
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.search import Choice
from evaluator.stats.comparison.call_tests import Calls
from evaluator.stats.comparison.differences import Comparison
from evaluator.stats.comparison.matching import matched_thresholds
from evaluator.stats.counts import CELLS
from evaluator.stats.groups.gaps import largest_gaps
from evaluator.stats.metrics import METRICS
from evaluator.tasks import parts
from evaluator.tasks.catalogue import AREAS, TWO_CLASS
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.held_out import basis
from evaluator.tasks.lineup import LEFT_TO_DIFFER, Lineup
from evaluator.tasks.parts import Part, mean_and_sd
from evaluator.tasks.point import WITH_INTERVALS, Point
from evaluator.tasks.review import review_summary
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import View
from evaluator.tasks.tails import READINGS, recall_at_rates
from evaluator.tasks.task import Summary
from evaluator.tasks.timeline import timeline

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask


def summarise(point: Point) -> Summary:
    task = point.task
    summary = {
        "positive": task.dataset.positive,
        "threshold": point.threshold if task.has_scores else None,
        "edge": point.edge if task.has_scores else None,
        **measured(point, TWO_CLASS),
        "recall_at_fpr": recall_at_rates(task.table, task.scenario.max_fpr) if task.has_scores else [],
        "worst_errors": task.worst_errors,
        "scenario": asdict(task.scenario),
    }
    if point.review:
        summary["review"] = review_summary(point)
    if point.choice:
        summary["choice"] = _choice(point, point.choice)
    if task.source.group_column is not None:
        summary |= grouped(point, task.source.group_column)
    if splits := parts.splits(task):
        summary["splits"] = {part.label: _of_part(part, point.threshold) for part in splits}
    if folds := parts.folds(task):
        summary |= _folds({part.label: _of_part(part, point.threshold) for part in folds})
    if timeline(task):
        summary |= over_time(point)
    return summary


def measured(point: Point, keys: Iterable[str]) -> Summary:
    metrics = {key: getattr(point, key) for key in keys}
    return {
        "counts": {cell: getattr(point, cell) for cell in CELLS},
        "metrics": metrics,
        "intervals": {key: list(point.interval(key)) for key in metrics if key in WITH_INTERVALS},
        "undefined": {key: point.why_undefined(key) for key, value in metrics.items() if math.isnan(value)},
    }


def _readings(task: "BinaryTask") -> list[str]:
    """Parts and other models have these only where they were asked for."""
    return list(READINGS) if task.scenario.max_fpr else []


def _of_part(part: Part, threshold: float) -> Summary:
    keys = [*METRICS, *AREAS, *_readings(part.task), *["cost"] * part.task.scenario.has_costs]
    if len(part.table):
        return {"rows": part.rows, **measured(Point(part.task, Rule(threshold)), keys)}
    return {
        "rows": part.rows,
        "counts": dict.fromkeys(CELLS, 0),
        "metrics": dict.fromkeys(keys, math.nan),
        "intervals": {key: [math.nan, math.nan] for key in keys},
        "undefined": dict.fromkeys(keys, "there are no labelled cases"),
    }


def _folds(each: Summary) -> Summary:
    across = {}
    for key in next(iter(each.values()))["metrics"]:
        values = [fold["metrics"][key] for fold in each.values()]
        mean, sd = map(float, mean_and_sd(np.array(values)))
        across[key] = {"mean": mean, "sd": sd, "folds": sum(not math.isnan(value) for value in values)}
    return {"folds": each, "across_folds": across}


def class_parts(dataset: MulticlassDataset, summarised: Callable[[MulticlassDataset], Summary]) -> Summary:
    """The splits and folds of many classes."""
    structure, summary = dataset.source.structure, {}

    def of(rows: AnyDataset) -> Summary:
        assert isinstance(rows, MulticlassDataset)
        found = summarised(MulticlassDataset(predictions=rows.predictions))
        return {
            "rows": rows.predictions.rows,
            **{key: found[key] for key in ("matrix", "metrics", "undefined")},
        }

    if structure.splits:
        summary["splits"] = {label: of(rows) for label, rows in structure.splits.items()}
    if folds := structure.folds:
        each = {label: dataset.predictions.take(folds.codes == n) for n, label in enumerate(folds.labels)}
        summary |= _folds({label: of(MulticlassDataset(predictions=rows)) for label, rows in each.items()})
    return summary


def over_time(point: Point) -> Summary:
    """The share flagged is of all a period's rows, labelled or not."""
    if (line := timeline(point.task)) is None:
        raise InputError("Results over time need a column of dates. Name it with ", Option("time"), ".")
    periods, threshold = {}, np.float64(point.threshold)
    for number, (part, unlabelled) in enumerate(zip(line.parts, line.unlabelled, strict=True)):
        period = periods[part.label] = _of_part(part, point.threshold)
        period["metrics"]["prevalence"], *period["intervals"]["prevalence"] = line.prevalence(number)
        if unlabelled:
            period["unlabelled"] = unlabelled.total
            period["undefined"].pop("flagged", None)
            workload = map(float, line.workload(number, np.asarray(threshold)))
            period["metrics"]["flagged"], *period["intervals"]["flagged"] = workload
    goal = point.rule.tuned_for
    wanted = shares_at_threshold(parse_goal(goal), point.task.scenario) if goal else ()
    drift = line.drift and {
        "changed": [line.parts[number].label for number in line.drift.changed],
        "moved": {cause: "up" if rose else "down" for cause, rose in line.drift.rose.items()},
        "recent": line.recent,
    }
    verdict = f"{line.verdict(point.rule, wanted)} {line.cause}"
    return {
        "periods": periods,
        "over_time": {"period": line.periods.unit, "verdict": verdict, "drift": drift},
    }


def _choice(point: Point, choice: Choice) -> Summary:
    expected = point.expected
    summary: Summary = {
        "goal": str(choice.goal),
        "confidence": choice.confidence,
        "expected": expected and {key: asdict(figure) for key, figure in expected.metrics.items()},
        "expected_from": expected and basis(expected),
        "about_as_good": list(expected.thresholds) if expected and not point.review else None,
    }
    if choice.goal.objective == "cost" and not point.review:
        summary["cost_ratios"] = list(ratio_range(choice.costs, choice.threshold))
    return summary


def compared(point: Point, lineup: Lineup, view: View) -> Summary:
    """Every model at the point's operating point, and every pair of those in the lineup."""
    names, (hold, target) = lineup.names, lineup.operating_point(point.threshold, view)
    calls = Calls.of(lineup.contest, hold, target)
    tests = lineup.areas | {key: calls.compare(key) for key in ("accuracy", LEFT_TO_DIFFER[hold])}
    if point.task.scenario.max_fpr and lineup.has_both_classes:
        tests |= lineup.tails
    pairs: list[Summary] = [{"a": names[a], "b": names[b]} for a, b in lineup.contest.pairs]
    for key, test in tests.items():
        prefix = "" if key == "roc_auc" else f"{key}_"
        for pair, found in zip(pairs, test.differences, strict=True):
            pair[f"{key}_difference"] = found.value.item()
            pair[f"{key}_interval"] = [found.low.item(), found.high.item()]
            pair |= {f"{prefix}{name}": getattr(found, name).item() for name in ("z", "p", "p_corrected")}
    models = each_model(point, lineup, view)
    return {
        "models": models,
        "held": hold,
        "left_out": [name for name in models if name not in names],
        "comparisons": pairs,
        "verdicts": {key: _verdict(test, names) for key, test in tests.items()},
    }


def model_points(point: Point, lineup: Lineup, view: View) -> dict[str, Point]:
    """Each at the point's operating point. They give rates and areas, under any assumed prevalence."""
    hold, target = lineup.operating_point(point.threshold, view)
    points, scenario = {}, Scenario(max_fpr=point.task.scenario.max_fpr)
    for name, table in lineup.everyone.items():
        threshold = matched_thresholds([table], hold, target).item()
        if name == lineup.own and vars(table.at(threshold)) == vars(table.at(point.threshold)):
            threshold = point.threshold  # the user's own number for the same calls
        points[name] = Point(replace(point.task, observed=table, scenario=scenario), Rule(threshold))
    return points


def each_model(point: Point, lineup: Lineup, view: View) -> Summary:
    return {
        name: {"threshold": own.threshold, **measured(own, (*METRICS, *AREAS, *_readings(own.task)))}
        for name, own in model_points(point, lineup, view).items()
    }


def _verdict(test: Comparison, names: Sequence[str]) -> Summary:
    verdict = test.verdict()
    return {
        "leader": None if verdict.leader is None else names[verdict.leader],
        "beats": [names[index] for index in verdict.beaten],
        "too_close": [names[index] for index in verdict.too_close],
    }


def grouped(point: Point, column: str) -> Summary:
    groups = parts.groups(point.task, column)
    labels = [*(group.label for group in groups), None]  # a gap that is undefined points at -1
    return {
        "groups": {
            group.label: {**_of_part(group, point.threshold), "too_small": group.too_small}
            for group in groups
        },
        "gaps": {
            name: {"size": gap.size.item(), "highest": labels[gap.highest], "lowest": labels[gap.lowest]}
            for name, gap in largest_gaps(groups, point.threshold).items()
            if not is_a_batch(point.task.source, column)
        },
    }
