"""The Over time section of Diagnose, and the offer of recent rows that drift brings."""

from functools import partial

import streamlit as st

from evaluator.stats.choice.band_search import shares_at_threshold
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.timeline import Timeline, timeline
from evaluator.ui.session.loading import narrow
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import mount
from evaluator.views.diagnose.time_board import time_board


def show(visitor: Visitor, line: Timeline) -> None:
    goal = visitor.settings.goal
    wanted = shares_at_threshold(parse_goal(goal), visitor.settings.scenario) if goal else ()
    lower = visitor.rule.review_from
    mount.threshold_board(
        visitor, "time", partial(time_board, line, wanted, review_from=lower), wanted, lower
    )


def offer_recent_rows(visitor: Visitor) -> None:
    line = timeline(visitor.binary) if visitor.binary else None
    if line and line.drift and not line.task.source.structure.splits:
        label = f"Use only the rows from {line.parts[line.drift.steady_from].label} on"
        st.button(label, key="recent-rows", on_click=narrow, args=(visitor, line.recent))
