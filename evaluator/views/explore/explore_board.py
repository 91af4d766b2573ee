"""The Explore screen: the scores, the slider, and everything that follows it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evaluator import formats
from evaluator.board.format import Board
from evaluator.charts import metric_curves
from evaluator.stats.checks import no_better_than_majority
from evaluator.stats.metrics import METRICS
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.parts import folds
from evaluator.tasks.tails import thresholds_at_rates
from evaluator.views.explore.folds import across_frames, fold_curves
from evaluator.views.explore.tails import TailTable
from evaluator.views.panels import Panels, interval_frames
from evaluator.views.render import board
from evaluator.views.tails import RocViews, first_view

HEADLINE = ("accuracy", "precision", "recall", "f1", "specificity")


def explore_board(task: BinaryTask, include: Iterable[float] = (), stretched: bool | None = None) -> Board:
    panels, parts = Panels.of(task, [*include, *thresholds_at_rates(task)], stretched), folds(task)
    panels = replace(panels, bands=not parts, behind=fold_curves(parts))
    table, control = panels.table, panels.control
    frames = panels.frames(METRICS) | interval_frames(table, control.values, METRICS)
    frames |= across_frames(parts, control.values, HEADLINE) if parts else {}
    if table.has_both_classes:
        trivial = f"No better than flagging {'all' if table.prevalence > 0.5 else 'none'}"
        notes = np.where(no_better_than_majority(panels.counts), trivial, frames["accuracy_note"])
        frames["accuracy_note"] = notes.tolist()
    views = tails = None
    if task.has_scores and table.has_both_classes:
        views, tails = RocViews.of([table], task.scenario.max_fpr), TailTable.of(task)
        frames |= views.frames([panels.counts])
    return board(
        "views/explore/explore.html",
        control,
        frames,
        panels=panels,
        headline=HEADLINE,
        folds=len(parts),
        areas=AREAS,
        caveat=task.source.interval_caveat,
        views=views,
        tails=tails,
        first_view=first_view(task),
        area_ranges={key: formats.span(*map(formats.decimal, task.area_limits(key))) for key in AREAS},
        sweep=metric_curves.sweep_chart(table, panels.axis),
        sweep_styles=metric_curves.SWEEP_STYLES,
    )
