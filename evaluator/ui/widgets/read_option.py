"""The control for one field of `ReadOptions`."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import streamlit as st

from evaluator.inputs.options import ReadOptions
from evaluator.stats.periods.calendar import UNITS
from evaluator.ui.widgets.text import LABELS

_HELP = {option.name: option.metadata["help"] for option in fields(ReadOptions)} | {
    "more_scores": "Other models to compare, or the other classes' probabilities.",
    "where": "Pick a value, or type a condition such as age>=18 or date>=2026-10.",
}
WORDING: Mapping[str, Mapping[str | None, str]] = {
    "scores": {None: "None: predicted labels only"},
    "positive": {None: "All"},
    "multilabel": {"yes": "Several labels", "no": "One class"},
    "score_means": {
        "positive": "The positive class",
        "negative": "The negative class (reverse it)",
        "predicted": "The predicted label",
        "classes": "Its own class (one for each)",
    },
    "stray_labels": {"drop": "Leave their rows out", "keep": "Keep them as classes"},
    "decimal": {"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
    "header": {"yes": "At the top", "no": "None", **{str(row): f"In row {row}" for row in range(1, 51)}},
    "footer": {str(rows): str(rows) for rows in range(51)},
    "class_order": {"text": "Sorted as text (1, 10, 2)"},
    "separator": {",": "Comma", ";": "Semicolon", "tab": "Tab", "|": "Bar", "space": "Spaces"},
    "per_subject": {
        None: "A case for each row",
        "max": "One case, highest score",
        "mean": "One case, mean score",
    },
    "period": {None: "Automatic"} | {unit: unit.capitalize() for unit in UNITS},
}


def showing(option: str, value: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for any widget. Streamlit keeps `apply`, so that must not hold the file's rows."""
    state, key = st.session_state, f"role-{option}"
    state[key] = value
    return {
        "label": LABELS[option],
        "help": _HELP[option],
        "key": key,
        "on_change": lambda: apply(state[key]),
    }


def select(
    option: str,
    value: object,
    choices: list[str | None],
    apply: Callable[[Any], None],
    unset: str,
    width: int,
) -> None:
    """`unset` words the choice of None, unless the option has a wording of its own."""
    wording = {None: unset, **WORDING.get(option, {})}
    st.selectbox(
        options=choices,
        index=None,
        format_func=lambda choice: wording.get(choice, choice),
        placeholder=wording[None] if None in choices else "Choose",
        accept_new_options=option == "class_order",
        width=width,
        **showing(option, value if value in choices else None, apply),
    )
