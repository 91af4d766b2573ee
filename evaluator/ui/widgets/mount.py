"""Puts a board on the page, and brings its control's value back to Python on release."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from evaluator.board import assets
from evaluator.board.format import Board
from evaluator.inputs.cells import typed
from evaluator.notices import InputError
from evaluator.stats.arrays import Floats
from evaluator.tasks.settings import Settings
from evaluator.ui.session.startup import PLOTLY_FILE, PLOTLY_LOADER
from evaluator.ui.session.visitor import Visitor
from evaluator.views.render import styles

_SCRIPT = assets.script() + PLOTLY_LOADER + Path(__file__).with_name("mount.js").read_text("utf-8")
_STYLES = styles()


def show(
    packed: str,
    key: str,
    value: float,
    on_move: Callable[..., None] | None = None,
    read: Callable[[str], float] | None = None,
    lower: float | None = None,
    picked: Sequence[str] | None = None,
    focus: bool = False,
    on_row: Callable[[tuple[int, str]], None] = lambda _: None,
) -> str | None:
    """Show a packed board. Returns the name of the `data-emit` element that was just pressed, if any.

    `read` takes what is typed in its box, and promises that the next run's board stops at that value.
    `lower` is where a review band starts. A board that has one gives `on_move` that as a second value.
    `picked` are the values that its radio buttons open on; with these, a change is returned as "pick VALUES".
    `focus` puts the keyboard on its heading.
    `on_row` gets the number of a row whose own slider was moved, and where to, as text.
    """

    state, answered = st.session_state, f"{key}-answered"

    def place(handle: Mapping[str, Any]) -> float:
        return (
            read(handle["typed"])
            if read and handle.get("typed") is not None
            else typed.number(handle["value"])
        )

    def moved(move: Mapping[str, Any]) -> None:
        state[answered] = move.get("stamp"), None
        try:
            to = [place(move)]
            if handle := move.get("lower"):  # which a typed threshold pushes along
                to.append(place(handle) if handle.get("typed") is not None else min(place(handle), to[0]))
            if on_move:
                on_move(*to)
        except InputError as error:
            state[answered] = move.get("stamp"), str(error)

    stamp, refusal = state.get(answered, (None, None))
    data = {"packed": packed, "value": value, "stamp": stamp, "exact": bool(read), "plotly": PLOTLY_FILE}
    # Registered on each run, since the registry is the server's, and this module may be loaded before that.
    # Plotly keeps its styles in the page's head, which a shadow root would shut out.
    component = st.components.v2.component("board", js=_SCRIPT, css=_STYLES, isolate_styles=False)
    result = component(
        key=key,
        data={**data, "key": key, "lower": lower, "refusal": refusal, "picked": picked, "focus": focus},
        on_moved_change=lambda: moved(state[key]["moved"]),
        on_row_change=lambda: on_row(state[key]["row"]["move"]),
        on_emitted_change=lambda: None,
    )
    if (move := result.get("moved")) and move.get("stamp") != stamp:  # a new session has no callbacks yet
        moved(move)
        st.rerun()
    emitted: str | None = result.get("emitted")
    return emitted


def packed_board(visitor: Visitor, key: Hashable, stop: ArrayLike, build: Callable[[], Board]) -> str:
    """Remembered, but built again if its control cannot stop at this value, or at each of these."""

    def pack() -> tuple[Floats, str]:
        board = build()  # whose many small texts take twenty times the memory
        return board.control.values, board.packed

    _, packed = visitor.remember(
        key, pack, lambda kept: len(kept[0]) == 1 or np.isin(stop, kept[0]).all().item()
    )
    return packed


def threshold_board(
    visitor: Visitor,
    name: str,
    build: Callable[[Sequence[float], bool | None], Board],
    *depends_on: Hashable,
    on_move: Callable[..., None] | None = None,
    at_review: bool = False,
) -> str | None:
    """A board whose control is the visitor's threshold, or with `at_review` the start of any review band.

    `build` takes the thresholds that must be stops, and whether the axis is stretched. It is called again
    only when the task, the axis or `depends_on` changes, or the board lacks the threshold.
    """
    rule, stretched = visitor.rule, visitor.view.stretched
    include = [*rule.cuts, visitor.task.rule_for(Settings()).threshold]
    packed = packed_board(
        visitor, (name, stretched, *depends_on), rule.cuts, lambda: build(include, stretched)
    )
    key = f"{name}-board-{visitor.edition}"
    if at_review and rule.review_from is not None:
        return show(
            packed,
            key,
            rule.review_from,
            lambda to: visitor.move(max(visitor.threshold, to), to),
            typed.number,
        )
    return show(packed, key, rule.threshold, on_move or visitor.move, typed.number, rule.review_from)
