"""The pages' boards that apply to a result, cut to the same stops so that they share one threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluator.board.format import Board, Control
from evaluator.inputs.dataset import Source
from evaluator.notices import Notice, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.band_search import shares_at_threshold
from evaluator.stats.groups.grouping import is_id
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.tasks.settings import SECTIONS
from evaluator.tasks.timeline import timeline
from evaluator.views.compare.compare_board import compare_board
from evaluator.views.decide.band_board import band_board
from evaluator.views.decide.decide_board import decide_board
from evaluator.views.diagnose import time_board
from evaluator.views.diagnose.calibration_board import calibration_board
from evaluator.views.diagnose.groups_board import groups_board
from evaluator.views.explore.explore_board import explore_board
from evaluator.views.overview import overview
from evaluator.views.panels import Panels
from evaluator.views.present.band_board import present_band_board
from evaluator.views.present.present_board import present_board

_MOST_STOPS = 1000
#: For all boards together. With plotly.js and the typeface, that keeps a report under 3 MB.
_MOST_BYTES = 650_000


@dataclass(frozen=True)
class Section:
    title: str
    board: Board
    #: Where its slider starts, if it has one of its own. Otherwise it follows the threshold.
    own_start: float | None = None


def sections_on_offer(result: Result) -> list[str]:
    """Those of `SECTIONS` that the data calls for. No board is built to find out."""
    if (point := result.point) is None:
        return ["metrics"]
    task = point.task
    has_splits = task.has_scores and task.tuning is not task
    applies = {
        "plain": True,
        "metrics": True,
        "goal": point.review or point.choice or task.scenario.has_costs or has_splits,
        "time": timeline(task),
        "calibration": task.has_probabilities,
        "models": len(task.names) > 1 or result.rivals,
        "groups": task.source.group_column is not None,
    }
    return [name for name in SECTIONS if applies[name]]


def sections(result: Result) -> tuple[list[Section], list[Notice]]:
    """With the notices that only these boards give rise to."""
    notices: list[Notice] = []
    picked = result.settings.sections
    wanted = [name for name in sections_on_offer(result) if picked is None or name in picked]
    if not wanted:
        return [], notices
    if point := result.point:
        line = timeline(point.task)
        most = time_board.most_stops(line) if line else _MOST_STOPS
        stops = Panels.of(point.task, result.marked, most_stops=most).control.values
        found = list(_two_classes(result, point, wanted, stops.tolist(), notices))
    else:
        found = [Section(f"Every {result.task.part}", overview(result))]
        stops = found[0].board.control.values
    while True:
        cut = [
            each if each.own_start is not None else replace(each, board=_at(each.board, stops))
            for each in found
        ]
        fewer = np.union1d(stops[::2], np.intersect1d(stops, [*result.marked, stops[-1]]))
        if sum(len(each.board.packed) for each in cut) <= _MOST_BYTES or len(fewer) == len(stops):
            return cut, notices
        stops = fewer


def _two_classes(
    result: Result, point: Point, wanted: list[str], stops: Sequence[float], notices: list[Notice]
) -> Iterator[Section]:
    task, settings = point.task, result.settings
    if "plain" in wanted:
        yield Section(SECTIONS["plain"], _plain_words(result, point, stops))
    if "goal" in wanted and point.review:
        yield Section("Review band", band_board(task, stops, choice=point.choice, outlook=point.expected))
    if "metrics" in wanted:
        yield Section(
            SECTIONS["metrics"] + " at the threshold" * bool(point.review), explore_board(task, stops)
        )
    if "goal" in wanted and not point.review:
        yield _goal_and_costs(point, stops)
    if "time" in wanted and (line := timeline(task)):
        required = shares_at_threshold(result.aim.goal, task.scenario) if result.aim else ()
        yield Section(
            SECTIONS["time"], time_board.time_board(line, required, stops, review_from=point.review_from)
        )
    if "calibration" in wanted:
        yield Section(SECTIONS["calibration"], calibration_board(task, stops))
    if "models" in wanted and (lineup := result.lineup) and lineup.has_both_classes:
        hold, target = lineup.operating_point(point.threshold, settings.view)
        start = None if hold == "threshold" else target
        yield Section(
            SECTIONS["models"],
            compare_board(lineup, hold, stops if start is None else [start], settings.view.models_seen),
            start,
        )
    if "groups" in wanted and (column := task.source.group_column) is not None:
        if _names_cases(task.source, column):
            notices.append(
                Notice("groups_left_out", f"{quoted(column)} holds ids, so its groups are left out.")
            )
        else:
            yield Section(SECTIONS["groups"], groups_board(task, column, stops))


def _plain_words(result: Result, point: Point, stops: Sequence[float]) -> Board:
    task, settings, is_tuned = point.task, result.settings, point.task.flatters(point.rule)
    if point.review:
        cuts = point.rule.cuts if is_tuned else ()
        return present_band_board(task, settings.words, settings.options, stops, tuned=cuts, aim=result.aim)
    tuned = point.threshold if is_tuned else None
    return present_board(task, settings.words, settings.options, stops, tuned=tuned, aim=result.aim)


def _goal_and_costs(point: Point, stops: Sequence[float]) -> Section:
    task, choice = point.task, point.choice
    if task.scenario.has_costs:
        title = "Goal and costs" if choice else "Costs"
    else:
        title = "Goal" if choice else "Validation and test"
    return Section(title, decide_board(task, stops, choice=choice, outlook=point.expected))


def _names_cases(source: Source, column: str) -> bool:
    """Other numbers that never repeat are shown only as ranges."""
    values = source.column(column)
    return column == source.id_column or (values.dtype.kind not in "iuf" and is_id(values))


def _at(board: Board, stops: Floats) -> Board:
    control = board.control
    kept = np.flatnonzero(np.isin(control.values, stops)).tolist()
    frames = {
        name: column[kept] if isinstance(column, np.ndarray) else [column[stop] for stop in kept]
        for name, column in board.frames.items()
    }
    labels, asides = ([texts[stop] for stop in kept if texts] for texts in (control.labels, control.asides))
    cut = Control(control.name, control.values[kept], labels, control.positions[kept], asides=asides)
    return Board(board.html, cut, frames)
