"""The Present screen: a threshold's results in the audience's own words, with no metric named."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.board.stops import threshold_label
from evaluator.formats import money
from evaluator.stats.arrays import Floats
from evaluator.stats.metrics import METRICS
from evaluator.tasks.aim import Aim
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.timeline import timeline
from evaluator.tasks.words import Options, Words, counted, inflected
from evaluator.views.panels import Panels, count_frames, from_to
from evaluator.views.present.crowd import RATES, Crowd
from evaluator.views.present.gains import gains, pinned
from evaluator.views.prices import assumptions
from evaluator.views.render import board

_MOST_DOTS = 2000


@dataclass(frozen=True)
class Block:
    """One class in the picture."""

    title: str
    cases: int
    #: For each dot, the highest threshold that flags it.
    dots: list[float]


def present_board(
    task: BinaryTask,
    words: Words,
    options: Options,
    include: Iterable[float] = (),
    stretched: bool | None = None,
    tuned: float | None = None,
    aim: Aim | None = None,
) -> Board:
    """`tuned` is a threshold that was chosen on this data, whose figures therefore flatter it."""
    options = options if task.has_scores else {}
    advised = [] if aim is None or aim.recommended is None else [aim.recommended]
    panels = Panels.of(task, [*include, *options.values(), *advised], stretched)
    crowd, words, stops = Crowd.of(task, aim), words.filled(task.dataset), panels.control.values
    counts, write = crowd.at(stops), partial(money, currency=task.scenario.currency)
    frames: Frames = {"alarms": formats.each(partial(inflected, "false alarm"), counts.fp)}
    frames |= {
        f"at_{n}": np.where(stops == at, "true", "false").tolist() for n, at in enumerate(options.values())
    }
    if aim:
        departures = aim.departures(stops)
        frames["departure"] = [text or f"✓ Recommended, for {aim.goal.name}." for text in departures]
        frames["on_aim"] = [not text for text in departures]
    if task.scenario.has_costs:
        totals = task.costs.at(stops)
        frames["cost"] = formats.each(lambda total: write(abs(total)), totals)
        frames["cost_name"] = np.where(totals < 0, "Net gain", "Cost").tolist()
        frames["saving"] = formats.each(
            lambda gap: (
                f"{write(abs(gap))} {'worse' if gap > 0 else 'better'} than" if gap else "The same as"
            ),
            totals - task.costs.at(np.inf),
        )
    if has_gain := bool(options) or task.scenario.has_costs:
        frames["gain"] = gains(crowd, words, options, stops)
    for cell, rate in RATES.items():
        portion = METRICS[rate].compute(panels.counts)  # as on the other pages, and not of the rounded counts
        frames[f"portion_{cell}"] = formats.each(formats.percent, portion)
        frames[f"portion_{cell}_at"] = portion.round(3)
    return crowd_board(
        "views/present/present.html",
        panels,
        crowd,
        words,
        frames | {"untuned": stops != tuned},
        has_scores=task.has_scores,
        prices=prices(crowd, words),
        reweighted=task.scenario.prevalence is not None or task.table.sampled,
        advised={threshold_label(threshold, task.table): threshold for threshold in advised},
        has_aim=aim is not None,
        has_gain=has_gain,
        options=pinned(crowd, words, options),
    )


def crowd_board(
    template: str, panels: Panels, crowd: Crowd, words: Words, frames: Frames, **context: Any
) -> Board:
    """Adds what Present has with or without a review band: the crowd's counts, their ranges and its dots."""
    stops, unit = panels.control.values, _cases_in_a_dot(crowd)
    counts = crowd.at(stops)
    numbers = {**vars(counts), "flagged": counts.tp + counts.fp, "cleared": counts.fn + counts.tn}
    frames = frames | count_frames(panels.counts)
    frames |= {f"crowd_{name}": formats.each(formats.count, each) for name, each in numbers.items()}
    for cell in ("tp", "fn", "fp"):
        frames[f"likely_{cell}"] = from_to(
            *(formats.each(formats.count, end) for end in crowd.likely(cell, stops))
        )
    context["lately"] = None
    if (line := timeline(crowd.task)) and line.drift and line.lately.table.has_both_classes:
        context["lately"] = line.lately.label
        recall = METRICS["recall"].compute(line.lately.table.at(stops))
        frames["missed_lately"] = formats.each(formats.count, (crowd.positives * (1 - recall)).round())
    blocks = _blocks(crowd, words, stops, unit)
    return board(
        template, panels.control, frames, words=words, crowd=crowd, unit=unit, blocks=blocks, **context
    )


def expectation(crowd: Crowd, words: Words, threshold: float) -> str:
    """The screen's main sentence, at one threshold."""
    at = crowd.at(threshold)
    return (
        f"Of every {counted(crowd.size, words.case)} we {words.action} {at.tp + at.fp:,.0f}, "
        f"catch {at.tp:,.0f} of the {counted(crowd.positives, words.positive)} and miss {at.fn:,.0f}."
    )


def prices(crowd: Crowd, words: Words, has_band: bool = False) -> str:
    return assumptions(crowd.task.costs, counted(crowd.volume, words.case), has_band)


def _cases_in_a_dot(crowd: Crowd) -> int:
    """1, 2, 5, 10 and so on: the least that lets every case be drawn."""
    units: Iterable[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(unit for unit in units if crowd.size / unit <= _MOST_DOTS)


def _blocks(crowd: Crowd, words: Words, stops: Floats, unit: int) -> list[Block]:
    """Both in full and at one scale, so that any two parts of the picture are in proportion."""
    counts, blocks = crowd.at(stops), []
    for noun, size, flagged in (
        (words.positive, crowd.positives, counts.tp),
        (words.negative, crowd.negatives, counts.fp),
    ):
        edges = np.linspace(0, size, round(size / unit) + 1)
        middles = (edges[:-1] + edges[1:]) / 2
        # The number of stops at which each dot is flagged, since fewer are flagged at each higher stop.
        reach = np.searchsorted(-flagged, -middles, "right")
        dots = np.append(np.nextafter(stops[0], -np.inf), stops)[reach].tolist()
        blocks.append(Block(counted(size, noun), size, dots))
    return blocks
