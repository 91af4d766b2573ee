"""What a decision rests on: a goal or a cost against the threshold, and cumulative gain and lift."""

import math
from collections.abc import Sequence

import numpy as np

from evaluator.charts import theme
from evaluator.charts.score_axis import ScoreAxis
from evaluator.charts.theme import Figure, Trace
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.benefit import Gains
from evaluator.stats.choice.costs import Costs

#: Every pixel along the slider.
POSITIONS = np.linspace(0, 1, 1001).round(3)
#: The two ways to do without a model: each one's threshold, colour and dash.
BASELINES = {"Flag nobody": (np.inf, "series-3", "dash"), "Flag everybody": (-np.inf, "series-2", "dot")}


def goal_chart(traces: Sequence[Trace], axis: ScoreAxis, lowest_needed: float, as_shares: bool) -> Figure:
    """Metrics along `POSITIONS`. Where they hug the top, their plunge at either end is left off the chart."""
    heights = np.array([np.nanquantile(np.append(trace["y"], 1), 0.03) for trace in traces])
    bottom = min(math.floor(4 * heights.min(initial=lowest_needed)) / 4, 0.75)
    room = (1 - bottom) * 0.03
    y = theme.axis("", bottom - room, 1 + room, tickformat=".0%" if as_shares else ".2f")
    return theme.figure(traces, axis.layout("Threshold"), y)


def cost_chart(costs: Costs, axis: ScoreAxis) -> Figure:
    thresholds = axis.score_at(POSITIONS)
    totals = costs.at(thresholds)
    ends = {name: float(costs.at(threshold)) for name, (threshold, _, _) in BASELINES.items()}
    traces = [theme.band(POSITIONS[::4], *costs.interval(thresholds[::4]))]
    traces += [
        theme.line([0, 1], [ends[name]] * 2, name, shade, dash=dash, width=1.5)
        for name, (_, shade, dash) in BASELINES.items()
    ]
    traces.append(theme.line(POSITIONS, totals, "Cost"))
    currency = theme.literal(costs.scenario.currency, 12)
    title = f"Total cost ({currency})" if currency else "Total cost"
    y = theme.axis(title, *_cost_range(totals, list(ends.values())), exponentformat="B")
    return theme.figure(traces, axis.layout("Threshold"), y)


def _cost_range(totals: Floats, baselines: list[float]) -> tuple[float, float]:
    """A ruinous baseline is left off the top, where it would flatten the part of the curve that matters."""
    least, most = min(float(totals.min()), *baselines), max(float(totals.max()), *baselines)
    bottom = min(least, 0)
    if useful := min(baselines) - bottom:
        most = min(most, bottom + 2 * useful)
    room = (most - bottom or 1) * 0.05
    return bottom - room, most + room


def gain_chart(gains: Gains, prevalence: float) -> Figure:
    perfect = theme.line([0, prevalence, 1], [0, 1, 1], "Perfect", "muted", width=1, dash="dot")
    gain = theme.thinned_line(gains.flagged, gains.gain, "Gain")
    return theme.against_chance([perfect, gain], "Cases flagged", "Positives caught (gain)")


def lift_chart(gains: Gains) -> Figure:
    top = float(np.nanmax(gains.lift))
    keep = theme.visible(gains.flagged, gains.lift / top)
    lift = theme.line(gains.flagged[keep].round(5), gains.lift[keep].round(4), "Lift")
    return theme.figure(
        [theme.guide([0, 1], [1, 1], "Chance"), lift],
        theme.share_axis("Cases flagged"),
        theme.axis("Times chance (lift)", -0.02 * top, 1.04 * top, ticksuffix="×"),
    )


def in_sight(values: Floats, figure: Figure) -> Floats:
    """Heights for a mark, undefined (which hides it) where it would leave the figure."""
    low, high = figure["layout"]["yaxis"]["range"]
    digits = 4 - math.floor(math.log10(high - low))
    return np.where((low <= values) & (values <= high), values.round(digits), np.nan)
