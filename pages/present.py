"""Present: the decision in the audience's own words, and the files to take it along."""

import streamlit as st

from evaluator.ui import frame, present, share, state
from evaluator.ui.text import say

workspace = state.workspace()
frame.header(workspace)
analysis = workspace.analysis

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if analysis:
        present.words(workspace, analysis)
        if not analysis.dataset.labels_only:
            present.options(workspace, analysis)
    st.space("stretch")
    share.buttons(workspace)

if analysis:
    present.show(workspace, analysis)
else:
    say("The report and exports cover all classes. To present one against the rest, pick it above.", "info")
