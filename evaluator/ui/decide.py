"""Shows the answer to the visitor's goal at once, and what to expect of it when that is worked out."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evaluator.analysis import Analysis
from evaluator.notices import InputError
from evaluator.stats.choice import Choice
from evaluator.stats.outlook import Outlook, outlook
from evaluator.ui import goal, mount
from evaluator.ui.state import Workspace
from evaluator.views.decide import Unmet, decide_board

_WORKING = "Working out what to expect on new data…"


@dataclass
class _Latest:
    choice: Choice | None = None
    #: Or why there can be none.
    outlook: Outlook | str = _WORKING


def columns() -> list[DeltaGenerator]:
    """For the settings and the answer: side by side where there is room."""
    st.html(Path(__file__).with_suffix(".css"))
    return list(st.container(key="decide").columns(2))


def show(workspace: Workspace, analysis: Analysis) -> None:
    choice, latest = _answer(workspace, analysis), workspace.part(_Latest)
    pending = isinstance(choice, Choice) and choice is not latest.choice
    expected = _WORKING if pending else latest.outlook
    mount.threshold_board(
        workspace,
        "decide",
        lambda include: decide_board(analysis, include, workspace.stretched, choice, expected),
        choice,
        pending,
    )
    if isinstance(choice, Choice) and pending:
        # The board is on its way to the browser already, and its slider needs nothing more from Python.
        progress = st.progress(0.0, _WORKING)
        try:
            latest.outlook = outlook(choice, progress=lambda done: progress.progress(done, _WORKING))
        except InputError as error:
            latest.outlook = str(error)
        latest.choice = choice
        st.rerun()


def _answer(workspace: Workspace, analysis: Analysis) -> Choice | Unmet | None:
    if analysis.dataset.labels_only:
        return None
    try:
        return workspace.choice()
    except InputError as error:
        return Unmet(goal.current(workspace), str(error))
