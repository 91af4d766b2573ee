"""Shows the answer to the visitor's goal at once, and what to expect of it when that is worked out."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evaluator.notices import InputError
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.held_out import expected_of
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import mount
from evaluator.ui.widgets.text import labelled
from evaluator.views.decide.band_board import band_board
from evaluator.views.decide.decide_board import Unmet, decide_board

_WORKING = "Working out what to expect on new data…"


def columns() -> list[DeltaGenerator]:
    """For the settings and the answer: side by side where there is room."""
    st.html(Path(__file__).with_name("decide_columns.css"))
    return list(st.container(key="decide").columns(2))


def show(visitor: Visitor, task: BinaryTask) -> None:
    choice = _answer(visitor) if task.has_scores else None
    known: list[Outlook | str] = visitor.remember(("outlook", choice), list)
    expected = known[0] if known else _WORKING

    def move(threshold: float, review_from: float | None = None) -> None:
        """To take the recommendation is to adopt its goal."""
        if (threshold, review_from) == recommended:
            visitor.change(goal=visitor.goal)
        visitor.move(threshold, review_from)

    rule = task.rule_of(choice) if isinstance(choice, Choice) else None
    recommended = (rule.threshold, rule.review_from) if rule else None
    build = partial(band_board if visitor.has_band else decide_board, task, choice=choice, outlook=expected)
    pressed = mount.threshold_board(
        visitor, "decide", build, visitor.has_band, choice, bool(known), on_move=move
    )
    # Pressed straight after typing, the button still held the earlier goal's answer.
    if pressed and rule and rule.cuts != visitor.rule.cuts:
        move(rule.threshold, rule.review_from)
        st.rerun()
    if isinstance(choice, Choice) and not known:
        # The board is on its way to the browser already, and its slider needs nothing more from Python.
        known.append(expected_of(task, choice))
        st.rerun()


def _answer(visitor: Visitor) -> Choice | Unmet:
    try:
        return visitor.choice()
    except InputError as error:
        return Unmet(parse_goal(visitor.goal), error.worded(labelled))
