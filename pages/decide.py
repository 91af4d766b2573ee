"""Decide: pick a goal, read one recommendation, and open the evidence if you want it."""

import streamlit as st

from evaluator.ui import decide, frame, goal, scenario, state

workspace = state.workspace()
analysis = frame.two_class_header(workspace, axis_choice=True)
settings, answer = decide.columns()
with settings, st.container(gap="xsmall"):
    if not analysis.dataset.labels_only:
        with st.container(border=True, gap="xsmall", key="card-goal"):
            goal.controls(workspace, analysis)
    scenario.controls(workspace, analysis, needs_costs=workspace.goal == "cost")
with answer:
    decide.show(workspace, analysis)
