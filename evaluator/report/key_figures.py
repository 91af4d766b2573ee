"""The first page's figures: the catches, the false alarms and the cost, each given once with its range."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from evaluator.formats import money
from evaluator.tasks.held_out import basis
from evaluator.tasks.point import Point
from evaluator.tasks.words import Words, counted, inflected
from evaluator.views.present.crowd import Crowd


@dataclass(frozen=True)
class KeyFigure:
    #: "tp", "fp" or "cost".
    key: str
    value: str
    meaning: str
    ranges: list[str]


def key_figures(point: Point, crowd: Crowd, words: Words) -> list[KeyFigure]:
    """As tested, so that they agree with the options. A positive that a band sends to review is caught."""

    def figure(cell: str, cut: float, rate: str, whole: int, meaning: str) -> KeyFigure:
        value, rates = float(getattr(crowd.at(cut), cell)), _expected(point, rate)
        expected = rates and (math.floor(rates[0] * whole), math.ceil(rates[1] * whole))
        ranges = _ranges(value, list(map(float, crowd.likely(cell, cut))), expected, _whole)
        return KeyFigure(cell, _whole(value), meaning, ranges)

    caught = f"of {counted(crowd.positives, words.positive)} caught{' or reviewed' * bool(point.review)}"
    alarms = inflected("false alarm", float(crowd.at(point.threshold).fp))
    among = f"{alarms} among {counted(crowd.negatives, words.negative)}"
    found = [
        figure("tp", point.rule.cuts[0], "recall", crowd.positives, caught),
        figure("fp", point.threshold, "false_alarm_rate", crowd.negatives, among),
    ]
    if point.review.is_priced if point.review else point.task.scenario.has_costs:
        found.append(_cost(point, counted(crowd.volume, words.case)))
    return found


def about_ranges(point: Point, words: Words) -> str:
    opening = (
        f"The figures are from the test. The 95% ranges are for the long run on new {inflected(words.case)}"
    )
    if point.expected:
        return f"{opening}. They are {basis(point.expected)}, and so allow for the tuning."
    if point.task.flatters(point.rule):
        return f"{opening}. The threshold was picked to suit the test, so expect a little worse."
    return f"{opening}."


def _cost(point: Point, volume: str) -> KeyFigure:
    costs, band, currency = point.task.costs, point.review, point.task.scenario.currency
    total = band.cost if band else float(costs.at(point.threshold))
    sign, name = (-1, "net gain") if total < 0 else (1, "cost")
    tested, expected = (
        sorted(sign * float(end) for end in limits or ())
        for limits in (
            band.interval("cost") if band else costs.interval(point.threshold),
            _expected(point, "cost"),
        )
    )
    written = partial(money, currency=currency)
    return KeyFigure(
        "cost", written(abs(total)), f"{name} for {volume}", _ranges(abs(total), tested, expected, written)
    )


def _expected(point: Point, key: str) -> tuple[float, float] | None:
    """The range that allows for tuning, where there was any."""
    found = point.expected.metrics.get(key) if point.expected else None
    return None if found is None or math.isnan(found.low + found.high) else (found.low, found.high)


def _ranges(
    value: float, tested: Sequence[float], expected: Sequence[float] | None, written: Callable[[float], str]
) -> list[str]:
    """Under drift, what to expect can lie wholly to one side of the test's figure, which then has its own."""

    def span(limits: Sequence[float]) -> str:
        return " to ".join(dict.fromkeys(map(written, limits)))

    if not expected or expected[0] <= value <= expected[1]:
        return [f"Likely on new data: {span(expected or tested)}"]
    side = "lower" if value > expected[1] else "higher"
    return [f"In the test: {span(tested)}", f"Likely {side} on new data: {span(expected)}"]


def _whole(count: float) -> str:
    return f"{count:,.0f}"
