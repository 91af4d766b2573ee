"""The Data page's controls for which rows are used, and how they belong together."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from evaluator.inputs.structure.conditions import likely_conditions
from evaluator.inputs.structure.record import ROLES
from evaluator.ui.session.draft import Reading
from evaluator.ui.widgets.read_option import WORDING, select, showing


def show(reading: Reading, choose: Callable[..., None]) -> None:
    """It is open where the data or a question calls for it, and otherwise one folded line."""
    assert reading.table
    options, columns = reading.options, list(reading.table.frame.columns)
    found = reading.dataset.source.structure.columns if reading.dataset else {}
    chosen = {role: found.get(role) or getattr(options, role) for role in (*ROLES, "models_in")}
    asked = [choice for each in reading.questions if each.option == "where" for choice in each.choices]
    is_open = bool(any(chosen.values()) or asked or options.where)
    with (
        st.expander("Which rows to use: subjects, splits, folds and time", is_open),
        st.container(horizontal=True),
    ):
        st.multiselect(
            options=list(dict.fromkeys([*options.where, *asked, *likely_conditions(reading.table)])),
            accept_new_options=True,
            placeholder="All rows",
            width=340,
            **showing("where", list(options.where), partial(_chosen, choose, "where")),
        )
        for role, column in chosen.items():
            if role != "models_in" or column or asked:
                _select(role, column, [None, *columns], choose)
            if detail := {"subject": "per_subject", "time": "period"}.get(role):
                value = getattr(options, detail)
                if column or value:
                    _select(detail, value, list(WORDING[detail]), choose)


def _select(option: str, value: str | None, choices: list[str | None], choose: Callable[..., None]) -> None:
    select(option, value, choices, partial(_chosen, choose, option), "None", width=180)


def _chosen(choose: Callable[..., None], option: str, choice: Any) -> None:
    """To pick no column is to turn the role off, or it would be proposed again."""
    changes = {option: choice}
    if option in ROLES:
        changes[f"no_{option}"] = choice is None
    if choice is None and option in ("subject", "time"):
        changes["per_subject" if option == "subject" else "period"] = None
    choose(**changes, **({"model": None} if option in ("where", "models_in") else {}))
