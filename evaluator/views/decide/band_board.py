"""Decide with a review band: the best pair of cuts, and both handles over the scores."""

from collections.abc import Iterable

from evaluator.board.format import Board
from evaluator.board.stops import threshold_label
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.stats.metrics import METRICS
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.review import one_cut_for
from evaluator.views.band import cost_frames, money_unit
from evaluator.views.decide.decide_board import Unmet, any_answer
from evaluator.views.panels import Panels, count_frames, metric_texts
from evaluator.views.prices import assumptions, reviewers
from evaluator.views.render import board


def band_board(
    task: BinaryTask,
    include: Iterable[float] = (),
    stretched: bool | None = None,
    choice: Choice | Unmet | None = None,
    outlook: Outlook | str | None = None,
) -> Board:
    """Takes what `decide_board` takes."""
    chosen = choice if isinstance(choice, BandChoice) else None
    advised = [chosen.review_from, chosen.threshold] if chosen else []
    panels = Panels.of(task, [*include, *advised], stretched)
    counts, stops, table = panels.counts, panels.control.values, task.table
    volume, share = task.scenario.volume_of(table), METRICS["flagged"].compute(counts)
    one_cut = one_cut_for(task, chosen) if task.scenario.has_costs else None

    frames = count_frames(counts) | cost_frames(task.costs, stops, one_cut)
    frames |= {
        "n_tp": counts.tp,
        "n_fp": counts.fp,
        "share": share,
        "work": (share * volume).round(0 if volume >= 1000 else 6),
    }
    frames |= metric_texts(counts, ("npv", "recall", "precision", "specificity"))
    answer = None
    if chosen:
        answer = any_answer(task, chosen, outlook, stops)
        frames |= answer.pop("frames") | {"there_too": stops == chosen.review_from}
    return board(
        "views/decide/band.html",
        panels.control,
        frames,
        panels=panels,
        answer=answer,
        unmet=choice.reason if isinstance(choice, Unmet) else "",
        volume=volume,
        unit=money_unit(task.scenario.currency),
        one_cut="" if one_cut is None else threshold_label(one_cut, table),
        prices=assumptions(task.costs, has_band=True),
        reviewers=reviewers(task.scenario),
        is_tested=task.tuning is not task,
    )
