"""The groups section of Diagnose: who gets the errors, and which slices do worst."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evaluator import formats
from evaluator.board.stops import threshold_label
from evaluator.inputs.dataset import NO_ROWS
from evaluator.stats.groups.slices import worst_slices
from evaluator.tasks.binary import BinaryTask
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import mount
from evaluator.ui.widgets.fields import bound, of_view
from evaluator.ui.widgets.text import say
from evaluator.views.diagnose.groups_board import group_columns, groups_board, slice_groupings, slice_words

_MOST_SUGGESTED = 5


def show(visitor: Visitor, task: BinaryTask, toolbar: DeltaGenerator) -> None:
    source = task.source
    if source.rows is None:
        say(f"The cases cannot be split into groups. {NO_ROWS}", "info")
        return
    columns = group_columns(source)
    if not columns:
        say(
            "This data has no column to split by. Add one to the file, such as region, age or device.", "info"
        )
        return
    column = toolbar.selectbox(
        "Split by",
        columns,
        format_func="Split by {}".format,
        label_visibility="collapsed",
        width=280,
        **of_view(visitor, "split_by", None if visitor.view.split_by in columns else columns[0]),
    )

    def report(wanted: bool) -> None:
        visitor.change(read=replace(visitor.settings.read, group=column if wanted else None))

    toolbar.toggle(
        "Include in the report",
        help="The report and the saved settings take one split. The report then names its groups.",
        **bound("reported", visitor.settings.read.group == column, report),
    )
    mount.threshold_board(
        visitor, "groups", partial(groups_board, task, column), column, at_review=visitor.view.at_review
    )

    predictions, threshold = task.dataset.predictions, visitor.diagnosed_cut
    groupings = slice_groupings(source)
    search = visitor.remember(("slices", threshold), lambda: worst_slices(predictions, threshold, groupings))
    searched = f"{formats.plural(search.tests, 'test')} in {formats.plural(len(groupings), 'column')}"
    at = "" if not task.has_scores else f" at threshold {threshold_label(threshold, task.table)}"
    with st.container(border=True, gap="xsmall", key="card-slices"):
        st.markdown("**Where it does worst**")
        for rank, found in enumerate(search.worst[:_MOST_SUGGESTED]):
            with st.container(horizontal=True, vertical_alignment="center"):
                say(slice_words(found))
                if found.column != column:
                    st.button(
                        "Split by this column",
                        key=f"slice-{rank}",
                        on_click=visitor.look,
                        kwargs={"split_by": found.column},
                        type="tertiary",
                    )
        if not search.tests:
            say("No slice has enough cases to be tested.")
        elif not search.worst:
            say("No group of cases does clearly worse than the rest.")
        more = len(search.worst) - _MOST_SUGGESTED
        say(f"{f'And {more:,} more. ' if more > 0 else ''}Searched{at}, allowing for {searched}.", "quiet")
