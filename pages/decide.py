"""Decide: pick a goal, read one recommendation, and open the evidence if you want it."""

import streamlit as st

from evaluator.tasks.multilabel import MultilabelTask
from evaluator.ui.screens import assumptions, band, decide, goal, labels, over_time
from evaluator.ui.session import store
from evaluator.ui.widgets import frame

visitor = store.visitor()
if isinstance(visitor.task, MultilabelTask):
    frame.header(visitor)
    labels.choose(visitor, visitor.task)
else:
    task = frame.two_class_header(visitor, axis_choice=True)
    settings, answer = decide.columns()
    with settings, st.container(gap="xsmall", key="settings"):
        if task.has_scores:
            with st.container(border=True, gap="xsmall", key="card-goal"):
                goal.controls(visitor, task)
                band.switch(visitor)
        over_time.offer_recent_rows(visitor)
        assumptions.controls(visitor, task, needs_costs="cost" in (visitor.settings.goal or ""))
    with answer:
        decide.show(visitor, task)
