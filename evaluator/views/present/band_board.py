"""Present with a review band: the three calls in the audience's own words."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evaluator.board.format import Board
from evaluator.stats.choice.band import Band
from evaluator.tasks.aim import Aim
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.review import one_cut_for
from evaluator.tasks.words import Options, Words, counted
from evaluator.views.band import cost_frames, money_unit
from evaluator.views.panels import Panels
from evaluator.views.present.crowd import Crowd
from evaluator.views.present.gains import Baseline
from evaluator.views.present.present_board import crowd_board, prices
from evaluator.views.prices import reviewers


def band_words(words: Words, task: BinaryTask) -> Words:
    """The two verbs must differ, or the calls could not be told apart."""
    filled = words.filled(task.dataset)
    return replace(filled, action="flag") if filled.action == filled.review else filled


def band_expectation(crowd: Crowd, words: Words, band: Band) -> str:
    """The screen's main sentence, at one pair of cuts."""
    below, above = crowd.at(band.low), crowd.at(band.high)
    acted, cleared = above.tp + above.fp, below.fn + below.tn
    return (
        f"Of every {counted(crowd.size, words.case)} we {words.action} {acted:,.0f}, "
        f"{words.review} {crowd.size - acted - cleared:,.0f} and clear {cleared:,.0f}. "
        f"Those cleared include {below.fn:,.0f} of the {counted(crowd.positives, words.positive)}."
    )


def present_band_board(
    task: BinaryTask,
    words: Words,
    options: Options,
    include: Iterable[float] = (),
    stretched: bool | None = None,
    tuned: tuple[float, ...] = (),
    aim: Aim | None = None,
) -> Board:
    """`tuned` are cuts that were chosen on this data, whose figures therefore flatter them."""
    aim = aim if aim and aim.is_for_band else None
    panels = Panels.of(task, [*include, *(aim.cuts if aim else ())], stretched)
    crowd, words, stops = Crowd.of(task, aim), band_words(words, task), panels.control.values
    counts, one_cut = crowd.at(stops), one_cut_for(task, None)
    frames = cost_frames(task.costs, stops, one_cut)
    frames |= {"n_tp": counts.tp, "n_fp": counts.fp, "n_flagged": counts.tp + counts.fp}
    frames["untuned"] = ~np.isin(stops, tuned)
    if (today := Baseline.of(crowd, words, options)) and today.cost is not None:
        frames["today"] = [today.cost]
    if aim:
        frames |= {"there": aim.is_at(aim.recommended, stops), "there_too": aim.is_at(aim.review_from, stops)}
    return crowd_board(
        "views/present/band.html",
        panels,
        crowd,
        words,
        frames,
        prices=prices(crowd, words, has_band=True),
        reviewers=reviewers(task.scenario),
        money=money_unit(task.scenario.currency),
        has_one_cut=one_cut is not None,
        aim=aim,
        today=today,
    )
