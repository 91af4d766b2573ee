"""The PR and ROC curves, and metrics against the threshold."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, repeat

from evaluator.charts import theme
from evaluator.charts.decision_aids import POSITIONS
from evaluator.charts.score_axis import ScoreAxis
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.curves import curve_thresholds
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS

#: How each metric is drawn against the threshold: a colour, and a dash so that colour is not the only signal.
SWEEP_STYLES: Mapping[str, tuple[str, str]] = {
    "precision": ("series-1", "solid"),
    "recall": ("series-2", "dash"),
    "f1": ("series-3", "dot"),
}
_DASHES = ("solid", "dash", "dot")
#: A colour and a dash for each curve, so that colour is not the only signal.
SERIES = [(f"series-{number + 1}", _DASHES[number % len(_DASHES)]) for number in range(8)]


def pr_line(counts: Counts) -> Trace:
    """In steps, so that the area under it is the average precision."""
    recall, precision = (METRICS[key].compute(counts) for key in ("recall", "precision"))
    precision[0] = precision[1]  # undefined with nobody flagged: the first step starts level
    return theme.thinned_line(recall, precision, "Precision", shape="vh")


def roc_line(counts: Counts) -> Trace:
    false_alarms, recall = (METRICS[key].compute(counts) for key in ("false_alarm_rate", "recall"))
    return theme.thinned_line(false_alarms, recall, "Recall")


def styled(lines: Iterable[Trace], series: Sequence[tuple[str, str]]) -> list[Trace]:
    """The first lines take these styles and lie on top. The rest are faint."""
    styles = ({"color": theme.colour(shade), "dash": dash} for shade, dash in series)
    rest = {"color": theme.colour("border"), "width": 1.5}
    pairs = zip(lines, chain(styles, repeat(rest)), strict=False)
    return [{**line, "line": line["line"] | style} for line, style in pairs][::-1]


def faint(line: Trace) -> Trace:
    return line | {"line": line["line"] | {"color": theme.colour("series-8"), "width": 1}, "opacity": 0.7}


def pr_band(table: CountTable) -> Trace:
    """The 95% interval of precision at each threshold."""
    return _band(table, "recall", "precision")


def roc_band(table: CountTable) -> Trace:
    """The 95% interval of recall at each threshold."""
    return _band(table, "false_alarm_rate", "recall")


def _band(table: CountTable, x_key: str, y_key: str) -> Trace:
    thresholds = curve_thresholds(table)[1:]
    x = METRICS[x_key].compute(table.at(thresholds))
    low, high = metric_interval(table, y_key, thresholds)
    keep = theme.visible(x, low, high)
    return theme.band(x[keep], low[keep], high[keep])


def pr_chart(traces: Sequence[Trace], prevalence: float | None) -> Figure:
    """Chance is the prevalence; pass None for curves that do not share one."""
    axes = theme.share_axis("Positives caught (recall)"), theme.share_axis("Flags that are right (precision)")
    if prevalence is None:
        return theme.figure(traces, *axes)
    side = "bottom" if prevalence < 0.5 else "top"
    return theme.figure(
        [*traces, theme.guide([0, 1], [prevalence, prevalence], "Chance")],
        *axes,
        annotations=[theme.note("chance", 0.02, prevalence, xanchor="left", yanchor=side)],
    )


def roc_chart(traces: Sequence[Trace]) -> Figure:
    return theme.against_chance(traces, "Negatives flagged (false-alarm rate)", "Positives caught (recall)")


def sweep_chart(table: CountTable, axis: ScoreAxis, keys: Collection[str] = SWEEP_STYLES) -> Figure:
    """Any of precision, recall and F1, with exact values at every pixel along the slider."""
    counts = table.at(axis.score_at(POSITIONS))
    traces = [
        theme.line(POSITIONS, METRICS[key].compute(counts).round(4), METRICS[key].name, shade, dash=dash)
        for key, (shade, dash) in SWEEP_STYLES.items()
        if key in keys
    ]
    return theme.figure(traces, axis.layout("Threshold"), theme.share_axis(""))
