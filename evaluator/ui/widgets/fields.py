"""Widgets that show a setting as it is in force. The visitor holds the setting, so it outlasts the page."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from evaluator.notices import InputError
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.text import say

Value = TypeVar("Value")


def as_percentage(share: float) -> str:
    return f"{share * 100:.12g}%"


def bound(key: str, in_force: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make any widget show a setting, and hand a change to `apply`."""
    state = st.session_state
    # A widget that is new to the page opens on its default, unless it is set in that very run.
    # Setting it needlessly would wipe what is being typed.
    on_page: set[str] = state.setdefault("on-page", set())
    if key not in on_page or key not in state or state[key] != in_force:
        state[key] = in_force
    on_page.add(key)
    return {"key": key, "on_change": lambda: apply(state[key])}


def of_view(visitor: Visitor, name: str, shown: object = None) -> dict[str, Any]:
    """The same for one field of the visitor's view. `shown` stands for it where it is unset or stale."""
    in_force = getattr(visitor.view, name) if shown is None else shown
    return bound(f"view-{name}", in_force, lambda value: visitor.look(**{name: value}))


def live_text(
    visitor: Visitor, label: str, in_force: str, apply: Callable[[str], None], longest: int, placeholder: str
) -> None:
    """For a popover, whose widgets miss a value that is set through the session while it is closed."""
    key = f"live-{visitor.edition}-{label}"
    st.text_input(
        label,
        in_force,
        max_chars=longest,
        key=key,
        on_change=lambda: apply(st.session_state[key].strip()),
        placeholder=placeholder,
        autocomplete="off",
        live="0ms",  # or closing the popover with Escape would drop what was typed
    )


class Fields:
    """A group of widgets. An entry that is refused stays as typed, with the reason, and changes nothing."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._refusals: list[str] = []

    def text(self, label: str, in_force: str, apply: Callable[[str], None], **look: Any) -> None:
        """`apply` puts the entry in force, or raises `InputError`."""
        st.text_input(
            label, autocomplete="off", **self._bind(label, in_force, lambda text: apply(text.strip())), **look
        )

    def pick(
        self,
        label: str,
        in_force: Value,
        options: Mapping[Value, str],
        apply: Callable[[Value], None],
        **look: Any,
    ) -> None:
        # By position, since to Streamlit a None would be no choice at all.
        values, names = list(options), list(options.values())
        binding = self._bind(label, values.index(in_force), lambda index: apply(values[index]))
        st.selectbox(label, range(len(values)), format_func=names.__getitem__, **binding, **look)

    def button(self, label: str, apply: Callable[[], None]) -> None:
        if st.button(label, key=f"{self._name}-{label}", type="tertiary"):
            try:
                apply()
            except InputError as error:
                self._refusals.append(f"{error} Nothing was changed.")
            else:
                st.rerun()

    @property
    def refuses(self) -> bool:
        return bool(self._refusals)

    def explain(self) -> None:
        """Say why any of the entries since the last call were refused."""
        with st.container(gap="xsmall"):  # always there, so that the widgets below keep their place and focus
            while self._refusals:
                say(self._refusals.pop(0), "error")

    def refusing(self, label: str, apply: Callable[[Any], None]) -> Callable[[Any], None]:
        """`apply` as a callback, whose refusal is explained until it is called again."""
        state, refused = st.session_state, f"{self._name}-{label}-refused"

        def changed(value: Any) -> None:
            state.pop(refused, None)
            try:
                apply(value)
            except InputError as error:
                state[refused] = f"{label}: {error} Nothing was changed."

        if refused in state:
            self._refusals.append(state[refused])
        return changed

    def _bind(self, label: str, in_force: object, apply: Callable[[Any], None]) -> dict[str, Any]:
        state, key = st.session_state, f"{self._name}-{label}"
        refused = f"{key}-refused"
        if key not in state:  # new on the page, so an old refusal is of an entry that has gone
            state.pop(refused, None)
        return bound(key, state[key] if refused in state else in_force, self.refusing(label, apply))
