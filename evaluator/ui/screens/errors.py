"""The errors section of Diagnose: press a cell of the matrix, and see its rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evaluator import formats
from evaluator.board.stops import threshold_label
from evaluator.inputs.cells import typed
from evaluator.inputs.dataset import NO_ROWS, Dataset
from evaluator.notices import InputError
from evaluator.stats.comparison.matching import held_value, matched_thresholds
from evaluator.stats.counts import CountTable
from evaluator.stats.mistakes import cell_rows, flips, mistaken_rows
from evaluator.stats.predictions import Predictions
from evaluator.stats.thresholds import short_threshold
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.lineup import entrants, left_out_of, on_same_cases
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import case_list, mount
from evaluator.ui.widgets.fields import Fields, of_view
from evaluator.ui.widgets.text import explain, say
from evaluator.views.diagnose.cases import Cases, outcome_column
from evaluator.views.diagnose.errors_board import errors_board
from evaluator.views.panels import OUTCOMES

_LISTS = {
    "mistakes": "Every mistake",
    **{cell: f"{words} ({term}s)" for cell, (words, term) in OUTCOMES.items()},
    "thresholds": "Flips between two thresholds",
    "models": "Flips between two models",
}


@dataclass(frozen=True)
class _Side:
    """One side of a flip."""

    name: str
    predictions: Predictions
    threshold: float


def show(visitor: Visitor, task: BinaryTask) -> None:
    left, right = columns()
    dataset = task.dataset
    with left:
        if pressed := mount.threshold_board(
            visitor, "errors", partial(errors_board, task), at_review=visitor.view.at_review
        ):
            visitor.look(listed=pressed)
    with right:
        if dataset.source.rows is None or dataset.source.lines:
            say(f"The cases cannot be listed. {NO_ROWS}", "info")
            return
        toolbar = st.container(horizontal=True, vertical_alignment="bottom")
        lists = list(_LISTS)[: None if task.has_scores else -2]
        chosen = toolbar.selectbox(
            "Press a cell of the matrix, or choose the cases here",
            lists,
            format_func=_LISTS.__getitem__,
            **of_view(visitor, "listed", None if visitor.view.listed in lists else lists[0]),
        )
        if chosen == "thresholds":
            _between_thresholds(visitor, task, toolbar)
        elif chosen == "models":
            _between_models(visitor, task, toolbar)
        else:
            _outcomes(visitor, task, chosen)
            outline(chosen)


def columns() -> list[DeltaGenerator]:
    """For the board, and for the list beside it."""
    return list(st.columns([2, 3], gap="small"))


def outline(emitted: str) -> None:
    """Mark the chosen cell from outside, so that the board need not be built again."""
    st.html(f'<style>.tl [data-emit="{emitted}"] {{ box-shadow: inset 0 0 0 3px var(--tl-ink); }}</style>')


def _outcomes(visitor: Visitor, task: BinaryTask, chosen: str) -> None:
    dataset, threshold = task.dataset, visitor.diagnosed_cut
    predictions = dataset.predictions

    def build() -> Cases:
        calls = {"Outcome": outcome_column(predictions, threshold)}
        if task.has_scores:
            calls["Score"] = predictions.score
        found = (
            mistaken_rows(predictions, threshold)
            if chosen == "mistakes"
            else cell_rows(predictions, chosen, threshold)
        )
        return Cases.of(dataset.source.needed_rows(), calls, found, outcomes=1)

    scored = f"at threshold {threshold_label(threshold, task.table)}", "Surest first"
    note, order = scored if task.has_scores else ("", "In file order")
    case_list.show(visitor, (chosen, threshold), build, _LISTS[chosen], note, order)


def _between_thresholds(visitor: Visitor, task: BinaryTask, toolbar: DeltaGenerator) -> None:
    start = _start(visitor, toolbar, "From threshold", task.in_view, task.default_rule.threshold)
    if start == visitor.diagnosed_cut:
        say("The two thresholds are the same. Move the slider to see which cases change sides.", "info")
        return
    predictions = task.dataset.predictions
    before, after = (
        _Side(f"At {formats.exact(cut)}", predictions, cut) for cut in (start, visitor.diagnosed_cut)
    )
    _flips(visitor, task.dataset, before, after, {"Score": predictions})


def _between_models(visitor: Visitor, task: BinaryTask, toolbar: DeltaGenerator) -> None:
    held = tuple(visitor.rivals.values())
    models = entrants([task.dataset, *held])
    own, *others = models
    if not others:
        say("There is only one model so far.", "info")
        st.page_link("pages/compare.py", label="Add another on Compare", icon=":material/add:")
        return
    shown = None if visitor.view.flips_from in others else others[0]
    other = toolbar.selectbox("From model", others, width=200, **of_view(visitor, "flips_from", shown))
    try:
        shared = visitor.remember(
            ("shared", other, *held), lambda: on_same_cases({name: models[name] for name in (own, other)})
        )
    except InputError as reason:
        explain(
            InputError("Only models scored on the same cases can be set side by side. ", *reason.parts),
            "info",
        )
        return
    for notice in left_out_of(shared, models):
        explain(notice, "warning")
    usual = visitor.remember(("like", shared), lambda: _like_threshold(task, shared.models[other]))
    start = _start(visitor, toolbar, "At its threshold", other, usual)
    before = _Side(f"{other} at {formats.exact(start)}", shared.models[other], start)
    after = _Side(
        f"{own} at {formats.exact(visitor.diagnosed_cut)}", shared.models[own], visitor.diagnosed_cut
    )
    _flips(visitor, shared, before, after, {f"Score of {name}": shared.models[name] for name in (other, own)})


def _start(visitor: Visitor, toolbar: DeltaGenerator, label: str, model: str, usual: float) -> float:
    start, fields = visitor.view.flips_at.get(model, usual), Fields(f"flips-{visitor.edition}")
    with toolbar:
        fields.text(
            label,
            formats.exact(start),
            lambda text: visitor.look(flips_at={**visitor.view.flips_at, model: typed.number(text)}),
            width=150,
        )
    fields.explain()
    return start


def _like_threshold(task: BinaryTask, other: Predictions) -> float:
    """0.5 if the other model gives probabilities, or else where it flags as many as this one."""
    table = CountTable.of(other)
    if table.holds_probabilities:
        return 0.5
    flagged = held_value(task.observed.at(task.default_rule.threshold), "flagged")
    return short_threshold(table, float(matched_thresholds([table], "flagged", flagged)[0]))


def _flips(
    visitor: Visitor, dataset: Dataset, before: _Side, after: _Side, scores: dict[str, Predictions]
) -> None:
    key = (dataset, before, after)
    found = visitor.remember(
        ("flips", key),
        lambda: flips(before.predictions, before.threshold, after.predictions, after.threshold),
    )

    def build() -> Cases:
        calls = {side.name: outcome_column(side.predictions, side.threshold) for side in (before, after)}
        calls |= {name: predictions.score for name, predictions in scores.items()}
        return Cases.of(
            dataset.source.needed_rows(), calls, np.concatenate([found.broken, found.fixed]), outcomes=2
        )

    note = f"{len(found.broken):,} newly wrong, then {len(found.fixed):,} newly right"
    case_list.show(visitor, key, build, "Calls that flip", note, order="Newly wrong first")
