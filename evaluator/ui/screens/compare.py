"""The Compare page: which models, what to hold the same, and their board."""

from functools import partial
from typing import Literal

import streamlit as st

from evaluator import formats
from evaluator.inputs.conversions import can_be_inverted, inverted
from evaluator.inputs.examples import demo
from evaluator.inputs.examples.samples import SAMPLES
from evaluator.notices import InputError
from evaluator.stats.areas import areas
from evaluator.stats.checks import looks_inverted
from evaluator.stats.comparison.matching import Hold
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.lineup import MAX_MODELS, Lineup, entrants, is_demo, two_class_view
from evaluator.ui.screens import band, rival_upload
from evaluator.ui.session import links
from evaluator.ui.session.loading import add_scores, spare_scores
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import file_example, frame, mount
from evaluator.ui.widgets.fields import Fields, of_view
from evaluator.ui.widgets.rate_limit import rate_limit
from evaluator.ui.widgets.text import explain, say
from evaluator.views.compare.compare_board import compare_board
from evaluator.views.compare.holds import HOLDS, typed_target


def show(visitor: Visitor) -> None:
    if visitor.example:
        with st.container(horizontal=True, vertical_alignment="center"):
            say("This is an example. Your data is still loaded.", "info")
            st.button("Back to your data", on_click=setattr, args=(visitor, "example", None))
        visitor = visitor.example
    if (task := visitor.binary) is None:
        frame.two_class_header(visitor)  # asks for a class
        return
    rivals, chosen = tuple(visitor.rivals.values()), visitor.view.models
    offered = list(entrants([task.dataset, *rivals]))
    visitor.look(models_seen=tuple(dict.fromkeys([*visitor.view.models_seen, *offered])))
    lineup = visitor.remember(("lineup", rivals, chosen), lambda: Lineup.of(task, rivals, chosen))
    frame.header(visitor, notices=lineup.reading_notices if lineup else ())
    if len(offered) < 2 or not task.has_scores:
        _offer(visitor, task)
        return

    toolbar = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
    holding = toolbar.container(horizontal=True, vertical_alignment="center", width="content")
    with toolbar.popover("Add or remove models", icon=":material/tune:", key="models"):
        _choose_models(visitor, offered, list(lineup.names if lineup else chosen or ()))
        rival_upload.show(visitor, task.dataset)
    if lineup is None:
        say("Choose at least two models.", "info")
        return
    if not lineup.has_both_classes:
        raise InputError("Comparing models needs cases of both classes.")
    hold, target = lineup.operating_point(visitor.threshold, visitor.view)
    holding.markdown("Hold them at the same", width="content")
    holding.segmented_control(
        "Hold the models at the same",
        lineup.holds,
        required=True,
        format_func=lambda hold: HOLDS[hold].name,
        label_visibility="collapsed",
        wrap=True,
        **of_view(visitor, "hold", hold),
    )
    with st.container(gap="xsmall"):  # always there, so that the board below keeps its place
        for notice in lineup.warnings:
            explain(notice, "warning")
        _offer_reversals(visitor, lineup, offered)
        band.say_it_is_left_out(visitor)
    _board(visitor, lineup, hold, target)
    rate_limit(visitor)


def _board(visitor: Visitor, lineup: Lineup, hold: Hold, target: float) -> None:
    seen = visitor.view.models_seen
    if hold == "threshold":
        mount.threshold_board(
            visitor, "compare", lambda include, _: compare_board(lineup, hold, include, seen), lineup
        )
        return
    mount.show(
        mount.packed_board(
            visitor, ("compare", lineup, hold), target, lambda: compare_board(lineup, hold, [target], seen)
        ),
        f"compare-{hold}-{visitor.edition}",
        target,
        lambda to: visitor.look(held_at={**visitor.view.held_at, hold: to}),
        partial(typed_target, hold, lineup.contest.tables[0].total),
    )


def _offer_reversals(visitor: Visitor, lineup: Lineup, offered: list[str]) -> None:
    """The header does so for the model in view."""
    for name, table in zip(lineup.names, lineup.contest.tables, strict=True):
        auc = areas(table).roc_auc
        if name != lineup.own and looks_inverted(auc):
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"The scores of {name} look inverted: AUC is {formats.decimal(auc)}.", "warning")
                place = offered.index(name)
                if all(map(can_be_inverted, (visitor.task.dataset, *visitor.loaded.rivals))):
                    st.button(
                        "Reverse the scores", key=f"reverse-{place}", on_click=_reverse, args=(visitor, place)
                    )


def _reverse(visitor: Visitor, place: int) -> None:
    """The model at this place among those offered."""
    assert visitor.binary
    own = visitor.binary.names
    others = [
        (added, number) for added, rival in visitor.rivals.items() for number in range(len(rival.models))
    ]
    if place < len(own):
        visitor.reverse(own[place])
        return
    added, number = others[place - len(own)]
    source = two_class_view(added, visitor.binary.dataset.positive)
    turned = inverted(source, list(source.models)[number])
    visitor.set_rivals(tuple(turned if other is added else other for other in visitor.loaded.rivals))


def _choose_models(visitor: Visitor, offered: list[str], chosen: list[str]) -> None:
    key = f"models-{visitor.edition}-{hash(tuple(offered))}"
    st.multiselect(
        "Models to compare",
        offered,
        [name for name in chosen if name in offered],
        max_selections=MAX_MODELS,
        key=key,
        on_change=lambda: visitor.look(models=tuple(st.session_state[key])),
    )
    for number, dataset in enumerate(visitor.rivals.values()):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(", ".join(dataset.models))
            st.button(
                "Remove", key=f"remove-{number}", on_click=_remove, args=(visitor, number), type="tertiary"
            )


def _remove(visitor: Visitor, number: int) -> None:
    gone = list(visitor.rivals)[number : number + 1]
    visitor.demos = tuple(other for other in visitor.demos if other not in gone)
    visitor.set_rivals(tuple(other for other in visitor.loaded.rivals if other not in gone))


def _offer(visitor: Visitor, task: BinaryTask) -> None:
    st.subheader("Which model is better?", anchor=False)
    if not task.has_scores:
        say("Comparing needs scores, and this data has only predicted labels.")
    else:
        say("There is one model so far. With another, you get their curves, their differences and a verdict.")
    own, samples = st.columns(2)
    with own.container(border=True, height="stretch", key="card-own"):
        say("Bring your own", "title")
        if not _offer_columns(visitor):
            file_example.show(
                "A column of scores for each model, in one file or several.",
                ("id", "label", "new_model", "old_model"),
                ("1", "churned", "0.81", "0.55"),
                ("2", "stayed", "0.12", "0.47"),
            )
        if task.has_scores:
            rival_upload.show(visitor, task.dataset)
        st.page_link("pages/data.py", label="Load a file with several models", icon=":material/table:")
    with samples.container(border=True, height="stretch", key="card-demo"):
        say("Two tumour models", "title")
        say("The breast cancer demo has a strong model with 30 measurements, and a weak one with two.")
        look: Literal["primary", "secondary"] = "primary" if visitor.loaded.link else "secondary"
        st.button("Compare the demo's strong and weak models", on_click=_try_demo, args=(visitor,), type=look)
    with samples.container(border=True, height="stretch", key="card-churn"):
        say(SAMPLES["churn"].title, "title")
        say(SAMPLES["churn"].description)
        st.button("Compare the churn models", on_click=_try_churn, args=(visitor,))


def _offer_columns(visitor: Visitor) -> bool:
    """Those of the uploaded file that could be another model's scores, if there are any."""
    if columns := spare_scores(visitor):
        fields = Fields(f"rival-column-{visitor.edition}")
        options: dict[str | None, str] = {None: "Choose", **{name: name for name in columns}}
        label = "Another model's scores in your file"
        fields.pick(label, None, options, lambda column: add_scores(visitor, str(column)), width=360)
        fields.explain()
    return bool(columns)


def _try_churn(visitor: Visitor) -> None:
    visitor.example = Visitor()
    links.load_sample(visitor.example, "churn")


def _try_demo(visitor: Visitor) -> None:
    strong, weak = (demo.train(demo.presets()[name]).dataset for name in ("Strong model", "Weak model"))
    if not (visitor.binary and is_demo(visitor.binary.dataset)):
        visitor.example = Visitor()
        visitor = visitor.example
        visitor.load(strong, {"data": "demo"})
    visitor.keep_demo(strong)
    visitor.keep_demo(weak)
