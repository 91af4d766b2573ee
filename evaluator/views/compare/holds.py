"""The slider that holds several models at one operating point."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from evaluator.board.format import Control
from evaluator.board.stops import pooled_table, threshold_control
from evaluator.charts.score_axis import ScoreAxis
from evaluator.inputs.cells import typed
from evaluator.stats.arrays import Floats
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.comparison.matching import Hold

_STOPS = 400


@dataclass(frozen=True)
class Held:
    name: str
    #: How each model's threshold follows from the slider.
    rule: str
    #: What is left for the models to differ in, in plain words.
    question: str


_CEILING = "Each model takes the lowest threshold that stays within this."
HOLDS: dict[Hold, Held] = {
    "threshold": Held("Threshold", "Every model flags scores at or above this.", "Right calls"),
    "recall": Held("Recall", "Each model takes the highest threshold that catches this.", "False alarms"),
    "false_alarm_rate": Held("False-alarm rate", _CEILING, "Positives caught"),
    "number_flagged": Held("Number flagged", _CEILING, "Positives caught"),
    "flagged": Held("Share flagged", _CEILING, "Positives caught"),
}


def hold_control(
    contest: Contest, hold: Hold, include: Iterable[float] = ()
) -> tuple[Control, dict[float, str]]:
    """The control, and the labels along its slider by position."""
    first = contest.tables[0]
    if hold == "threshold":
        pooled = pooled_table(contest.tables)
        axis = ScoreAxis.of(pooled)
        return threshold_control(pooled, axis, include, 2 * _STOPS), axis.labels()

    # Useful false-alarm rates and numbers flagged are small, so the slider's low end is stretched.
    power = 1 if hold == "recall" else 2 if first.prevalence > 0.05 else 4
    is_count = hold == "number_flagged"
    top = float(np.ceil(round(first.total, 6))) if is_count else 1.0

    def at(positions: Floats, digits: int) -> Floats:
        values = np.array([float(f"{value:.{digits}g}") for value in top * positions**power])
        is_whole = is_count and not first.sampled
        return np.unique(np.minimum(values.round(0 if is_whole else 5), top))

    def label(value: float) -> str:
        return f"{value:.10g}" if is_count else f"{100 * value:.10g}%"

    even = np.linspace(0, 1, _STOPS // 2 + 1 if power == 1 else _STOPS)
    stops = np.union1d(at(even, 3 if power == 1 else 2), [top, *include])
    control = Control(
        HOLDS[hold].name, stops, list(map(label, stops)), np.minimum(stops / top, 1) ** (1 / power), top
    )
    marks = np.union1d(at(np.linspace(0, 0.8, 5), 1), [top])
    return control, {(mark / top) ** (1 / power): label(mark) for mark in marks.tolist()}


def typed_target(hold: Hold, total: float, text: str) -> float:
    """What was typed in the slider's box, for any hold but the threshold."""
    if hold != "number_flagged":
        return typed.percentage(text)
    value, is_cases = typed.cases_or_share(text)
    return float(min(value, np.ceil(total)) if is_cases else np.floor(value * total + 1e-9))
