"""Explore for several labels: a small board for each, a slider for all, and what they come to together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Control, Frames
from evaluator.board.stops import pooled_table, threshold_control
from evaluator.charts import outlines
from evaluator.charts.distribution import bar_heights
from evaluator.charts.score_axis import ScoreAxis
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.labels import together
from evaluator.stats.metrics import METRICS
from evaluator.tasks.catalogue import CATALOGUE
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule
from evaluator.views.panels import count_frames, interval_frames, metric_texts, written
from evaluator.views.render import board

#: The labels shown at a time.
PAGE = 20
HEADLINE = ("micro_f1", "macro_f1", "hamming_loss", "subset_accuracy")
RATES = ("precision", "recall", "f1")
_ANY_LABEL = ("recall", "false_alarm_rate", "precision", "flagged")
_SHARED_STOPS, _OWN_STOPS, _CAUSES = 200, 300, 4


def in_order(task: MultilabelTask, order: str | None, search: str = "") -> list[str]:
    """By "worst", "name", "cases" or "file". Unasked, it leads with the worst if not all fit a page."""
    labels = task.labels
    keys = {
        "worst": lambda name: np.nan_to_num(
            labels[name].areas.average_precision
            if task.has_scores
            else METRICS["f1"].compute(labels[name].table.at(0.5)),
            nan=2,
        ),
        "name": str.casefold,
        "cases": lambda name: -labels[name].table.positives.total,
        "file": lambda name: 0,
    }
    found = [name for name in task.names if search.strip().casefold() in name.casefold()]
    return sorted(found, key=keys[order or ("worst" if len(task.names) > PAGE else "file")])


def labels_board(
    task: MultilabelTask, rule: Rule, shown: Sequence[str] | None = None, emit: bool = False
) -> Board:
    """At the rule's own threshold each label has its own cut. At any other stop, all have that one.

    With `emit`, a label's name sends "label 3" to the host, and its slider "cut 3 0.35".
    """
    shown = in_order(task, None)[:PAGE] if shown is None else shown
    axis, shared = _shared_axis(task)
    control = Control.still()
    if task.has_scores:
        control = threshold_control(shared, axis, [rule.threshold], _SHARED_STOPS)
    is_now = (control.values == rule.threshold) | (not task.has_scores)
    cuts = np.where(is_now[:, None], task.cuts(rule), control.values[:, None])
    places = {name: task.names.index(name) for name in shown}

    frames = _overall_frames(task, rule, control.values, cuts, is_now)
    frames |= {f"cut{place}": cuts[:, place].copy() for place in places.values()}
    frames["standing"] = np.where(
        np.ptp(cuts, axis=1) > 0,
        "Each label has its own. Drag here to give them all one.",
        "All labels have this one. Drag a row to move it alone.",
    ).tolist()
    return board(
        "views/labels/labels.html",
        control,
        frames,
        rows={
            place: _row(task, name, axis, control.values, cuts[is_now, place], emit)
            for name, place in places.items()
        },
        labels=len(task.names),
        ticks=axis.labels(),
        headline=[CATALOGUE[key] for key in HEADLINE],
        rates=[METRICS[key] for key in RATES],
        any_label=[METRICS[key] for key in _ANY_LABEL],
        causes=range(min(_CAUSES, len(task.names))),
        has_scores=task.has_scores,
        emit=emit,
    )


@once_each
def _shared_axis(task: MultilabelTask) -> tuple[ScoreAxis, CountTable]:
    table = pooled_table(together.label_tables(task.dataset.predictions))
    return ScoreAxis.of(table), table


def _row(
    task: MultilabelTask, name: str, axis: ScoreAxis, shared: Floats, own: Iterable[float], emit: bool
) -> str:
    """One label's board, packed. It stops wherever the shared slider does."""
    label, edges = task.labels[name], axis.position(axis.knots)
    table = label.table
    control = (
        threshold_control(table, axis, [*shared, *own], _OWN_STOPS) if task.has_scores else Control.still()
    )
    return board(
        "views/labels/label_row.html",
        replace(control, name=f"Threshold for {name}"),
        metric_texts(table.at(control.values), RATES),
        name=name,
        place=task.names.index(name),
        support=table.positives.total,
        average_precision=label.areas.average_precision,
        outlines=[outlines.bars(edges, bar_heights(side, axis), 0) for side in table.classes],
        rates=[METRICS[key] for key in RATES],
        has_scores=task.has_scores,
        emit=emit,
    ).packed


def _overall_frames(task: MultilabelTask, rule: Rule, shared: Floats, cuts: Floats, is_now: Floats) -> Frames:
    rows, fired = task.dataset.predictions, task.fired(rule)
    figures = together.averages(together.label_counts(together.label_tables(rows), cuts))
    figures["subset_accuracy"] = np.where(
        is_now, together.exact_matches(rows, fired), together.exact_matches_at(rows, shared)
    )
    frames: Frames = {key: written(key, figures[key]) for key in HEADLINE}

    # With one threshold, some label fires where the highest score meets it.
    highest, calls = _by_highest_score(task), task.any_label(fired)
    alike, now = _any_label_frames(highest, shared), _any_label_frames(calls.task.table, np.array([0.5]))
    frames |= {name: np.where(is_now, now[name][0], alike[name]).tolist() for name in alike}

    alarms = together.label_counts(_clean_tables(task), cuts).fp
    total = np.maximum(np.where(is_now, calls.fp, highest.at(shared).fp), 1e-300)
    for rank, worst in enumerate(np.argsort(-alarms, axis=1, stable=True).T[:_CAUSES]):
        flagged = alarms[np.arange(len(alarms)), worst]
        frames |= {
            f"cause{rank}": [task.names[index] for index in worst.tolist()],
            f"cause_count{rank}": formats.each(formats.count, flagged),
            f"cause_at{rank}": (flagged / total).round(3),
            f"no_cause{rank}": flagged == 0,
        }
    return frames | {"has_causes": np.asarray(alarms.any(axis=1))}


def _any_label_frames(table: CountTable, thresholds: Floats) -> Frames:
    counts = table.at(thresholds)
    return (
        count_frames(counts)
        | metric_texts(counts, _ANY_LABEL)
        | interval_frames(table, thresholds, _ANY_LABEL)
    )


@once_each
def _by_highest_score(task: MultilabelTask) -> CountTable:
    rows = task.dataset.predictions
    return CountTable.of(together.any_label(rows, rows.scores.max(axis=1)))


@once_each
def _clean_tables(task: MultilabelTask) -> list[CountTable]:
    return together.label_tables(task.dataset.predictions.take(task.dataset.predictions.is_clean))
