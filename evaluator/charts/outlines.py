"""Whole curves as SVG paths. Swapping one over a figure costs far less than redrawing a Plotly trace."""

import numpy as np
from numpy.typing import ArrayLike

from evaluator.charts.theme import Trace
from evaluator.stats.arrays import Ints

#: Path units to one unit of the figure. Whole numbers keep a path short.
UNITS = 1000


def _whole(x: ArrayLike, y: ArrayLike) -> Ints:
    """Points in path units, less those that are undefined."""
    points = np.column_stack(np.broadcast_arrays(x, y)) * UNITS
    return np.asarray(np.rint(points[~np.isnan(points).any(axis=1)]), dtype=np.intp)


def through(x: ArrayLike, y: ArrayLike) -> str:
    """Each point is given as a move from the last, which compresses well."""
    moves = np.diff(_whole(x, y), axis=0, prepend=0)
    return "m" + " ".join(map(str, moves.ravel().tolist()))


def curve(trace: Trace) -> str:
    x, y = trace["x"], trace["y"]
    if trace["line"].get("shape") == "vh":
        x, y = np.repeat(x, 2)[:-1], np.repeat(y, 2)[1:]
    return through(x, y)


def dots(x: ArrayLike, y: ArrayLike) -> str:
    """Lines of no length, which round caps turn into dots."""
    return "".join(f"M{left} {up}h0" for left, up in _whole(x, y).tolist())


def bars(edges: ArrayLike, heights: ArrayLike, base: float) -> str:
    return through(np.repeat(edges, 2), base + np.pad(np.repeat(heights, 2), 1))
