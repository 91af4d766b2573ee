"""Ordinary Plotly figures, in the field's own terms and with nothing of the dashboard on them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from evaluator import formats
from evaluator.board import assets
from evaluator.charts.metric_curves import pr_band, pr_line, roc_band, roc_line
from evaluator.charts.theme import Trace, literal, visible
from evaluator.notices import InputError, listed, quoted
from evaluator.report.paper.compared import Compared
from evaluator.report.paper.table import observed_counts
from evaluator.stats.calibration.reliability import reliability
from evaluator.stats.choice.benefit import gains, net_benefit, net_benefit_of_flagging_all
from evaluator.stats.curves import curve_counts, curve_thresholds
from evaluator.stats.metrics import METRICS
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.views.render import render

#: Okabe and Ito's colour-blind-safe hues, without the yellow. Dashes tell them apart in grey too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("solid", "dash", "dot", "dashdot")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")
_GREY = "#777777"
_WIDTH, _PLOT_HEIGHT, _LEGEND_ROW = 520, 430, 22
_MOST_CURVES = 30
_MOST_NUMBERED_CLASSES = 15
#: Makes a PNG 2,600 pixels wide: 600 dpi at 11 cm, and over 300 across a whole page.
_PRINT_SCALE = 5
_SHARES = {"range": [-0.01, 1.01], "dtick": 0.2, "tickformat": ".1f"}
_AXIS = {
    **dict.fromkeys(("showline", "mirror", "automargin"), True),
    **dict.fromkeys(("showgrid", "zeroline"), False),
    "linecolor": "black",
    "ticks": "outside",
    "title": {"standoff": 10},
}
#: Its own, since importing Streamlit replaces Plotly's default.
_TEMPLATE = {
    "layout": {
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 15, "color": "black"},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "colorway": _COLOURS,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {"font": {"size": 14}},
    }
}


def _figure(traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> go.Figure:
    """The legend lies below, where it hides no curve. However long it is, the plot keeps its size."""
    legend_rows = sum(trace.get("showlegend", True) for trace in traces)
    margin = {"t": 15, "r": 15, "b": 75 + _LEGEND_ROW * legend_rows, "l": 75}
    usual = {
        "template": _TEMPLATE,
        "width": _WIDTH,
        "height": margin["t"] + _PLOT_HEIGHT + margin["b"],
        "margin": margin,
        "showlegend": bool(legend_rows),
        "legend": {"x": 0, "y": -65 / _PLOT_HEIGHT, "yanchor": "top"},
    }
    return go.Figure(list(traces), usual | {"xaxis": x, "yaxis": y} | layout)


def _line(x: Any, y: Any, name: str, style: dict[str, Any], **more: Any) -> Trace:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def _guide(x: Any, y: Any, name: str, dash: str = "dash", showlegend: bool = False) -> Trace:
    return _line(x, y, name, {"color": _GREY, "width": 1, "dash": dash}, showlegend=showlegend)


def _curves(compared: Compared) -> Iterator[tuple[str, Point, dict[str, Any]]]:
    """Each one's name (none if it is alone), point and line style. One with a single class has no curve."""
    if not compared.first.task.has_scores:
        raise InputError("Curves need scores, and this data has only predicted labels.")
    points = {name: each for name, each in compared.points.items() if each.task.table.has_both_classes}
    if not points:
        raise InputError("Curves need both positive and negative cases.")
    if len(points) > _MOST_CURVES:
        raise InputError(f"{len(points):,} curves are too many for one figure. Draw one {compared.by} alone.")
    for (name, point), colour, dash in zip(points.items(), cycle(_COLOURS), cycle(_DASHES)):
        yield literal(name, 24) if compared.by else "", point, {"color": colour, "dash": dash, "width": 2}


def _of_probabilities(compared: Compared) -> list[tuple[str, Point, dict[str, Any]]]:
    """A score in points, set beside a probability, is left out."""
    if not (curves := [curve for curve in _curves(compared) if curve[1].task.table.holds_probabilities]):
        raise InputError("This figure needs scores that are probabilities.")
    return curves


def _area_curves(
    compared: Compared, area: tuple[str, str], keys: tuple[str, str], draw: Any, draw_band: Any
) -> list[Trace]:
    """Each curve with its area in the legend and a dot at its threshold. One that is alone has its band."""
    (key, area_name), curves, traces = area, list(_curves(compared)), []
    for name, point, style in curves:
        limits = formats.span(*map(formats.decimal, point.interval(key)))
        label = f"{area_name} {formats.decimal(getattr(point, key))}" + f" (95% CI {limits})" * bool(limits)
        curve = draw(curve_counts(point.task.table))
        traces.append(
            curve | {"name": f"{name}: {label}" if name else label, "line": curve["line"] | style},
        )
        if compared.by != "class":  # whose calls go to the best class, at no threshold
            x, y = ([getattr(point, each)] for each in keys)
            dot = {"mode": "markers", "cliponaxis": False, "marker": {"color": style["color"], "size": 9}}
            at = f"Threshold {formats.exact(point.threshold)}"
            traces.append(_line(x, y, at, {}, showlegend=len(curves) == 1) | dot)
    if len(curves) == 1:
        look = {"name": "Pointwise 95% CI", "fillcolor": "rgba(0, 114, 178, 0.15)", "line": {"width": 0}}
        traces.append(draw_band(curves[0][1].task.table) | look)
    elif compared.by != "class":
        key_only = {"mode": "markers", "marker": {"color": _GREY, "size": 9}}
        traces.append(_line([None], [None], "At the threshold", {}) | key_only)
    return traces


def _roc(result: Result, compared: Compared) -> go.Figure:
    curves = _area_curves(compared, ("roc_auc", "AUC"), ("false_alarm_rate", "recall"), roc_line, roc_band)
    return _figure(
        [*curves, _guide([0, 1], [0, 1], "Chance")],
        {"title": "1 − Specificity (false positive rate)", **_SHARES},
        {"title": "Sensitivity (true positive rate)", **_SHARES},
    )


def _pr(result: Result, compared: Compared) -> go.Figure:
    traces = _area_curves(compared, ("average_precision", "AP"), ("recall", "precision"), pr_line, pr_band)
    if len(shares := {point.task.table.prevalence for point in compared.points.values()}) == 1:
        traces.append(_guide([0, 1], [*shares] * 2, "Prevalence", showlegend=True))
    return _figure(
        traces,
        {"title": "Recall (sensitivity)", **_SHARES},
        {"title": "Precision (positive predictive value)", **_SHARES},
    )


def _matrix(result: Result, compared: Compared) -> go.Figure:
    """Shaded by the share of each true class, so that a rare one shows as well as a common one."""
    if result.point:
        dataset = result.point.task.dataset
        names = [dataset.positive, dataset.negative]
        counts = np.reshape(list(observed_counts(result.point).values()), (2, 2))
    elif compared.by == "class":
        names, counts = list(result.task.names), np.array(result.task.summary(result.rule)["matrix"])
    else:
        raise InputError("Each label has a matrix of its own. Pick one label first.")
    shares = counts / np.fmax(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    heatmap = {"type": "heatmap", "z": shares, "zmin": 0, "zmax": 1, "showlegend": False, "showscale": False}
    heatmap["colorscale"] = [[0, "white"], [1, "#56b4e9"]]  # light enough for black numbers
    heatmap["textfont"] = {"color": "black"}
    ticks: dict[str, Any] = {"ticks": "", "tickvals": list(range(len(names)))}
    ticks["ticktext"] = [literal(name, 24) for name in names]
    if len(names) <= _MOST_NUMBERED_CLASSES:
        heatmap |= {"text": [list(map(formats.count, row)) for row in counts], "texttemplate": "%{text}"}
    else:
        heatmap |= {
            "showscale": True,
            "colorbar": {"title": {"text": "Share of true class", "side": "right"}},
        }
        ticks["tickfont"] = {"size": min(12, max(300 // len(names), 1))}
    return _figure(
        [heatmap],
        {"title": "Predicted class", **ticks},
        {"title": "True class", "autorange": "reversed", **ticks},
    )


def _calibration(result: Result, compared: Compared) -> go.Figure:
    traces = []
    for (name, point, style), symbol in zip(_of_probabilities(compared), cycle(_SYMBOLS)):
        bins = reliability(point.task.table)
        reach = {"array": bins.high - bins.observed, "arrayminus": bins.observed - bins.low}
        traces.append(
            _line(bins.mean_score, bins.observed, name or "Observed, with 95% CI", style | {"width": 1})
            | {"mode": "lines+markers", "cliponaxis": False, "marker": {"symbol": symbol, "size": 8}}
            | {"error_y": {**reach, "thickness": 1, "width": 3}}
        )
    return _figure(
        [*traces, _guide([0, 1], [0, 1], "Perfect calibration", showlegend=True)],
        {"title": "Predicted probability", **_SHARES},
        {"title": "Observed proportion", **_SHARES},
    )


def _decision(result: Result, compared: Compared) -> go.Figure:
    thresholds, curves = np.linspace(0, 0.99, 397), _of_probabilities(compared)
    tables = [point.task.table for _, point, _ in curves]
    traces = [
        _line(thresholds, net_benefit(point.task.table, thresholds), name or "Model", style)
        for name, point, style in curves
    ]
    if len(prevalences := {table.prevalence for table in tables}) == 1:
        everybody = net_benefit_of_flagging_all(tables[0], thresholds)
        traces.append(_guide(thresholds, everybody, "Treat all", showlegend=True))
    top = max(prevalences)
    return _figure(
        [*traces, _guide([0, 1], [0, 0], "Treat none", "solid", showlegend=True)],
        {"title": "Threshold probability", **_SHARES},
        {"title": "Net benefit", "range": [-0.2 * top, 1.05 * top]},
    )


def _gain(result: Result, compared: Compared) -> go.Figure:
    traces = []
    for name, point, style in _curves(compared):
        found = gains(point.task.table, curve_thresholds(point.task.table))
        keep = visible(found.flagged, found.gain)
        traces.append(_line(found.flagged[keep], found.gain[keep], name or "Model", style))
    return _figure(
        [*traces, _guide([0, 1], [0, 1], "Chance", showlegend=True)],
        {"title": "Proportion of cases called positive", **_SHARES},
        {"title": "Proportion of positives found", **_SHARES},
    )


def _thresholds(result: Result, compared: Compared) -> go.Figure:
    if (point := result.point) is None:
        raise InputError(f"This figure is of one {result.task.part} at a time. Pick one first.")
    next(_curves(Compared(None, {"": point})))  # which refuses what has no curve
    cuts = curve_thresholds(point.task.table)[:0:-1]
    counts, names = point.task.table.at(cuts), {"recall": "Sensitivity", "specificity": "Specificity"}
    traces = [
        _line(cuts, METRICS[key].compute(counts), name, {"color": colour, "dash": dash, "shape": "vh"})
        for (key, name), colour, dash in zip(names.items(), _COLOURS, _DASHES, strict=False)
    ]
    traces.append(
        _guide([point.threshold] * 2, [0, 1], f"Threshold {formats.exact(point.threshold)}", "dot", True)
    )
    return _figure(traces, {"title": "Threshold"}, {"title": "Sensitivity and specificity", **_SHARES})


FIGURES: dict[str, tuple[str, Callable[[Result, Compared], go.Figure]]] = {
    "roc": ("ROC curve", _roc),
    "pr": ("Precision-recall curve", _pr),
    "matrix": ("Confusion matrix", _matrix),
    "calibration": ("Calibration", _calibration),
    "decision": ("Decision curve", _decision),
    "gain": ("Cumulative gain", _gain),
    "thresholds": ("Sensitivity and specificity by threshold", _thresholds),
}
#: These are of the evaluated rows and the model in view.
_OF_THE_WHOLE = ("matrix", "thresholds")


def figure(result: Result, kind: str, by: str | None = None) -> go.Figure:
    if not isinstance(kind, str) or kind not in FIGURES:
        raise InputError(f"There is no figure {quoted(kind)}, only {listed(FIGURES)}.")
    if by is not None and kind in _OF_THE_WHOLE:
        raise InputError(f"The figure {quoted(kind)} is of one model on all its cases, so it takes no by=.")
    return FIGURES[kind][1](result, Compared.of(result, by))


def gallery(result: Result) -> bytes:
    """Every figure that the data allows, on one offline page that saves each as PNG or SVG."""
    compared, figures = Compared.of(result), {}
    for kind, (title, draw) in FIGURES.items():
        with suppress(InputError):
            figures[kind] = title, draw(result, compared).to_json()
    plotly = assets.plotly_js().read_text("utf-8")
    return render(
        "report/paper/figures.html", figures=figures, plotly=plotly, print_scale=_PRINT_SCALE
    ).encode()
