"""The Decide screen: one recommendation, what to expect of it, and the evidence along the slider."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.board.stops import threshold_label
from evaluator.charts import decision_aids, theme
from evaluator.formats import money
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.choice.benefit import gains
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import Goal, Requirement
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.stats.counts import CELLS
from evaluator.stats.curves import curve_thresholds
from evaluator.stats.metrics import METRICS, MatrixMetric
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.held_out import basis, tuning_rows
from evaluator.views.decide import advice, band_advice
from evaluator.views.panels import Panels, count_frames, metric_frames
from evaluator.views.prices import assumptions, priced
from evaluator.views.rates import row_frames
from evaluator.views.render import board

#: What one piece of the template needs, with its columns under "frames".
_Part = dict[str, Any]
_STYLES = (("accent", "solid", 2.75), ("series-2", "dash", 1.5), ("series-3", "dot", 1.5))
#: The cost ratios that the scale under the answer spans, as powers of ten each side of 1.
_DECADES = 3
_MISS_RATE = MatrixMetric(
    key="missed", name="Miss rate", unit="share", compute=lambda counts: 1 - METRICS["recall"].compute(counts)
)


@dataclass(frozen=True)
class Unmet:
    """A goal that has no answer on this data."""

    goal: Goal
    reason: str


def decide_board(
    task: BinaryTask,
    include: Iterable[float] = (),
    stretched: bool | None = None,
    choice: Choice | Unmet | None = None,
    outlook: Outlook | str | None = None,
) -> Board:
    """`outlook` may be text that says why there is none, or none yet.

    It lives in the frames alone, so that it can arrive during a drag and leave the slider in hand.
    """
    chosen = choice if isinstance(choice, Choice) else None
    panels = Panels.of(task, [*include, chosen.threshold] if chosen else include, stretched)
    costs, has_scores = task.costs, task.has_scores
    goal = choice.goal if choice else Goal("cost" if costs.scenario.has_costs else "f_beta")
    by_cost = goal.objective == "cost" and costs.scenario.has_costs
    parts = {
        "answer": _answer(task, chosen, outlook, panels) if chosen else None,
        "goal": _goal(goal, chosen, panels, costs.volume) if has_scores and not by_cost else None,
        "cost": _cost(costs, panels) if costs.scenario.has_costs else None,
        "splits": _splits(task, panels) if has_scores and task.tuning is not task else None,
        "gain": _gain(panels) if has_scores and panels.table.has_both_classes else None,
    }
    frames = count_frames(panels.counts)
    for part in filter(None, parts.values()):
        frames |= part.pop("frames")
    return board(
        "views/decide/decide.html",
        panels.control,
        frames,
        panels=panels,
        has_scores=has_scores,
        unmet=choice.reason if isinstance(choice, Unmet) else "",
        **parts,
    )


def _curves(goal: Goal) -> list[MatrixMetric]:
    """The objective, and what is traded for it."""
    if goal.objective == "eer":
        return [_MISS_RATE, METRICS["false_alarm_rate"]]
    if goal.objective == "cost":
        goal = replace(goal, objective="f_beta")
    objective = METRICS.get(goal.objective)
    if not (objective and objective.is_share):
        objective = MatrixMetric(key="objective", name=goal.objective_name, compute=goal.measure)
    traded = ["recall", "specificity" if goal.objective == "youden" else "precision"]
    keys = dict.fromkeys([wanted.key for wanted in _charted(goal)] or traded)
    return [objective, *(METRICS[key] for key in keys if key != goal.objective)][: len(_STYLES)]


def _charted(goal: Goal) -> list[Requirement]:
    """Those that fit a scale that ends at 1."""
    return [
        wanted for wanted in goal.requirements if wanted.key in METRICS and METRICS[wanted.key].highest == 1
    ]


def _goal(goal: Goal, choice: Choice | None, panels: Panels, volume: float) -> _Part:
    curves, along = _curves(goal), panels.table.at(panels.axis.score_at(decision_aids.POSITIONS))
    styled = list(zip(curves, _STYLES, strict=False))
    traces = [
        theme.line(
            decision_aids.POSITIONS, curve.compute(along).round(4), curve.name, shade, dash=dash, width=width
        )
        for curve, (shade, dash, width) in reversed(styled)
    ]
    drawn = {curve.key for curve in curves}
    wanted = [each.as_share_of(volume) for each in _charted(goal) if each.key in drawn]
    traces[:0] = [theme.guide([0, 1], [each.bound] * 2, "Required") for each in wanted]
    needed = np.nanmin([1, *(curve.compute(choice.counts) for curve in curves)]) if choice else 1
    as_shares = all(curve.is_share for curve in curves)
    figure = decision_aids.goal_chart(traces, panels.axis, float(needed), as_shares=as_shares)
    frames: Frames = {}
    for curve in curves:
        values = curve.compute(panels.counts)
        frames[curve.key] = formats.each(curve.written, values)
        frames[f"{curve.key}_height"] = decision_aids.in_sight(values, figure)
    return {"frames": frames, "figure": figure, "curves": styled, "wanted": wanted}


def _splits(task: BinaryTask, panels: Panels) -> _Part:
    rows = {"Validation": ("for tuning", task.tuning.table), "Test": ("for judging", task.table)}
    keys = ("recall", "precision", "flagged")
    frames: Frames = {}
    for row, (_, table) in enumerate(rows.values()):
        frames |= row_frames(row, table, panels.control.values, keys)
    return {"frames": frames, "rows": rows, "rates": [METRICS[key] for key in keys]}


def any_answer(task: BinaryTask, choice: Choice, outlook: Outlook | str | None, stops: Floats) -> _Part:
    """What `answer.html` shows, of one cut or of a review band."""
    wording: ModuleType = band_advice if isinstance(choice, BandChoice) else advice
    known = outlook if isinstance(outlook, Outlook) else None
    forecasts = wording.forecasts(choice, known)
    frames: Frames = {
        "there": stops == choice.threshold,
        "basis": [
            f"Tuning flatters a threshold, so these are {basis(known)}, with 95% ranges." if known else ""
        ],
        "outlook_note": [outlook if isinstance(outlook, str) else ""],
    }
    for number, forecast in enumerate(forecasts):
        frames |= {f"expected_{number}": [forecast.expected or "–"], f"range_{number}": [forecast.range]}
    return {
        "frames": frames,
        "choice": choice,
        "recommendation": wording.recommendation(choice),
        "reasons": wording.reasons(choice, tuning_rows(task)),
        "tuned_on": tuning_rows(task),
        "forecasts": forecasts if outlook else [],
    }


def _answer(task: BinaryTask, choice: Choice, outlook: Outlook | str | None, panels: Panels) -> _Part:
    answer = any_answer(task, choice, outlook, panels.control.values)
    frames, label = answer["frames"], threshold_label(choice.threshold, choice.table)
    frames["go"] = np.where(
        frames["there"], f"✓ The slider is at {label}", f"Move the slider to {label}"
    ).tolist()
    frames |= {"good_from": [None], "good_to": [None], "no_outlook": [not isinstance(outlook, Outlook)]}
    if isinstance(outlook, Outlook):
        frames["good_from"], frames["good_to"] = panels.axis.position(outlook.thresholds).round(5)[:, None]
        frames["outlook_note"] = [advice.about_as_good(choice, outlook)]
    ratios = advice.CostRatios.of(choice)
    return answer | {
        "label": label,
        "position": round(float(panels.axis.position(choice.threshold)), 5),
        "ratios": str(ratios),
        "barred": _barred(choice, panels),
        "scale": None if math.isnan(ratios.low) else _ratio_scale(ratios),
    }


def _barred(choice: Choice, panels: Panels) -> list[tuple[float, float]]:
    """Where along the slider the cheapest threshold may not lie, since the cost chart cannot show why."""
    if choice.goal.objective != "cost":
        return []
    stops, counts = panels.control.values, choice.table.at(panels.control.values)
    fails = np.zeros(len(stops), dtype=bool)
    for wanted in choice.in_effect:
        fails |= ~wanted.holds(
            choice.costs.at(stops) if wanted.key == "cost" else METRICS[wanted.key].compute(counts)
        )
    ends = np.flatnonzero(np.diff(fails, prepend=False, append=False)).clip(max=len(stops) - 1)
    return [(start, end) for start, end in panels.control.positions[ends].round(5).reshape(-1, 2).tolist()]


def _ratio_scale(ratios: advice.CostRatios) -> dict[str, Any]:
    """Places along a logarithmic scale, from 0 to 1."""
    values = np.array([ratios.low, ratios.high, ratios.assumed])
    powers = np.log10(values[(values > 0) & np.isfinite(values)])
    decades = math.ceil(np.abs(powers).max(initial=_DECADES))
    with np.errstate(divide="ignore"):
        low, high, assumed = (np.log10(values) / decades / 2 + 0.5).clip(0, 1).round(4).tolist()
    step = math.ceil(decades / _DECADES)
    ticks = {
        power / decades / 2 + 0.5: f"{10.0**power:,g}×"
        for power in range(-decades, decades + 1)
        if not power % step
    }
    return {"low": low, "high": high, "assumed": None if math.isnan(assumed) else assumed, "ticks": ticks}


def _cost(costs: Costs, panels: Panels) -> _Part:
    write = partial(money, currency=costs.scenario.currency)
    figure, parts = decision_aids.cost_chart(costs, panels.axis), costs.by_outcome(panels.control.values)
    frames: Frames = {f"{cell}_cost": formats.each(write, getattr(parts, cell)) for cell in CELLS}
    frames["cost"] = formats.each(write, parts.sum())
    frames["cost_at"] = decision_aids.in_sight(parts.sum(), figure)
    baselines = []
    for name, (threshold, shade, dash) in decision_aids.BASELINES.items():
        total = costs.at(threshold)
        off_chart = bool(np.isnan(decision_aids.in_sight(total, figure)))
        baselines.append((name, write(float(total)), off_chart, shade, dash))
    return {
        "frames": frames,
        "figure": figure,
        "baselines": baselines,
        "priced": priced(costs.scenario),
        "assumptions": assumptions(costs),
    }


def _gain(panels: Panels) -> _Part:
    curve = gains(panels.table, curve_thresholds(panels.table))
    lift, lift_chart = gains(panels.table, panels.control.values).lift, decision_aids.lift_chart(curve)
    frames = metric_frames(panels.counts, ("flagged", "recall"))
    frames["lift"] = formats.each(
        lambda times: formats.UNDEFINED if math.isnan(times) else f"{times:,.2f}×", lift
    )
    frames["lift_at"] = decision_aids.in_sight(lift, lift_chart)
    return {
        "frames": frames,
        "gain": decision_aids.gain_chart(curve, panels.table.prevalence),
        "lift": lift_chart,
    }
