"""Over time: each period's figures along the slider, and whether the threshold held."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.band import cost_parts
from evaluator.stats.choice.goals import Requirement
from evaluator.stats.groups.gaps import FEWEST_CASES
from evaluator.stats.metrics import METRICS
from evaluator.tasks.timeline import Timeline, lower_cuts
from evaluator.views.panels import Panels, count_frames
from evaluator.views.render import board

#: The charts are SVG paths in a box of this size, since Plotly could not redraw them as the slider moves.
WIDTH, HEIGHT = 1000, 200
#: Stops times periods, which bounds the size of a board.
_MOST_FRAMES = 10_000
_MOST_STOPS, _MOST_LISTED, _MOST_TICKS = 1000, 24, 3
_CASES_PRICED = 1000


@dataclass(frozen=True, eq=False)
class _Series:
    key: str
    name: str
    meaning: str
    #: Axes: the value and its two limits, the period, the stop.
    figures: Floats
    write: Callable[[float], str] = formats.percent
    #: Whether its axis runs from 0 to 100%, rather than to fit the values.
    is_fixed: bool = False
    #: Whether it also counts the rows that have no label yet.
    is_workload: bool = False


def most_stops(line: Timeline) -> int:
    return int(np.clip(_MOST_FRAMES // len(line.periods.starts), 60, _MOST_STOPS))


def time_board(
    line: Timeline,
    wanted: Sequence[Requirement],
    include: Iterable[float] = (),
    stretched: bool | None = None,
    review_from: float | None = None,
) -> Board:
    """With `review_from`, the figures are of the whole policy, whose threshold the slider moves."""
    task, starts = line.task, line.periods.starts
    panels = Panels.of(task, include, stretched, most_stops(line))
    thresholds = panels.control.values
    goals = {each.key: each.as_share_of(task.scenario.volume_of(task.table)).bound for each in wanted}
    days = (starts - starts[0]).astype(np.float64)
    margin = np.diff(days).min() / 2 if len(days) > 1 else 1
    places = (days + margin) / (days[-1] + 2 * margin)
    listed = range(len(starts))[-_MOST_LISTED:]

    series = _series(line, thresholds, review_from, goals)
    frames = count_frames(panels.counts) | {"verdict": line.verdicts(thresholds, wanted, review_from)}
    for each in series:
        frames |= _chart_frames(each, places, goals.get(each.key))
        frames |= _text_frames(each, listed)
    changed = line.drift.changed if line.drift else None
    half = margin / (days[-1] + 2 * margin)
    ticks = np.unique(np.linspace(0, len(starts) - 1, _MOST_TICKS).round().astype(int))
    return board(
        "views/diagnose/time.html",
        panels.control,
        frames,
        panels=panels,
        line=line,
        series=series,
        goals=goals,
        listed=listed,
        latest={each.key: _latest(line, listed, each) for each in series},
        review_from=review_from,
        box=f"0 0 {WIDTH} {HEIGHT}",
        ticks={line.parts[n].label: round(float(places[n]), 4) for n in ticks},
        changed=changed and (places[changed[0]] - half, places[changed[-1]] + half),
    )


def _latest(line: Timeline, listed: range, series: _Series) -> int:
    """The last period with enough cases to head a chart."""

    def cases(period: int) -> float:
        waiting = line.unlabelled[period] if series.is_workload else None
        return min(line.parts[period].table.total + (waiting.total if waiting else 0), FEWEST_CASES)

    return max(reversed(listed), key=cases)


def _series(
    line: Timeline, thresholds: Floats, review_from: float | None, required: Iterable[str]
) -> list[_Series]:
    periods, scenario, lower = range(len(line.parts)), line.task.scenario, lower_cuts(thresholds, review_from)

    def stacked(figures: Callable[[int], object]) -> Floats:
        return np.array([figures(period) for period in periods]).swapaxes(0, 1)

    def rate(key: str, cuts: Floats = thresholds, **wording: Any) -> _Series:
        figures, metric = stacked(lambda period: line.figures(period, key, cuts)), METRICS[key]
        usual = _Series(
            key, metric.name, metric.meaning, figures, is_fixed=key != "flagged", is_workload=key == "flagged"
        )
        return replace(usual, **wording)

    def cost(period: int) -> Floats:
        part, figures = line.parts[period], np.full((3, len(thresholds)), np.nan)
        if not len(part.table):
            return figures
        costs = part.task.costs
        if review_from is None:
            figures[:] = costs.at(thresholds), *costs.interval(thresholds)
        else:  # whose interval would take a pass over the rows at every stop
            figures[0] = cost_parts(costs, lower)[0] + cost_parts(costs, thresholds)[1]
        return np.asarray(figures * volume / scenario.volume_of(part.table))

    workload = rate("flagged", name="Workload", meaning="Cases flagged")
    found = [rate("recall"), rate("precision"), workload]
    if review_from is not None:
        # Each limit is set against the other cut's far one, which errs on the wide side.
        reviewed = (rate("flagged", lower).figures - workload.figures[[0, 2, 1]]).clip(0)
        found = [
            rate("recall", lower, meaning="Positives acted on or reviewed"),
            rate("precision", meaning="Actions that are right"),
            replace(workload, key="reviewed", meaning="Cases reviewed", figures=reviewed),
        ]
    drawn = {each.key for each in found}
    found += [rate(key) for key in required if key not in drawn]
    if scenario.has_costs:
        volume, write = scenario.volume or _CASES_PRICED, partial(formats.money, currency=scenario.currency)
        found.append(_Series("cost", "Cost", f"For {formats.plural(volume, 'case')}", stacked(cost), write))
    steady = np.repeat(stacked(line.prevalence)[..., None], len(thresholds), axis=2)
    return [*found, _Series("prevalence", "Prevalence", "Cases that are positive", steady)]


def _chart_frames(series: _Series, places: Floats, goal: float | None) -> Frames:
    """Paths for the line, its dots and their intervals, and the ends of the axis."""
    figures = series.figures
    if series.is_fixed:
        bottom, top = np.zeros(figures.shape[2]), np.ones(figures.shape[2])
    else:
        known = np.nan_to_num(figures)
        bottom, top = -_round_up(-known.min((0, 1))), _round_up(np.maximum(known.max((0, 1)), goal or 0))
        top = np.where(top == bottom, 1, top)
    heights = np.nan_to_num(HEIGHT * (top - figures) / (top - bottom), nan=-1).round().astype(int)
    across = (places * WIDTH).round().astype(int).tolist()
    paths: dict[str, list[str]] = {"line": [], "dots": [], "bars": []}
    for value, low, high in heights.transpose(2, 0, 1).tolist():
        points = [f"{x} {y}" for x, y in zip(across, value, strict=True) if y >= 0]
        paths["line"].append(f"M{'L'.join(points)}" if points else "")
        paths["dots"].append("".join(f"M{point}h0" for point in points))
        paths["bars"].append(
            "".join(f"M{x} {a}V{b}" for x, a, b in zip(across, low, high, strict=True) if a >= 0)
        )

    def tick(value: float) -> str:
        return f"{100 * value:z.3g}%" if series.write is formats.percent else series.write(value)

    frames: Frames = {**paths, "top": formats.each(tick, top), "bottom": formats.each(tick, bottom)}
    frames["middle"] = formats.each(tick, (top + bottom) / 2)
    if goal is not None:
        frames["goal"] = (goal / top).round(4)
    return {f"{series.key}_{name}": column for name, column in frames.items()}


def _round_up(values: Floats) -> Floats:
    """To 1, 2 or 5 times a power of ten. Whatever is not above zero gives zero."""
    steps = np.array([step * 10.0**power for power, step in product(range(-12, 30), (1, 2, 5))])
    return np.where(values > 0, steps.take(np.searchsorted(steps, values * (1 - 1e-9)), mode="clip"), 0)


def _text_frames(series: _Series, listed: range) -> Frames:
    frames: Frames = {}
    for period in listed:
        value, low, high = (formats.each(series.write, each[period]) for each in series.figures)
        frames[f"{series.key}{period}"] = ["–" if text == formats.UNDEFINED else text for text in value]
        frames[f"{series.key}_range{period}"] = list(map(formats.span, low, high))
    return frames
