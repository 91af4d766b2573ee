"""What every figure shares.

A figure is Plotly's JSON as a plain dict, which is many times quicker to build than `plotly.graph_objects`.
Colours are CSS variables that the board resolves, so one figure serves light and dark.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import Bools, Floats

Figure = dict[str, Any]
Trace = dict[str, Any]
Axis = dict[str, Any]

#: The most pixels that a curve is ever drawn across.
_RESOLUTION = 1000


def colour(name: str) -> str:
    """A colour of `palette.css`: an outcome, `ink`, `muted`, `accent`, `series-1` and so on."""
    return f"var(--tl-{name})"


def literal(text: str, longest: int = 40) -> str:
    """A user's text, made safe from being read as a tag, an entity, TeX or one of the board's colours."""
    shortened = text if len(text) <= longest else text[: longest - 1] + "…"
    return escape(shortened, quote=False).replace("$", "&#36;").replace("(", "&#40;")


def axis(title: str, low: float, high: float, **settings: Any) -> Axis:
    """Ranges and margins are fixed, so that the board can place marks over a figure by plain proportion."""
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 12}},
        "range": [low, high],
        "fixedrange": True,
        "automargin": False,
        "gridcolor": colour("grid"),
        "zeroline": False,
        "ticklabelstandoff": 2,
        **settings,
    }


def labelled_axis(title: str, low: float, high: float, labels: Mapping[float, str]) -> Axis:
    """`labels` are by position."""
    return axis(title, low, high, tickvals=list(labels), ticktext=list(labels.values()), tickangle=0)


def spaced(labels: Iterable[tuple[float, str]], spacing: float) -> dict[float, str]:
    """By position, the labels that keep clear of those before them."""
    shown: dict[float, str] = {}
    for position, label in labels:
        if all(abs(position - other) > spacing for other in shown):
            shown[position] = label
    return shown


def share_axis(title: str) -> Axis:
    return axis(title, -0.02, 1.02, tickformat=".0%", tick0=0, dtick=0.25)


def figure(
    traces: Sequence[Trace],
    x: Axis,
    y: Axis,
    margin: tuple[int, int, int, int] = (6, 14, 42, 56),
    **layout: Any,
) -> Figure:
    """The margin is in pixels: top, right, bottom, left."""
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {**dict(zip("trbl", margin, strict=True)), "autoexpand": False},
            "font": {"color": colour("muted"), "size": 12, "family": '"Source Sans", system-ui, sans-serif'},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "showlegend": False,
            **layout,
        },
    }


def line(x: ArrayLike, y: ArrayLike, name: str, shade: str = "accent", **style: Any) -> Trace:
    """`style` is Plotly's line settings, such as `dash` and `shape`."""
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": np.asarray(x, dtype=float),
        "y": np.asarray(y, dtype=float),
        "line": {"color": colour(shade), "width": 2.25, **style},
    }


def thinned_line(x: Floats, y: Floats, name: str, **style: Any) -> Trace:
    """Through only the points that show. Both coordinates are shares."""
    keep = visible(x, y)
    return line(x[keep].round(5), y[keep].round(5), name, **style)


def heatmap(z: ArrayLike, shades: Mapping[float, str]) -> Trace:
    """`shades` names the colour at ascending values of `z`, from the least that it takes to the most."""
    low, *_, high = shades
    scale = [[(level - low) / (high - low), colour(shade)] for level, shade in shades.items()]
    return {"type": "heatmap", "z": z, "zmin": low, "zmax": high, "colorscale": scale, "showscale": False}


def band(x: Floats, low: Floats, high: Floats) -> Trace:
    outline = line(
        np.append(x, x[::-1]).round(4), np.append(low, high[::-1]).round(4), "95% interval", width=0
    )
    return {**outline, "fill": "toself", "fillcolor": colour("accent-faint")}


def guide(x: ArrayLike, y: ArrayLike, name: str) -> Trace:
    """A quiet line to compare with, such as chance."""
    return line(x, y, name, "muted", width=1, dash="dash")


def against_chance(traces: Sequence[Trace], x_title: str, y_title: str) -> Figure:
    """One share against another, with chance along the diagonal."""
    return figure(
        [*traces, guide([0, 1], [0, 1], "Chance")],
        share_axis(x_title),
        share_axis(y_title),
        annotations=[note("chance", 0.52, 0.5, xanchor="left", yanchor="top")],
    )


def note(text: str, x: float, y: float, **placement: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False, "font": {"size": 11}, **placement}


def visible(*shares: ArrayLike) -> Bools:
    """Which points of a path to draw: the first and last in each pixel. Coordinates run from 0 to 1."""
    pixels = np.round(np.array(shares, dtype=float) * _RESOLUTION)
    moved = (pixels[:, 1:] != pixels[:, :-1]).any(axis=0)
    return np.asarray(np.append(True, moved) | np.append(moved, True))
