"""The figures that only the course needs."""

import math
from collections.abc import Sequence

from evaluator.charts import theme
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.arrays import Floats


def filled(trace: Trace) -> Trace:
    return {**trace, "fill": "tozeroy", "fillcolor": theme.colour("accent-faint")}


def running_share_chart(positions: Floats, shares: Floats, most: int, target: float) -> Figure:
    """A share as draws accumulate, on a log axis from 1 to `most`, and the value that it tends to."""
    ticks = [10**power for power in range(len(str(most)))]
    labels = {round(math.log(tick, most), 4): f"{tick:,}" for tick in ticks}
    return theme.figure(
        [theme.line(positions, shares, "Ranked correctly"), theme.guide([0, 1], [target, target], "AUC")],
        theme.labelled_axis("Pairs drawn", -0.01, 1.01, labels),
        theme.share_axis("Pairs ranked correctly"),
    )


def strips_chart(names: Sequence[str], truths: Sequence[float]) -> Figure:
    """A row for each metric, from the top down, with a stroke at its true value. The board adds the dots."""
    rows = range(len(names) - 1, -1, -1)
    strokes = [
        theme.line([truth, truth], [row + 0.06, row + 0.72], name, "ink", width=2)
        for row, name, truth in zip(rows, names, truths, strict=True)
    ]
    lanes = theme.axis("", 0, len(names), dtick=1, showticklabels=False)
    return theme.figure(strokes, theme.share_axis(""), lanes, (2, 16, 24, 12))
