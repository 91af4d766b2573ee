"""The Compare screen: several models held at one operating point, their differences and the verdict."""

from collections.abc import Iterable, Sequence

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.board.stops import threshold_label
from evaluator.charts import metric_curves
from evaluator.charts.metric_curves import SERIES, styled
from evaluator.stats.comparison.call_tests import Calls
from evaluator.stats.comparison.matching import Hold
from evaluator.stats.curves import curve_counts
from evaluator.stats.metrics import METRICS
from evaluator.stats.thresholds import short_threshold
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.lineup import LEFT_TO_DIFFER, Lineup
from evaluator.views.compare.holds import HOLDS, hold_control
from evaluator.views.compare.tails import TailComparison
from evaluator.views.compare.verdicts import verdict_frames
from evaluator.views.rates import Area, points, row_frames
from evaluator.views.render import board
from evaluator.views.tails import RocViews, first_view

RATES = ("recall", "false_alarm_rate", "precision", "accuracy")


def compare_board(
    lineup: Lineup, hold: Hold | None = None, include: Iterable[float] = (), seen: Sequence[str] = ()
) -> Board:
    """`include` are values of the held quantity that must be stops. None holds the natural one.

    `seen` is every model so far, which gives each its colour.
    """
    contest, names = lineup.contest, lineup.names
    hold = hold or lineup.holds[0]
    control, ticks = hold_control(contest, hold, include)
    calls = Calls.of(contest, hold, control.values)
    counts = [table.at(cuts) for table, cuts in zip(contest.tables, calls.thresholds, strict=True)]

    frames: Frames = verdict_frames("calls", calls.compare(LEFT_TO_DIFFER[hold]), names, points)
    for key, comparison in lineup.areas.items():
        frames |= verdict_frames(key, comparison, names, formats.decimal)
    for row, (table, cuts) in enumerate(zip(contest.tables, calls.thresholds, strict=True)):
        frames |= row_frames(row, table, cuts, RATES)
        frames[f"flagged{row}"] = formats.each(formats.count, counts[row].sum(("tp", "fp")))
        frames[f"cut{row}"] = (
            control.labels
            if hold == "threshold"
            else [threshold_label(short_threshold(table, cut), table) for cut in cuts.tolist()]
        )

    series = [SERIES[colour] for colour in lineup.colours(seen)]
    views = RocViews.of(contest.tables, lineup.task.scenario.max_fpr, series)
    frames |= views.frames(counts)
    tails = TailComparison.of(lineup)
    drawn = [curve_counts(table) for table in contest.tables]
    prevalences = np.array([table.prevalence for table in contest.tables])
    chance = prevalences[0] if np.allclose(prevalences, prevalences[0]) else None
    return board(
        "views/compare/compare.html",
        control,
        frames | tails.frames,
        lineup=lineup,
        held=HOLDS[hold],
        ticks=ticks,
        series=series,
        views=views,
        first_view=first_view(lineup.task),
        tails=tails,
        rates=[METRICS[key] for key in RATES],
        tested=LEFT_TO_DIFFER[hold],
        area_metrics=AREAS,
        areas={key: [Area.of(table, key) for table in contest.tables] for key in lineup.areas},
        pr=metric_curves.pr_chart(styled(map(metric_curves.pr_line, drawn), series), chance),
        roc=metric_curves.roc_chart(styled(map(metric_curves.roc_line, drawn), series)),
    )
