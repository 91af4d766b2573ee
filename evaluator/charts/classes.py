"""Charts for more than two classes. The board writes the numbers of a small matrix itself."""

from collections.abc import Sequence

import numpy as np

from evaluator.charts import theme
from evaluator.charts.theme import Figure
from evaluator.stats.arrays import Floats, Ints, ratio
from evaluator.stats.counts import Counts
from evaluator.stats.metrics import METRICS

_DEEPEST = 9
_MOST_TICKS = 34
_LONGEST_NAME = 18


def shading(matrices: Floats, actual: Floats) -> Ints:
    """By share of the row: up to 9 for right calls, and down to -9 for mistakes.

    Mistakes go by the square root of their share, so that a few among many right calls still show.
    """
    shares = np.nan_to_num(ratio(matrices, actual[..., None]))
    is_right = np.eye(matrices.shape[-1], dtype=bool)
    return np.where(is_right, np.ceil(_DEEPEST * shares), -np.ceil(_DEEPEST * np.sqrt(shares))).astype(
        np.intp
    )


def class_heatmap(names: Sequence[str]) -> Figure:
    size, step = len(names), -(-len(names) // _MOST_TICKS)
    shades = {0: "fn", 0.25: "fn-deep", 0.5: "card", 0.7: "tp-deep", 1: "tp"}
    heatmap = {
        "type": "heatmap",
        "z": np.zeros((size, size), dtype=int),
        "zmin": -_DEEPEST,
        "zmax": _DEEPEST,
        "colorscale": [[depth, theme.colour(shade)] for depth, shade in shades.items()],
        "showscale": False,
    }
    ticks = {
        "tickvals": list(range(0, size, step)),
        "ticktext": [theme.literal(name, _LONGEST_NAME) for name in names[::step]],
        "tickfont": {"size": 11},
        "showgrid": False,
        "showline": True,
        "mirror": True,
        "linecolor": theme.colour("border"),
    }
    room = 34 + 6 * min(_LONGEST_NAME, max(map(len, names)))
    return theme.figure(
        [heatmap],
        theme.axis("Predicted", -0.5, size - 0.5, tickangle=-90, **ticks),
        theme.axis("Actual", size - 0.5, -0.5, **ticks),
        margin=(4, 4, room, room),
    )


def answering_chart(calls: Counts) -> Figure:
    """From counts in which a right call is a positive, and an answered case is flagged."""
    answered, accuracy = (METRICS[key].compute(calls)[1:] for key in ("flagged", "precision"))
    keep = theme.visible(answered, accuracy)
    floor = min(np.floor(10 * accuracy[answered >= 0.02].min()) / 10, 0.9)
    margin = (1 - floor) / 50
    return theme.figure(
        [theme.line(answered[keep].round(5), accuracy[keep].round(5), "Accuracy")],
        theme.share_axis("Cases still answered"),
        theme.axis(
            "Answers that are right (accuracy)", floor - margin, 1 + margin, tickformat=".0%", nticks=6
        ),
    )
