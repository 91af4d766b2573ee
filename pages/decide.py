"""Decide: pick a goal, read one recommendation, and open the evidence if you want it."""

import streamlit as st

from evaluator.ui import decide, frame, goal, scenario, state

workspace = state.workspace()
analysis = frame.two_class_header(workspace, axis_choice=True)
settings, answer = st.columns([1, 3.6], gap="small")
with settings, st.container(gap="xsmall", key="decide-settings"):
    if not analysis.dataset.labels_only:
        with st.container(border=True, gap="xsmall"):
            goal.controls(workspace)
    scenario.controls(workspace, analysis, needs_costs=workspace.goal == "cost")
with answer:
    decide.show(workspace, analysis)
