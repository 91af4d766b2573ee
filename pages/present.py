"""Present: the decision in the audience's own words, and the files to take it along."""

import streamlit as st

from evaluator.ui.screens import present, share
from evaluator.ui.session import store
from evaluator.ui.widgets import frame

visitor = store.visitor()
frame.header(visitor)
task = visitor.binary

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    if task:
        present.words(visitor, task)
        if task.has_scores:
            present.options(visitor, task)
    st.space("stretch")
    share.buttons(visitor)

if task:
    present.show(visitor, task)
else:
    present.all_together(visitor)
