"""What surrounds every page: the logo, the address, and a header that says what is being looked at."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

import streamlit as st

from evaluator import formats
from evaluator.charts.score_axis import is_crowded
from evaluator.inputs.conversions import can_be_inverted
from evaluator.notices import IN_SIGHT, InputError, Notice, listed
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.words import inflected
from evaluator.ui.session import tab
from evaluator.ui.session.data import NoData
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, of_view
from evaluator.ui.widgets.text import explain, say

_HERE = Path(__file__).parent
ICON = _HERE / "icon.svg"
#: What was read by its values alone is said quietly on the page that data opens on.
_GUESSES = {"role_inferred", "truth_matches_scores"}


class _NeedsAPart(Exception):
    """The page is for two classes, and none of the many is picked yet."""


@contextmanager
def around_page() -> Iterator[None]:
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "frame.css")
    st.session_state["place"] = {}
    visit = tab.arrive()
    try:
        yield
    except InputError as error:
        explain(error, "error")
    except NoData:
        if not say_what_is_lost(visit.visitor):
            say(
                "This link was made from an uploaded file. A link carries no data, so the file is needed.",
                "info",
            )
        st.page_link("pages/data.py", label="Open the file, or pick other data", icon=":material/upload:")
    except _NeedsAPart:
        ask_for_a_part(visit.visitor)
    tab.leave(visit)


def say_what_is_lost(visitor: Visitor) -> bool:
    if (lost := visitor.lost) is None:
        return False
    gone = listed(filter(None, (lost.name, *lost.added)))
    remedies = ["Open it again, and every setting comes back."] if lost.name else []
    remedies += ["Added models go in again on Compare."] if lost.added else []
    say(
        f"The server no longer has {gone}: it was restarted, or needed the room. {' '.join(remedies)}",
        "warning",
    )
    return True


def undo_button(visitor: Visitor) -> None:
    if not (visitor.replaced and visitor.data):
        return
    before, now = visitor.replaced[0].whole.source, visitor.data.whole.source
    is_narrowed = before.digest == now.digest and len(before.options.where) < len(now.options.where)
    st.button(
        "Back to all the rows" if is_narrowed else "Undo the new data",
        icon=":material/undo:",
        type="tertiary",
        help="Go back to the data that this replaced.",
        on_click=visitor.undo_load,
    )


def header(
    visitor: Visitor, axis_choice: bool = False, notices: Sequence[Notice] = (), says_guesses: bool = False
) -> None:
    """The data's name, size and positive class, with its notices and any more that the page has."""
    task, rule, fields = visitor.task, visitor.rule, Fields(f"focus-{visitor.edition}")
    found = [*visitor.remember(("notices", rule), lambda: task.notices(rule)), *notices]
    with st.container(horizontal=True, vertical_alignment="center", key="context"):
        context_line(
            *task.heading(),
            *filter(None, [task.source.columns_used]),
            *["threshold tuned on this data"] * task.flatters(rule),
        )
        _focus_choice(visitor, fields)
        if axis_choice and visitor.binary and visitor.binary.has_scores:
            _axis_choice(visitor, visitor.binary)
        if any(notice.code == "drift" for notice in found):
            st.page_link(
                "pages/diagnose.py",
                label="The data drifts",
                icon=":material/warning:",
                query_params={"view": "time"},
            )
        fold_away(found)
        undo_button(visitor)
        st.page_link("pages/data.py", label="Use your own data" if visitor.loaded.link else "Change data")
    with st.container(gap="xsmall", key="in-sight"):  # always there, so that the board below keeps its place
        say_what_is_lost(visitor)
        if fields.refuses:
            fields.explain()
        for notice in found:
            if notice.code in IN_SIGHT or (notice.threshold is not None and _is_at_default(visitor)):
                _show(notice, visitor)
            elif notice.code in _GUESSES and says_guesses:
                explain(notice, "quiet")


def two_class_header(visitor: Visitor, axis_choice: bool = False) -> BinaryTask:
    """The header of a page that needs two classes. Among more, it stops the page until one is picked."""
    header(visitor, axis_choice)
    if visitor.binary is None:
        raise _NeedsAPart
    return visitor.binary


def ask_for_a_part(visitor: Visitor) -> None:
    whole, fields = visitor.loaded.whole, Fields(f"pick-{visitor.edition}")
    with st.container(border=True, key="card-class", width=520):
        say(f"This looks at one {whole.part} at a time.", "title")
        options: dict[str | None, str] = {None: "Choose", **{name: name for name in whole.names}}
        fields.pick("Which one are you looking for?", None, options, visitor.focus)
        fields.explain()


def context_line(name: str, *facts: str) -> None:
    st.html(f'<p class="tl-context"><b>{escape(name)}</b> · {escape(" · ".join(facts))}</p>')


def fold_away(notices: Sequence[Notice]) -> None:
    if notices:
        with st.popover(formats.plural(len(notices), "notice"), type="tertiary"):
            for notice in notices:
                explain(notice)


def _focus_choice(visitor: Visitor, fields: Fields) -> None:
    whole = visitor.loaded.whole
    wording = "{} against the rest" if whole.part == "class" else whole.part.capitalize() + ": {}"
    options: dict[str | None, str] = {} if whole.in_view else {None: f"All {inflected(whole.part)}"}
    options |= {name: wording.format(name) for name in whole.names}
    if len(options) > 1:
        label = whole.part.capitalize()
        fields.pick(
            label, visitor.task.in_view, options, visitor.focus, label_visibility="collapsed", width=200
        )


def _axis_choice(visitor: Visitor, task: BinaryTask) -> None:
    st.toggle(
        "Stretch axis",
        help="Spreads out scores that crowd together: by log-odds for probabilities, otherwise by rank.",
        **of_view(visitor, "stretched", is_crowded(task.table) if visitor.view.stretched is None else None),
    )


def _is_at_default(visitor: Visitor) -> bool:
    """A threshold is offered only to someone who has not picked their own."""
    return visitor.binary is not None and visitor.rule == visitor.binary.default_rule


def _show(notice: Notice, visitor: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        explain(notice, "warning")
        if notice.threshold is not None:
            st.button(
                f"Use {formats.exact(notice.threshold)}", on_click=visitor.move, args=(notice.threshold,)
            )
        if notice.code == "looks_inverted" and can_be_inverted(visitor.task.dataset):
            st.button("Reverse the scores", on_click=visitor.reverse, args=(visitor.task.in_view,))
