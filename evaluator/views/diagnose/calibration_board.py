"""Are the scores probabilities? The reliability diagram, four summaries, and the decision curve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.charts.decision_aids import BASELINES, in_sight
from evaluator.charts.probabilities import decision_curve, reliability_chart
from evaluator.stats.arrays import ROUNDING
from evaluator.stats.calibration.reliability import Reliability, isotonic, reliability
from evaluator.stats.choice.benefit import net_benefit, net_benefit_of_flagging_all
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import CATALOGUE
from evaluator.tasks.point import WITH_INTERVALS, Point
from evaluator.tasks.recalibrated import RecalibratedTask
from evaluator.views.panels import Panels, count_frames
from evaluator.views.prices import times
from evaluator.views.render import board


@dataclass(frozen=True)
class Summary:
    key: str
    name: str
    meaning: str
    value: str
    #: What to hold it against, or why it is undefined.
    note: str
    interval: str = ""
    #: The same from before a recalibration, with any interval.
    before: str = ""


def calibration_board(
    task: BinaryTask, include: Iterable[float] = (), stretched: bool | None = None
) -> Board:
    panels = Panels.of(task, include, stretched)
    table, control = panels.table, panels.control
    if not task.has_probabilities:
        ends = [f"{end:.4g}" for end in table.score_range]
        return board("views/diagnose/uncalibrated.html", control, {}, panels=panels, ends=ends)
    curve, steps = decision_curve(table, panels.axis), isotonic(table)
    benefit = net_benefit(table, control.values)
    frames: Frames = count_frames(panels.counts) | {
        "benefit": formats.each(_small, benefit),
        "benefit_at": in_sight(benefit, curve),
        "benefit_of_all": formats.each(_small, net_benefit_of_flagging_all(table, control.values)),
        "trade": formats.each(_trade, control.values),
    }
    binnings = {"size": reliability(table), "width": reliability(table, equal_width=True)}
    was = task.original if task.recalibration and task.original.has_probabilities else None
    before = {name: reliability(was.table, equal_width=name == "width") for name in binnings if was}
    choices = [("size", "Equal sizes"), ("width", "Equal widths")]
    # Under a rare event, bins of equal size pile up in a corner, so the others come first.
    if (panels.axis.position(binnings["size"].mean_score) < 0.1).mean() > 0.75:
        choices.reverse()
    return board(
        "views/diagnose/calibration.html",
        control,
        frames,
        panels=panels,
        summaries=summaries(task, was),
        change=(_change(task), task.how) if isinstance(task, RecalibratedTask) else None,
        shows_before=bool(before),
        binnings={
            name: (bins, verdict(bins), reliability_chart(bins, steps, panels.axis, before.get(name)))
            for name, bins in binnings.items()
        },
        choices=dict(choices),
        curve=curve,
        baselines=BASELINES,
    )


def verdict(bins: Reliability) -> str:
    """What the diagram shows. One bin in twenty strays by chance, but not far."""
    scored, found = (
        formats.percent(float(np.average(shares, weights=bins.weight)))
        for shares in (bins.mean_score, bins.observed)
    )
    opening = f"The scores average {scored}, and {found} of cases are positive."
    strays = {
        "high": int((bins.mean_score > bins.high + ROUNDING).sum()),
        "low": int((bins.mean_score < bins.low - ROUNDING).sum()),
    }
    all_bins = formats.plural(len(bins.weight), "bin")
    if found_off := [f"too {way} in {number}" for way, number in strays.items() if number]:
        by_chance = sum(strays.values()) == 1 and not bins.is_off.any()
        excuse = ", as can happen by chance" if by_chance else ""
        return f"{opening} They look {' and '.join(found_off)} of {all_bins}{excuse}."
    return f"{opening} In no bin do they stray further than chance allows."


def _change(task: RecalibratedTask) -> str:
    """What a recalibration did."""
    if not task.before.has_probabilities:
        return "The scores were not probabilities before."
    before, after = (each.calibration.brier for each in (task.before, task))
    way = "improved" if after < before else "did not help: it took"
    return f"Recalibrating {way} the Brier score from {_small(before)} to {_small(after)}."


def _figure(task: BinaryTask, key: str) -> tuple[str, str]:
    """With its 95% interval, where it has one."""
    point = Point(task, task.default_rule)
    if key not in WITH_INTERVALS:
        return _small(getattr(point, key)), ""
    return formats.decimal(getattr(point, key)), " to ".join(
        f"{end:z.2f}" for end in point.interval(key) if not math.isnan(end)
    )


def summaries(task: BinaryTask, before: BinaryTask | None = None) -> list[Summary]:
    result, share = task.calibration, task.table.prevalence
    entropy = -sum(part * math.log(part) for part in (share, 1 - share) if part > 0)
    guess = f"Lower is better. Scoring everyone {formats.percent(share)} gives"
    notes = {
        "brier": f"{guess} {_small(share * (1 - share))}.",
        "log_loss": f"{guess} {_small(entropy)}.",
        "calibration_intercept": "Above 0, scores are too low; below, too high.",
        "calibration_slope": "Below 1, scores are too extreme; above, too timid.",
    }
    notes |= {key: f"Because {result.undefined[key]}." for key in notes if key in result.undefined}
    found = []
    for key, note in notes.items():
        name, meaning = CATALOGUE[key].name.removeprefix("Calibration ").capitalize(), CATALOGUE[key].meaning
        value, interval = _figure(task, key)
        was, its_interval = _figure(before, key) if before else ("", "")
        was += f" ({its_interval})" if its_interval else ""
        found.append(Summary(key, name, meaning, value, note, interval, was))
    return found


def _small(value: float) -> str:
    """Rare events give small figures, which need more than three decimals to be told apart."""
    return f"{value:#.3g}" if 0.0001 <= abs(value) < 0.02 else formats.decimal(value)


def _trade(threshold: float) -> str:
    """The exchange rate that a threshold on probabilities implies."""
    if not 0 <= threshold < 1:
        return "Net benefit is defined for thresholds from 0 to below 1."
    if threshold == 0:
        return "This threshold treats false alarms as free."
    odds = (1 - threshold) / threshold
    worth = times(max(odds, 1 / odds))
    if worth == "1":
        return "This threshold weighs a catch and a false alarm alike."
    one, many = ("catch", "false alarms") if odds > 1 else ("false alarm", "catches")
    return f"This threshold weighs one {one} as {worth} {many}."
