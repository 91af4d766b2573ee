"""The box for the highest false-alarm rate of interest."""

import streamlit as st

from evaluator.inputs.cells import typed
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, as_percentage


def rate_limit(visitor: Visitor) -> None:
    def apply(text: str) -> None:
        visitor.assume(max_fpr=typed.percentage(text) if text else None)

    fields, rate = Fields(f"rate-limit-{visitor.edition}"), visitor.settings.scenario.max_fpr
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Zoom and partial AUC up to a false-alarm rate of", width="content")
        fields.text(
            "Highest false-alarm rate",
            as_percentage(rate) if rate else "",
            apply,
            placeholder="e.g. 0.1%",
            label_visibility="collapsed",
            width=110,
        )
    fields.explain()
