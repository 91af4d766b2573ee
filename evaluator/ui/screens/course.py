"""The Learn page's menu, and where a visitor is in the course. It leaves the other pages alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from evaluator.notices import Notice
from evaluator.ui.session import links, store
from evaluator.ui.widgets import frame
from evaluator.ui.widgets.fields import bound
from evaluator.views.lessons import MENU
from evaluator.views.lessons.address import Position
from evaluator.views.lessons.lesson import Content
from evaluator.views.lessons.playground import Playground

_ORDER = list(MENU)


@dataclass
class Progress:
    lesson: str = _ORDER[0]
    done: set[str] = field(default_factory=set)
    on_own_data: bool = False
    #: By board: the scene in view, and how each scene was left.
    scenes: dict[str, int] = field(default_factory=dict)
    positions: dict[tuple[str, int], Position] = field(default_factory=dict)
    playground: Playground = field(default_factory=Playground)
    moving: str = "separation"

    def position(self, board: str, content: Content) -> Position:
        scene = self.scenes.get(board, 0)
        return self.positions.get((board, scene), Position(scene, content.scenes[scene].start))

    def go(self, board: str, position: Position) -> None:
        self.scenes[board], self.positions[board, position.scene] = position.scene, position


def progress() -> Progress:
    visitor = store.visitor()
    visitor.course = visitor.course or Progress()
    return visitor.course


def link_followed() -> Mapping[str, str]:
    """The address, if this session has just arrived by a link to a lesson. Later, the address follows us."""
    is_new, st.session_state["has-seen-learn"] = "has-seen-learn" not in st.session_state, True
    return st.query_params.to_dict() if is_new and "lesson" in st.query_params else {}


def _open(name: str) -> None:
    st.query_params["lesson"] = name


def step(start: str, by: int) -> None:
    _open(_ORDER[_ORDER.index(start) + by])
    st.session_state["has-stepped"] = True


def has_stepped() -> bool:
    """True once after Back or Next, whose focus then passes to the new screen's heading."""
    return bool(st.session_state.pop("has-stepped", False))


def menu() -> str:
    """The name of the lesson that the address asks for, or of the last one opened."""
    progress().lesson = name = links.place("lesson", _ORDER, progress().lesson)
    done = frozenset(progress().done)
    st.segmented_control(
        "Lesson",
        _ORDER,
        format_func=lambda option: MENU[option] + " ✓" * (option in done),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        wrap=False,
        **bound("lesson", name, _open),
    )
    return name


def about(name: str, *facts: str, notices: Sequence[Notice] = ()) -> None:
    """Which data is on screen, and what to know about it."""
    frame.context_line(name, *facts)
    frame.fold_away(notices)


def back_and_next(name: str) -> None:
    place = _ORDER.index(name)
    for label, by in (("← Back", -1), ("Next →", 1)):
        st.button(
            label,
            on_click=step,
            args=(name, by),
            disabled=not 0 <= place + by < len(_ORDER),
            type="primary" if by > 0 and name in progress().done else "secondary",
        )
