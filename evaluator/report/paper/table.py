"""The table of diagnostic accuracy: a row a measure, and a column for each model or part of the rows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pandas as pd

from evaluator import formats
from evaluator.notices import needs_two_classes
from evaluator.report.paper.compared import Compared
from evaluator.stats.comparison.area_tests import compare_areas
from evaluator.stats.counts import assumes_prevalence
from evaluator.tasks.lineup import Lineup
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result

_CELLS = {"tp": "True positives", "fn": "False negatives", "fp": "False positives", "tn": "True negatives"}
_NOTHING = "–"
_UNNAMED = ("1", "true", "positive")


def _ratio(value: float) -> str:
    return f"{value:,.2f}" if value >= 0.1 or value == 0 else f"{value:.{1 - math.floor(math.log10(value))}f}"


_MEASURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "recall": ("Sensitivity", formats.percent),
    "specificity": ("Specificity", formats.percent),
    "precision": ("PPV", formats.percent),
    "npv": ("NPV", formats.percent),
    "lr_positive": ("LR+", _ratio),
    "lr_negative": ("LR−", _ratio),
    "roc_auc": ("AUC", formats.decimal),
}


@dataclass(frozen=True, eq=False)
class PaperTable:
    #: Text, as it is printed.
    cells: pd.DataFrame
    caption: str
    notes: tuple[str, ...]

    @property
    def rows(self) -> list[list[str]]:
        """The heading first."""
        heading = [self.cells.index.name, *self.cells.columns]
        return [heading, *map(list, self.cells.itertuples(name=None))]


def paper_table(result: Result, by: str | None = None) -> PaperTable:
    compared = Compared.of(result, by)
    if compared.by == "class":
        raise needs_two_classes("This table")
    columns = {name: _column(point) for name, point in compared.points.items()}
    notes = list(_notes(result, compared))
    if compared.by == "model" and (lineup := result.lineup):
        for name, rows in _against_the_first(lineup).items():
            columns[name] |= rows
        notes.append(f"Each AUC difference is that model's AUC minus that of {lineup.names[0]}.")
        if len(columns) > 2:
            notes.append("Their intervals and P values are corrected for all pairs of models (Bonferroni).")
    measures = list(dict.fromkeys(measure for column in columns.values() for measure in column))
    cells = {name: [column.get(each, _NOTHING) for each in measures] for name, column in columns.items()}
    caption = "Classification performance"
    if result.point and (positive := result.point.task.dataset.positive).casefold() not in _UNNAMED:
        caption += f" for {positive}"
    if compared.by:
        caption += f", by {compared.by}"
    return PaperTable(pd.DataFrame(cells, pd.Index(measures, name="Measure")), caption, tuple(notes))


def observed_counts(point: Point) -> dict[str, float]:
    """Of the cases that were seen, whatever prevalence is assumed."""
    positives, negatives = (side.scale for side in point.task.table.classes)
    scales = {"tp": positives, "fn": positives, "fp": negatives, "tn": negatives}
    return {cell: getattr(point, cell) / scale for cell, scale in scales.items()}


def _column(point: Point) -> dict[str, str]:
    counts, has_scores = observed_counts(point), point.task.has_scores
    column = {"Threshold": formats.exact(point.threshold)} if has_scores else {}
    column["Cases"] = formats.count(sum(counts.values()))
    column["Positive cases"] = formats.count(counts["tp"] + counts["fn"])
    column |= {name: formats.count(counts[cell]) for cell, name in _CELLS.items()}
    for key, (name, written) in _MEASURES.items():
        if has_scores or key != "roc_auc":
            column[name] = _estimate(written, getattr(point, key), *point.interval(key))
    return column


def _estimate(written: Callable[[float], str], value: float, low: float, high: float) -> str:
    if math.isnan(value):
        return formats.UNDEFINED
    if math.isnan(low) or math.isnan(high):
        return written(value)
    return f"{written(value)} ({formats.span(written(low), written(high))})"


def _against_the_first(lineup: Lineup) -> dict[str, dict[str, str]]:
    return {
        lineup.names[found.b]: {
            "AUC difference": _estimate(
                formats.decimal, -found.value.item(), -found.high.item(), -found.low.item()
            ),
            "P value": formats.p_value(found.p_corrected.item()),
        }
        for found in compare_areas(lineup.contest, "roc_auc").differences
        if found.a == 0
    }


def _notes(result: Result, compared: Compared) -> Iterator[str]:
    task = compared.first.task
    yield "95% confidence intervals are in parentheses."
    yield (
        "PPV and NPV, positive and negative predictive value; LR, likelihood ratio"
        + ("; AUC, area under the ROC curve." if task.has_scores else ".")
    )
    structure, whole = result.task.source.structure, result.point or compared.first
    if structure.splits and compared.by not in ("split", structure.columns.get("split")):
        yield f"Figures are for the {' and '.join(structure.evaluated)} split."
    if task.table.has_subjects:
        yield "Intervals allow for several cases of one subject."
    if task.table.sampled:
        yield "Counts and estimates use the sampling weights."
    if assumes_prevalence(whole.task.table) and (assumed := whole.task.scenario.prevalence):
        yield f"PPV and NPV assume {formats.percent(assumed)} prevalence overall. Counts are as observed."
    if result.task.flatters(result.rule):
        yield "Thresholds were chosen on the evaluated cases, so the figures at them are optimistic."
    if compared.by == "model" and len({point.threshold for point in compared.points.values()}) > 1:
        yield "Each model's threshold matches it to the first model's operating point."
    if whole.review:
        yield "Cases sent to review count as negative calls."
    if task.table.binned:
        yield "Scores were counted in bins."
    reasons = (
        f"{name} is undefined where {reason}."
        for point in compared.points.values()
        for key, (name, _) in _MEASURES.items()
        if (point.task.has_scores or key != "roc_auc") and (reason := point.why_undefined(key))
    )
    yield from dict.fromkeys(reasons)
