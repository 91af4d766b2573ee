"""Diagnose: which cases go wrong, who gets the errors, and are the scores probabilities?"""

import streamlit as st

from evaluator.tasks.timeline import timeline
from evaluator.ui.screens import band, classes, errors, groups, over_time, recalibrate
from evaluator.ui.session import links, store
from evaluator.ui.widgets import frame
from evaluator.ui.widgets.fields import bound

SECTIONS = {"errors": "Errors", "groups": "Groups", "calibration": "Calibration", "time": "Over time"}

visitor = store.visitor()
frame.header(visitor, axis_choice=True)
sections = [name for name in SECTIONS if name != "time" or visitor.task.source.structure.periods]
section = links.place("view", sections, visitor.view.section)
visitor.look(section=section)
toolbar = st.container(horizontal=True, vertical_alignment="center")
toolbar.segmented_control(
    "Section",
    sections,
    required=True,
    format_func=SECTIONS.__getitem__,
    label_visibility="collapsed",
    **bound("section", section, lambda chosen: st.query_params.update(view=chosen)),
)
if task := visitor.binary:
    with toolbar:
        if section in ("errors", "groups"):
            band.cut_choice(visitor)
    if section == "errors":
        errors.show(visitor, task)
    elif section == "groups":
        groups.show(visitor, task, toolbar)
    elif section == "time" and (line := timeline(task)):
        with toolbar:
            over_time.offer_recent_rows(visitor)
        over_time.show(visitor, line)
    else:
        recalibrate.show(visitor, task, toolbar)
elif section == "errors" and visitor.task.kind == "multiclass":
    classes.show_errors(visitor)
else:
    frame.ask_for_a_part(visitor)
